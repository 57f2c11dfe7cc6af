// Integer arithmetic. Each operand must satisfy `is_int`, and each result is an exact int.
#pragma once

#include "model.h"

namespace krait {

// Any int as a sign and a magnitude. It borrows a boxed int's limbs.
class IntView {
 public:
  KR_ALWAYS_INLINE explicit IntView(Value integer) {
    if (integer.is_heap()) {
      const Int& boxed = integer.as<Int>();
      limbs = boxed.limbs();
      count = boxed.count();
      negative = boxed.signed_count < 0;
    } else {
      const int64_t number = integer.is_small_int() ? integer.small_int() : integer == True;
      own_limb_ = __builtin_labs(number);
      limbs = &own_limb_;
      count = number != 0 ? 1 : 0;
      negative = number < 0;
    }
  }
  IntView(const IntView&) = delete;

  // Zero past the end.
  uint64_t limb(size_t index) const { return index < count ? limbs[index] : 0; }
  size_t bit_length() const {
    return count == 0 ? 0 : 64 * count - __builtin_clzl(limbs[count - 1]);
  }

  const uint64_t* limbs;
  size_t count;
  bool negative;

 private:
  uint64_t own_limb_ = 0;
};

// Room for `count` limbs. Fill them all in, then call `finish_int`.
RefTo<Int> allocate_int(Thread& thread, size_t count);
// Drops leading zeros, and gives an immediate int if the value fits in one.
Ref finish_int(RefTo<Int> integer, size_t count, bool negative);
// GMP aborts if it cannot get scratch memory. Call this before it works on `count` limbs.
Status check_scratch(Thread& thread, size_t count);

Ref exact_int(Thread& thread, Value integer);
inline bool is_negative(Value integer) {
  return IntView(integer).negative;
}
// The nearest value that 64 bits hold.
int64_t clamp_to_int64(Value integer);
// Rounds to the nearest double, which may be an infinity.
double nearest_double(Value integer);
Result<double> int_to_double(Thread& thread, Value integer);
// Warns of, or rejects, what `__index__` or `__int__` returned if it is not an exact int.
Ref checked_int_result(Thread& thread, Ref result, const char* method);

// Negative, zero or positive. `right` is not a NaN.
int order_of_ints(Value left, Value right);
int order_of_int_and_double(Value left, double right);

Ref int_negate(Thread& thread, Value integer);
Ref int_absolute(Thread& thread, Value integer);
Ref int_add(Thread& thread, Value left, Value right);
Ref int_subtract(Thread& thread, Value left, Value right);
Ref int_multiply(Thread& thread, Value left, Value right);
Ref int_floor_divide(Thread& thread, Value left, Value right);
Ref int_remainder(Thread& thread, Value left, Value right);
Status int_divide(Thread& thread, Value left, Value right, Ref& quotient, Ref& remainder);
Ref int_true_divide(Thread& thread, Value left, Value right);
// A float, for a negative exponent.
Ref int_power(Thread& thread, Value base, Value exponent);
Ref int_modular_power(Thread& thread, Value base, Value exponent, Value modulus);

Ref int_invert(Thread& thread, Value integer);
Ref int_and(Thread& thread, Value left, Value right);
Ref int_or(Thread& thread, Value left, Value right);
Ref int_xor(Thread& thread, Value left, Value right);
Ref int_left_shift(Thread& thread, Value integer, Value distance);
Ref int_right_shift(Thread& thread, Value integer, Value distance);
Ref int_to_bytes(Thread& thread, Value integer, size_t size, bool little_endian, bool is_signed);
Ref int_from_bytes(Thread& thread, std::string_view bytes, bool little_endian, bool is_signed);

// The digits of the magnitude, in lower case.
Result<std::string> int_digits(Thread& thread, Value integer, int base);
Ref int_repr(Thread& thread, Value integer);
// `int(text, base)`, for a str or a bytes-like object.
Ref parse_int(Thread& thread, Value text, int base);

[[gnu::cold]] inline Error raise_division_by_zero(Thread& thread) {
  return raise(thread, ZeroDivisionError, "division by zero");
}

// Every number hashes to its value modulo this prime, so equal numbers have equal hashes.
inline constexpr int kHashBits = 61;
inline constexpr uint64_t kHashModulus = (uint64_t{1} << kHashBits) - 1;

inline int64_t signed_hash(uint64_t residue, bool negative) {
  const int64_t hash = negative ? -static_cast<int64_t>(residue) : static_cast<int64_t>(residue);
  return hash == -1 ? -2 : hash;
}

}  // namespace krait
