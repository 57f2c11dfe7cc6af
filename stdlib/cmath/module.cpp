// The module `cmath`. The C library knows the values at infinities and NaNs, and formulas.h has the
// others. This adds Python's exceptions.
#include <krait/module.h>

#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "formulas.h"

namespace krait {

using cmath::Complex;

// As a parameter, anything with `__complex__`, `__float__` or `__index__`.
template <>
struct Converter<Complex> : PassByValue<Complex> {
  static Status load(Thread& thread, Value value, Complex& out, Parameter /*parameter*/) {
    if (value.is_str() ||
        KR_TRY(find_special_method(thread, value, "__complex__"_name)).is_absent()) {
      out = KR_TRY(to_double(thread, value));
      return Ok;
    }
    // A subclass of complex stands for its own value, whatever it overrides.
    const Value complex = builtin_type(KR_KIND_COMPLEX);
    const Ref number = KR_TRY(value.has_kind(KR_KIND_COMPLEX)
                                  ? call_method(thread, "__complex__"_name, {complex, value})
                                  : call(thread, complex, {value}));
    out.real(KR_TRY(to_double(thread, KR_TRY(get_attribute(thread, number, "real"_name)))));
    out.imag(KR_TRY(to_double(thread, KR_TRY(get_attribute(thread, number, "imag"_name)))));
    return Ok;
  }
};

namespace cmath {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

Ref make_complex(Thread& thread, Complex z) {
  return call(thread, builtin_type(KR_KIND_COMPLEX),
              {KR_TRY(make_float(thread, z.real())), KR_TRY(make_float(thread, z.imag()))});
}

bool is_finite(Complex z) {
  return std::isfinite(z.real()) && std::isfinite(z.imag());
}

bool is_infinite(Complex z) {
  return std::isinf(z.real()) || std::isinf(z.imag());
}

bool is_nan(Complex z) {
  return std::isnan(z.real()) || std::isnan(z.imag());
}

Error domain_error(Thread& thread) {
  return raise(thread, ValueError, "math domain error");
}

Error range_error(Thread& thread) {
  return raise(thread, OverflowError, "math range error");
}

// Why a function can give an infinity for a finite argument.
enum class Infinity { kOverflow, kPole };

Result<Complex> checked(Thread& thread, Complex argument, Complex result, Infinity reason) {
  if (is_finite(argument) && is_infinite(result)) {
    return reason == Infinity::kPole ? domain_error(thread) : range_error(thread);
  }
  if (!is_nan(argument) && is_nan(result)) {
    return domain_error(thread);
  }
  return result;
}

template <Complex (*Finite)(Complex), Complex (*Special)(const Complex&), Infinity kReason>
Result<Complex> evaluate(Thread& thread, Complex z) {
  return checked(thread, z, is_finite(z) ? Finite(z) : Special(z), kReason);
}

Result<Complex> natural_log(Thread& thread, Complex z) {
  return evaluate<finite::log, std::log, Infinity::kPole>(thread, z);
}

Ref log(Thread& thread, Complex z, std::optional<Complex> base) {
  if (!base) {
    return make_complex(thread, KR_TRY(natural_log(thread, z)));
  }
  // With a base, zero is no error in CPython.
  const Ref numerator = KR_TRY(make_complex(thread, is_finite(z) ? finite::log(z) : std::log(z)));
  const Complex denominator = KR_TRY(natural_log(thread, *base));
  if (denominator == 0.0) {
    return domain_error(thread);
  }
  return binary_operation(thread, KR_TRUE_DIVIDE, numerator,
                          KR_TRY(make_complex(thread, denominator)));
}

// Where the imaginary part is a NaN, the standard leaves the sign of the infinity open.
Complex special_acos(const Complex& z) {
  return std::isinf(z.real()) && std::isnan(z.imag()) ? Complex(kNan, kInfinity) : std::acos(z);
}

Ref log10(Thread& thread, Complex z) {
  return make_complex(thread, KR_TRY(natural_log(thread, z)) / std::numbers::ln10);
}

Ref polar(Thread& thread, Complex z) {
  const double radius = std::abs(z);
  if (is_finite(z) && std::isinf(radius)) {
    return range_error(thread);
  }
  return make_tuple(thread,
                    {KR_TRY(make_float(thread, radius)), KR_TRY(make_float(thread, std::arg(z)))});
}

Ref rect(Thread& thread, double radius, double angle) {
  if (std::isfinite(angle)) {
    // On the real axis the imaginary part is zero, even for a radius that is not finite.
    const double sign = std::isnan(radius) ? angle : std::copysign(1.0, radius);
    return make_complex(
        thread, {radius * std::cos(angle), angle == 0 ? sign * angle : radius * std::sin(angle)});
  }
  if (radius == 0) {
    return make_complex(thread, 0);
  }
  if (std::isinf(angle) && !std::isnan(radius)) {
    return domain_error(thread);
  }
  return make_complex(thread, {std::isinf(radius) ? kInfinity : kNan, kNan});
}

Result<bool> is_close(Thread& thread, Complex a, Complex b, std::optional<double> relative_given,
                      std::optional<double> absolute_given) {
  const double relative = relative_given.value_or(1e-9);
  const double absolute = absolute_given.value_or(0);
  if (relative < 0 || absolute < 0) {
    return raise(thread, ValueError, "tolerances must be non-negative");
  }
  if (a == b || is_infinite(a) || is_infinite(b)) {
    return a == b;
  }
  const double distance = std::abs(a - b);
  return distance <= relative * std::abs(a) || distance <= relative * std::abs(b) ||
         distance <= absolute;
}

template <Complex (*Finite)(Complex), Complex (*Special)(const Complex&),
          Infinity kReason = Infinity::kOverflow>
void define(const Builder& module, const char* signature, const char* doc) {
  module.function(signature, doc, [](Thread& thread, Complex z) -> Ref {
    return make_complex(thread, KR_TRY(evaluate<Finite, Special, kReason>(thread, z)));
  });
}

void define_functions(const Builder& module) {
  define<finite::sqrt, std::sqrt>(module, "sqrt(z, /)", "Return the square root of z.");
  define<finite::exp, std::exp>(module, "exp(z, /)", "Return e to the power z.");
  define<finite::turned<finite::sinh>, std::sin>(module, "sin(z, /)", "Return the sine of z.");
  define<finite::cos, std::cos>(module, "cos(z, /)", "Return the cosine of z.");
  define<finite::turned<finite::tanh>, std::tan>(module, "tan(z, /)", "Return the tangent of z.");
  define<finite::sinh, std::sinh>(module, "sinh(z, /)", "Return the hyperbolic sine of z.");
  define<finite::cosh, std::cosh>(module, "cosh(z, /)", "Return the hyperbolic cosine of z.");
  define<finite::tanh, std::tanh>(module, "tanh(z, /)", "Return the hyperbolic tangent of z.");
  define<finite::turned<finite::asinh>, std::asin>(module, "asin(z, /)",
                                                   "Return the inverse sine of z.");
  define<finite::acos, special_acos>(module, "acos(z, /)", "Return the inverse cosine of z.");
  define<finite::turned<finite::atanh>, std::atan, Infinity::kPole>(
      module, "atan(z, /)", "Return the inverse tangent of z.");
  define<finite::asinh, std::asinh>(module, "asinh(z, /)",
                                    "Return the inverse hyperbolic sine of z.");
  define<finite::acosh, std::acosh>(module, "acosh(z, /)",
                                    "Return the inverse hyperbolic cosine of z.");
  define<finite::atanh, std::atanh, Infinity::kPole>(module, "atanh(z, /)",
                                                     "Return the inverse hyperbolic tangent of z.");
  module.function("log(z, base=..., /)", "Return the logarithm of z; by default, to the base e.",
                  named<log>);
  module.function("log10(z, /)", "Return the logarithm of z to the base 10.", named<log10>);
  module.function("phase(z, /)", "Return the angle of z.", [](Complex z) { return std::arg(z); });
  module.function("polar(z, /)", "Return the radius and the angle of z.", named<polar>);
  module.function("rect(r, phi, /)", "Return the number with this radius and angle.", named<rect>);
  module.function("isfinite(z, /)", "Return whether both parts are finite.", named<is_finite>);
  module.function("isinf(z, /)", "Return whether a part is infinite.", named<is_infinite>);
  module.function("isnan(z, /)", "Return whether a part is a NaN.", named<is_nan>);
  module.function("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)",
                  "Return whether a and b are within either tolerance.", named<is_close>);
}

void define_constants(const Builder& module) {
  module.attribute("infj", make_complex(module.thread(), {0, kInfinity}));
  if (!is_raising(module.thread())) {
    module.attribute("nanj", make_complex(module.thread(), {0, kNan}));
  }
  module.attribute("pi", std::numbers::pi);
  module.attribute("tau", 2 * std::numbers::pi);
  module.attribute("e", std::numbers::e);
  module.attribute("inf", kInfinity);
  module.attribute("nan", kNan);
}

}  // namespace
}  // namespace cmath
}  // namespace krait

KRAIT_MODULE(cmath, module) {
  krait::cmath::define_constants(module);
  krait::cmath::define_functions(module);
  module.attribute("__doc__", "Mathematical functions of complex numbers.");
}
