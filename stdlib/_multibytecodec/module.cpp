// The module `_multibytecodec`: the Chinese, Japanese and Korean codecs, and the base classes of
// their incremental and stream forms.
#include "engine.h"

namespace krait::multibyte {
namespace {

// ---- Whole strings ----

struct CodecObject : Object {
  const Codec* codec = nullptr;
};

Ref find_codec(Thread& thread, std::string_view region, Value name) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "encoding name must be a string.");
  }
  const std::string_view wanted = KR_TRY(str_text(thread, name));
  for (const Codec* codec = kCodecs; codec->name != nullptr; ++codec) {
    if (codec->name == wanted && codec->region == region) {
      RefTo<CodecObject> result = KR_TRY(create<CodecObject>(thread));
      result->codec = codec;
      return result;
    }
  }
  return raise(thread, LookupError, "no such codec is supported.");
}

Result<std::string> handler_name(Thread& thread, Value errors) {
  if (errors.is_absent_or_none()) {
    return std::string("strict");
  }
  if (!errors.is_str()) {
    return raise(thread, TypeError, "argument 'errors' must be str or None, not {!t}", errors);
  }
  const std::string_view name = KR_TRY(str_text(thread, errors));
  if (name.find('\0') != std::string_view::npos) {
    return raise(thread, ValueError, "embedded null character");
  }
  return std::string(name);
}

Ref to_text(Thread& thread, Value input) {
  return input.is_str() ? Ref(input) : str_of(thread, input);
}

Ref encode_whole(Thread& thread, CodecObject& self, Value input, Value errors) {
  Coder coder{self.codec, initial_encoder_state(*self.codec), KR_TRY(handler_name(thread, errors))};
  const Ref text = KR_TRY(to_text(thread, input));
  const Ref bytes = KR_TRY(encode_piece(thread, coder, text, true));
  return make_tuple(thread, {bytes, Value::from_small_int(str_characters(text).length)});
}

Ref decode_whole(Thread& thread, CodecObject& self, Buffer input, Value errors) {
  Coder coder{self.codec, initial_decoder_state(*self.codec), KR_TRY(handler_name(thread, errors))};
  const Ref text = KR_TRY(decode_piece(thread, coder, input.bytes(), true));
  return make_tuple(thread, {text, Value::from_small_int(input.size)});
}

// ---- What the four classes share ----

struct Stateful : Object {
  Coder coder;
  Ref stream;  // null in the incremental classes

  void traverse(Visitor& visit) { visit(stream); }
};

struct IncrementalEncoder : Stateful {};
struct IncrementalDecoder : Stateful {};
struct StreamWriter : Stateful {};
struct StreamReader : Stateful {};

// A subclass names its codec in the attribute `codec`.
template <class T, State (*kInitialState)(const Codec&)>
Ref construct(Thread& thread, Value cls, Value stream, Value errors) {
  const Ref attribute = KR_TRY(get_attribute(thread, cls, "codec"_name));
  if (!is_native<CodecObject>(attribute)) {
    return raise(thread, TypeError, "codec is unexpected type");
  }
  const Codec* codec = attribute.as<CodecObject>().codec;
  Coder coder{codec, kInitialState(*codec), KR_TRY(handler_name(thread, errors))};
  RefTo<T> self = KR_TRY(create<T>(thread, cls));
  self->coder = std::move(coder);
  self->stream = stream;
  return self;
}

Status set_errors(Thread& thread, Stateful& self, Value errors) {
  if (errors.is_absent()) {
    return raise(thread, AttributeError, "cannot delete attribute");
  }
  if (!errors.is_str()) {
    return raise(thread, TypeError, "errors must be a string");
  }
  self.coder.errors = KR_TRY(str_text(thread, errors));
  return Ok;
}

void define_shared_members(const TypeBuilder& type) {
  // This hides the `__init__` of the base class from `codecs`.
  type.special("__init__(self, /, *args, **kwargs)", [](Arguments /*arguments*/) {});
  type.property(
      "errors", "The name of the error handler.", [](Stateful& self) { return self.coder.errors; },
      named<set_errors>);
}

template <class T, State (*kInitialState)(const Codec&)>
TypeBuilder define_incremental(const ModuleBuilder& module, const char* name) {
  const TypeBuilder type = module.type<T>(name, nullptr, KR_TYPE_SUBCLASSABLE);
  define_shared_members(type);
  type.constructor("__new__(cls, /, errors=None)", [](Thread& thread, Value cls, Value errors) {
    return construct<T, kInitialState>(thread, cls, {}, errors);
  });
  return type;
}

