// Arithmetic on ints. GMP's `mpn_` functions work on magnitudes, in place in the objects.
#include <gmp.h>

#include <cmath>

#include "numbers/float.h"
#include "numbers/long_work.h"

namespace krait {
namespace {

constexpr Value kZero = Value::from_small_int(0);
constexpr Value kOne = Value::from_small_int(1);
constexpr int64_t kDoubleBits = 53;

bool are_small(Value left, Value right) {
  return (left.bits & right.bits & 1) != 0;
}

mp_size_t size_of(const IntView& view) {
  return static_cast<mp_size_t>(view.count);
}

Operand operand_of(const IntView& view) {
  return Operand::input(view.limbs, view.count);
}

// With one short operand the work is linear, and no longer than copying the other for a thread.
size_t effort_of(size_t total, size_t shorter) {
  return shorter < kTrivialWork ? std::min(total, kLongWork - 1) : total;
}

bool has_smaller_magnitude(const IntView& left, const IntView& right) {
  return left.count != right.count ? left.count < right.count
                                   : mpn_cmp(left.limbs, right.limbs, size_of(left)) < 0;
}

Ref add_views(Thread& thread, const IntView& left, const IntView& right) {
  const bool is_sum = left.negative == right.negative;
  const bool is_swapped = is_sum ? left.count < right.count : has_smaller_magnitude(left, right);
  const IntView& large = is_swapped ? right : left;
  const IntView& small = is_swapped ? left : right;
  RefTo<Int> result = KR_TRY(allocate_int(thread, large.count + 1));
  uint64_t* out = result->limbs();
  out[large.count] = is_sum
                         ? mpn_add(out, large.limbs, size_of(large), small.limbs, size_of(small))
                         : mpn_sub(out, large.limbs, size_of(large), small.limbs, size_of(small));
  return finish_int(std::move(result), large.count + 1, large.negative);
}

// Floor division. A result whose pointer is null is not wanted.
Status divide_views(Thread& thread, Value left, Value right, Ref* quotient, Ref* remainder) {
  const IntView dividend(left);
  const IntView divisor(right);
  if (divisor.count == 0) {
    return raise_division_by_zero(thread);
  }
  if (dividend.count < divisor.count && dividend.negative == divisor.negative) {
    Ref rest = KR_TRY(exact_int(thread, left));
    if (quotient != nullptr) {
      *quotient = kZero;
    }
    if (remainder != nullptr) {
      *remainder = std::move(rest);
    }
    return Ok;
  }
  KR_TRY(check_scratch(thread, dividend.count));
  const size_t count = dividend.count >= divisor.count ? dividend.count - divisor.count + 1 : 0;
  RefTo<Int> whole = KR_TRY(allocate_int(thread, count + 1));
  RefTo<Int> rest = KR_TRY(allocate_int(thread, divisor.count));
  whole->limbs()[count] = 0;
  if (count == 0) {
    std::fill_n(rest->limbs(), divisor.count, 0);
    std::copy_n(dividend.limbs, dividend.count, rest->limbs());
  } else {
    const auto divide = [](const Operand* at) {
      mpn_tdiv_qr(at[0].limbs(), at[1].limbs(), 0, at[2].limbs(), at[2].limb_count(), at[3].limbs(),
                  at[3].limb_count());
      return size_t{0};
    };
    KR_TRY(call_gmp(
        thread, effort_of(dividend.count, std::min(count, divisor.count)),
        {Operand::output(whole->limbs(), count), Operand::output(rest->limbs(), divisor.count),
         operand_of(dividend), operand_of(divisor)},
        divide));
  }
  const bool negative = dividend.negative != divisor.negative;
  if (negative && mpn_zero_p(rest->limbs(), size_of(divisor)) == 0) {
    mpn_add_1(whole->limbs(), whole->limbs(), static_cast<mp_size_t>(count + 1), 1);
    mpn_sub_n(rest->limbs(), divisor.limbs, rest->limbs(), size_of(divisor));
  }
  if (quotient != nullptr) {
    *quotient = finish_int(std::move(whole), count + 1, negative);
  }
  if (remainder != nullptr) {
    *remainder = finish_int(std::move(rest), divisor.count, divisor.negative);
  }
  return Ok;
}

// A short quotient of two long, positive ints nearly always follows from their leading limbs.
std::optional<int64_t> estimate_quotient(const Int& dividend, const Int& divisor) {
  const int64_t count = dividend.signed_count;
  if (divisor.signed_count < 2 || count < divisor.signed_count ||
      count > divisor.signed_count + 1) {
    return std::nullopt;
  }
  const uint64_t divisor_top = count == divisor.signed_count ? divisor.limbs()[count - 1] : 0;
  const __uint128_t top =
      __uint128_t{dividend.limbs()[count - 1]} << 64 | dividend.limbs()[count - 2];
  const __uint128_t bottom = __uint128_t{divisor_top} << 64 | divisor.limbs()[count - 2];
  const __uint128_t quotient = top / bottom;
  // The dropped limbs of the divisor take less than `quotient` from this remainder.
  if (quotient > kSmallIntMax || top - quotient * bottom < quotient) {
    return std::nullopt;
  }
  return static_cast<int64_t>(quotient);
}

}  // namespace

Ref int_negate(Thread& thread, Value integer) {
  const IntView view(integer);
  return int_from_limbs(thread, {view.limbs, view.count, !view.negative});
}

Ref int_absolute(Thread& thread, Value integer) {
  return is_negative(integer) ? int_negate(thread, integer) : exact_int(thread, integer);
}

Ref int_add(Thread& thread, Value left, Value right) {
  if (are_small(left, right)) {
    return make_int(thread, left.small_int() + right.small_int());
  }
  return add_views(thread, IntView(left), IntView(right));
}

Ref int_subtract(Thread& thread, Value left, Value right) {
  if (are_small(left, right)) {
    return make_int(thread, left.small_int() - right.small_int());
  }
  IntView negated(right);
  negated.negative = !negated.negative;
  return add_views(thread, IntView(left), negated);
}

Ref int_multiply(Thread& thread, Value left, Value right) {
  int64_t product = 0;
  if (are_small(left, right) &&
      !__builtin_mul_overflow(left.small_int(), right.small_int(), &product)) {
    return make_int(thread, product);
  }
  const IntView first(left);
  const IntView second(right);
  const IntView& large = first.count < second.count ? second : first;
  const IntView& small = first.count < second.count ? first : second;
  if (small.count == 0) {
    return kZero;
  }
  if (right == kOne || left == kOne) {
    return exact_int(thread, right == kOne ? left : right);
  }
  const size_t count = large.count + small.count;
  RefTo<Int> result = KR_TRY(allocate_int(thread, count));
  uint64_t* out = result->limbs();
  if (small.count == 1) {
    out[large.count] = mpn_mul_1(out, large.limbs, size_of(large), small.limbs[0]);
  } else {
    KR_TRY(check_scratch(thread, count));
    const auto multiply = [is_square = left == right](const Operand* at) {
      if (is_square) {
        mpn_sqr(at[0].limbs(), at[1].limbs(), at[1].limb_count());
      } else {
        mpn_mul(at[0].limbs(), at[1].limbs(), at[1].limb_count(), at[2].limbs(),
                at[2].limb_count());
      }
      return size_t{0};
    };
    KR_TRY(call_gmp(thread, effort_of(count, small.count),
                    {Operand::output(out, count), operand_of(large), operand_of(small)}, multiply));
  }
  return finish_int(std::move(result), count, first.negative != second.negative);
}

Ref int_floor_divide(Thread& thread, Value left, Value right) {
  if (are_small(left, right) && right != kZero) {
    const int64_t dividend = left.small_int();
    const int64_t divisor = right.small_int();
    const bool rounds_down = dividend % divisor != 0 && (dividend ^ divisor) < 0;
    return make_int(thread, dividend / divisor - (rounds_down ? 1 : 0));
  }
  if (left.is_heap() && right.is_heap()) {
    if (const auto quotient = estimate_quotient(left.as<Int>(), right.as<Int>())) {
      return make_int(thread, *quotient);
    }
  }
  Ref quotient;
  KR_TRY(divide_views(thread, left, right, &quotient, nullptr));
  return quotient;
}

Ref int_remainder(Thread& thread, Value left, Value right) {
  if (right.is_small_int() && right != kZero) {
    const int64_t divisor = right.small_int();
    int64_t rest = 0;
    if (left.is_small_int()) {
      rest = left.small_int() % divisor;
    } else {
      const IntView view(left);
      rest = static_cast<int64_t>(mpn_mod_1(view.limbs, size_of(view), std::abs(divisor)));
      rest = view.negative ? -rest : rest;
    }
    return make_int(thread, rest != 0 && (rest ^ divisor) < 0 ? rest + divisor : rest);
  }
  Ref remainder;
  KR_TRY(divide_views(thread, left, right, nullptr, &remainder));
  return remainder;
}

Status int_divide(Thread& thread, Value left, Value right, Ref& quotient, Ref& remainder) {
  if (are_small(left, right)) {
    quotient = KR_TRY(int_floor_divide(thread, left, right));
    remainder = KR_TRY(int_remainder(thread, left, right));
    return Ok;
  }
  return divide_views(thread, left, right, &quotient, &remainder);
}

// Scales the division so that the quotient has two or three bits more than the result keeps, and
// rounds that by hand. Converting the operands first would round twice.
Ref int_true_divide(Thread& thread, Value left, Value right) {
  const auto left_bits = static_cast<int64_t>(IntView(left).bit_length());
  const auto right_bits = static_cast<int64_t>(IntView(right).bit_length());
  if (right_bits == 0) {
    return raise_division_by_zero(thread);
  }
  if (left_bits <= kDoubleBits && right_bits <= kDoubleBits) [[likely]] {
    return make_float(thread, nearest_double(left) / nearest_double(right));
  }
  constexpr int64_t kLowestExponent = -1021;
  const int64_t shift = std::max(left_bits - right_bits, kLowestExponent) - kDoubleBits - 2;
  Ref dividend = KR_TRY(int_absolute(thread, left));
  Ref divisor = KR_TRY(int_absolute(thread, right));
  Ref& scaled = shift < 0 ? dividend : divisor;
  scaled = KR_TRY(int_left_shift(thread, scaled, Value::from_small_int(std::abs(shift))));
  Ref quotient;
  Ref remainder;
  KR_TRY(int_divide(thread, dividend, divisor, quotient, remainder));

  int64_t digits = quotient.small_int() | (remainder != kZero ? 1 : 0);
  const int64_t half = digits >> (kDoubleBits + 2) != 0 ? 4 : 2;
  if ((digits & half) != 0 && (digits & (3 * half - 1)) != 0) {
    digits += half;
  }
  digits &= ~(2 * half - 1);
  const double result = std::scalbln(static_cast<double>(digits), shift);
  if (std::isinf(result)) {
    return raise(thread, OverflowError, "integer division result too large for a float");
  }
  return make_float(thread, is_negative(left) != is_negative(right) ? -result : result);
}

Ref int_power(Thread& thread, Value base, Value exponent) {
  const IntView power(exponent);
  if (power.negative) {
    const double real_base = KR_TRY(int_to_double(thread, base));
    return double_power(thread, real_base, KR_TRY(int_to_double(thread, exponent)));
  }
  if (power.count == 0) {
    return kOne;
  }
  const size_t base_bits = IntView(base).bit_length();
  if (base_bits <= 1) {
    return (power.limbs[0] & 1) != 0 ? exact_int(thread, base) : int_absolute(thread, base);
  }
  size_t least_bits = 0;
  if (power.count > 1 || __builtin_mul_overflow(base_bits - 1, power.limbs[0], &least_bits)) {
    return no_memory(thread);
  }
  KR_TRY(check_scratch(thread, least_bits / 64));
  if (base == Value::from_small_int(2)) {
    return int_left_shift(thread, kOne, exponent);
  }
  Ref result = KR_TRY(exact_int(thread, base));
  for (size_t bit = power.bit_length() - 1; bit-- > 0;) {
    result = KR_TRY(int_multiply(thread, result, result));
    if ((power.limbs[0] >> bit & 1) != 0) {
      result = KR_TRY(int_multiply(thread, result, base));
    }
    KR_TRY(poll_interrupts(thread));
  }
  return result;
}

}  // namespace krait
