// Arithmetic on immediate numbers. Each function returns false if the result is not a plain one.
//
// A small int is the word 2n + 1, so most operators work on the words, and the processor's overflow
// flag says when a result needs more than 63 bits.
#pragma once

#include <krait/value.h>

#include <algorithm>
#include <cmath>

namespace krait::arithmetic {

KR_ALWAYS_INLINE bool are_small_ints(Value left, Value right) {
  return (left.bits & right.bits & 1) != 0;
}

KR_ALWAYS_INLINE bool are_immediate_floats(Value left, Value right) {
  return left.is_immediate_float() && right.is_immediate_float();
}

// An immediate float, or a small int that a double holds exactly.
KR_ALWAYS_INLINE bool read_number(Value value, double& number) {
  constexpr int64_t kLargestExact = int64_t{1} << 53;
  if (value.is_immediate_float()) {
    number = value.immediate_float();
    return true;
  }
  number = static_cast<double>(value.small_int());
  return value.is_small_int() && value.small_int() >= -kLargestExact &&
         value.small_int() <= kLargestExact;
}

KR_ALWAYS_INLINE int64_t word(Value value) {
  return static_cast<int64_t>(value.bits);
}

KR_ALWAYS_INLINE bool set_int(Value& result, int64_t number) {
  result = Value::from_small_int(number);
  return fits_small_int(number);
}

struct Add {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    int64_t sum = 0;
    const bool overflows = __builtin_add_overflow(word(left), word(right) - 1, &sum);
    result.bits = sum;
    return !overflows;
  }
  static double floats(double left, double right) { return left + right; }
};

struct Subtract {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    int64_t difference = 0;
    const bool overflows = __builtin_sub_overflow(word(left), word(right) - 1, &difference);
    result.bits = difference;
    return !overflows;
  }
  static double floats(double left, double right) { return left - right; }
};

struct Multiply {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    int64_t doubled = 0;
    const bool overflows = __builtin_mul_overflow(left.small_int(), word(right) - 1, &doubled);
    result.bits = doubled | 1;
    return !overflows;
  }
  static double floats(double left, double right) { return left * right; }
};

// Where Python raises, `floats` gives a NaN, which is never immediate.
struct TrueDivide {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    double dividend = 0;
    double divisor = 0;
    return read_number(left, dividend) && read_number(right, divisor) &&
           kr_float_to_immediate(floats(dividend, divisor), &result);
  }
  static double floats(double left, double right) { return right != 0 ? left / right : NAN; }
};

struct Power {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    int64_t power = 1;
    int64_t square = left.small_int();
    for (int64_t exponent = right.small_int(); exponent > 0; exponent >>= 1) {
      if (((exponent & 1) != 0 && __builtin_mul_overflow(power, square, &power)) ||
          (exponent > 1 && __builtin_mul_overflow(square, square, &square))) {
        return false;
      }
    }
    return right.small_int() >= 0 && set_int(result, power);
  }
  static double floats(double left, double right) {
    const double power = std::pow(left, right);
    return std::isfinite(power) ? power : NAN;
  }
};

// Division is slow, and slower in 64 bits. The divisor is not zero.
KR_ALWAYS_INLINE bool is_power_of_two(int64_t divisor) {
  return (divisor & (divisor - 1)) == 0;
}
KR_ALWAYS_INLINE bool are_narrow(int64_t dividend, int64_t divisor) {
  return (dividend | divisor) >> 32 == 0;
}

// Python rounds a quotient down, where C++ rounds it towards zero.
struct FloorDivide {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    const int64_t dividend = left.small_int();
    const int64_t divisor = right.small_int();
    if (divisor == 0) {
      return false;
    }
    if (is_power_of_two(divisor)) {
      return set_int(result, dividend >> __builtin_ctzll(divisor));
    }
    if (are_narrow(dividend, divisor)) {
      return set_int(result, static_cast<uint32_t>(dividend) / static_cast<uint32_t>(divisor));
    }
    const bool was_rounded_up = dividend % divisor != 0 && (dividend ^ divisor) < 0;
    return set_int(result, dividend / divisor - (was_rounded_up ? 1 : 0));
  }
};

struct Remainder {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    const int64_t divisor = right.small_int();
    if (divisor == 0) {
      return false;
    }
    const int64_t dividend = left.small_int();
    if (is_power_of_two(divisor)) {
      return set_int(result, dividend & (divisor - 1));
    }
    if (are_narrow(dividend, divisor)) {
      return set_int(result, static_cast<uint32_t>(dividend) % static_cast<uint32_t>(divisor));
    }
    const int64_t rest = dividend % divisor;
    result = Value::from_small_int(rest != 0 && (rest ^ divisor) < 0 ? rest + divisor : rest);
    return true;
  }
};

struct And {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    result.bits = left.bits & right.bits;
    return true;
  }
};

struct Or {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    result.bits = left.bits | right.bits;
    return true;
  }
};

struct Xor {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    result.bits = (left.bits ^ right.bits) | 1;
    return true;
  }
};

struct LeftShift {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    const auto distance = static_cast<uint64_t>(right.small_int());
    return distance < 62 &&
           Multiply::ints(left, Value::from_small_int(int64_t{1} << distance), result);
  }
};

struct RightShift {
  KR_ALWAYS_INLINE static bool ints(Value left, Value right, Value& result) {
    result.bits = word(left) >> std::min<uint64_t>(right.small_int(), 63) | 1;
    return right.small_int() >= 0;
  }
};

}  // namespace krait::arithmetic
