// The boxed forms of int and float, and complex.
#pragma once

#include <layouts/kinds.h>

namespace krait {

// An exact int is boxed only if it does not fit in 63 bits. An instance of a subclass always is.
struct Int : Object {
  static constexpr uint8_t kKind = KR_KIND_INT;

  int64_t signed_count = 0;  // the number of limbs, negated for a negative int

  size_t count() const { return static_cast<size_t>(__builtin_labs(signed_count)); }
  // The magnitude, least significant first, with no leading zero.
  uint64_t* limbs() { return reinterpret_cast<uint64_t*>(this + 1); }
  const uint64_t* limbs() const { return reinterpret_cast<const uint64_t*>(this + 1); }
  size_t payload_size() const { return count() * sizeof(uint64_t); }
};

struct Float : Object {
  static constexpr uint8_t kKind = KR_KIND_FLOAT;

  double value = 0;
};

struct Complex : Object {
  static constexpr uint8_t kKind = KR_KIND_COMPLEX;

  double real = 0;
  double imaginary = 0;
};

// `number` must satisfy `is_float`.
inline double float_value(Value number) {
  return number.is_immediate_float() ? number.immediate_float() : number.as<Float>().value;
}

}  // namespace krait
