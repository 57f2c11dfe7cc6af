// Exact functions of ints of any size.
#include <bit>
#include <cstdlib>
#include <numeric>

#include "common.h"

namespace krait::math {
namespace {

constexpr Value kZero = Value::from_small_int(0);
constexpr Value kOne = Value::from_small_int(1);

Ref apply(Thread& thread, Value left, KrBinaryOperator operation, int64_t right) {
  return binary_operation(thread, operation, left, KR_TRY(make_int(thread, right)));
}

Result<bool> is_less(Thread& thread, Value left, Value right) {
  return KR_TRY(compare(thread, KR_LESS, left, right)) == True;
}

Ref magnitude(Thread& thread, Value integer) {
  return is_negative(integer) ? unary_operation(thread, KR_NEGATIVE, integer) : Ref(integer);
}

Ref common_divisor(Thread& thread, Ref left, Ref right) {
  while (right != kZero) {
    if (left.is_small_int() && right.is_small_int()) {
      return make_int(thread, std::gcd(left.small_int(), right.small_int()));
    }
    left = std::exchange(right, KR_TRY(binary_operation(thread, KR_REMAINDER, left, right)));
    KR_TRY(poll_interrupts(thread));
  }
  return magnitude(thread, left);
}

Ref common_multiple(Thread& thread, Ref left, Ref right) {
  if (left == kZero || right == kZero) {
    return kZero;
  }
  const Ref divisor = KR_TRY(common_divisor(thread, left, right));
  const Ref factor = KR_TRY(binary_operation(thread, KR_FLOOR_DIVIDE, left, divisor));
  const Ref product = KR_TRY(binary_operation(thread, KR_MULTIPLY, factor, right));
  return magnitude(thread, product);
}

Ref fold(Thread& thread, Items integers, Ref result, Ref (*combine)(Thread&, Ref, Ref)) {
  for (const Value integer : integers) {
    result = KR_TRY(combine(thread, result, KR_TRY(to_index(thread, integer))));
  }
  return result;
}

// The root of the upper half of the bits is so near that one step of Newton's method leaves it too
// large by at most one.
Ref square_root(Thread& thread, Value number) {
  if (number.is_small_int()) {
    const auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(number.small_int())));
    return Value::from_small_int(root * root > number.small_int() ? root - 1 : root);
  }
  const auto shift = static_cast<int64_t>(bit_length(number) / 4 - 1);
  const Ref upper = KR_TRY(apply(thread, number, KR_RIGHT_SHIFT, 2 * shift));
  const Ref upper_root = KR_TRY(square_root(thread, upper));
  const Ref guess = KR_TRY(apply(thread, upper_root, KR_LEFT_SHIFT, shift));
  const Ref quotient = KR_TRY(binary_operation(thread, KR_FLOOR_DIVIDE, number, guess));
  const Ref sum = KR_TRY(binary_operation(thread, KR_ADD, guess, quotient));
  Ref root = KR_TRY(apply(thread, sum, KR_RIGHT_SHIFT, 1));
  const Ref square = KR_TRY(binary_operation(thread, KR_MULTIPLY, root, root));
  return KR_TRY(is_less(thread, number, square)) ? apply(thread, root, KR_SUBTRACT, 1) : root;
}

// top * (top - 1) * ..., `count` factors in all. Halving keeps the operands of like size, which is
// where big multiplication is fast.
Ref falling_product(Thread& thread, Value top, int64_t count) {
  if (count <= 1) {
    return count == 0 ? kOne : top;
  }
  if (top.is_small_int() && count <= 62 / static_cast<int64_t>(bit_length(top))) {
    int64_t product = 1;
    for (int64_t i = 0; i < count; ++i) {
      product *= top.small_int() - i;
    }
    return make_int(thread, product);
  }
  KR_TRY(poll_interrupts(thread));
  const int64_t half = count / 2;
  const Ref middle = KR_TRY(apply(thread, top, KR_SUBTRACT, half));
  const Ref upper = KR_TRY(falling_product(thread, top, half));
  const Ref lower = KR_TRY(falling_product(thread, middle, count - half));
  return binary_operation(thread, KR_MULTIPLY, upper, lower);
}

