#include "format.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace krait::packing {
namespace {

struct Code {
  char letter;
  Kind kind;
  uint8_t native_size;
  uint8_t standard_size;  // zero if it has none
};

using enum Kind;

constexpr Code kCodes[] = {
    {'x', kPadding, 1, 1},   {'b', kSigned, 1, 1},    {'B', kUnsigned, 1, 1},
    {'h', kSigned, 2, 2},    {'H', kUnsigned, 2, 2},  {'i', kSigned, 4, 4},
    {'I', kUnsigned, 4, 4},  {'l', kSigned, 8, 4},    {'L', kUnsigned, 8, 4},
    {'q', kSigned, 8, 8},    {'Q', kUnsigned, 8, 8},  {'n', kSigned, 8, 0},
    {'N', kUnsigned, 8, 0},  {'P', kPointer, 8, 0},   {'?', kBool, 1, 1},
    {'c', kCharacter, 1, 1}, {'s', kString, 1, 1},    {'p', kPascalString, 1, 1},
    {'e', kFloat, 2, 2},     {'f', kFloat, 4, 4},     {'d', kFloat, 8, 8},
    {'F', kComplex, 8, 8},   {'D', kComplex, 16, 16},
};

Error raise_too_long(Thread& thread) {
  return raise(thread, error, "total struct size too long");
}

// Only the native layout aligns its fields.
Status add_field(Thread& thread, Format& format, char letter, size_t count, bool is_native) {
  const Code* code = std::ranges::find(kCodes, letter, &Code::letter);
  const size_t size = code == std::end(kCodes) ? 0
                      : is_native              ? code->native_size
                                               : code->standard_size;
  if (size == 0) {
    return raise(thread, error, "bad char in struct format");
  }
  const size_t alignment = !is_native ? 1 : code->kind == kComplex ? size / 2 : size;
  const size_t offset = (format.size + alignment - 1) / alignment * alignment;
  if (offset > INT64_MAX || count > (INT64_MAX - offset) / size) {
    return raise_too_long(thread);
  }
  format.size = offset + count * size;
  if (code->kind != kPadding) {
    const bool is_string = code->kind == kString || code->kind == kPascalString;
    format.fields.push_back(
        {code->kind, letter, offset, is_string ? count : size, is_string ? 1 : count});
    format.value_count += format.fields.back().count;
  }
  return format.value_count > INT64_MAX ? raise_too_long(thread) : Ok;
}

Status parse(Thread& thread, Format& format) {
  if (format.text.find('\0') != std::string::npos) {
    return raise(thread, error, "embedded null character");
  }
  const char* next = format.text.data();
  const char* const end = next + format.text.size();
  const char order = next != end && std::strchr("@=<>!", *next) != nullptr ? *next++ : '@';
  format.is_big_endian =
      order == '>' || order == '!' || (order != '<' && std::endian::native == std::endian::big);
  while ((next += std::strspn(next, " \t\n\v\f\r")) != end) {
    size_t count = 1;
    const auto [after, problem] = std::from_chars(next, end, count);
    if (problem == std::errc::result_out_of_range || count > INT64_MAX) {
      return raise_too_long(thread);
    }
    if (after == end) {
      return raise(thread, error, "repeat count given without format specifier");
    }
    KR_TRY(add_field(thread, format, *after, count, order == '@'));
    next = after + 1;
  }
  return Ok;
}

}  // namespace

RefTo<Format> compile(Thread& thread, Value text) {
  if (!text.is_str() && !text.is_bytes()) {
    return raise(thread, TypeError, "Struct() argument 1 must be a str or bytes object, not {!t}",
                 text);
  }
  const Ref encode = KR_TRY(get_attribute(thread, builtin_type(KR_KIND_STR), "encode"_name));
  const Ref bytes = text.is_str() ? KR_TRY(call(thread, encode, {text, "ascii"_name})) : Ref(text);
  RefTo<Format> format = KR_TRY(create<Format>(thread));
  format->text = bytes_data(bytes);
  KR_TRY(parse(thread, *format));
  return format;
}

}  // namespace krait::packing
