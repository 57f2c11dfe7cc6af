// Python's stand-ins for functions of the C library, which do not depend on the locale.
#include <charconv>
#include <clocale>
#include <cmath>

#include "api/api.h"

using namespace krait;
using namespace krait::cpython;

namespace {

const char* skip_spaces(const char* text) {
  while (Py_ISSPACE(*text)) {
    ++text;
  }
  return text;
}

bool take_sign(const char*& text) {
  const bool negative = *text == '-';
  text += negative || *text == '+' ? 1 : 0;
  return negative;
}

// Zero if the text has no prefix such as "0x".
int base_of_prefix(const char* text) {
  switch (text[0] == '0' ? Py_TOLOWER(text[1]) : 0) {
    case 'b':
      return 2;
    case 'o':
      return 8;
    case 'x':
      return 16;
    default:
      return 0;
  }
}

struct Reading {
  double magnitude = 0;
  const char* end = nullptr;  // null if there is no number
  bool overflows = false;
};

// The text may go on for long after the number, so it is never measured.
Reading read_magnitude(const char* text) {
  for (const std::string_view word : {"infinity", "inf", "nan"}) {
    if (PyOS_mystrnicmp(text, word.data(), std::ssize(word)) == 0) {
      return {word == "nan" ? NAN : HUGE_VAL, text + word.size()};
    }
  }
  if (!Py_ISDIGIT(*text) && *text != '.') {
    return {};
  }
  const char* limit = text + std::strspn(text, "0123456789.");
  if (Py_TOLOWER(*limit) == 'e') {
    take_sign(++limit);
    limit += std::strspn(limit, "0123456789");
  }
  double magnitude = 0;
  const auto [end, problem] = std::from_chars(text, limit, magnitude);
  if (problem == std::errc::result_out_of_range) {  // it does not say on which side
    static const locale_t plain_locale = newlocale(LC_ALL_MASK, "C", nullptr);
    magnitude = strtod_l(text, nullptr, plain_locale);
  }
  return {magnitude, end != text ? end : nullptr, std::isinf(magnitude)};
}

// With no type, `format` acts as "r" or "g" does when a whole number must end with ".0".
Ref specification_for(Thread& thread, char style, int precision, int flags) {
  StrBuilder text;
  text.append((flags & Py_DTSF_SIGN) != 0 ? "+" : "");
  text.append((flags & Py_DTSF_NO_NEG_0) != 0 ? "z" : "");
  text.append((flags & Py_DTSF_ALT) != 0 ? "#" : "");
  if (style != 'r') {
    text.append(".");
    text.append_integer(precision);
    if (style != 'g' || (flags & Py_DTSF_ADD_DOT_0) == 0) {
      text.append_character(style);
    }
  }
  return text.finish(thread);
}

Result<char*> write_double(Thread& thread, double number, char code, int precision, int flags) {
  const auto style = static_cast<char>(Py_TOLOWER(code));
  const Ref specification = KR_TRY(specification_for(thread, style, precision, flags));
  const Ref str = KR_TRY(format_value(thread, KR_TRY(make_float(thread, number)), specification));
  std::string text(KR_TRY(str_text(thread, str)));
  const bool needs_fraction = (flags & Py_DTSF_ADD_DOT_0) != 0;
  if (style == 'r' && !needs_fraction && text.ends_with(".0")) {
    text.resize(text.size() - ((flags & Py_DTSF_ALT) != 0 ? 1 : 2));
  } else if (style == 'f' && needs_fraction && precision == 0 && std::isfinite(number)) {
    text += text.ends_with('.') ? "0" : ".0";
  }
  auto* const copy = static_cast<char*>(PyMem_Malloc(text.size() + 1));
  if (copy == nullptr) {
    return no_memory(thread);
  }
  for (size_t i = 0; i <= text.size(); ++i) {
    copy[i] = code != style ? static_cast<char>(Py_TOUPPER(text[i])) : text[i];
  }
  return copy;
}

}  // namespace