template <class T, State (*kInitialState)(const Codec&)>
TypeBuilder define_stream(const ModuleBuilder& module, const char* name) {
  const TypeBuilder type = module.type<T>(name, nullptr, KR_TYPE_SUBCLASSABLE);
  define_shared_members(type);
  type.constructor("__new__(cls, /, stream, errors=None)", named<construct<T, kInitialState>>);
  type.property("stream", "The stream of bytes.", [](Stateful& self) { return self.stream; });
  return type;
}

// `bytes` as a little-endian number, and back.
Ref to_number(Thread& thread, std::string_view bytes) {
  return call_method(thread, "from_bytes"_name,
                     {builtin_type(KR_KIND_INT), KR_TRY(make_bytes(thread, bytes)), "little"_name});
}

Ref to_bytes(Thread& thread, Value number, size_t size) {
  if (!number.is_int()) {
    return raise(thread, TypeError, "setstate() argument must be int, not {!t}", number);
  }
  return call_method(
      thread, "to_bytes"_name,
      {KR_TRY(to_index(thread, number)), Value::from_small_int(size), "little"_name});
}

std::string_view bytes_of(const State& state) {
  return {reinterpret_cast<const char*>(&state), sizeof state};
}

void load_state(State& state, std::string_view bytes) {
  bytes.copy(reinterpret_cast<char*>(&state), sizeof state);
}

// ---- Encoders ----

// The bytes of an encoder's number are: the size of the pending text, that text, and the State.
Ref get_encoder_state(Thread& thread, Stateful& self) {
  std::string bytes(1, static_cast<char>(self.coder.pending.size()));
  return to_number(thread, bytes.append(self.coder.pending).append(bytes_of(self.coder.state)));
}

Status set_encoder_state(Thread& thread, Stateful& self, Value number) {
  const Ref packed = KR_TRY(to_bytes(thread, number, 1 + kMostPendingBytes + sizeof(State)));
  const std::string_view bytes = bytes_data(packed);
  const uint8_t size = bytes[0];
  if (size > kMostPendingBytes) {
    return raise_about(thread, *self.coder.codec, KR_TRY(str_of(thread, number)),
                       "pending buffer too large");
  }
  const std::string_view pending = bytes.substr(1, size);
  KR_TRY(call_method(thread, "decode"_name, {KR_TRY(make_bytes(thread, pending))}));  // validates
  self.coder.pending = pending;
  load_state(self.coder.state, bytes.substr(1 + size));
  return Ok;
}

Ref encode(Thread& thread, Stateful& self, Value input, std::optional<bool> is_final) {
  return encode_piece(thread, self.coder, KR_TRY(to_text(thread, input)), is_final.value_or(false));
}

void define_incremental_encoder(const TypeBuilder& type) {
  type.method("encode(self, /, input, final=False)", "Encode the next piece.", named<encode>);
  type.method("getstate(self, /)", "Return the state, as an int.", named<get_encoder_state>);
  type.method("setstate(self, state, /)", "Go back to a state.", named<set_encoder_state>);
  type.method("reset(self, /)", "Forget the pieces so far.", [](Stateful& self) {
    std::string discarded;
    reset_encoder(*self.coder.codec, self.coder.state, discarded);
    self.coder.pending.clear();
  });
}

Status write(Thread& thread, Stateful& self, Value input, std::optional<bool> is_final) {
  const Ref bytes = KR_TRY(encode(thread, self, input, is_final));
  KR_TRY(call_method(thread, "write"_name, {self.stream, bytes}));
  return Ok;
}

void define_stream_writer(const TypeBuilder& type) {
  type.method("write(self, text, /)", "Encode text, and write it.", named<write>);
  type.method("writelines(self, lines, /)", "Write each of the lines.",
              [](Thread& thread, Stateful& self, Value lines) {
                return for_each(thread, lines,
                                [&](Value line) { return write(thread, self, line, false); });
              });
  type.method("reset(self, /)", "Write the character that is held back, if there is one.",
              [](Thread& thread, Stateful& self) {
                return self.coder.pending.empty() ? Ok : write(thread, self, ""_name, true);
              });
}

// ---- Decoders ----

Ref get_decoder_state(Thread& thread, Stateful& self) {
  const Ref pending = KR_TRY(make_bytes(thread, self.coder.pending));
  return make_tuple(thread, {pending, KR_TRY(to_number(thread, bytes_of(self.coder.state)))});
}

