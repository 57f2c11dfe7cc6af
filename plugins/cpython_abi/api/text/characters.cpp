// The classes and cases of single characters: Unicode's, and ASCII's in tables that macros read.
#include <krait/character_tables.h>

#include "api/text/text.h"

using namespace krait;
using namespace krait::cpython;

extern "C" {

// Only CPython's internal headers declare it.
PyAPI_DATA(unsigned char) _PyLong_DigitValue[256];
}

namespace {

// ---- ASCII ----

constexpr bool is_between(int byte, char first, char last) {
  return byte >= first && byte <= last;
}

constexpr unsigned char lowered(int byte) {
  return is_between(byte, 'A', 'Z') ? byte - 'A' + 'a' : byte;
}

constexpr unsigned char raised(int byte) {
  return is_between(byte, 'a', 'z') ? byte - 'a' + 'A' : byte;
}

// Too large for any base, if it is no digit.
constexpr unsigned char value_as_digit(int byte) {
  if (is_between(byte, '0', '9')) {
    return byte - '0';
  }
  return is_between(lowered(byte), 'a', 'z') ? lowered(byte) - 'a' + 10 : 37;
}

constexpr unsigned classes_of(int byte) {
  return (is_between(byte, 'a', 'z') ? PY_CTF_LOWER : 0) |
         (is_between(byte, 'A', 'Z') ? PY_CTF_UPPER : 0) |
         (value_as_digit(byte) < 10 ? PY_CTF_DIGIT : 0) |
         (value_as_digit(byte) < 16 ? PY_CTF_XDIGIT : 0) |
         (is_between(byte, '\t', '\r') || byte == ' ' ? PY_CTF_SPACE : 0);
}

// Unicode also counts the four separators that come before the space.
constexpr unsigned char is_unicode_space(int byte) {
  return is_between(byte, '\t', '\r') || is_between(byte, '\x1c', ' ');
}

// ---- Unicode. An extension may pass any number ----

int has_property(Py_UCS4 character, characters::Property property) {
  return character <= kLastCharacter && characters::has(character, property);
}

// Of a case that takes several characters, this gives the first.
Py_UCS4 in_case(Py_UCS4 character, characters::Mapped (*map)(char32_t)) {
  return character <= kLastCharacter ? map(character).characters[0] : character;
}

// The tables have only the values of decimal digits, so the rare others come from `unicodedata`.
double value_of_numeral(Py_UCS4 character, characters::Property property, Value function) {
  if (has_property(character, property) == 0) {
    return -1;
  }
  if (const int decimal = characters::decimal_value(character); decimal >= 0) {
    return decimal;
  }
  return api([&](Thread& thread) -> Result<double> {
    const Ref look_up = KR_TRY(import_attribute(thread, "unicodedata", function));
    const Ref str = KR_TRY(str_from_character(thread, character));
    return to_double(thread, KR_TRY(call(thread, look_up, {str})));
  });
}

}  // namespace

// A C array cannot be initialized from a computed one, so each entry is a call.
#define KR_4(entry, n) entry(n), entry((n) + 1), entry((n) + 2), entry((n) + 3)
#define KR_16(entry, n) \
  KR_4(entry, n), KR_4(entry, (n) + 4), KR_4(entry, (n) + 8), KR_4(entry, (n) + 12)
#define KR_64(entry, n) \
  KR_16(entry, n), KR_16(entry, (n) + 16), KR_16(entry, (n) + 32), KR_16(entry, (n) + 48)
#define KR_EACH_BYTE(entry) KR_64(entry, 0), KR_64(entry, 64), KR_64(entry, 128), KR_64(entry, 192)

constinit const unsigned int _Py_ctype_table[256] = {KR_EACH_BYTE(classes_of)};
constinit const unsigned char _Py_ctype_tolower[256] = {KR_EACH_BYTE(lowered)};
constinit const unsigned char _Py_ctype_toupper[256] = {KR_EACH_BYTE(raised)};
constinit const unsigned char _Py_ascii_whitespace[] = {KR_64(is_unicode_space, 0),
                                                        KR_64(is_unicode_space, 64)};
constinit unsigned char _PyLong_DigitValue[256] = {KR_EACH_BYTE(value_as_digit)};
const char* Py_hexdigits = "0123456789abcdef";

#define KR_PROPERTY(name, property)                       \
  int _PyUnicode_Is##name(Py_UCS4 character) {            \
    return has_property(character, characters::property); \
  }
KR_PROPERTY(Alpha, kAlpha)
KR_PROPERTY(DecimalDigit, kDecimal)
KR_PROPERTY(Digit, kDigit)
KR_PROPERTY(Numeric, kNumeric)
KR_PROPERTY(Whitespace, kSpace)
KR_PROPERTY(Linebreak, kLineBreak)
KR_PROPERTY(Lowercase, kLower)
KR_PROPERTY(Uppercase, kUpper)
KR_PROPERTY(Titlecase, kTitle)
KR_PROPERTY(Printable, kPrintable)
#undef KR_PROPERTY

Py_UCS4 _PyUnicode_ToLowercase(Py_UCS4 character) {
  return in_case(character, characters::to_lower);
}

Py_UCS4 _PyUnicode_ToUppercase(Py_UCS4 character) {
  return in_case(character, characters::to_upper);
}

Py_UCS4 _PyUnicode_ToTitlecase(Py_UCS4 character) {
  return in_case(character, characters::to_title);
}

int _PyUnicode_ToDecimalDigit(Py_UCS4 character) {
  return character <= kLastCharacter ? characters::decimal_value(character) : -1;
}

int _PyUnicode_ToDigit(Py_UCS4 character) {
  return static_cast<int>(value_of_numeral(character, characters::kDigit, "digit"_name));
}

double _PyUnicode_ToNumeric(Py_UCS4 character) {
  return value_of_numeral(character, characters::kNumeric, "numeric"_name);
}
