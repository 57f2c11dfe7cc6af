// Converting doubles to and from digits. <charconv> does the exact arithmetic.
#include <bit>
#include <charconv>
#include <cmath>

#include "numbers/float.h"

namespace krait {
namespace {

// No double has more digits before its point, or after it.
constexpr int kMostWholeDigits = 309;
constexpr int kMostPlaces = 1074;
constexpr int kLargestPlainRepr = 16;

bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

// Significant digits, the first of which counts 10**exponent.
struct Scientific {
  std::string digits;
  int exponent;
};

// A `count` of zero asks for the fewest digits that identify the number.
Scientific to_scientific(double number, int64_t count) {
  char buffer[kMostPlaces + 16];
  const int places = static_cast<int>(std::min<int64_t>(count - 1, kMostPlaces));
  constexpr auto kFormat = std::chars_format::scientific;
  char* end = count == 0 ? std::to_chars(buffer, std::end(buffer), number, kFormat).ptr
                         : std::to_chars(buffer, std::end(buffer), number, kFormat, places).ptr;
  char* mark = std::find(buffer, end, 'e');
  Scientific result{std::string(buffer, std::remove(buffer, mark, '.')), 0};
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, result.exponent);
  result.digits.resize(std::max<size_t>(result.digits.size(), count), '0');
  return result;
}

std::string to_fixed(double number, int64_t places) {
  char buffer[kMostWholeDigits + kMostPlaces + 4];
  const int exact = static_cast<int>(std::min<int64_t>(places, kMostPlaces));
  std::string text(
      buffer, std::to_chars(buffer, std::end(buffer), number, std::chars_format::fixed, exact).ptr);
  text.append(places - exact, '0');
  return text;
}

std::string with_exponent(Scientific number, bool keeps_point) {
  std::string text = std::move(number.digits);
  if (text.size() > 1 || keeps_point) {
    text.insert(1, 1, '.');
  }
  text += number.exponent < 0 ? "e-" : "e+";
  if (std::abs(number.exponent) < 10) {
    text += '0';
  }
  return text += std::to_string(std::abs(number.exponent));
}

std::string without_exponent(Scientific number, const FloatStyle& style) {
  std::string text = std::move(number.digits);
  if (number.exponent < 0) {
    text.insert(0, -number.exponent, '0');
  }
  const size_t whole = std::max(number.exponent, 0) + 1;
  text.resize(std::max(text.size(), whole + (style.needs_fraction ? 1 : 0)), '0');
  if (text.size() > whole || style.alternate) {
    text.insert(whole, 1, '.');
  }
  return text;
}

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  return negative;
}

// Ignores case.
bool take_word(std::string_view& text, std::string_view word) {
  if (text.size() < word.size() || strncasecmp(text.data(), word.data(), word.size()) != 0) {
    return false;
  }
  text.remove_prefix(word.size());
  return true;
}

std::optional<double> take_special_value(std::string_view& text) {
  if (take_word(text, "infinity") || take_word(text, "inf")) {
    return INFINITY;
  }
  return take_word(text, "nan") ? std::optional<double>(NAN) : std::nullopt;
}

// For a number that is out of range, or hexadecimal. The process's locale must not matter.
double parse_with_libc(const std::string& text) {
  static const locale_t plain_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  return strtod_l(text.c_str(), nullptr, plain_locale);
}

size_t take_digits(std::string_view& text, int base) {
  size_t count = 0;
  while (count < text.size() && digit_value(text[count]) < base) {
    ++count;
  }
  text.remove_prefix(count);
  return count;
}

bool is_hexadecimal_float(std::string_view text) {
  size_t digits = take_digits(text, 16);
  if (take_word(text, ".")) {
    digits += take_digits(text, 16);
  }
  if (take_word(text, "p")) {
    take_sign(text);
    if (take_digits(text, 10) == 0) {
      return false;
    }
  }
  return digits != 0 && text.empty();
}

// The C library misrounds some subnormal numbers. Here the first digits and a sticky bit for the
// rest are exact in a long double, so only the last conversion rounds.
double read_hexadecimal(std::string_view text) {
  const size_t mark = std::min(text.find_first_of("pP"), text.size());
  constexpr int64_t kFar = int64_t{1} << 60;
  int64_t exponent = mark < text.size()
                         ? std::strtoll(std::string(text.substr(mark + 1)).c_str(), nullptr, 10)
                         : 0;
  exponent = std::clamp(exponent, -kFar, kFar);
  uint64_t bits = 0;
  bool is_fraction = false;
  for (const char character : text.substr(0, mark)) {
    if (character == '.') {
      is_fraction = true;
    } else if (bits >> 60 == 0) {
      bits = bits << 4 | digit_value(character);
      exponent -= is_fraction ? 4 : 0;
    } else {
      bits |= character != '0' ? 1 : 0;
      exponent += is_fraction ? 0 : 4;
    }
  }
  const auto scale = static_cast<int>(std::clamp<int64_t>(exponent, -4000, 4000));
  return static_cast<double>(std::ldexp(static_cast<long double>(bits), scale));
}

