#include "numbers/formatting.h"

#include <krait/locale_text.h>
#include <krait/utf8.h>

#include <climits>
#include <clocale>
#include <cmath>

#include "numbers/float.h"

namespace krait {
namespace {

constexpr int64_t kDefaultPrecision = 6;

bool is_one_of(uint32_t type, std::string_view types) {
  return type < 0x80 && types.find(static_cast<char>(type)) != std::string_view::npos;
}

// How digits are set apart.
struct Punctuation {
  std::string point = ".";  // this and the next are UTF-8
  std::string separator;
  std::string_view group_sizes;  // from the right, as in `lconv`: the last one repeats
};

std::string numeric_symbol(const char* text) {
  std::string utf8;
  for (const wchar_t character : widen_locale_text(text, LC_NUMERIC)) {
    char bytes[4];
    utf8.append(bytes, write_utf8(bytes, character));
  }
  return utf8;
}

Punctuation punctuation_for(const FormatSpec& spec) {
  if (spec.type == 'n') {
    const lconv& locale = *std::localeconv();
    return {numeric_symbol(locale.decimal_point), numeric_symbol(locale.thousands_sep),
            locale.grouping};
  }
  if (spec.grouping == 0) {
    return {};
  }
  return {".", spec.grouping == ',' ? "," : "_", is_one_of(spec.type, "boxX") ? "\4" : "\3"};
}

// Groups the digits, with leading zeros until they take `least_width` characters.
std::string grouped(std::string_view digits, const Punctuation& style, int64_t least_width) {
  std::string reversed;
  std::string_view sizes = style.group_sizes;
  int64_t width = 0;
  for (int in_group = 0; !digits.empty() || width < least_width; ++in_group, ++width) {
    if (!sizes.empty() && sizes[0] != CHAR_MAX && in_group == sizes[0]) {
      reversed.append(style.separator.rbegin(), style.separator.rend());
      sizes.remove_prefix(sizes.size() > 1 ? 1 : 0);
      in_group = 0;
      ++width;
    }
    reversed += digits.empty() ? '0' : digits.back();
    digits.remove_suffix(digits.empty() ? 0 : 1);
  }
  return {reversed.rbegin(), reversed.rend()};
}

int64_t width_of(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

// Punctuates a number whose first `whole` characters are the digits before the point.
std::string punctuated(std::string_view text, size_t whole, const FormatSpec& spec,
                       int64_t least_width) {
  const Punctuation style = punctuation_for(spec);
  std::string_view rest = text.substr(whole);
  std::string tail;
  if (rest.starts_with('.')) {
    tail = style.point;
    size_t index = 1;
    for (; index < rest.size() && digit_value(rest[index]) < 10; ++index) {
      if (spec.fraction_grouping != 0 && index > 1 && index % 3 == 1) {
        tail += spec.fraction_grouping;
      }
      tail += rest[index];
    }
    rest.remove_prefix(index);
  }
  tail += rest;
  return whole == 0 ? tail
                    : grouped(text.substr(0, whole), style, least_width - width_of(tail)) + tail;
}

void write_number(StrBuilder& out, bool negative, std::string_view prefix, std::string text,
                  size_t whole, const FormatSpec& spec) {
  const char sign = negative ? '-' : spec.sign;
  const bool has_sign = negative || sign == '+' || sign == ' ';
  const auto lead = static_cast<int64_t>(prefix.size()) + (has_sign ? 1 : 0);
  if (is_one_of(spec.type, "XEFG")) {
    for (char& character : text) {
      character = character >= 'a' ? static_cast<char>(character - 0x20) : character;
    }
  }
  if (spec.grouping != 0 || spec.fraction_grouping != 0 || spec.type == 'n') {
    const bool pads_with_zeros = spec.fill == '0' && spec.align == '=';
    text = punctuated(text, whole, spec, pads_with_zeros ? spec.width - lead : 0);
  }
  const Padding padding = padding_for(spec, lead + width_of(text));
  out.append_repeated(spec.fill, spec.align == '=' ? 0 : padding.before);
  if (has_sign) {
    out.append_character(sign);
  }
  out.append(prefix);
  out.append_repeated(spec.fill, spec.align == '=' ? padding.before : 0);
  out.append(text);
  out.append_repeated(spec.fill, padding.after);
}

FloatStyle style_for(const FormatSpec& spec) {
  if (spec.type == 0) {
    return {spec.precision < 0 ? 'r' : 'g', spec.precision, spec.alternate, true};
  }
  char type = static_cast<char>(spec.type | 0x20);
  if (type == 'n' || type == '%') {
    type = type == 'n' ? 'g' : 'f';
  }
  return {type, spec.precision < 0 ? kDefaultPrecision : spec.precision, spec.alternate, false};
}

void write_styled(StrBuilder& out, double number, const FormatSpec& spec, const FloatStyle& style) {
  std::string text = double_digits(spec.type == '%' ? number * 100 : number, style);
  bool negative = std::signbit(number) && !std::isnan(number);
  if (negative && spec.drops_negative_zero) {
    const size_t first = text.find_first_not_of("0.");
    negative = first != std::string::npos && text[first] != 'e';
  }
  if (spec.type == '%') {
    text += '%';
  }
  size_t whole = 0;
  while (digit_value(text[whole]) < 10) {
    ++whole;
  }
  write_number(out, negative, "", std::move(text), whole, spec);
}

Status check_precision(Thread& thread, const FormatSpec& spec) {
  return spec.precision > INT_MAX ? raise(thread, ValueError, "precision too big") : Ok;
}

Status write_as_character(Thread& thread, StrBuilder& out, Value integer, const FormatSpec& spec) {
  if (spec.sign != 0 || spec.alternate) {
    return raise(thread, ValueError, "{} not allowed with integer format specifier 'c'",
                 spec.sign != 0 ? "Sign" : "Alternate form (#)");
  }
  if (IntView(integer).bit_length() > 63) {
    return raise(thread, OverflowError, "Python int too large to convert to C long");
  }
  const int64_t code = clamp_to_int64(integer);
  if (code < 0 || code > kLastCharacter) {
    return raise(thread, OverflowError, "%c arg not in range(0x110000)");
  }
  const auto character = static_cast<uint32_t>(code);
  write_padded(out, TextView(&character, 1, sizeof character), spec);
  return Ok;
}

}  // namespace

Status write_int(Thread& thread, StrBuilder& out, Value integer, const FormatSpec& spec) {
  int base = 10;
  if (is_one_of(spec.type, "bo")) {
    base = spec.type == 'b' ? 2 : 8;
  } else if (is_one_of(spec.type, "xX")) {
    base = 16;
  }
  std::string digits = KR_TRY(int_digits(thread, integer, base));
  if (spec.precision > static_cast<int64_t>(digits.size())) {
    digits.insert(0, spec.precision - digits.size(), '0');
  }
  const char prefix[] = {'0', static_cast<char>(spec.type)};
  const size_t count = digits.size();
  write_number(out, is_negative(integer), {prefix, spec.alternate && base != 10 ? 2U : 0U},
               std::move(digits), count, spec);
  return Ok;
}

void write_double(StrBuilder& out, double number, const FormatSpec& spec) {
  write_styled(out, number, spec, style_for(spec));
}

Status write_formatted_int(Thread& thread, StrBuilder& out, Value integer, TextView specification) {
  const FormatSpec spec = KR_TRY(parse_format_spec(thread, specification, integer, 'd', '>'));
  if (is_one_of(spec.type, "eEfFgG%")) {
    KR_TRY(check_precision(thread, spec));
    write_double(out, KR_TRY(to_double(thread, integer)), spec);
    return Ok;
  }
  if (!is_one_of(spec.type, "bcdoxXn")) {
    return raise_unknown_format_code(thread, spec.type, integer);
  }
  if (spec.precision >= 0 || spec.drops_negative_zero) {
    return raise(thread, ValueError, "{} not allowed in integer format specifier",
                 spec.precision >= 0 ? "Precision" : "Negative zero coercion (z)");
  }
  return spec.type == 'c' ? write_as_character(thread, out, integer, spec)
                          : write_int(thread, out, integer, spec);
}

Status write_formatted_float(Thread& thread, StrBuilder& out, Value number,
                             TextView specification) {
  const FormatSpec spec = KR_TRY(parse_format_spec(thread, specification, number, 0, '>'));
  if (spec.type != 0 && !is_one_of(spec.type, "eEfFgGn%")) {
    return raise_unknown_format_code(thread, spec.type, number);
  }
  KR_TRY(check_precision(thread, spec));
  write_double(out, float_value(number), spec);
  return Ok;
}

Status write_formatted_complex(Thread& thread, StrBuilder& out, Value number,
                               TextView specification) {
  const FormatSpec spec = KR_TRY(parse_format_spec(thread, specification, number, 0, '>'));
  if (spec.type != 0 && !is_one_of(spec.type, "eEfFgGn")) {
    return raise_unknown_format_code(thread, spec.type, number);
  }
  KR_TRY(check_precision(thread, spec));
  if (spec.fill == '0' || spec.align == '=') {
    return raise(thread, ValueError, "{} is not allowed in complex format specifier",
                 spec.fill == '0' ? "Zero padding" : "'=' alignment flag");
  }
  const Complex& parts = number.as<Complex>();
  const bool has_real = spec.type != 0 || parts.real != 0 || std::signbit(parts.real);
  const bool has_parentheses = has_real && spec.type == 0;
  FloatStyle style = style_for(spec);
  style.needs_fraction = false;
  FormatSpec part_spec = spec;
  part_spec.width = 0;

  StrBuilder text;
  text.append(has_parentheses ? "(" : "");
  if (has_real) {
    write_styled(text, parts.real, part_spec, style);
    part_spec.sign = '+';
  }
  write_styled(text, parts.imaginary, part_spec, style);
  text.append(has_parentheses ? "j)" : "j");
  write_padded(out, KR_TRY(text.view(thread)), spec);
  return Ok;
}

}  // namespace krait
