// Works out operations on constants at compile time, unless the result would bloat the code. The
// limits are CPython's, so that both compilers fold the same expressions.
#include <bit>

#include "host.h"

namespace krait {
namespace {

constexpr int64_t kMostIntBits = 128;
constexpr int64_t kMostTupleItems = 256;
constexpr int64_t kMostNestedItems = 1024;
constexpr int64_t kMostCharacters = 4096;

int64_t bit_length(Value integer) {
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(integer, &scratch);
  return limbs.count == 0 ? 0 : 64 * limbs.count - std::countl_zero(limbs.data[limbs.count - 1]);
}

// Whether `count` times `size` is at most `limit`.
bool repeats_within(Value count, int64_t size, int64_t limit) {
  if (size == 0 || count.is_bool()) {
    return size <= limit || count == False;
  }
  return count.is_small_int() && count.small_int() >= 0 && count.small_int() <= limit / size;
}

int64_t count_nested_items(Value value) {
  int64_t count = 0;
  for (const Value item : value.is_tuple() ? tuple_items(value) : Items()) {
    count += count > kMostNestedItems ? 0 : 1 + count_nested_items(item);
  }
  return count;
}

bool is_small_product(Value left, Value right) {
  if (left.is_int() && right.is_int()) {
    const int64_t left_bits = bit_length(left);
    const int64_t right_bits = bit_length(right);
    return left_bits == 0 || right_bits == 0 || left_bits + right_bits <= kMostIntBits;
  }
  if (!left.is_int()) {
    return !right.is_int() || is_small_product(right, left);
  }
  if (right.is_tuple()) {
    return repeats_within(left, right.as<Tuple>().size, kMostTupleItems) &&
           repeats_within(left, count_nested_items(right), kMostNestedItems);
  }
  if (right.is_str()) {
    return repeats_within(left, right.as<Str>().length, kMostCharacters);
  }
  return !right.is_bytes() || repeats_within(left, right.as<Bytes>().size, kMostCharacters);
}

bool is_worth_folding(int operation, Value left, Value right) {
  const bool are_ints = left.is_int() && right.is_int();
  switch (operation) {
    case KR_MULTIPLY:
      return is_small_product(left, right);
    case KR_POWER: {
      uint64_t scratch = 0;
      return !are_ints || int_limbs(right, &scratch).negative ||
             repeats_within(right, bit_length(left), kMostIntBits);
    }
    case KR_LEFT_SHIFT:
      return !are_ints || bit_length(left) == 0 || bit_length(right) == 0 ||
             repeats_within(right, 1, kMostIntBits - bit_length(left));
    case KR_REMAINDER:
      return !left.is_str() && !left.is_bytes();
    default:
      return true;
  }
}

// An operation that raises is left for when the program runs.
Ref forget_failure(Thread& thread, Ref result) {
  take_exception(thread);
  return result;
}

}  // namespace

Ref fold_binary(Thread& thread, int operation, Value left, Value right) {
  if (!is_worth_folding(operation, left, right)) {
    return {};
  }
  return forget_failure(thread, binary_operation(thread, operation, left, right));
}

Ref fold_unary(Thread& thread, KrUnaryOperator operation, Value operand) {
  const bool warns = operation == KR_INVERT && operand.is_bool();
  return warns ? Ref() : forget_failure(thread, unary_operation(thread, operation, operand));
}

}  // namespace krait
