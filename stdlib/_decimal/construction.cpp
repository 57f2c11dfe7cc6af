// Making a Decimal from a str, a tuple, an int, a float or another Decimal. `Decimal()` keeps every
// digit, and `Context.create_decimal()` rounds.
#include <krait/character_tables.h>

#include <bit>
#include <cmath>
#include <span>
#include <string>

#include "objects.h"

namespace krait::decimal {
namespace {

enum class Mode { kExact, kRounded };

// The text with ASCII's digits for those of other scripts. A character that has no place in a
// number becomes a question mark, which libmpdec refuses. `Decimal()` also allows spaces around the
// number, and underscores.
template <class Character>
std::string spell_characters(std::span<const Character> text, Mode mode) {
  if (mode == Mode::kExact) {
    while (!text.empty() && characters::has(text.front(), characters::kSpace)) {
      text = text.subspan(1);
    }
    while (!text.empty() && characters::has(text.back(), characters::kSpace)) {
      text = text.first(text.size() - 1);
    }
  }
  std::string spelled;
  spelled.reserve(text.size());
  for (const char32_t character : text) {
    if (character == 0 || character > 0x7f) {
      const int digit = characters::decimal_value(character);
      spelled += digit < 0 ? '?' : static_cast<char>('0' + digit);
    } else if (character != '_' || mode == Mode::kRounded) {
      spelled += static_cast<char>(character);
    }
  }
  return spelled;
}

std::string spell_str(Value str, Mode mode) {
  const auto [data, length, width] = str_characters(str);
  switch (width) {
    case 1:
      return spell_characters(std::span(static_cast<const uint8_t*>(data), length), mode);
    case 2:
      return spell_characters(std::span(static_cast<const uint16_t*>(data), length), mode);
    default:
      return spell_characters(std::span(static_cast<const uint32_t*>(data), length), mode);
  }
}

// Nothing below runs Python code, so a list stays as it is.
Items items_of(Value sequence) {
  return sequence.is_tuple() ? tuple_items(sequence) : list_items(sequence);
}

Result<char> to_digit(Thread& thread, Value value, int64_t greatest, const char* complaint) {
  const int64_t number = value.is_int() ? KR_TRY(to_int64(thread, value)) : -1;
  if (number < 0 || number > greatest) {
    return raise(thread, ValueError, complaint);
  }
  return static_cast<char>('0' + number);
}

Result<std::string> spell_digits(Thread& thread, Value digits) {
  constexpr const char* kComplaint = "coefficient must be a tuple of digits";
  if (!digits.is_tuple() && !digits.is_list()) {
    return raise(thread, ValueError, kComplaint);
  }
  std::string spelled;
  for (const Value digit : items_of(digits)) {
    spelled += KR_TRY(to_digit(thread, digit, 9, kComplaint));
  }
  return spelled;
}

// From (sign, digits, exponent).
Result<std::string> spell_parts(Thread& thread, Items parts) {
  if (parts.size() != 3) {
    return raise(thread, ValueError, "argument must be a sequence of length 3");
  }
  const char sign_digit =
      KR_TRY(to_digit(thread, parts[0], 1, "sign must be an integer with the value 0 or 1"));
  const std::string sign = sign_digit == '1' ? "-" : "+";
  if (parts[2].is_int()) {
    const int64_t exponent = KR_TRY(to_int64(thread, parts[2]));
    return sign + "0" + KR_TRY(spell_digits(thread, parts[1])) + "E" + std::to_string(exponent);
  }
  if (!parts[2].is_str()) {
    return raise(thread, ValueError, "exponent must be an integer");
  }
  const std::string kind = spell_str(parts[2], Mode::kRounded);
  if (kind != "F" && kind != "n" && kind != "N") {
    return raise(thread, ValueError,
                 "string argument in the third position must be 'F', 'n' or 'N'");
  }
  const std::string digits = KR_TRY(spell_digits(thread, parts[1]));
  return kind == "F" ? sign + "Inf" : sign + (kind == "n" ? "NaN" : "sNaN") + digits;
}

bool is_number(Value value) {
  return value.is_int() || value.is_float() || is_native<Decimal>(value);
}

Status set_number(Thread& thread, Number& result, Value value) {
  if (value.is_int()) {
    return set_integer(thread, result, value);
  }
  if (value.is_float()) {
    return set_float(thread, result, KR_TRY(to_double(thread, value)));
  }
  uint32_t status = 0;
  mpd_qcopy(&result, &value.as<Decimal>().number, &status);
  return check_memory(thread, status);
}

Ref convert_number(Thread& thread, Value cls, Value value) {
  if (cls == native_type<Decimal> && type_of(value) == cls) {
    return value;
  }
  RefTo<Decimal> result = KR_TRY(make_decimal(thread, cls));
  KR_TRY(set_number(thread, result->number, value));
  return result;
}

Ref convert_text(Thread& thread, Value cls, Value value, Context& context, Mode mode) {
  if (!value.is_str() && !value.is_tuple() && !value.is_list()) {
    return raise_unconvertible(thread, value);
  }
  const std::string text =
      value.is_str() ? spell_str(value, mode) : KR_TRY(spell_parts(thread, items_of(value)));
  RefTo<Decimal> result = KR_TRY(make_decimal(thread, cls));
  uint32_t status = 0;
  if (mode == Mode::kExact) {
    mpd_qset_string_exact(&result->number, text.c_str(), &status);
  } else {
    mpd_qset_string(&result->number, text.c_str(), &context.settings, &status);
  }
  KR_TRY(report(thread, context, status));
  return result;
}

Ref round_number(Thread& thread, Context& context, Value value) {
  RefTo<Decimal> result = KR_TRY(make_decimal(thread));
  Number& number = result->number;
  KR_TRY(set_number(thread, number, value));
  uint32_t status = 0;
  if (mpd_isnan(&number) != 0 && number.digits > context.settings.prec - context.settings.clamp) {
    mpd_seterror(&number, MPD_Conversion_syntax, &status);  // as for the same payload in a str
  } else {
    mpd_qfinalize(&number, &context.settings, &status);
  }
  KR_TRY(report(thread, context, status));
  return result;
}

Ref construct(Thread& thread, Value cls, Value given, ChosenContext context) {
  const Value value = given.or_else(Value::from_small_int(0));
  if (value.is_str() || !is_number(value)) {
    return convert_text(thread, cls, value, *context, Mode::kExact);
  }
  KR_TRY(report(thread, *context, value.is_float() ? kFloatOperation : 0));
  return convert_number(thread, cls, value);
}

Ref create_decimal(Thread& thread, Context& context, Value given) {
  const Value value = given.or_else(Value::from_small_int(0));
  if (!is_number(value)) {
    return convert_text(thread, native_type<Decimal>, value, context, Mode::kRounded);
  }
  KR_TRY(report(thread, context, value.is_float() ? kFloatOperation : 0));
  return round_number(thread, context, value);
}

// A subclass is called with the Decimal, so that its own constructor runs.
Ref convert_through_decimal(Thread& thread, Value cls, Value value) {
  const Ref result = KR_TRY(convert_number(thread, native_type<Decimal>, value));
  return cls == native_type<Decimal> ? result : call(thread, cls, {result});
}

Ref from_number(Thread& thread, Value cls, Value value) {
  if (!is_number(value)) {
    return raise_unconvertible(thread, value);
  }
  KR_TRY(report(thread, *KR_TRY(current_context(thread)), value.is_float() ? kFloatOperation : 0));
  return convert_through_decimal(thread, cls, value);
}

Status require_float(Thread& thread, Value value) {
  return value.is_int() || value.is_float()
             ? Ok
             : raise(thread, TypeError, "argument must be int or float");
}

}  // namespace

// A float is `odd / 2**places`, which is `odd * 5**places / 10**places`.
Status set_float(Thread& thread, Number& result, double number) {
  const uint8_t sign = std::signbit(number) ? MPD_NEG : MPD_POS;
  if (!std::isfinite(number)) {
    mpd_setspecial(&result, std::isnan(number) ? MPD_POS : sign,
                   std::isnan(number) ? MPD_NAN : MPD_INF);
    return Ok;
  }
  if (number == std::trunc(number)) {
    KR_TRY(set_integer(thread, result, KR_TRY(int_from_double(thread, number))));
  } else {
    constexpr int kBits = std::numeric_limits<double>::digits;
    int exponent = 0;
    const double fraction = std::frexp(std::fabs(number), &exponent);
    const auto mantissa = static_cast<uint64_t>(std::ldexp(fraction, kBits));
    const int zeros = std::countr_zero(mantissa);
    const int places = kBits - exponent - zeros;
    const auto small = Value::from_small_int;
    const Value odd = small(static_cast<int64_t>(mantissa >> zeros));
    const Ref fives = KR_TRY(binary_operation(thread, KR_POWER, small(5), small(places)));
    KR_TRY(set_integer(thread, result, KR_TRY(binary_operation(thread, KR_MULTIPLY, odd, fives))));
    result.exp = -places;
  }
  mpd_set_sign(&result, sign);
  return Ok;
}

Error raise_unconvertible(Thread& thread, Value value) {
  return raise(thread, TypeError, "conversion from {!t} to Decimal is not supported", value);
}

void define_construction(const TypeBuilder& decimal_type, const TypeBuilder& context_type) {
  decimal_type.constructor("__new__(cls, /, value='0', context=None)", named<construct>);
  decimal_type.class_method("from_number(cls, number, /)",
                            "Return the exact value of an int, a float or a Decimal.\n\n"
                            ">>> Decimal.from_number(-12)\n"
                            "Decimal('-12')\n",
                            named<from_number>);
  decimal_type.class_method("from_float(cls, f, /)",
                            "Return the exact value of a float or an int.\n\n"
                            ">>> Decimal.from_float(0.375)\n"
                            "Decimal('0.375')\n",
                            [](Thread& thread, Value cls, Value value) -> Ref {
                              KR_TRY(require_float(thread, value));
                              return convert_through_decimal(thread, cls, value);
                            });
  context_type.method("create_decimal(self, num='0', /)",
                      "Return num as a Decimal, rounded by this context.", named<create_decimal>);
  context_type.method("create_decimal_from_float(self, f, /)",
                      "Return a float as a Decimal, rounded by this context.",
                      [](Thread& thread, Context& self, Value value) -> Ref {
                        KR_TRY(require_float(thread, value));
                        return round_number(thread, self, value);
                      });
  context_type.method("copy_decimal(self, x, /)", "Return x as a Decimal, without rounding.",
                      [](Thread& thread, Context& /*self*/, Value value) -> Ref {
                        if (value.is_int()) {
                          return convert_number(thread, native_type<Decimal>, value);
                        }
                        return is_native<Decimal>(value) ? Ref(value)
                                                         : raise_unconvertible(thread, value);
                      });
}

}  // namespace krait::decimal
