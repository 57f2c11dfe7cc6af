// The module `pyexpat`: a streaming XML parser, on the Expat library.
#include <krait/exception_class.h>

#include "parser.h"

namespace krait::expat {
namespace {

constexpr IntegerConstant kErrorCodes[] = {
    KR_NAMED(XML_ERROR_NO_MEMORY),
    KR_NAMED(XML_ERROR_SYNTAX),
    KR_NAMED(XML_ERROR_NO_ELEMENTS),
    KR_NAMED(XML_ERROR_INVALID_TOKEN),
    KR_NAMED(XML_ERROR_UNCLOSED_TOKEN),
    KR_NAMED(XML_ERROR_PARTIAL_CHAR),
    KR_NAMED(XML_ERROR_TAG_MISMATCH),
    KR_NAMED(XML_ERROR_DUPLICATE_ATTRIBUTE),
    KR_NAMED(XML_ERROR_JUNK_AFTER_DOC_ELEMENT),
    KR_NAMED(XML_ERROR_PARAM_ENTITY_REF),
    KR_NAMED(XML_ERROR_UNDEFINED_ENTITY),
    KR_NAMED(XML_ERROR_RECURSIVE_ENTITY_REF),
    KR_NAMED(XML_ERROR_ASYNC_ENTITY),
    KR_NAMED(XML_ERROR_BAD_CHAR_REF),
    KR_NAMED(XML_ERROR_BINARY_ENTITY_REF),
    KR_NAMED(XML_ERROR_ATTRIBUTE_EXTERNAL_ENTITY_REF),
    KR_NAMED(XML_ERROR_MISPLACED_XML_PI),
    KR_NAMED(XML_ERROR_UNKNOWN_ENCODING),
    KR_NAMED(XML_ERROR_INCORRECT_ENCODING),
    KR_NAMED(XML_ERROR_UNCLOSED_CDATA_SECTION),
    KR_NAMED(XML_ERROR_EXTERNAL_ENTITY_HANDLING),
    KR_NAMED(XML_ERROR_NOT_STANDALONE),
    KR_NAMED(XML_ERROR_UNEXPECTED_STATE),
    KR_NAMED(XML_ERROR_ENTITY_DECLARED_IN_PE),
    KR_NAMED(XML_ERROR_FEATURE_REQUIRES_XML_DTD),
    KR_NAMED(XML_ERROR_CANT_CHANGE_FEATURE_ONCE_PARSING),
    KR_NAMED(XML_ERROR_UNBOUND_PREFIX),
    KR_NAMED(XML_ERROR_UNDECLARING_PREFIX),
    KR_NAMED(XML_ERROR_INCOMPLETE_PE),
    KR_NAMED(XML_ERROR_XML_DECL),
    KR_NAMED(XML_ERROR_TEXT_DECL),
    KR_NAMED(XML_ERROR_PUBLICID),
    KR_NAMED(XML_ERROR_SUSPENDED),
    KR_NAMED(XML_ERROR_NOT_SUSPENDED),
    KR_NAMED(XML_ERROR_ABORTED),
    KR_NAMED(XML_ERROR_FINISHED),
    KR_NAMED(XML_ERROR_SUSPEND_PE),
    KR_NAMED(XML_ERROR_RESERVED_PREFIX_XML),
    KR_NAMED(XML_ERROR_RESERVED_PREFIX_XMLNS),
    KR_NAMED(XML_ERROR_RESERVED_NAMESPACE_URI),
    KR_NAMED(XML_ERROR_INVALID_ARGUMENT),
    KR_NAMED(XML_ERROR_NO_BUFFER),
    KR_NAMED(XML_ERROR_AMPLIFICATION_LIMIT_BREACH),
    {"XML_ERROR_NOT_STARTED", XML_ERROR_AMPLIFICATION_LIMIT_BREACH + 1},
};

// Null for the last code, in an older Expat.
const char* message_for(const IntegerConstant& error) {
  return XML_ErrorString(static_cast<XML_Error>(error.value));
}

// ---- Parsing ----

Error raise_parse_error(Thread& thread, Parser& self, XML_Error code) {
  const Ref line = KR_TRY(make_unsigned(thread, XML_GetCurrentLineNumber(self.handle)));
  const Ref column = KR_TRY(make_unsigned(thread, XML_GetCurrentColumnNumber(self.handle)));
  const char* reason = code != XML_ERROR_NONE ? XML_ErrorString(code) : "parsing failed";
  const Ref message = KR_TRY(format(thread, "{}: line {}, column {}", reason, line, column));
  const Ref error = KR_TRY(call(thread, expat_error, {message}));
  KR_TRY(set_attribute(thread, error, "code"_name, Value::from_small_int(code)));
  KR_TRY(set_attribute(thread, error, "lineno"_name, line));
  KR_TRY(set_attribute(thread, error, "offset"_name, column));
  raise_exception(thread, error);
  return {};
}

Status feed(Thread& thread, Parser& self, std::string_view data, bool is_final) {
  if (self.parsing_thread != nullptr) {
    return raise(thread, RuntimeError, "cannot call Parse() from within a handler");
  }
  KR_TRY(self.nesting->check_room(thread));
  self.parsing_thread = &thread;
  const bool is_sound = parse_in_pieces(self.handle, data, is_final);
  self.parsing_thread = nullptr;
  if (is_raising(thread)) {
    return Error{};
  }
  return is_sound ? Ok : raise_parse_error(thread, self, XML_GetErrorCode(self.handle));
}

Result<int> parse(Thread& thread, Parser& self, Value data, std::optional<bool> is_final) {
  const Buffer buffer = data.is_str() ? Buffer() : KR_TRY(Buffer::of(thread, data));
  const std::string_view text = data.is_str() ? KR_TRY(str_text(thread, data)) : buffer.bytes();
  if (data.is_str()) {
    XML_SetEncoding(self.handle, "utf-8");  // whatever the document declares
  }
  KR_TRY(feed(thread, self, text, is_final.value_or(false)));
  KR_TRY(flush_text(thread, self));
  return XML_STATUS_OK;
}

Result<int> parse_file(Thread& thread, Parser& self, Value file) {
  constexpr Value kReadSize = Value::from_small_int(2048);
  const Ref read = KR_TRY(find_attribute(thread, file, "read"_name));
  if (read.is_absent()) {
    return raise(thread, TypeError, "argument must have 'read' attribute");
  }
  for (bool is_final = false; !is_final;) {
    const Ref data = KR_TRY(call(thread, read, {kReadSize}));
    if (!data.is_bytes() && !data.has_kind(KR_KIND_BYTEARRAY)) {
      return raise(thread, TypeError, "read() did not return a bytes object (type={!t})", data);
    }
    const Buffer buffer = KR_TRY(Buffer::of(thread, data));
    is_final = buffer.size == 0;
    KR_TRY(feed(thread, self, buffer.bytes(), is_final));
  }
  KR_TRY(flush_text(thread, self));
  return XML_STATUS_OK;
}

Ref input_context(Thread& thread, Parser& self) {
  int offset = 0;
  int size = 0;
  const char* input =
      self.parsing_thread != nullptr ? XML_GetInputContext(self.handle, &offset, &size) : nullptr;
  return input != nullptr ? make_bytes(thread, {input + offset, input + size}) : Ref(None);
}

// ---- Making a parser ----

Status attach(Thread& thread, Parser& self, XML_Parser handle) {
  if (handle == nullptr) {
    return no_memory(thread);
  }
  self.handle = handle;
  XML_SetUserData(handle, &self);
  XML_SetUnknownEncodingHandler(handle, describe_encoding, &self);
  watch_entities(self);
  return Ok;
}

Ref create_parser(Thread& thread, Value encoding_name, Value separator_text, Value names) {
  const char* encoding =
      KR_TRY(optional_text(thread, encoding_name, "ParserCreate() argument 'encoding'"));
  const char* separator = KR_TRY(
      optional_text(thread, separator_text, "ParserCreate() argument 'namespace_separator'"));
  if (separator != nullptr && std::strlen(separator) > 1) {
    return raise(thread, ValueError,
                 "namespace_separator must be at most one character, omitted, or None");
  }
  if (!names.is_absent_or_none() && !names.is_dict()) {
    return raise(thread, TypeError, "intern must be a dictionary");
  }
  RefTo<Parser> self = KR_TRY(create<Parser>(thread));
  self->names = names.is_absent() ? KR_TRY(make_dict(thread)) : Ref(names);
  KR_TRY(attach(thread, *self, XML_ParserCreate_MM(encoding, nullptr, separator)));
  return self;
}

Ref create_entity_parser(Thread& thread, Parser& parent, Value context_text, Value encoding_name) {
  const char* context = KR_TRY(optional_text(thread, context_text, "context"));
  const char* encoding = KR_TRY(optional_text(thread, encoding_name, "encoding"));
  RefTo<Parser> self = KR_TRY(create<Parser>(thread));
  static_cast<Options&>(*self) = parent;
  self->parent = parent;
  self->names = parent.names;
  self->handlers = parent.handlers;  // Expat copies the callbacks
  self->has_default_callback = parent.has_default_callback;
  self->nesting = parent.nesting;
  KR_TRY(attach(thread, *self, XML_ExternalEntityParserCreate(parent.handle, context, encoding)));
  return self;
}

// ---- Properties ----

Status refuse_deletion(Thread& thread, Value value) {
  return value.is_absent() ? raise(thread, RuntimeError, "Cannot delete attribute") : Ok;
}

template <bool Options::*kOption>
void define_option(const TypeBuilder& type, const char* name, const char* doc) {
  type.property(
      name, doc, [](Parser& self) { return self.*kOption; },
      [](Thread& thread, Parser& self, Value value) -> Status {
        KR_TRY(refuse_deletion(thread, value));
        self.*kOption = KR_TRY(is_true(thread, value));
        XML_SetReturnNSTriplet(self.handle, self.reports_prefixes ? 1 : 0);
        return self.buffers_text ? Ok : flush_text(thread, self);
      });
}

Status set_buffer_size(Thread& thread, Parser& self, Value value) {
  KR_TRY(refuse_deletion(thread, value));
  if (!value.is_int()) {
    return raise(thread, TypeError, "buffer_size must be an integer");
  }
  const int64_t size = KR_TRY(to_int64(thread, value));
  if (size <= 0) {
    return raise(thread, ValueError, "buffer_size must be greater than zero");
  }
  if (size > INT_MAX) {
    return raise(thread, ValueError, "buffer_size must not be greater than {}", INT_MAX);
  }
  return std::exchange(self.buffer_size, static_cast<int>(size)) == size ? Ok
                                                                         : flush_text(thread, self);
}

template <auto Read>
void define_readings(const TypeBuilder& type, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    type.property(name, nullptr,
                  [](Parser& self) { return static_cast<int64_t>(Read(self.handle)); });
  }
}

void define_properties(const TypeBuilder& type) {
  define_option<&Options::buffers_text>(type, "buffer_text", "Whether to join runs of text.");
  define_option<&Options::reports_prefixes>(type, "namespace_prefixes",
                                            "Whether a name ends with its prefix.");
  define_option<&Options::orders_attributes>(type, "ordered_attributes",
                                             "Whether attributes come as a list.");
  define_option<&Options::omits_default_attributes>(type, "specified_attributes",
                                                    "Whether to leave out default attributes.");
  type.property(
      "buffer_size", "How much text may be joined.", [](Parser& self) { return self.buffer_size; },
      named<set_buffer_size>);
  type.property("buffer_used", "How much text is waiting.",
                [](Parser& self) { return self.pending_text.size(); });
  type.property("intern", "The names seen so far.", [](Parser& self) { return self.names; });
  define_readings<XML_GetErrorCode>(type, {"ErrorCode"});
  define_readings<XML_GetCurrentLineNumber>(type, {"CurrentLineNumber", "ErrorLineNumber"});
  define_readings<XML_GetCurrentColumnNumber>(type, {"CurrentColumnNumber", "ErrorColumnNumber"});
  define_readings<XML_GetCurrentByteIndex>(type, {"CurrentByteIndex", "ErrorByteIndex"});
}

void set_reparse_deferral(Parser& self, bool is_on) {
  defer_reparsing(self.handle, is_on);
  self.defers_reparsing = is_on;
}

void define_parser(const ModuleBuilder& module) {
  const TypeBuilder type =
      define_native_type<Parser>(module.thread(), "pyexpat.xmlparser", "An XML parser.");
  module.attribute("XMLParserType", type.owner());
  type.method("Parse(self, data, isfinal=False, /)", "Parse the next piece.", named<parse>);
  type.method("ParseFile(self, file, /)", "Parse all that a binary file has.", named<parse_file>);
  type.method("GetInputContext(self, /)", "Return the input from the current event on, or None.",
              named<input_context>);
  type.method("ExternalEntityParserCreate(self, context, encoding=..., /)",
              "Return a parser for an external entity.", named<create_entity_parser>);
  type.method("SetBase(self, base, /)", "Set the base of relative identifiers.",
              [](Thread& thread, Parser& self, std::string_view base) -> Status {
                if (base.find('\0') != std::string_view::npos) {
                  return raise(thread, ValueError, "embedded null character");
                }
                return XML_SetBase(self.handle, base.data()) == XML_STATUS_OK ? Ok
                                                                              : no_memory(thread);
              });
  type.method("GetBase(self, /)", "Return the base, or None.", [](Thread& thread, Parser& self) {
    const char* base = XML_GetBase(self.handle);
    return base != nullptr ? make_str(thread, base) : Ref(None);
  });
  type.method("SetParamEntityParsing(self, flag, /)", "Choose when to read parameter entities.",
              [](Parser& self, int mode) {
                return mode < 0 || mode > XML_PARAM_ENTITY_PARSING_ALWAYS
                           ? 0
                           : XML_SetParamEntityParsing(self.handle,
                                                       static_cast<XML_ParamEntityParsing>(mode));
              });
  type.method("UseForeignDTD(self, flag=True, /)", "Ask for a DTD even if the document names none.",
              [](Thread& thread, Parser& self, std::optional<bool> is_on) -> Status {
                const XML_Error code =
                    XML_UseForeignDTD(self.handle, is_on.value_or(true) ? XML_TRUE : XML_FALSE);
                return code == XML_ERROR_NONE ? Ok : raise_parse_error(thread, self, code);
              });
  type.method("SetReparseDeferralEnabled(self, enabled, /)",
              "Choose whether an unfinished token waits for much more input.",
              named<set_reparse_deferral>);
  type.method("GetReparseDeferralEnabled(self, /)", "Return whether reparsing is deferred.",
              [](Parser& self) { return kSetReparseDeferral != nullptr && self.defers_reparsing; });
  define_limits(type);
  define_properties(type);
  define_handlers(type);
}

// ---- Constants ----

Ref add_submodule(const ModuleBuilder& module, const char* name) {
  Thread& thread = module.thread();
  const Ref full_name = KR_TRY(format(thread, "pyexpat.{}", name));
  Ref submodule = KR_TRY(call(thread, builtin_type(KR_KIND_MODULE), {full_name}));
  KR_TRY(set_item(thread, KR_TRY(sys_attribute(thread, "modules")), full_name, submodule));
  KR_TRY(define_attribute(thread, module.owner(), name, submodule));
  return submodule;
}

Status define_tables(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  const Ref model = KR_TRY(add_submodule(module, "model"));
  const Ref errors = KR_TRY(add_submodule(module, "errors"));
  const Ref codes = KR_TRY(make_dict(thread));
  const Ref messages = KR_TRY(make_dict(thread));
  for (const IntegerConstant& error : kErrorCodes) {
    if (message_for(error) == nullptr) {
      continue;
    }
    const Ref message = KR_TRY(make_str(thread, message_for(error)));
    KR_TRY(define_attribute(thread, errors, error.name, message));
    KR_TRY(dict_set(thread, codes, message, Value::from_small_int(error.value)));
    KR_TRY(dict_set(thread, messages, Value::from_small_int(error.value), message));
  }
  KR_TRY(define_attribute(thread, errors, "codes", codes));
  KR_TRY(define_attribute(thread, errors, "messages", messages));

  const Ref features = KR_TRY(make_list(thread, {}));
  for (const XML_Feature* feature = XML_GetFeatureList(); feature->name != nullptr; ++feature) {
    const Ref name = KR_TRY(make_str(thread, feature->name));
    const Ref pair = KR_TRY(make_tuple(thread, {name, Value::from_small_int(feature->value)}));
    KR_TRY(list_append(thread, features, pair));
  }
  const XML_Expat_Version version = XML_ExpatVersionInfo();
  module.attribute("version_info", make_tuple(thread, {Value::from_small_int(version.major),
                                                       Value::from_small_int(version.minor),
                                                       Value::from_small_int(version.micro)}));
  module.attribute("features", features);
  define_constants(Builder(thread, model),
                   {KR_NAMED(XML_CTYPE_EMPTY), KR_NAMED(XML_CTYPE_ANY), KR_NAMED(XML_CTYPE_MIXED),
                    KR_NAMED(XML_CTYPE_NAME), KR_NAMED(XML_CTYPE_CHOICE), KR_NAMED(XML_CTYPE_SEQ),
                    KR_NAMED(XML_CQUANT_NONE), KR_NAMED(XML_CQUANT_OPT), KR_NAMED(XML_CQUANT_REP),
                    KR_NAMED(XML_CQUANT_PLUS)});
  return Ok;
}

Ref describe_error(Thread& thread, int64_t code) {
  for (const IntegerConstant& error : kErrorCodes) {
    if (error.value == code && message_for(error) != nullptr) {
      return make_str(thread, message_for(error));
    }
  }
  return None;
}

void define_module(const ModuleBuilder& module) {
  if (!define_tables(module).ok()) {
    return;
  }
  module.attribute("__doc__", "A streaming XML parser, on the Expat library.");
  module.attribute("EXPAT_VERSION", XML_ExpatVersion());
  module.attribute("native_encoding", "UTF-8");
  define_constants(module, {KR_NAMED(XML_PARAM_ENTITY_PARSING_NEVER),
                            KR_NAMED(XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE),
                            KR_NAMED(XML_PARAM_ENTITY_PARSING_ALWAYS)});
  define_exception_class(module, expat_error, "xml.parsers.expat.ExpatError",
                         "A document is not well formed.", {builtin_exception(Exception)});
  module.attribute("error", expat_error);
  define_parser(module);
  module.function("ParserCreate(encoding=None, namespace_separator=None, intern=...)",
                  "Return a new parser.", named<create_parser>);
  module.function("ErrorString(code, /)", "Return an error's message.", named<describe_error>);
}

}  // namespace
}  // namespace krait::expat

KRAIT_MODULE(pyexpat, module) {
  krait::expat::define_module(module);
}
