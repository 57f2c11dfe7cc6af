// Comparison with Python's other numbers, which is exact, and the hash that agrees with it.
#include "objects.h"

namespace krait::decimal {
namespace {

bool is_equality(KrComparison comparison) {
  return comparison == KR_EQUAL || comparison == KR_NOT_EQUAL;
}

// Only `==` and `!=` may be asked of a NaN, and only of a quiet one.
Ref compare_numbers(Thread& thread, KrComparison comparison, const mpd_t& left,
                    const mpd_t& right) {
  uint32_t status = 0;
  const int order = mpd_qcmp(&left, &right, &status);
  if (order != INT_MAX) {
    return Value::from_bool(holds(comparison, order, 0));
  }
  if (!is_equality(comparison) || mpd_issnan(&left) != 0 || mpd_issnan(&right) != 0) {
    KR_TRY(report(thread, *KR_TRY(current_context(thread)), status));
  }
  return Value::from_bool(comparison == KR_NOT_EQUAL);
}

// Mixing with a float is always flagged, but a test for equality never raises.
Ref compare_with_float(Thread& thread, KrComparison comparison, const mpd_t& left, Value right) {
  const RefTo<Context> context = KR_TRY(current_context(thread));
  context->settings.status |= kFloatOperation;
  KR_TRY(report(thread, *context, is_equality(comparison) ? 0 : kFloatOperation));
  Number converted;
  KR_TRY(set_float(thread, converted, KR_TRY(to_double(thread, right))));
  return compare_numbers(thread, comparison, left, converted);
}

Ref compare_with_complex(Thread& thread, KrComparison comparison, const mpd_t& left, Value right) {
  const Ref plain =
      KR_TRY(call_method(thread, "__complex__"_name, {builtin_type(KR_KIND_COMPLEX), right}));
  if (KR_TRY(is_true(thread, KR_TRY(get_attribute(thread, plain, "imag"_name))))) {
    return NotImplemented;
  }
  return compare_with_float(thread, comparison, left,
                            KR_TRY(get_attribute(thread, plain, "real"_name)));
}

Status load_part(Thread& thread, Number& part, Value rational, Value name) {
  const Ref value = KR_TRY(get_attribute(thread, rational, name));
  return set_integer(thread, part, KR_TRY(to_index(thread, value)));
}

// Compares `left * denominator` with the numerator.
Ref compare_with_rational(Thread& thread, KrComparison comparison, const mpd_t& left, Value right) {
  Number numerator;
  KR_TRY(load_part(thread, numerator, right, "numerator"_name));
  if (mpd_isspecial(&left) != 0) {
    return compare_numbers(thread, comparison, left, numerator);
  }
  Number denominator;
  KR_TRY(load_part(thread, denominator, right, "denominator"_name));

  // The exponent is put aside, since the product's may be beyond the limits.
  mpd_t coefficient = left;
  coefficient.exp = 0;
  const mpd_context_t settings = unlimited_context();
  Number product;
  uint32_t status = 0;
  with_enough_stack(thread, left.digits,
                    [&] { mpd_qmul(&product, &coefficient, &denominator, &settings, &status); });
  KR_TRY(check_memory(thread, status));
  product.exp = left.exp;
  return compare_numbers(thread, comparison, product, numerator);
}

Ref compare_decimal(Thread& thread, KrComparison comparison, Value self, Value other) {
  const mpd_t& left = self.as<Decimal>().number;
  if (Operand::accepts(other)) {
    Operand right;
    KR_TRY(right.load(thread, other));
    return compare_numbers(thread, comparison, left, right.number());
  }
  if (other.is_float()) {
    return compare_with_float(thread, comparison, left, other);
  }
  if (other.has_kind(KR_KIND_COMPLEX) && is_equality(comparison)) {
    return compare_with_complex(thread, comparison, left, other);
  }
  return KR_TRY(is_instance(thread, other, rational_class))
             ? compare_with_rational(thread, comparison, left, other)
             : Ref(NotImplemented);
}

// The hash of any finite number is its value modulo this prime.
constexpr uint64_t kModulus = (uint64_t{1} << 61) - 1;
constexpr uint64_t kInverseOfTen = 2'075'258'708'292'324'556;
constexpr int64_t kHashOfInfinity = 314'159;

constexpr uint64_t multiply_modulo(uint64_t left, uint64_t right) {
  return static_cast<uint64_t>(Wide{left} * right % kModulus);
}
static_assert(multiply_modulo(10, kInverseOfTen) == 1);

int64_t hash_of_magnitude(const mpd_t& number) {
  uint64_t hash = 0;
  for (mpd_ssize_t i = number.len; i-- > 0;) {
    hash = (multiply_modulo(hash, MPD_RADIX) + number.data[i]) % kModulus;
  }
  uint64_t factor = number.exp < 0 ? kInverseOfTen : 10;
  for (mpd_ssize_t power = std::abs(number.exp); power != 0; power >>= 1) {
    if ((power & 1) != 0) {
      hash = multiply_modulo(hash, factor);
    }
    factor = multiply_modulo(factor, factor);
  }
  return static_cast<int64_t>(hash);
}

Result<int64_t> hash_decimal(Thread& thread, Decimal& self) {
  const mpd_t& number = self.number;
  if (self.hash != 0) {
    return self.hash;
  }
  if (mpd_issnan(&number) != 0) {
    return raise(thread, TypeError, "Cannot hash a signaling NaN value");
  }
  if (mpd_isnan(&number) != 0) {  // which equals nothing, so it goes by identity
    const Ref base = KR_TRY(get_attribute(thread, native_type<Decimal>, "__base__"_name));
    return to_int64(thread, KR_TRY(call_method(thread, "__hash__"_name, {base, self})));
  }
  const int64_t hash = mpd_arith_sign(&number) *
                       (mpd_isinfinite(&number) != 0 ? kHashOfInfinity : hash_of_magnitude(number));
  self.hash = hash == -1 ? -2 : hash;
  return self.hash;
}

}  // namespace

void define_comparison(const TypeBuilder& type) {
  type.comparisons<compare_decimal>();
  type.special("__hash__(self, /)", named<hash_decimal>);
}

}  // namespace krait::decimal
