// The module `math`, and its powers, logarithms, trigonometry and special functions. The C library
// computes them; the result alone tells whether the input was out of range.
#include <numbers>

#include "common.h"

namespace krait::math {
namespace {

constexpr const char* kFinite = "a finite input";
constexpr const char* kPositive = "a positive input";
constexpr const char* kUnitRange = "a number in range from -1 up to 1";

// For a function that cannot overflow, so that an infinity from a finite input marks a pole.
KR_ALWAYS_INLINE Ref within_domain(Thread& thread, double input, double result,
                                   const char* expected) {
  if (!std::isfinite(result)) [[unlikely]] {
    if (std::isnan(result) ? !std::isnan(input) : std::isfinite(input)) {
      return raise_domain_error(thread, expected, input);
    }
  }
  return make_float(thread, result);
}

KR_ALWAYS_INLINE Ref within_range(Thread& thread, double input, double result) {
  if (std::isinf(result) && std::isfinite(input)) [[unlikely]] {
    return raise_range_error(thread);
  }
  return make_float(thread, result);
}

// An int too large for a float is taken as fraction * 2**exponent.
Result<double> logarithm(Thread& thread, Value value, double (*function)(double)) {
  if (!value.is_int()) {
    const double number = KR_TRY(to_real(thread, value));
    if (number <= 0) {
      return raise_domain_error(thread, kPositive, number);
    }
    return function(number);
  }
  const auto exponent = static_cast<int64_t>(bit_length(value));
  if (exponent == 0 || is_negative(value)) {
    return raise(thread, ValueError, "expected {}", kPositive);
  }
  const Ref integer = KR_TRY(to_index(thread, value));  // so a subclass's `__float__` is not asked
  Result<double> number = to_real(thread, integer);
  if (number.ok()) {
    return function(number.value());
  }
  KR_TRY(Status(catch_exception(thread, OverflowError)));
  const Ref scale = KR_TRY(binary_operation(thread, KR_LEFT_SHIFT, Value::from_small_int(1),
                                            Value::from_small_int(exponent)));
  const Ref fraction = KR_TRY(binary_operation(thread, KR_TRUE_DIVIDE, integer, scale));
  return function(fraction.immediate_float()) + function(2.0) * static_cast<double>(exponent);
}

Result<double> logarithm_to_base(Thread& thread, Value value, Value base) {
  const double numerator = KR_TRY(logarithm(thread, value, ::log));
  if (base.is_absent()) {
    return numerator;
  }
  const double denominator = KR_TRY(logarithm(thread, base, ::log));
  if (denominator == 0) {
    return raise(thread, ZeroDivisionError, "division by zero");
  }
  return numerator / denominator;
}

Result<double> power(Thread& thread, double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (!std::isfinite(result) && std::isfinite(base) && std::isfinite(exponent)) [[unlikely]] {
    return std::isnan(result) || base == 0 ? raise(thread, ValueError, "math domain error")
                                           : raise_range_error(thread);
  }
  return result;
}

void define_powers(const ModuleBuilder& module) {
  module.function("sqrt(x, /)", "The square root of x.", [](Thread& thread, double x) -> Ref {
    if (x < 0) [[unlikely]] {
      return raise_domain_error(thread, "a nonnegative input", x);
    }
    return make_float(thread, std::sqrt(x));
  });
  module.function("cbrt(x, /)", "The cube root of x.", [](double x) { return std::cbrt(x); });
  module.function("pow(x, y, /)", "x to the power y, as a float.", named<power>);
  module.function("exp(x, /)", "e to the power x.",
                  [](Thread& thread, double x) { return within_range(thread, x, std::exp(x)); });
  module.function("exp2(x, /)", "2 to the power x.",
                  [](Thread& thread, double x) { return within_range(thread, x, std::exp2(x)); });
  module.function("expm1(x, /)", "exp(x) - 1, accurate even for x near zero.",
                  [](Thread& thread, double x) { return within_range(thread, x, std::expm1(x)); });
  module.function("log(x, base=math.e, /)", "The logarithm of x; the natural one by default.",
                  named<logarithm_to_base>);
  module.function("log2(x, /)", "The logarithm of x to base 2.",
                  [](Thread& thread, Value x) { return logarithm(thread, x, ::log2); });
  module.function("log10(x, /)", "The logarithm of x to base 10.",
                  [](Thread& thread, Value x) { return logarithm(thread, x, ::log10); });
  module.function("log1p(x, /)", "log(1 + x), accurate even for x near zero.",
                  [](Thread& thread, double x) {
                    return within_domain(thread, x, std::log1p(x), "argument value > -1");
                  });
}

void define_trigonometry(const ModuleBuilder& module) {
  module.function("sin(x, /)", "The sine of x radians.", [](Thread& thread, double x) {
    return within_domain(thread, x, std::sin(x), kFinite);
  });
  module.function("cos(x, /)", "The cosine of x radians.", [](Thread& thread, double x) {
    return within_domain(thread, x, std::cos(x), kFinite);
  });
  module.function("tan(x, /)", "The tangent of x radians.", [](Thread& thread, double x) {
    return within_domain(thread, x, std::tan(x), kFinite);
  });
  module.function(
      "asin(x, /)", "The angle from -pi/2 to pi/2 whose sine is x.",
      [](Thread& thread, double x) { return within_domain(thread, x, std::asin(x), kUnitRange); });
  module.function(
      "acos(x, /)", "The angle from 0 to pi whose cosine is x.",
      [](Thread& thread, double x) { return within_domain(thread, x, std::acos(x), kUnitRange); });
  module.function("atan(x, /)", "The angle from -pi/2 to pi/2 whose tangent is x.",
                  [](double x) { return std::atan(x); });
  module.function("atan2(y, x, /)", "The angle from -pi to pi of the point (x, y).",
                  [](double y, double x) { return std::atan2(y, x); });
  module.function("degrees(x, /)", "x radians, in degrees.",
                  [](double x) { return x * (180 / std::numbers::pi); });
  module.function("radians(x, /)", "x degrees, in radians.",
                  [](double x) { return x * (std::numbers::pi / 180); });
}

void define_hyperbolic_functions(const ModuleBuilder& module) {
  module.function("sinh(x, /)", "The hyperbolic sine of x.",
                  [](Thread& thread, double x) { return within_range(thread, x, std::sinh(x)); });
  module.function("cosh(x, /)", "The hyperbolic cosine of x.",
                  [](Thread& thread, double x) { return within_range(thread, x, std::cosh(x)); });
  module.function("tanh(x, /)", "The hyperbolic tangent of x.",
                  [](double x) { return std::tanh(x); });
  module.function("asinh(x, /)", "The inverse of sinh.", [](double x) { return std::asinh(x); });
  module.function("acosh(x, /)", "The inverse of cosh.", [](Thread& thread, double x) {
    return within_domain(thread, x, std::acosh(x), "argument value not less than 1");
  });
  module.function("atanh(x, /)", "The inverse of tanh.", [](Thread& thread, double x) {
    return within_domain(thread, x, std::atanh(x), "a number between -1 and 1");
  });
}

void define_special_functions(const ModuleBuilder& module) {
  module.function("erf(x, /)", "The error function at x.", [](double x) { return std::erf(x); });
  module.function("erfc(x, /)", "1 - erf(x), accurate even for large x.",
                  [](double x) { return std::erfc(x); });
}

}  // namespace

Error raise_domain_error(Thread& thread, const char* expected, double number) {
  const Ref input = KR_TRY(make_float(thread, number));
  return raise(thread, ValueError, "expected {}, got {!r}", expected, input);
}

}  // namespace krait::math

KRAIT_MODULE(math, module) {
  using namespace krait::math;
  module.attribute("__doc__", "Mathematical functions of real numbers and of integers.");
  module.attribute("pi", std::numbers::pi);
  module.attribute("tau", 2 * std::numbers::pi);
  module.attribute("e", std::numbers::e);
  module.attribute("inf", HUGE_VAL);
  module.attribute("nan", std::nan(""));
  define_powers(module);
  define_trigonometry(module);
  define_hyperbolic_functions(module);
  define_special_functions(module);
  define_gamma_functions(module);
  define_float_functions(module);
  define_integer_functions(module);
  define_sums(module);
}
