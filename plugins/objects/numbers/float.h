// What int, float and complex share about doubles.
#pragma once

#include "numbers/int.h"

namespace krait {

Ref make_complex(Thread& thread, double real, double imaginary);
Ref complex_power(Thread& thread, Value base, Value exponent);
void define_complex_constructors(const TypeBuilder& type);
// A complex, for a negative base and a fractional exponent.
Ref double_power(Thread& thread, double base, double exponent);

// `value.__float__()`, even for a subclass of float.
Result<double> call_float_method(Thread& thread, Value value);
// Whether `to_double` would try to convert the value.
inline bool is_real_number(Value value) {
  return has_special(value, Special::Float) || has_special(value, Special::Index);
}

// How to write a double.
struct FloatStyle {
  char type = 'r';  // 'e', 'f', 'g', or 'r' for the shortest digits that read back the same
  int64_t precision = 0;
  bool alternate = false;      // keeps the point, and the zeros that 'g' would drop
  bool needs_fraction = true;  // "1.0" rather than "1"
};

// Ignores the sign.
std::string double_digits(double number, const FloatStyle& style);
std::string double_repr(double number, bool needs_fraction = true);
std::string double_to_hex(double number);
Result<double> double_from_hex(Thread& thread, std::string_view text);
// `round(number, places)`, correctly rounded.
Ref round_double(Thread& thread, double number, int64_t places);

// The ASCII form of a number in a str or a bytes-like object, without the spaces around it.
Result<std::string> number_text(Thread& thread, Value text);
// False unless each underscore stood between two digits.
bool remove_underscores(std::string& text);
// Takes a float off the front of `text`, if one is there.
std::optional<double> read_double(std::string_view& text);
// From 0 to 35, or more if the character is no digit in any base.
int digit_value(uint32_t character);

}  // namespace krait
