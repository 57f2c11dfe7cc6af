// What the parts of `binascii` share.
#pragma once

#include <krait/system.h>

#include <string>

namespace krait::binascii {

// `binascii.Error`.
inline Value error;

// As a parameter: a bytes-like object, or a str that is all ASCII.
struct Ascii {
  Buffer buffer;
  std::string_view text;
};

// -1 if it is no hexadecimal digit.
constexpr int hex_value(char digit) {
  const int letter = digit | 0x20;
  return digit >= '0' && digit <= '9'     ? digit - '0'
         : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10
                                          : -1;
}

void define_quoted_printable(const ModuleBuilder& module);

}  // namespace krait::binascii

template <>
struct krait::Converter<krait::binascii::Ascii> : PassByValue<binascii::Ascii> {
  static Status load(Thread& thread, Value value, binascii::Ascii& out, Parameter /*parameter*/) {
    if (value.is_str()) {
      const KrCharacters characters = str_characters(value);
      out.text = {static_cast<const char*>(characters.data), characters.length};
      if (characters.width != 1 ||
          std::ranges::any_of(out.text, [](uint8_t byte) { return byte >= 0x80; })) {
        return raise(thread, ValueError, "string argument should contain only ASCII characters");
      }
      return Ok;
    }
    if (!acquire_buffer(thread, value, &out.buffer).ok()) {
      take_exception(thread);
      return raise(thread, TypeError,
                   "argument should be bytes, buffer or ASCII string, not '{!t}'", value);
    }
    out.text = out.buffer.bytes();
    return Ok;
  }
};
