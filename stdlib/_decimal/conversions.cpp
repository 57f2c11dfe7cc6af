// From a Decimal to Python's other types. None of this asks a subclass's overrides.
#include <vector>

#include "objects.h"
#include "short_cuts.h"

namespace krait::decimal {
namespace {

constexpr auto small = Value::from_small_int;

Value decimal_tuple_class;

template <mpd_ssize_t (*Write)(char**, const mpd_t*, int)>
Ref to_text(Thread& thread, const mpd_t& number, bool capitals) {
  char* characters = nullptr;
  const mpd_ssize_t length = Write(&characters, &number, capitals);
  if (length < 0) {
    return no_memory(thread);
  }
  const LibraryText text(characters);
  return str_from_characters(thread, {text.get(), static_cast<size_t>(length), 1});
}

Ref to_str(Thread& thread, Decimal& self) {
  return scientific_text(thread, self.number, KR_TRY(current_context(thread))->capitals);
}

Ref reduce(Thread& thread, Decimal& self) {
  const Ref arguments = KR_TRY(make_tuple(thread, {KR_TRY(to_str(thread, self))}));
  return make_tuple(thread, {type_of(self), arguments});
}

Ref to_float(Thread& thread, Decimal& self) {
  if (mpd_issnan(&self.number) != 0) {
    return raise(thread, ValueError, "cannot convert signaling NaN to float");
  }
  const Value nan = mpd_isnegative(&self.number) != 0 ? "-nan"_name : "nan"_name;
  const Ref text =
      mpd_isnan(&self.number) != 0 ? Ref(nan) : KR_TRY(scientific_text(thread, self.number, true));
  return call(thread, builtin_type(KR_KIND_FLOAT), {text});
}

Status require_finite(Thread& thread, const mpd_t& number, const char* goal) {
  if (mpd_isnan(&number) != 0) {
    return raise(thread, ValueError, "cannot convert NaN to {}", goal);
  }
  return mpd_isinfinite(&number) != 0
             ? raise(thread, OverflowError, "cannot convert Infinity to {}", goal)
             : Ok;
}

Ref power_of_ten(Thread& thread, mpd_ssize_t exponent) {
  return binary_operation(thread, KR_POWER, small(10), small(exponent));
}

// The number is finite, and zero or without a negative exponent.
Ref whole_value(Thread& thread, const mpd_t& number) {
  Ref coefficient = KR_TRY(coefficient_of(thread, number));
  if (number.exp == 0 || mpd_iszero(&number) != 0) {
    return coefficient;
  }
  return binary_operation(thread, KR_MULTIPLY, coefficient,
                          KR_TRY(power_of_ten(thread, number.exp)));
}

template <int kRounding>
Ref to_int(Thread& thread, Decimal& self) {
  KR_TRY(require_finite(thread, self.number, "integer"));
  mpd_context_t settings = unlimited_context();
  settings.round = kRounding;
  Number whole;
  uint32_t status = 0;
  mpd_qround_to_int(&whole, &self.number, &settings, &status);
  KR_TRY(check_memory(thread, status));
  return whole_value(thread, whole);
}

Ref round_to_places(Thread& thread, Decimal& self, Value given) {
  if (given.is_absent()) {
    return to_int<MPD_ROUND_HALF_EVEN>(thread, self);
  }
  if (!given.is_int()) {
    return raise(thread, TypeError, "optional arg must be an integer");
  }
  Number unit;
  unit.set_word(false, 1, -std::max(KR_TRY(to_int64(thread, given)), -MPD_SSIZE_MAX));
  const RefTo<Context> context = KR_TRY(current_context(thread));
  RefTo<Decimal> result = KR_TRY(make_decimal(thread));
  uint32_t status = 0;
  quantize(&result->number, &self.number, &unit, &context->settings, &status);
  KR_TRY(report(thread, *context, status));
  return result;
}

Ref to_ratio(Thread& thread, Decimal& self) {
  const mpd_t& number = self.number;
  KR_TRY(require_finite(thread, number, "integer ratio"));
  if (number.exp >= 0 || mpd_iszero(&number) != 0) {
    return make_tuple(thread, {KR_TRY(whole_value(thread, number)), small(1)});
  }
  Ref numerator = KR_TRY(coefficient_of(thread, number));
  Ref denominator = KR_TRY(power_of_ten(thread, -number.exp));
  const Ref math = KR_TRY(import_module(thread, "math"));
  const Ref common = KR_TRY(call_method(thread, "gcd"_name, {math, numerator, denominator}));
  numerator = KR_TRY(binary_operation(thread, KR_FLOOR_DIVIDE, numerator, common));
  denominator = KR_TRY(binary_operation(thread, KR_FLOOR_DIVIDE, denominator, common));
  return make_tuple(thread, {numerator, denominator});
}

// An infinity has the one digit 0, and a NaN without a payload has none.
Ref digits_of(Thread& thread, const mpd_t& number) {
  if (mpd_isinfinite(&number) != 0) {
    return make_tuple(thread, {small(0)});
  }
  std::vector<Value> digits(number.len == 0 ? 0 : number.digits);
  mpd_uint_t word = 0;
  for (size_t place = 0; place < digits.size(); ++place) {
    word = place % MPD_RDIGITS == 0 ? number.data[place / MPD_RDIGITS] : word / 10;
    digits[digits.size() - 1 - place] = small(static_cast<int64_t>(word % 10));
  }
  return make_tuple(thread, Items(digits));
}

Value exponent_of(const mpd_t& number) {
  switch (number.flags & MPD_SPECIAL) {
    case MPD_INF:
      return "F"_name;
    case MPD_NAN:
      return "n"_name;
    case MPD_SNAN:
      return "N"_name;
    default:
      return small(number.exp);
  }
}

Ref to_parts(Thread& thread, Decimal& self) {
  const Ref digits = KR_TRY(digits_of(thread, self.number));
  return call(thread, decimal_tuple_class,
              {small(mpd_sign(&self.number)), digits, exponent_of(self.number)});
}

Ref make_decimal_tuple_class(Thread& thread) {
  const Ref collections = KR_TRY(import_module(thread, "collections"));
  Ref type = KR_TRY(call_method(thread, "namedtuple"_name,
                                {collections, "DecimalTuple"_name, "sign digits exponent"_name}));
  KR_TRY(set_attribute(thread, type, "__module__"_name, "decimal"_name));
  return type;
}

void define_text(const TypeBuilder& decimal_type, const TypeBuilder& context_type) {
  decimal_type.special("__str__(self, /)", named<to_str>);
  decimal_type.special("__repr__(self, /)", [](Thread& thread, Decimal& self) -> Ref {
    return format(thread, "Decimal('{}')", KR_TRY(to_str(thread, self)));
  });
  decimal_type.special("__reduce__(self, /)", named<reduce>);
  constexpr const char* kEngineering =
      "Return the number as text, in which any exponent is a multiple of three.";
  decimal_type.method("to_eng_string(self, /, context=None)", kEngineering,
                      [](Thread& thread, Decimal& self, ChosenContext context) {
                        return to_text<mpd_to_eng_size>(thread, self.number, context->capitals);
                      });
  context_type.method("to_eng_string(self, x, /)", kEngineering,
                      [](Thread& thread, Context& self, const mpd_t& number) {
                        return to_text<mpd_to_eng_size>(thread, number, self.capitals);
                      });
  context_type.method("to_sci_string(self, x, /)", "Return the number as text, as str() does.",
                      [](Thread& thread, Context& self, const mpd_t& number) {
                        return scientific_text(thread, number, self.capitals);
                      });
}

void define_numbers(const TypeBuilder& type) {
  type.special("__bool__(self, /)", [](Decimal& self) { return mpd_iszero(&self.number) == 0; });
  type.special("__int__(self, /)", named<to_int<MPD_ROUND_DOWN>>);
  type.special("__trunc__(self, /)", named<to_int<MPD_ROUND_DOWN>>);
  type.special("__floor__(self, /)", named<to_int<MPD_ROUND_FLOOR>>);
  type.special("__ceil__(self, /)", named<to_int<MPD_ROUND_CEILING>>);
  type.special("__round__(self, ndigits=<unrepresentable>, /)", named<round_to_places>);
  type.special("__float__(self, /)", named<to_float>);
  type.special("__complex__(self, /)", [](Thread& thread, Decimal& self) -> Ref {
    return call(thread, builtin_type(KR_KIND_COMPLEX), {KR_TRY(to_float(thread, self))});
  });
  type.method("as_integer_ratio(self, /)",
              "Return the numerator and the positive denominator, in lowest terms.",
              named<to_ratio>);
  type.method("as_tuple(self, /)", "Return the sign, the digits and the exponent.",
              named<to_parts>);
}

}  // namespace

Ref scientific_text(Thread& thread, const mpd_t& number, bool capitals) {
  return to_text<mpd_to_sci_size>(thread, number, capitals);
}

void define_conversions(const ModuleBuilder& module, const TypeBuilder& decimal_type,
                        const TypeBuilder& context_type) {
  define_text(decimal_type, context_type);
  define_numbers(decimal_type);
  if (!is_raising(module.thread())) {
    decimal_tuple_class = make_decimal_tuple_class(module.thread()).leak();
    module.attribute("DecimalTuple", decimal_tuple_class);
  }
}

}  // namespace krait::decimal
