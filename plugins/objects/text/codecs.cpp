// Finding codecs and error handlers.
#include "text/codecs.h"

namespace krait {
namespace {

constexpr uint32_t kAll = kLastCharacter + 1;

struct Entry {
  Codec codec;
  std::string_view aliases;  // normalized, each between spaces
};

constexpr Entry kEntries[] = {
    {{"utf-8", kAll, 1}, " utf_8 utf8 u8 utf cp65001 "},
    {{"ascii", 0x80, 1}, " ascii us_ascii us 646 ansi_x3.4_1968 "},
    {{"latin-1", 0x100, 1}, " latin_1 latin1 latin l1 iso_8859_1 iso8859_1 iso8859 8859 cp819 "},
    {{"utf-16", kAll, 2, false, true}, " utf_16 utf16 u16 "},
    {{"utf-16-le", kAll, 2}, " utf_16_le utf_16le "},
    {{"utf-16-be", kAll, 2, true}, " utf_16_be utf_16be "},
    {{"utf-32", kAll, 4, false, true}, " utf_32 utf32 u32 "},
    {{"utf-32-le", kAll, 4}, " utf_32_le utf_32le "},
    {{"utf-32-be", kAll, 4, true}, " utf_32_be utf_32be "},
};

// In lower case, between spaces, with an underscore for each run of punctuation.
std::string normalized(std::string_view encoding) {
  std::string name = " ";
  bool has_gap = false;
  for (const char character : encoding) {
    const bool is_letter = (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
    if (!is_letter && character != '.' && (character < '0' || character > '9')) {
      has_gap = name.size() > 1;
      continue;
    }
    name += std::exchange(has_gap, false) ? "_" : "";
    name += is_letter ? static_cast<char>(character | 0x20) : character;
  }
  return name + ' ';
}

// `codecs.function(name)`. Without the module, nothing is registered.
Ref look_up(Thread& thread, Value function, std::string_view name, const char* unknown) {
  if (name.find('\0') != kNotFound) {
    return raise(thread, ValueError, "embedded null character");
  }
  const Ref module = import_module(thread, "codecs");
  if (!module) {
    return catch_exception(thread, ImportError) ? raise(thread, LookupError, unknown, name)
                                                : Error{};
  }
  return call_method(thread, function, {module, KR_TRY(make_str(thread, name))});
}

Ref make_codec_error(Thread& thread, const Codec& codec, Value input, CodecProblem problem) {
  const Ref name = KR_TRY(make_str(thread, codec.name));
  const Ref reason = KR_TRY(make_str(thread, problem.reason));
  return call(thread, builtin_exception(input.is_str() ? UnicodeEncodeError : UnicodeDecodeError),
              {name, input, Value::from_small_int(static_cast<int64_t>(problem.start)),
               Value::from_small_int(static_cast<int64_t>(problem.stop)), reason});
}

bool is_pair(Value value) {
  return value.is_tuple() && value.as<Tuple>().size == 2;
}

}  // namespace

const Codec* find_codec(std::string_view encoding) {
  for (const Entry& entry : kEntries) {
    if (encoding == entry.codec.name) {
      return &entry.codec;
    }
  }
  const std::string name = normalized(encoding);
  for (const Entry& entry : kEntries) {
    if (entry.aliases.find(name) != kNotFound && encoding.find('\0') == kNotFound) {
      return &entry.codec;
    }
  }
  return nullptr;
}

const Codec& with_byte_order(const Codec& codec, bool is_big_endian) {
  return std::find_if(std::begin(kEntries), std::end(kEntries),
                      [&](const Entry& entry) {
                        return entry.codec.unit_size == codec.unit_size &&
                               !entry.codec.has_byte_order_mark &&
                               entry.codec.is_big_endian == is_big_endian;
                      })
      ->codec;
}

Ref call_library_codec(Thread& thread, Value method, Value input, std::string_view encoding,
                       std::string_view errors) {
  const bool encodes = input.is_str();
  const Ref info = KR_TRY(look_up(thread, "lookup"_name, encoding, "unknown encoding: {}"));
  const Ref is_text = KR_TRY(find_attribute(thread, info, "_is_text_encoding"_name));
  if (!KR_TRY(is_true(thread, is_text.or_else(True)))) {
    return raise(thread, LookupError,
                 "'{}' is not a text encoding; use codecs.{}() to handle arbitrary codecs",
                 encoding, method);
  }
  const Ref function = KR_TRY(get_item(thread, info, Value::from_small_int(encodes ? 0 : 1)));
  const Ref pair = KR_TRY(call(thread, function, {input, KR_TRY(make_str(thread, errors))}));
  if (!is_pair(pair)) {
    return raise(thread, TypeError, "{}r must return a tuple (object, integer)", method);
  }
  const Value result = tuple_items(pair)[0];
  if (encodes ? !result.is_bytes() : !result.is_str()) {
    return raise(thread, TypeError,
                 "'{}' {}r returned '{!t}' instead of '{}'; use codecs.{}() to {} to arbitrary "
                 "types",
                 encoding, method, result, encodes ? "bytes" : "str", method, method);
  }
  return result;
}

Error raise_codec_error(Thread& thread, const Codec& codec, Value input, CodecProblem problem) {
  raise_exception(thread, KR_TRY(make_codec_error(thread, codec, input, problem)));
  return {};
}

Ref call_error_handler(Thread& thread, const Codec& codec, Value input, CodecProblem& problem,
                       std::string_view errors) {
  const bool encodes = input.is_str();
  const Ref handler =
      KR_TRY(look_up(thread, "lookup_error"_name, errors, "unknown error handler name '{}'"));
  const Ref error = KR_TRY(make_codec_error(thread, codec, input, problem));
  const Ref pair = KR_TRY(call(thread, handler, {error}));
  const Value replacement = is_pair(pair) ? tuple_items(pair)[0] : None;
  if (!replacement.is_str() && !(encodes && replacement.is_bytes())) {
    return raise(thread, TypeError, "{} error handler must return ({}, int) tuple",
                 encodes ? "encoding" : "decoding", encodes ? "str/bytes" : "str");
  }
  const size_t length = encodes ? input.as<Str>().length : input.as<Bytes>().size;
  const int64_t position = KR_TRY(to_int64(thread, tuple_items(pair)[1]));
  problem.stop = position < 0 ? position + length : position;
  if (problem.stop > length) {
    return raise(thread, IndexError, "position {} from error handler out of bounds", problem.stop);
  }
  return replacement;
}

}  // namespace krait