// Rounds to a multiple of 10**zeros. The whole part is exact, and any fraction breaks a tie.
double round_whole_digits(double magnitude, uint16_t zeros) {
  std::string digits(size_t{zeros} + 1, '0');
  digits += to_fixed(std::floor(magnitude), 0);
  const size_t kept = digits.size() - zeros;
  const bool is_tie = digits[kept] == '5' && magnitude == std::floor(magnitude) &&
                      digits.find_first_not_of('0', kept + 1) == std::string::npos;
  const bool rounds_up = is_tie ? (digits[kept - 1] & 1) != 0 : digits[kept] >= '5';
  digits.erase(kept);
  if (rounds_up) {
    const size_t last = digits.find_last_not_of('9');
    ++digits[last];
    std::fill(digits.begin() + last + 1, digits.end(), '0');
  }
  return parse_with_libc(digits + "e" + std::to_string(zeros));
}

}  // namespace

std::string double_digits(double number, const FloatStyle& style) {
  if (!std::isfinite(number)) {
    return std::isnan(number) ? "nan" : "inf";
  }
  number = std::fabs(number);
  if (style.type == 'f') {
    std::string text = to_fixed(number, style.precision);
    return style.alternate && style.precision == 0 ? text + '.' : text;
  }
  if (style.type == 'e') {
    return with_exponent(to_scientific(number, style.precision + 1), style.alternate);
  }
  const int64_t count = style.type == 'r' ? 0 : std::max<int64_t>(style.precision, 1);
  Scientific parts = to_scientific(number, count);
  if (!style.alternate) {
    parts.digits.resize(std::max<size_t>(parts.digits.find_last_not_of('0') + 1, 1));
  }
  const int64_t bound = count == 0 ? kLargestPlainRepr : count - (style.needs_fraction ? 1 : 0);
  if (parts.exponent < -4 || parts.exponent >= bound) {
    return with_exponent(std::move(parts), style.alternate);
  }
  return without_exponent(std::move(parts), style);
}

std::string double_repr(double number, bool needs_fraction) {
  std::string text = double_digits(number, {.needs_fraction = needs_fraction});
  if (std::signbit(number) && !std::isnan(number)) {
    text.insert(0, 1, '-');
  }
  return text;
}

std::string double_to_hex(double number) {
  if (!std::isfinite(number)) {
    return double_repr(number);
  }
  std::string text = std::signbit(number) ? "-0x" : "0x";
  if (number == 0) {
    return text + "0.0p+0";
  }
  const auto bits = std::bit_cast<uint64_t>(std::fabs(number));
  const int biased = static_cast<int>(bits >> 52);
  text += biased == 0 ? "0." : "1.";
  for (int shift = 48; shift >= 0; shift -= 4) {
    text += "0123456789abcdef"[bits >> shift & 15];
  }
  const int exponent = std::max(biased, 1) - 1023;
  return text + (exponent < 0 ? "p" : "p+") + std::to_string(exponent);
}

Result<double> double_from_hex(Thread& thread, std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\v\f\r";
  text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  const bool negative = take_sign(text);
  std::string_view rest = text;
  std::optional<double> magnitude = take_special_value(rest);
  if (!magnitude || !rest.empty()) {
    take_word(text, "0x");
    if (!is_hexadecimal_float(text)) {
      return raise(thread, ValueError, "invalid hexadecimal floating-point string");
    }
    magnitude = read_hexadecimal(text);
    if (std::isinf(*magnitude)) {
      return raise(thread, OverflowError, "hexadecimal value too large to represent as a float");
    }
  }
  return negative ? -*magnitude : *magnitude;
}

Ref round_double(Thread& thread, double number, int64_t places) {
  if (!std::isfinite(number) || places >= kMostPlaces) {
    return make_float(thread, number);
  }
  double magnitude = 0;
  if (places >= 0) {
    const std::string text = to_fixed(std::fabs(number), places);
    std::string_view rest = text;
    magnitude = read_double(rest).value_or(0);
  } else if (places >= -kMostWholeDigits) {
    magnitude = round_whole_digits(std::fabs(number), -places);
  }
  if (std::isinf(magnitude)) {
    return raise(thread, OverflowError, "rounded value too large to represent");
  }
  return make_float(thread, std::copysign(magnitude, number));
}

bool remove_underscores(std::string& text) {
  for (size_t i = text.find('_'); i != std::string::npos; i = text.find('_', i + 1)) {
    if (i == 0 || !is_digit(text[i - 1]) || !is_digit(text[i + 1])) {
      return false;
    }
  }
  std::erase(text, '_');
  return true;
}

std::optional<double> read_double(std::string_view& text) {
  std::string_view rest = text;
  const bool negative = take_sign(rest);
  double magnitude = 0;
  if (!rest.empty() && (is_digit(rest[0]) || rest[0] == '.')) {
    const auto [end, problem] = std::from_chars(rest.data(), rest.data() + rest.size(), magnitude);
    if (problem == std::errc::invalid_argument) {
      return std::nullopt;
    }
    if (problem == std::errc::result_out_of_range) {
      magnitude = parse_with_libc(std::string(rest.data(), end));
    }
    rest.remove_prefix(end - rest.data());
  } else if (const std::optional<double> special = take_special_value(rest)) {
    magnitude = *special;
  } else {
    return std::nullopt;
  }
  text = rest;
  return negative ? -magnitude : magnitude;
}

}  // namespace krait
