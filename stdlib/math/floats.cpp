// Rounding, remainders, and the parts of a float.
#include <algorithm>
#include <bit>
#include <climits>

#include "common.h"

namespace krait::math {
namespace {

// `whole` has no fraction.
Ref make_whole(Thread& thread, double whole) {
  return std::fabs(whole) < 0x1p62 ? Value::from_small_int(static_cast<int64_t>(whole))
                                   : int_from_double(thread, whole);
}

// A type's own `method` comes first; `round` serves for whatever converts to a float.
template <class Round>
Ref round_to_int(Thread& thread, Value value, Value method_name, Round round) {
  if (value.is_exact_int()) {
    return value;
  }
  if (!value.is_exact_float()) {
    const Ref method = KR_TRY(find_special_method(thread, value, method_name));
    if (!method.is_absent()) {
      return call(thread, method, {});
    }
  }
  return make_whole(thread, round(KR_TRY(to_real(thread, value))));
}

Ref truncate(Thread& thread, Value value) {
  if (value.is_immediate_float()) {
    return make_whole(thread, std::trunc(value.immediate_float()));
  }
  const Ref method = KR_TRY(find_special_method(thread, value, "__trunc__"_name));
  if (method.is_absent()) {
    return raise(thread, TypeError, "type {!t} doesn't define __trunc__ method", value);
  }
  return call(thread, method, {});
}

Result<double> defined_remainder(Thread& thread, double x, double y, double result) {
  if (std::isnan(result) && !std::isnan(x) && !std::isnan(y)) {
    return raise(thread, ValueError, "math domain error");
  }
  return result;
}

Result<double> multiply_add(Thread& thread, double x, double y, double z) {
  const double result = std::fma(x, y, z);
  if (std::isnan(result) && !std::isnan(x) && !std::isnan(y) && !std::isnan(z)) {
    return raise(thread, ValueError, "invalid operation in fma");
  }
  if (std::isinf(result) && std::isfinite(x) && std::isfinite(y) && std::isfinite(z)) {
    return raise(thread, OverflowError, "overflow in fma");
  }
  return result;
}

Ref split_exponent(Thread& thread, double x) {
  int exponent = 0;
  const Ref fraction = KR_TRY(make_float(thread, std::frexp(x, &exponent)));
  return make_tuple(thread, {fraction, Value::from_small_int(std::isfinite(x) ? exponent : 0)});
}

Ref split_fraction(Thread& thread, double x) {
  double whole = 0;
  const Ref first = KR_TRY(make_float(thread, std::modf(x, &whole)));
  const Ref second = KR_TRY(make_float(thread, whole));
  return make_tuple(thread, {first, second});
}

// The magnitude of an int, or `limit` if that is less.
uint64_t magnitude_up_to(Value integer, uint64_t limit) {
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(integer, &scratch);
  if (limbs.count != 1) {
    return limbs.count == 0 ? 0 : limit;
  }
  return std::min(limbs.data[0], limit);
}

Result<double> scale(Thread& thread, double x, Value exponent) {
  if (!exponent.is_int()) {
    return raise(thread, TypeError, "Expected an int as second argument to ldexp.");
  }
  const auto distance = static_cast<int>(magnitude_up_to(exponent, INT_MAX));
  const double result = std::ldexp(x, is_negative(exponent) ? -distance : distance);
  if (std::isinf(result) && std::isfinite(x)) {
    return raise_range_error(thread);
  }
  return result;
}

constexpr uint64_t kSignBit = uint64_t{1} << 63;

// Numbers the floats in order, with both zeros in the middle of the range.
uint64_t rank_of(double x) {
  const auto magnitude = std::bit_cast<uint64_t>(std::fabs(x));
  return std::signbit(x) ? kSignBit - magnitude : kSignBit + magnitude;
}

Result<double> step_towards(Thread& thread, double x, double y, Value steps) {
  if (steps.is_absent_or_none()) {
    return std::nextafter(x, y);
  }
  const Ref integer = KR_TRY(to_index(thread, steps));
  if (is_negative(integer)) {
    return raise(thread, ValueError, "steps must be a non-negative integer");
  }
  const uint64_t count = magnitude_up_to(integer, UINT64_MAX);
  if (count == 0 || std::isnan(x)) {
    return x;
  }
  const uint64_t from = rank_of(x);
  const uint64_t to = rank_of(y);
  if (std::isnan(y) || count >= std::max(from, to) - std::min(from, to)) {
    return y;
  }
  const uint64_t rank = from < to ? from + count : from - count;
  if (rank == kSignBit) {
    return std::copysign(0.0, x);
  }
  return rank > kSignBit ? std::bit_cast<double>(rank - kSignBit)
                         : -std::bit_cast<double>(kSignBit - rank);
}

double last_place(double x) {
  const double magnitude = std::fabs(x);
  if (!std::isfinite(magnitude)) {
    return magnitude;
  }
  const double above = std::nextafter(magnitude, HUGE_VAL);
  return std::isinf(above) ? magnitude - std::nextafter(magnitude, 0.0) : above - magnitude;
}

Result<bool> is_close(Thread& thread, double a, double b, std::optional<double> given_relative,
                      std::optional<double> given_absolute) {
  const double relative = given_relative.value_or(1e-9);
  const double absolute = given_absolute.value_or(0.0);
  if (relative < 0 || absolute < 0) {
    return raise(thread, ValueError, "tolerances must be non-negative");
  }
  if (a == b || std::isinf(a) || std::isinf(b)) {
    return a == b;
  }
  const double distance = std::fabs(a - b);
  return distance <= relative * std::max(std::fabs(a), std::fabs(b)) || distance <= absolute;
}

}  // namespace

void define_float_functions(const ModuleBuilder& module) {
  module.function(
      "floor(x, /)", "The largest integer that is not above x.", [](Thread& thread, Value x) {
        return round_to_int(thread, x, "__floor__"_name, [](double y) { return std::floor(y); });
      });
  module.function(
      "ceil(x, /)", "The smallest integer that is not below x.", [](Thread& thread, Value x) {
        return round_to_int(thread, x, "__ceil__"_name, [](double y) { return std::ceil(y); });
      });
  module.function("trunc(x, /)", "x rounded towards zero, as an integer.", named<truncate>);
  module.function("fabs(x, /)", "The absolute value of x, as a float.",
                  [](double x) { return std::fabs(x); });
  module.function("copysign(x, y, /)", "The float with the magnitude of x and the sign of y.",
                  [](double x, double y) { return std::copysign(x, y); });
  module.function("fmod(x, y, /)", "The remainder of x / y that has the sign of x.",
                  [](Thread& thread, double x, double y) {
                    return defined_remainder(thread, x, y, std::fmod(x, y));
                  });
  module.function("remainder(x, y, /)",
                  "x less the nearest multiple of y. In a tie, the even multiple is taken.",
                  [](Thread& thread, double x, double y) {
                    return defined_remainder(thread, x, y, std::remainder(x, y));
                  });
  module.function("fma(x, y, z, /)", "x * y + z, rounded only once.", named<multiply_add>);
  module.function("frexp(x, /)",
                  "(m, e) such that x == m * 2**e, with 0.5 <= abs(m) < 1 unless x is zero.",
                  named<split_exponent>);
  module.function("ldexp(x, i, /)", "x * 2**i: the inverse of frexp.", named<scale>);
  module.function("modf(x, /)", "The fraction and the whole part of x, both with its sign.",
                  named<split_fraction>);
  module.function("nextafter(x, y, /, *, steps=None)",
                  "The float that lies one step, or the given number, from x towards y.",
                  named<step_towards>);
  module.function("ulp(x, /)", "The worth of the last bit of x.", named<last_place>);
  module.function("isfinite(x, /)", "Whether x is neither infinite nor a NaN.",
                  [](double x) { return std::isfinite(x); });
  module.function("isinf(x, /)", "Whether x is an infinity, of either sign.",
                  [](double x) { return std::isinf(x); });
  module.function("isnan(x, /)", "Whether x is a NaN.", [](double x) { return std::isnan(x); });
  module.function("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)",
                  "Whether a and b differ by at most abs_tol, or by rel_tol of the larger.\n\n"
                  "An infinity is close only to itself, and a NaN to nothing.",
                  named<is_close>);
}

}  // namespace krait::math
