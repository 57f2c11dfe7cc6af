// Setting up, changing and closing a TextIOWrapper.
#include "text_wrapper.h"

namespace krait::io {
namespace {

Status require_optional_str(Thread& thread, const char* function, const char* name, Value value) {
  if (!value.is_absent_or_none() && !value.is_str()) {
    return raise(thread, TypeError, "{}() argument '{}' must be str or None, not {!t}", function,
                 name, value);
  }
  return Ok;
}

Ref resolve_encoding(Thread& thread, Value encoding) {
  return KR_TRY(str_text(thread, encoding)) == "locale" ? locale_encoding(thread) : Ref(encoding);
}

Ref default_encoding(Thread& thread) {
  if (option_level("warn_default_encoding") == 1) {
    KR_TRY(
        warn(thread, builtin_exception(EncodingWarning), "'encoding' argument not specified"_name));
  }
  return option_level("utf8_mode") == 1 ? Ref("utf-8"_name) : locale_encoding(thread);
}

Result<bool> ask(Thread& thread, Value stream, Value question) {
  return is_true(thread, KR_TRY(call_method(thread, question, {stream})));
}

Result<TextCodec> make_codec(Thread& thread, Value buffer, Value encoding, Value errors,
                             Newline newline) {
  const bool decodes = KR_TRY(ask(thread, buffer, "readable"_name));
  const bool encodes = KR_TRY(ask(thread, buffer, "writable"_name));
  return TextCodec::make(thread, encoding, errors, newline, decodes, encodes);
}

// Text that is added to a stream gets no byte order mark.
Status place_encoder(Thread& thread, TextWrapper& self, Value buffer) {
  if (self.is_seekable && self.codec.encodes() &&
      KR_TRY(is_true(thread, KR_TRY(call_method(thread, "tell"_name, {buffer}))))) {
    return self.codec.reset_encoder(thread, false);
  }
  return Ok;
}

Status initialize(Thread& thread, TextWrapper& self, Value buffer, Value encoding, Value errors,
                  Value newline, std::optional<bool> is_line_buffered,
                  std::optional<bool> writes_through) {
  self.is_initialized = false;
  self.buffer.reset();
  KR_TRY(require_optional_str(thread, "TextIOWrapper", "encoding", encoding));
  KR_TRY(require_optional_str(thread, "TextIOWrapper", "errors", errors));
  KR_TRY(require_optional_str(thread, "TextIOWrapper", "newline", newline));
  for (const Value name : {encoding, errors}) {
    if (name.is_str() && Characters::of(name).contains('\0')) {
      return raise(thread, ValueError, "embedded null character");
    }
  }
  const Newline mode = KR_TRY(to_newline(thread, newline.or_else(None)));
  const Ref name =
      KR_TRY(encoding.is_str() ? resolve_encoding(thread, encoding) : default_encoding(thread));
  self.set_codec(
      KR_TRY(make_codec(thread, buffer, name, errors.is_str() ? errors : "strict"_name, mode)));
  self.forget_input();
  self.unwritten.clear();
  self.is_line_buffered = is_line_buffered.value_or(false);
  self.writes_through = writes_through.value_or(false);
  self.is_seekable = self.can_tell = KR_TRY(ask(thread, buffer, "seekable"_name));
  self.has_read1 = !KR_TRY(find_attribute(thread, buffer, "read1"_name)).is_absent();
  KR_TRY(place_encoder(thread, self, buffer));
  self.is_initialized = true;
  self.buffer = buffer;
  return Ok;
}

Result<bool> to_setting(Thread& thread, Value given, bool current) {
  return given.is_absent_or_none() ? current : KR_TRY(to_int64(thread, given)) != 0;
}

Status reconfigure(Thread& thread, TextWrapper& self, Value encoding, Value errors, Value newline,
                   Value line_buffering, Value write_through) {
  KR_TRY(require_optional_str(thread, "reconfigure", "encoding", encoding));
  KR_TRY(require_optional_str(thread, "reconfigure", "errors", errors));
  KR_TRY(require_optional_str(thread, "reconfigure", "newline", newline));
  const bool changes_codec = encoding.is_str() || errors.is_str() || !newline.is_absent();
  if (changes_codec && self.decoded) {
    return raise_unsupported(
        thread, "It is not possible to set the encoding or newline of stream after the first read");
  }
  const Newline mode =
      newline.is_absent() ? self.codec.newline() : KR_TRY(to_newline(thread, newline));
  const bool is_line_buffered = KR_TRY(to_setting(thread, line_buffering, self.is_line_buffered));
  const bool writes_through = KR_TRY(to_setting(thread, write_through, self.writes_through));
  KR_TRY(call_method(thread, "flush"_name, {self}));
  if (changes_codec) {
    const Ref buffer = KR_TRY(buffer_of(thread, self));
    const Ref name =
        encoding.is_str() ? KR_TRY(resolve_encoding(thread, encoding)) : Ref(self.codec.encoding());
    const Ref handler = errors.is_str()     ? errors
                        : encoding.is_str() ? "strict"_name
                                            : self.codec.errors();
    self.set_codec(KR_TRY(make_codec(thread, buffer, name, handler, mode)));
    KR_TRY(place_encoder(thread, self, buffer));
  }
  self.is_line_buffered = is_line_buffered;
  self.writes_through = writes_through;
  return Ok;
}

Status close(Thread& thread, TextWrapper& self) {
  const Ref buffer = KR_TRY(buffer_of(thread, self));
  if (KR_TRY(is_closed(thread, buffer)) || !self.buffer) {  // asking may have detached it
    return Ok;
  }
  call_method(thread, "flush"_name, {self});
  Ref failure = take_exception(thread);
  ask_buffer(thread, self, "close"_name);
  return finish_cleanup(thread, std::move(failure));
}

Ref detach(Thread& thread, TextWrapper& self) {
  KR_TRY(buffer_of(thread, self));
  KR_TRY(call_method(thread, "flush"_name, {self}));
  Ref buffer = KR_TRY(buffer_of(thread, self));
  self.buffer.reset();
  return buffer;
}

Status require_initialized(Thread& thread, const TextWrapper& self) {
  return Status(self.is_initialized || buffer_of(thread, self));
}

Ref represent(Thread& thread, TextWrapper& self) {
  KR_TRY(require_initialized(thread, self));
  Ref text = KR_TRY(format(thread, "<{!t}", Value(self)));
  if (const Ref name = KR_TRY(represent_name(thread, self)); !name.is_absent()) {
    text = KR_TRY(format(thread, "{} name={}", text, name));
  }
  if (const Ref mode = KR_TRY(find_attribute(thread, self, "mode"_name)); !mode.is_absent()) {
    text = KR_TRY(format(thread, "{} mode={!r}", text, mode));
  }
  return format(thread, "{} encoding={!r}>", text, Ref(self.codec.encoding()));
}

template <detail::Literal kName>
Ref forward(Thread& thread, TextWrapper& self) {
  return ask_buffer(thread, self, operator""_name<kName>());
}

template <detail::Literal kName>
Ref buffer_attribute(Thread& thread, TextWrapper& self) {
  return get_attribute(thread, KR_TRY(buffer_of(thread, self)), operator""_name<kName>());
}

Status set_chunk_size(Thread& thread, TextWrapper& self, Value value) {
  if (value.is_absent()) {
    return raise(thread, AttributeError, "cannot delete attribute");
  }
  const int64_t size = KR_TRY(to_int64(thread, value));
  if (size <= 0) {
    return raise(thread, ValueError, "a strictly positive integer is required");
  }
  self.chunk_size = size;
  return Ok;
}

void define_properties(const TypeBuilder& type) {
  type.property("buffer", "The binary stream.",
                [](TextWrapper& self) { return self.buffer ? Value(self.buffer) : None; });
  type.property("encoding", "The name of the encoding.",
                [](TextWrapper& self) { return self.codec.encoding(); });
  type.property("errors", "The name of the error handler.",
                [](TextWrapper& self) { return self.codec.errors(); });
  type.property(
      "newlines", "The kinds of line ending read so far.",
      [](Thread& thread, TextWrapper& self) { return self.codec.filter().describe_seen(thread); });
  type.property("line_buffering", "Whether the end of a line flushes.",
                [](TextWrapper& self) { return self.is_line_buffered; });
  type.property("write_through", "Whether each write goes straight to the binary stream.",
                [](TextWrapper& self) { return self.writes_through; });
  type.property("name", "The binary stream's name.", named<buffer_attribute<"name">>);
  type.property("closed", "Whether the binary stream is closed.",
                named<buffer_attribute<"closed">>);
  type.property(
      "_CHUNK_SIZE", "How many bytes are decoded, or gathered, at a time.",
      [](TextWrapper& self) { return self.chunk_size; }, named<set_chunk_size>);
}

}  // namespace

void define_text_wrapper(const ModuleBuilder& module) {
  const TypeBuilder type = define_stream<TextWrapper, TextStream>(
      module, "_io.TextIOWrapper",
      "TextIOWrapper(buffer, encoding=None, errors=None, newline=None, line_buffering=False,\n"
      "              write_through=False): text over a binary stream.\n\n"
      "encoding, errors and newline are as for open().");
  type.special(
      "__init__(self, /, buffer, encoding=None, errors=None, newline=None, line_buffering=False, "
      "write_through=False)",
      named<initialize>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__getstate__(self, /)", named<refuse_pickling>);
  type.special("__reduce_ex__(self, protocol, /)", named<reduce_wrapper>);
  type.special("_dealloc_warn(self, source, /)",
               [](Thread& thread, TextWrapper& self, Value source) {
                 pass_on_leak_warning(thread, Ref(self.buffer), source);
               });
  type.method(
      "reconfigure(self, /, *, encoding=None, errors=None, newline=None, line_buffering=None, "
      "write_through=None)",
      "Flush, and change the settings that are given.", named<reconfigure>);
  type.method("close(self, /)", "Flush, and close the binary stream.", named<close>);
  type.method("detach(self, /)", "Flush, give up the binary stream, and return it.", named<detach>);
  static constexpr const char* kForwarded = "As for the binary stream.";
  type.method("fileno(self, /)", kForwarded, named<forward<"fileno">>);
  type.method("isatty(self, /)", kForwarded, named<forward<"isatty">>);
  type.method("readable(self, /)", kForwarded, named<forward<"readable">>);
  type.method("writable(self, /)", kForwarded, named<forward<"writable">>);
  type.method("seekable(self, /)", kForwarded, named<forward<"seekable">>);
  define_properties(type);
  define_text_transfers(type);
  define_text_positions(type);
}

}  // namespace krait::io
