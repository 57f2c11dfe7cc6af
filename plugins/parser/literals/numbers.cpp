#include <algorithm>
#include <charconv>
#include <cmath>

#include "literals/literals.h"
#include "tokens/characters.h"

namespace krait::parser {
namespace {

// For a number that no double can hold: whether it is too large, not too small.
bool overflows(std::string_view digits) {
  size_t marker = std::min(digits.find_first_of("eE"), digits.size());
  double exponent = 0;
  for (char character : digits.substr(marker)) {
    exponent = is_digit(character) ? exponent * 10 + digit_value(character) : exponent;
  }
  double point = std::min(digits.find('.'), marker);
  double magnitude = point - digits.find_first_not_of("0.");
  return magnitude + (digits.find('-') == std::string_view::npos ? exponent : -exponent) > 0;
}

double float_value(std::string_view digits) {
  double value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
    return overflows(digits) ? HUGE_VAL : 0.0;
  }
  return value;
}

KrConstant integer_value(Host host, std::string_view digits, int base, KrSpan span) {
  int64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ec ==
      std::errc()) {
    return host.integer(value);
  }
  return host.require<&KrCompileHost::make_big_int>(text(digits), base, span);
}

}  // namespace

KrConstant number_value(Host host, const Token& token) {
  std::string_view digits = token.spelling();
  std::string without_underscores;
  if (digits.find('_') != std::string_view::npos) {
    without_underscores = digits;
    std::erase(without_underscores, '_');
    digits = without_underscores;
  }
  switch (digits.size() > 2 ? to_lower(digits[1]) : '\0') {
    case 'x':
      return integer_value(host, digits.substr(2), 16, token.span);
    case 'o':
      return integer_value(host, digits.substr(2), 8, token.span);
    case 'b':
      return integer_value(host, digits.substr(2), 2, token.span);
    default:
      break;
  }
  if (std::all_of(digits.begin(), digits.end(), is_digit)) {
    return integer_value(host, digits, 10, token.span);
  }
  if (to_lower(digits.back()) == 'j') {
    digits.remove_suffix(1);
    return host.require<&KrCompileHost::make_imaginary>(float_value(digits));
  }
  return host.require<&KrCompileHost::make_float>(float_value(digits));
}

}  // namespace krait::parser
