// What the parts of `math` share.
#pragma once

#include <krait/module.h>

#include <cmath>

namespace krait::math {

// An exact int, from anything with `__index__`.
struct Integer : Ref {};

inline bool is_negative(Value integer) {
  uint64_t scratch = 0;
  return int_limbs(integer, &scratch).negative;
}

inline Result<double> to_real(Thread& thread, Value value) {
  if (value.is_immediate_float()) {
    return value.immediate_float();
  }
  return value.is_small_int() ? static_cast<double>(value.small_int()) : to_double(thread, value);
}

inline Error raise_range_error(Thread& thread) {
  return raise(thread, OverflowError, "math range error");
}

// Raises a ValueError that says which inputs a function takes.
Error raise_domain_error(Thread& thread, const char* expected, double number);

// The number of bits in the magnitude of an int.
uint64_t bit_length(Value integer);

void define_float_functions(const ModuleBuilder& module);
void define_gamma_functions(const ModuleBuilder& module);
void define_integer_functions(const ModuleBuilder& module);
void define_sums(const ModuleBuilder& module);

}  // namespace krait::math

template <>
struct krait::Converter<krait::math::Integer> : PassByValue<math::Integer> {
  static Status load(Thread& thread, Value value, Ref& out, Parameter /*parameter*/) {
    out = value.is_small_int() ? Ref(value) : KR_TRY(to_index(thread, value));
    return Ok;
  }
};
