// Arithmetic on exact ints of any size, for ranges and slices.
#pragma once

#include "numbers/int.h"

namespace krait {

inline constexpr Value kZero = Value::from_small_int(0);
inline constexpr Value kOne = Value::from_small_int(1);
inline constexpr Value kMinusOne = Value::from_small_int(-1);

// `start + count * step`.
inline Ref take_steps(Thread& thread, Value start, Value count, Value step) {
  return int_add(thread, start, KR_TRY(int_multiply(thread, count, step)));
}

struct SliceIndices {
  Ref start;
  Ref stop;
  Ref step;
};

// `slice.indices(length)`.
Result<SliceIndices> indices_of(Thread& thread, const Slice& slice, Value length);

}  // namespace krait