// How many factors a product from `top` down is to have. One that could never fit in memory would
// take hours to get there, so the allocator is asked first.
Result<int64_t> to_count(Thread& thread, Value top, Value integer, const char* subject) {
  constexpr double kSurelyFits = 1 << 24;
  if (bit_length(integer) > 63) {
    return raise(thread, OverflowError, "{} not exceed {}", subject, INT64_MAX);
  }
  const int64_t count = KR_TRY(to_int64(thread, integer));
  const double bytes = static_cast<double>(count) * static_cast<double>(bit_length(top)) / 8;
  if (bytes > kSurelyFits) {
    void* volatile probe = bytes < 0x1p62 ? std::malloc(static_cast<size_t>(bytes)) : nullptr;
    KR_TRY(probe != nullptr ? Ok : no_memory(thread));
    std::free(probe);
  }
  return count;
}

Ref factorial(Thread& thread, Integer n) {
  if (is_negative(n)) {
    return raise(thread, ValueError, "factorial() not defined for negative values");
  }
  return falling_product(thread, n, KR_TRY(to_count(thread, n, n, "factorial() argument should")));
}

Status check_selection(Thread& thread, Value n, Value k) {
  if (is_negative(n) || is_negative(k)) {
    return raise(thread, ValueError, "{} must be a non-negative integer",
                 is_negative(n) ? "n" : "k");
  }
  return Ok;
}

Ref permutations(Thread& thread, Integer n, Value given_k) {
  if (given_k.is_absent_or_none()) {
    return factorial(thread, std::move(n));
  }
  const Ref k = KR_TRY(to_index(thread, given_k));
  KR_TRY(check_selection(thread, n, k));
  if (KR_TRY(is_less(thread, n, k))) {
    return kZero;
  }
  return falling_product(thread, n, KR_TRY(to_count(thread, n, k, "k must")));
}

Ref combinations(Thread& thread, Integer n, Integer k) {
  KR_TRY(check_selection(thread, n, k));
  const Ref rest = KR_TRY(binary_operation(thread, KR_SUBTRACT, n, k));
  if (is_negative(rest)) {
    return kZero;
  }
  const Value fewer = KR_TRY(is_less(thread, rest, k)) ? Value(rest) : Value(k);
  const int64_t count = KR_TRY(to_count(thread, n, fewer, "min(n - k, k) must"));
  const Ref arrangements = KR_TRY(falling_product(thread, n, count));
  const Ref orders = KR_TRY(falling_product(thread, fewer, count));
  return binary_operation(thread, KR_FLOOR_DIVIDE, arrangements, orders);
}

}  // namespace

uint64_t bit_length(Value integer) {
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(integer, &scratch);
  return limbs.count == 0 ? 0 : 64 * limbs.count - std::countl_zero(limbs.data[limbs.count - 1]);
}

void define_integer_functions(const ModuleBuilder& module) {
  module.function("gcd(*integers)", "The greatest common divisor.",
                  [](Thread& thread, Arguments integers) {
                    return fold(thread, integers, kZero, common_divisor);
                  });
  module.function("lcm(*integers)", "The least common multiple.",
                  [](Thread& thread, Arguments integers) {
                    return fold(thread, integers, kOne, common_multiple);
                  });
  module.function("isqrt(n, /)", "The largest integer whose square is not above n.",
                  [](Thread& thread, Integer n) -> Ref {
                    if (is_negative(n)) {
                      return raise(thread, ValueError, "isqrt() argument must be nonnegative");
                    }
                    return square_root(thread, n);
                  });
  module.function("factorial(n, /)", "The product of the integers from 1 to n.", named<factorial>);
  module.function("perm(n, k=None, /)",
                  "In how many ways k of n items can be put in order; all n by default.",
                  named<permutations>);
  module.function("comb(n, k, /)", "In how many ways k of n items can be chosen.",
                  named<combinations>);
}

}  // namespace krait::math
