// The module `_codecs`, on which the library's `codecs` and `encodings` are built. An encoder
// returns (bytes, characters read), and a decoder (str, bytes read).
#include "codecs/codecs.h"

namespace krait {
namespace {

// The name of an error handler: a str, or None or nothing for "strict".
struct Errors {
  std::string_view name = "strict";
};

// A bytes-like object, or a str as UTF-8.
struct TextOrBytes {
  Buffer buffer;
  std::string_view bytes;
};

}  // namespace

template <>
struct Converter<Errors> : PassByValue<Errors> {
  static Status load(Thread& thread, Value value, Errors& out, Parameter parameter) {
    if (value.is_absent_or_none()) {
      return Ok;
    }
    if (!value.is_str()) {
      return parameter.reject(thread, "str or None", value);
    }
    out.name = KR_TRY(str_text(thread, value));
    return Ok;
  }
};

template <>
struct Converter<TextOrBytes> : PassByValue<TextOrBytes> {
  static Status load(Thread& thread, Value value, TextOrBytes& out, Parameter /*parameter*/) {
    if (value.is_str()) {
      out.bytes = KR_TRY(str_text(thread, value));
    } else {
      out.buffer = KR_TRY(Buffer::of(thread, value));
      out.bytes = out.buffer.bytes();
    }
    return Ok;
  }
};

namespace {

using detail::Literal;

Ref with_count(Thread& thread, const Ref& result, size_t count) {
  return make_tuple(thread, {KR_TRY(Value(result)), Value::from_small_int(count)});
}

// `run(decoding)` returns how many bytes it read.
template <class Run>
Ref decode_with(Thread& thread, std::string_view bytes, Errors errors, bool is_final, Run run) {
  Decoding decoding(thread, bytes, errors.name, is_final);
  const size_t read = KR_TRY(run(decoding));
  return with_count(thread, decoding.out.finish(thread), is_final ? bytes.size() : read);
}

// A positive `order` is big-endian, and a negative one little-endian. Zero leaves it to a mark.
const Codec& in_order(const Codec& codec, int64_t order) {
  return order == 0 ? codec : with_byte_order(codec, order > 0);
}

template <Literal kName>
Ref encode(Thread& thread, Str& text, Errors errors, std::optional<int64_t> order) {
  const Codec& codec = in_order(*find_codec(kName.text), order.value_or(0));
  return with_count(thread, encode_str(thread, text, codec.name, errors.name), text.length);
}

template <Literal kName>
Ref decode(Thread& thread, Buffer data, Errors errors, std::optional<bool> is_final) {
  return decode_with(
      thread, data.bytes(), errors, is_final.value_or(false),
      [](Decoding& decoding) { return decode_units(decoding, *find_codec(kName.text)); });
}

// Also returns the byte order that a mark gave.
template <Literal kName>
Ref decode_with_order(Thread& thread, Buffer data, Errors errors, std::optional<int64_t> given,
                      std::optional<bool> is_final) {
  const Codec& codec = in_order(*find_codec(kName.text), given.value_or(0));
  int64_t order = given.value_or(0);
  if (const Codec* marked = read_byte_order_mark(codec, data.bytes())) {
    order = marked->is_big_endian ? 1 : -1;
  }
  const Ref pair =
      KR_TRY(decode_with(thread, data.bytes(), errors, is_final.value_or(false),
                         [&](Decoding& decoding) { return decode_units(decoding, codec); }));
  return make_tuple(thread,
                    {tuple_items(pair)[0], tuple_items(pair)[1], KR_TRY(make_int(thread, order))});
}

template <Literal kName>
Ref decode_single_bytes(Thread& thread, Buffer data, Errors errors) {
  return with_count(thread, decode_bytes(thread, data.bytes(), kName.text, errors.name), data.size);
}

template <bool kIsRaw>
Ref encode_escaped(Thread& thread, Str& text, Errors /*errors*/) {
  return with_count(thread, encode_with_escapes(thread, text, kIsRaw), text.length);
}

template <bool kIsRaw>
Ref decode_escaped(Thread& thread, TextOrBytes data, Errors errors, std::optional<bool> is_final) {
  return decode_with(thread, data.bytes, errors, is_final.value_or(true),
                     [](Decoding& decoding) { return decode_escapes(decoding, kIsRaw); });
}

constexpr const char* kEncodes = "Return the bytes, and how many characters they stand for.";
constexpr const char* kDecodes = "Return the text, and how many bytes it came from.";

void define_unicode_codecs(const Builder& module) {
  module.function("utf_8_encode(str, errors=None, /)", kEncodes, named<encode<"utf-8">>);
  module.function("utf_8_decode(data, errors=None, final=False, /)", kDecodes,
                  named<decode<"utf-8">>);
#define KR_WIDE_CODEC(bits)                                                                 \
  module.function("utf_" bits "_encode(str, errors=None, byteorder=0, /)", kEncodes,        \
                  named<encode<"utf-" bits>>);                                              \
  module.function("utf_" bits "_le_encode(str, errors=None, /)", kEncodes,                  \
                  named<encode<"utf-" bits "-le">>);                                        \
  module.function("utf_" bits "_be_encode(str, errors=None, /)", kEncodes,                  \
                  named<encode<"utf-" bits "-be">>);                                        \
  module.function("utf_" bits "_decode(data, errors=None, final=False, /)", kDecodes,       \
                  named<decode<"utf-" bits>>);                                              \
  module.function("utf_" bits "_le_decode(data, errors=None, final=False, /)", kDecodes,    \
                  named<decode<"utf-" bits "-le">>);                                        \
  module.function("utf_" bits "_be_decode(data, errors=None, final=False, /)", kDecodes,    \
                  named<decode<"utf-" bits "-be">>);                                        \
  module.function("utf_" bits "_ex_decode(data, errors=None, byteorder=0, final=False, /)", \
                  "Return the text, how many bytes it came from, and the byte order.",      \
                  named<decode_with_order<"utf-" bits>>)
  KR_WIDE_CODEC("16");
  KR_WIDE_CODEC("32");
#undef KR_WIDE_CODEC
  module.function("utf_7_encode(str, errors=None, /)", kEncodes,
                  [](Thread& thread, Str& text, Errors /*errors*/) {
                    return with_count(thread, encode_utf7(thread, text), text.length);
                  });
  module.function("utf_7_decode(data, errors=None, final=False, /)", kDecodes,
                  [](Thread& thread, Buffer data, Errors errors, std::optional<bool> is_final) {
                    return decode_with(thread, data.bytes(), errors, is_final.value_or(false),
                                       decode_utf7);
                  });
}

void define_single_byte_codecs(const Builder& module) {
  module.function("ascii_encode(str, errors=None, /)", kEncodes, named<encode<"ascii">>);
  module.function("ascii_decode(data, errors=None, /)", kDecodes,
                  named<decode_single_bytes<"ascii">>);
  module.function("latin_1_encode(str, errors=None, /)", kEncodes, named<encode<"latin-1">>);
  module.function("latin_1_decode(data, errors=None, /)", kDecodes,
                  named<decode_single_bytes<"latin-1">>);
  module.function("charmap_build(map, /)", "Return the mapping that undoes a decoding table.",
                  named<invert_character_map>);
  module.function("charmap_encode(str, errors=None, mapping=None, /)", kEncodes,
                  [](Thread& thread, Str& text, Errors errors, Value mapping) {
                    return mapping.is_absent_or_none()
                               ? encode<"latin-1">(thread, text, errors, 0)
                               : with_count(thread,
                                            encode_by_map(thread, text, errors.name, mapping),
                                            text.length);
                  });
  module.function("charmap_decode(data, errors=None, mapping=None, /)", kDecodes,
                  [](Thread& thread, Buffer data, Errors errors, Value mapping) {
                    if (mapping.is_absent_or_none()) {
                      return decode_single_bytes<"latin-1">(thread, std::move(data), errors);
                    }
                    return decode_with(thread, data.bytes(), errors, true, [&](Decoding& decoding) {
                      return decode_by_map(decoding, mapping);
                    });
                  });
}

void define_escape_codecs(const Builder& module) {
  module.function("unicode_escape_encode(str, errors=None, /)", kEncodes,
                  named<encode_escaped<false>>);
  module.function("unicode_escape_decode(data, errors=None, final=True, /)", kDecodes,
                  named<decode_escaped<false>>);
  module.function("raw_unicode_escape_encode(str, errors=None, /)", kEncodes,
                  named<encode_escaped<true>>);
  module.function("raw_unicode_escape_decode(data, errors=None, final=True, /)", kDecodes,
                  named<decode_escaped<true>>);
  module.function("escape_encode(data, errors=None, /)", "Write bytes as the inside of a literal.",
                  [](Thread& thread, Bytes& data, Errors /*errors*/) {
                    return with_count(thread, escape_bytes(thread, data.view()), data.size);
                  });
  module.function("escape_decode(data, errors=None, /)", "Read bytes from the inside of a literal.",
                  [](Thread& thread, TextOrBytes data, Errors errors) {
                    return with_count(thread, unescape_bytes(thread, data.bytes, errors.name),
                                      data.bytes.size());
                  });
  module.function("readbuffer_encode(data, errors=None, /)",
                  "Return a copy of the bytes, and their number.",
                  [](Thread& thread, TextOrBytes data, Errors /*errors*/) {
                    return with_count(thread, make_bytes(thread, data.bytes), data.bytes.size());
                  });
}

KR_BUILTIN_MODULE(_codecs, module) {
  define_codec_registry(module);
  define_error_handlers(module);
  define_unicode_codecs(module);
  define_single_byte_codecs(module);
  define_escape_codecs(module);
}

}  // namespace
}  // namespace krait