Status set_decoder_state(Thread& thread, Stateful& self, Value state) {
  const Items parts = state.is_tuple() ? tuple_items(state) : Items();
  if (parts.size() != 2 || !parts[0].is_bytes() || !parts[1].is_int()) {
    return raise(thread, TypeError, "setstate(): illegal state argument");
  }
  if (bytes_data(parts[0]).size() > kMostPendingBytes) {
    return raise_about(thread, *self.coder.codec, parts[0], "pending buffer too large");
  }
  load_state(self.coder.state, bytes_data(KR_TRY(to_bytes(thread, parts[1], sizeof(State)))));
  self.coder.pending = bytes_data(parts[0]);
  return Ok;
}

void define_decoder_reset(const TypeBuilder& type) {
  type.method("reset(self, /)", "Forget the bytes so far.", [](Stateful& self) {
    reset_decoder(*self.coder.codec, self.coder.state);
    self.coder.pending.clear();
  });
}

void define_incremental_decoder(const TypeBuilder& type) {
  type.method("decode(self, /, input, final=False)", "Decode the next piece.",
              [](Thread& thread, Stateful& self, Buffer input, std::optional<bool> is_final) {
                return decode_piece(thread, self.coder, input.bytes(), is_final.value_or(false));
              });
  type.method("getstate(self, /)", "Return the pending bytes, and the state as an int.",
              named<get_decoder_state>);
  type.method("setstate(self, state, /)", "Go back to a state.", named<set_decoder_state>);
  define_decoder_reset(type);
}

// `limit` counts bytes. More are read, one at a time, until they make a character.
template <detail::Literal Method>
Ref read(Thread& thread, Stateful& self, Value limit) {
  if (!limit.is_absent_or_none() && !limit.is_int()) {
    return raise(thread, TypeError, "arg 1 must be an integer");
  }
  int64_t size = limit.is_absent_or_none() ? -1 : KR_TRY(to_int64(thread, limit));
  for (; size != 0; size = 1) {
    const Ref arguments[] = {self.stream, KR_TRY(make_int(thread, size))};
    const Ref piece =
        KR_TRY(call_method(thread, operator""_name<Method>(), Items(arguments, size < 0 ? 1 : 2)));
    if (!piece.is_bytes()) {
      return raise(thread, TypeError, "stream function returned a non-bytes object ({!t})", piece);
    }
    const bool is_final = size < 0 || bytes_data(piece).empty();
    Ref text = KR_TRY(decode_piece(thread, self.coder, bytes_data(piece), is_final));
    if (is_final || str_characters(text).length != 0) {
      return text;
    }
    KR_TRY(poll_interrupts(thread));
  }
  return ""_name;
}

void define_stream_reader(const TypeBuilder& type) {
  type.method("read(self, size=None, /)", "Read and decode about size bytes.", named<read<"read">>);
  type.method("readline(self, size=None, /)", "Read and decode a line.", named<read<"readline">>);
  type.method("readlines(self, size=None, /)", "Read and decode lines, and return a list of them.",
              [](Thread& thread, Stateful& self, Value limit) -> Ref {
                const Ref text = KR_TRY(read<"read">(thread, self, limit));
                return call_method(thread, "splitlines"_name, {text, True});
              });
  define_decoder_reset(type);
}

}  // namespace
}  // namespace krait::multibyte

KRAIT_MODULE(_multibytecodec, module) {
  using namespace krait;
  using namespace krait::multibyte;
  module.attribute("__doc__", "The Chinese, Japanese and Korean codecs.");
  const TypeBuilder codec = module.type<CodecObject>("_multibytecodec.MultibyteCodec", nullptr);
  codec.method("encode(self, /, input, errors=None)", "Return the bytes, and the input's length.",
               named<encode_whole>);
  codec.method("decode(self, /, input, errors=None)", "Return the text, and the input's length.",
               named<decode_whole>);
  module.function("find_codec(region, name, /)", "Return a codec of the module _codecs_{region}.",
                  named<find_codec>);

  define_incremental_encoder(define_incremental<IncrementalEncoder, initial_encoder_state>(
      module, "_multibytecodec.MultibyteIncrementalEncoder"));
  define_incremental_decoder(define_incremental<IncrementalDecoder, initial_decoder_state>(
      module, "_multibytecodec.MultibyteIncrementalDecoder"));
  define_stream_writer(define_stream<StreamWriter, initial_encoder_state>(
      module, "_multibytecodec.MultibyteStreamWriter"));
  define_stream_reader(define_stream<StreamReader, initial_decoder_state>(
      module, "_multibytecodec.MultibyteStreamReader"));
}
