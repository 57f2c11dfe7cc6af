// Text for a C library, which would stop reading at a zero.
#pragma once

#include <krait/module.h>

namespace krait {

// A str with no zero in it, as UTF-8. It lasts as long as the str. Also a parameter type.
struct CString {
  const char* text = nullptr;

  static Result<CString> of(Thread& thread, Value str) {
    const std::string_view text = KR_TRY(str_text(thread, str));
    if (text.find('\0') != std::string_view::npos) {
      return raise(thread, ValueError, "embedded null character");
    }
    return CString{text.data()};
  }
};

template <>
struct Converter<CString> : PassByValue<CString> {
  static Status load(Thread& thread, Value value, CString& out, Parameter parameter) {
    if (!value.is_str()) {
      return parameter.reject(thread, "str", value);
    }
    out = KR_TRY(CString::of(thread, value));
    return Ok;
  }
};

}  // namespace krait
