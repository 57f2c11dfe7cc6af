// Arithmetic on exact ints of any size, for ranges and slices.
#pragma once

#include "model.h"

namespace krait {

inline constexpr Value kZero = Value::from_small_int(0);
inline constexpr Value kOne = Value::from_small_int(1);
inline constexpr Value kMinusOne = Value::from_small_int(-1);

inline bool is_negative(Value integer) {
  return integer.is_small_int() ? integer.small_int() < 0 : integer.as<Int>().signed_count < 0;
}

inline Ref add_ints(Thread& thread, Value left, Value right) {
  return binary_operation(thread, KR_ADD, left, right);
}

inline Ref subtract_ints(Thread& thread, Value left, Value right) {
  return binary_operation(thread, KR_SUBTRACT, left, right);
}

// `start + count * step`.
inline Ref take_steps(Thread& thread, Value start, Value count, Value step) {
  return add_ints(thread, start, KR_TRY(binary_operation(thread, KR_MULTIPLY, count, step)));
}

struct SliceIndices {
  Ref start;
  Ref stop;
  Ref step;
};

// `slice.indices(length)`.
Result<SliceIndices> indices_of(Thread& thread, const Slice& slice, Value length);

}  // namespace krait
