// The methods of XMLParser, and the module `_elementtree`.
#include "parser.h"

#include <krait/exception_class.h>

namespace krait::etree {
namespace {

// Expat cannot be entered twice, and the handlers borrow what `__init__` would replace.
Status check_is_idle(Thread& thread, const Parser& self) {
  return self.parsing_thread != nullptr
             ? raise(thread, RuntimeError, "cannot use an XMLParser from within its target")
             : Ok;
}

Status check_is_initialized(Thread& thread, const Parser& self) {
  return self.handle == nullptr ? raise(thread, ValueError, "XMLParser.__init__() wasn't called")
                                : Ok;
}

Status initialize(Thread& thread, Parser& self, Value given_target, Value encoding_name) {
  const char* encoding =
      KR_TRY(expat::optional_text(thread, encoding_name, "XMLParser() argument 'encoding'"));
  Ref target = given_target.is_absent_or_none() ? Ref(KR_TRY(create<TreeBuilder>(thread)))
                                                : Ref(given_target);
  const std::pair<Value, Ref*> slots[] = {{"start_ns"_name, &self.handlers[kStartNamespace]},
                                          {"end_ns"_name, &self.handlers[kEndNamespace]},
                                          {"start"_name, &self.handlers[kStart]},
                                          {"data"_name, &self.data_handler},
                                          {"end"_name, &self.handlers[kEnd]},
                                          {"comment"_name, &self.handlers[kComment]},
                                          {"pi"_name, &self.handlers[kInstruction]},
                                          {"close"_name, &self.close_handler},
                                          {"doctype"_name, &self.doctype_handler}};
  std::array<Ref, std::size(slots)> methods;
  for (size_t i = 0; i < methods.size(); ++i) {
    methods[i] = KR_TRY(find_attribute(thread, target, slots[i].first));
  }
  Ref entities = KR_TRY(make_dict(thread));

  // From here on no Python code runs: the former values are swapped out, and released last.
  KR_TRY(check_is_idle(thread, self));
  XML_Parser handle = XML_ParserCreateNS(encoding, '}');
  if (handle == nullptr) {
    return no_memory(thread);
  }
  XML_ParserFree(std::exchange(self.handle, handle));
  self.nesting = {};
  connect_handlers(self);
  std::swap(self.target, target);
  std::swap(self.entities, entities);
  for (size_t i = 0; i < methods.size(); ++i) {
    std::swap(*slots[i].second, methods[i]);
  }
  return Ok;
}

Status parse(Thread& thread, Parser& self, std::string_view data, bool is_final) {
  KR_TRY(check_is_initialized(thread, self));
  KR_TRY(check_is_idle(thread, self));
  KR_TRY(self.nesting.check_room(thread));
  self.parsing_thread = &thread;
  const bool is_sound = expat::parse_in_pieces(self.handle, data, is_final);
  self.parsing_thread = nullptr;
  if (is_sound || is_raising(thread)) {
    return Status(!is_raising(thread));
  }
  const XML_Error code = XML_GetErrorCode(self.handle);
  return raise_parse_error(thread, self, code,
                           code != XML_ERROR_NONE ? XML_ErrorString(code) : "parsing failed");
}

Status feed(Thread& thread, Parser& self, Value data) {
  if (!data.is_str()) {
    return parse(thread, self, KR_TRY(Buffer::of(thread, data)).bytes(), false);
  }
  KR_TRY(check_is_initialized(thread, self));
  XML_SetEncoding(self.handle, "utf-8");  // whatever the document declares
  return parse(thread, self, KR_TRY(str_text(thread, data)), false);
}

Status flush(Thread& thread, Parser& self) {
  KR_TRY(check_is_initialized(thread, self));
  if (expat::kSetReparseDeferral == nullptr) {
    return Ok;
  }
  expat::defer_reparsing(self.handle, false);
  const Status status = parse(thread, self, "", false);
  expat::defer_reparsing(self.handle, true);
  return status;
}

Ref finish(Thread& thread, Parser& self) {
  KR_TRY(parse(thread, self, "", true));
  const Ref close = self.close_handler;
  return close.is_absent() ? Ref(None) : call(thread, close, {});
}

Ref parse_file(Thread& thread, Parser& self, Value file) {
  constexpr Value kReadSize = Value::from_small_int(1 << 16);
  KR_TRY(check_is_initialized(thread, self));
  const Ref read = KR_TRY(get_attribute(thread, file, "read"_name));
  while (true) {
    const Ref data = KR_TRY(call(thread, read, {kReadSize}));
    if (!KR_TRY(is_true(thread, data))) {
      return finish(thread, self);
    }
    KR_TRY(feed(thread, self, data));
  }
}

Result<Event> event_named(Thread& thread, Value name) {
  constexpr std::string_view kNames[kEventCount] = {"start", "end",      "comment",
                                                    "pi",    "start-ns", "end-ns"};
  if (!name.is_str() && !name.is_bytes()) {
    return raise(thread, ValueError, "invalid events sequence");
  }
  const std::string_view text = name.is_str() ? KR_TRY(str_text(thread, name)) : bytes_data(name);
  const std::string_view* found = std::find(std::begin(kNames), std::end(kNames), text);
  if (found == std::end(kNames)) {
    return raise(thread, ValueError, "unknown event '{}'", text);
  }
  return static_cast<Event>(found - kNames);
}

Status set_events(Thread& thread, Parser& self, Value queue, Value wanted) {
  KR_TRY(check_is_initialized(thread, self));
  if (!is_native<TreeBuilder>(self.target)) {
    return raise(thread, TypeError,
                 "event handling only supported for ElementTree.TreeBuilder targets");
  }
  const RefTo<TreeBuilder> builder(self.target);
  builder->enqueue = KR_TRY(get_attribute(thread, queue, "append"_name));
  builder->event_names = {};
  if (wanted.is_absent_or_none()) {
    builder->event_names[kEnd] = "end"_name;
    return Ok;
  }
  return for_each(thread, wanted, [&](Value name) -> Status {
    builder->event_names[KR_TRY(event_named(thread, name))] = name;
    return Ok;
  });
}

void define_parser(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Parser>(
      "xml.etree.ElementTree.XMLParser",
      "Parses XML, and calls the methods of a target: by default a new TreeBuilder.",
      KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Parser>(thread, cls); });
  type.special("__init__(self, /, *, target=None, encoding=None)", named<initialize>);
  type.method("feed(self, data, /)", "Parse the next piece.", named<feed>);
  type.method("flush(self, /)", "Parse whatever input has been put off.", named<flush>);
  type.method("close(self, /)", "End the document, and return what the target made of it.",
              named<finish>);
  type.method("_parse_whole(self, file, /)", "Feed all that a file has, and close.",
              named<parse_file>);
  type.method("_setevents(self, events_queue, events_to_report=None, /)",
              "Have the named events appended to a queue.", named<set_events>);
  type.property("target", "What receives the events.", [](Parser& self) { return self.target; });
  type.property("entity", "The text of entities that the document does not define.",
                [](Parser& self) { return self.entities; });
  type.property("version", "The version of Expat.", [](Thread& thread) {
    const XML_Expat_Version version = XML_ExpatVersionInfo();
    return format(thread, "Expat {}.{}.{}", version.major, version.minor, version.micro);
  });
}

}  // namespace

Error raise_parse_error(Thread& thread, Parser& parser, XML_Error code, std::string_view reason) {
  const Ref line = KR_TRY(make_unsigned(thread, XML_GetCurrentLineNumber(parser.handle)));
  const Ref column = KR_TRY(make_unsigned(thread, XML_GetCurrentColumnNumber(parser.handle)));
  const Ref message = KR_TRY(format(thread, "{}: line {}, column {}", reason, line, column));
  const Ref position = KR_TRY(make_tuple(thread, {line, column}));
  const Ref error = KR_TRY(call(thread, parse_error, {message}));
  KR_TRY(set_attribute(thread, error, "code"_name, Value::from_small_int(code)));
  KR_TRY(set_attribute(thread, error, "position"_name, position));
  raise_exception(thread, error);
  return {};
}

}  // namespace krait::etree

KRAIT_MODULE(_elementtree, module) {
  using namespace krait::etree;
  module.attribute("__doc__", "The native part of `xml.etree.ElementTree`.");
  krait::define_exception_class(module, parse_error, "xml.etree.ElementTree.ParseError",
                                "A document is not well formed.",
                                {krait::builtin_exception(krait::SyntaxError)});
  define_element(module);
  define_builder(module);
  define_parser(module);
}