int PyOS_vsnprintf(char* out, size_t size, const char* pattern, va_list arguments) {
  const int length = std::vsnprintf(out, size, pattern, arguments);
  if (size != 0) {
    out[size - 1] = '\0';
  }
  return length;
}

int PyOS_snprintf(char* out, size_t size, const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const int length = PyOS_vsnprintf(out, size, pattern, arguments);
  va_end(arguments);
  return length;
}

int PyOS_mystrnicmp(const char* left, const char* right, Py_ssize_t size) {
  for (Py_ssize_t i = 0; i < size; ++i) {
    const int difference = Py_TOLOWER(left[i]) - Py_TOLOWER(right[i]);
    if (difference != 0 || left[i] == '\0') {
      return difference;
    }
  }
  return 0;
}

int PyOS_mystricmp(const char* left, const char* right) {
  return PyOS_mystrnicmp(left, right, PY_SSIZE_T_MAX);
}

unsigned long PyOS_strtoul(const char* text, char** end, int base) {
  text = skip_spaces(text);
  const int named = base_of_prefix(text);
  const bool has_prefix = named != 0 && (base == 0 || base == named);
  unsigned long number = 0;
  const char* stop = text;
  if (base == 0 && !has_prefix && *text == '0') {  // as in Python, only zero may start with a zero
    stop = skip_spaces(text + std::strspn(text, "0"));
  } else if (base == 0 || (base >= 2 && base <= 36)) {
    const char* const first = has_prefix ? text + 2 : text;
    const char* limit = first;
    while (Py_ISALNUM(*limit)) {
      ++limit;
    }
    const int unprefixed = base != 0 ? base : 10;
    const auto result = std::from_chars(first, limit, number, has_prefix ? named : unprefixed);
    stop = has_prefix && result.ptr == first ? text + 1 : result.ptr;
    if (result.ec == std::errc::result_out_of_range) {
      errno = ERANGE;
      number = ULONG_MAX;
    }
  }
  if (end != nullptr) {
    *end = const_cast<char*>(stop);
  }
  return number;
}

long PyOS_strtol(const char* text, char** end, int base) {
  text = skip_spaces(text);
  const bool negative = take_sign(text);
  const unsigned long magnitude = PyOS_strtoul(text, end, base);
  if (magnitude > static_cast<unsigned long>(LONG_MAX) + (negative ? 1 : 0)) {
    errno = ERANGE;
    return LONG_MAX;
  }
  return static_cast<long>(negative ? -magnitude : magnitude);
}

double PyOS_string_to_double(const char* text, char** end, PyObject* overflow_exception) {
  const char* digits = text;
  const bool negative = take_sign(digits);
  const Reading reading = read_magnitude(digits);
  if (end != nullptr) {
    *end = const_cast<char*>(reading.end != nullptr ? reading.end : text);
  }
  if (reading.end == nullptr || (end == nullptr && *reading.end != '\0')) {
    PyErr_Format(PyExc_ValueError, "could not convert string to float: '%.200s'", text);
    return -1;
  }
  if (reading.overflows && overflow_exception != nullptr) {
    PyErr_Format(overflow_exception, "value too large to convert to float: '%.200s'", text);
    return -1;
  }
  return negative ? -reading.magnitude : reading.magnitude;
}

char* PyOS_double_to_string(double number, char code, int precision, int flags, int* kind) {
  const bool takes_precision = std::string_view("eEfFgG").find(code) != std::string_view::npos;
  if (!takes_precision && (code != 'r' || precision != 0)) {
    return fail_bad_call();
  }
  if (kind != nullptr) {
    const int special = std::isnan(number) ? Py_DTST_NAN : Py_DTST_INFINITE;
    *kind = std::isfinite(number) ? Py_DTST_FINITE : special;
  }
  return api([&](Thread& thread) { return write_double(thread, number, code, precision, flags); });
}
