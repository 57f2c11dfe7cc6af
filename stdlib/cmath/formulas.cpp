#include "formulas.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

namespace krait::cmath::finite {
namespace {

using std::numbers::e;
using std::numbers::ln2;
using std::numbers::pi;

// Beyond these, a sum, a square or an exponential on the way may overflow.
constexpr double kLarge = DBL_MAX / 4;
const double kLargeRoot = std::sqrt(kLarge);
const double kLargeExponent = std::log(kLarge);

// A subnormal number is scaled up by this many bits, which gives it full precision.
constexpr int kLift = DBL_MANT_DIG;

double longer_side(Complex z) {
  return std::max(std::fabs(z.real()), std::fabs(z.imag()));
}

double half_radius(Complex z) {
  return std::hypot(z.real() / 2, z.imag() / 2);
}

// log(2 * abs(z)), which all inverse sines and cosines approach far from the origin.
double log_of_diameter(Complex z) {
  return std::log(half_radius(z)) + 2 * ln2;
}

double log_of_radius(Complex z) {
  const double longer = longer_side(z);
  const double shorter = std::min(std::fabs(z.real()), std::fabs(z.imag()));
  if (longer > kLarge) {
    return std::log(half_radius(z)) + ln2;
  }
  if (longer < DBL_MIN) {
    return std::log(std::hypot(std::ldexp(longer, kLift), std::ldexp(shorter, kLift))) -
           kLift * ln2;
  }
  const double radius = std::hypot(longer, shorter);
  const bool is_near_one = radius >= 0.71 && radius <= 1.73;
  return is_near_one ? std::log1p((longer - 1) * (longer + 1) + shorter * shorter) / 2
                     : std::log(radius);
}

// sqrt((abs(x) + abs(z)) / 2), the greater part of the square root.
double greater_root(Complex z) {
  const auto root = [&](int scale) {
    const double x = std::ldexp(std::fabs(z.real()), scale);
    return std::sqrt(x + std::hypot(x, std::ldexp(z.imag(), scale)));
  };
  return longer_side(z) < DBL_MIN ? std::ldexp(root(kLift), -(kLift + 1) / 2) : 2 * root(-3);
}

// `first(x) * cos(y) + second(x) * sin(y) * i`, for functions that grow as exp(abs(x)). Where they
// would overflow, one factor of e waits until the cosine or sine has made them smaller.
Complex spiral(Complex z, double (*first)(double), double (*second)(double), bool is_large) {
  const double x = is_large ? z.real() - std::copysign(1, z.real()) : z.real();
  const Complex result(first(x) * std::cos(z.imag()), second(x) * std::sin(z.imag()));
  return is_large ? result * e : result;
}

}  // namespace

Complex sqrt(Complex z) {
  if (z == 0.0) {
    return {0, z.imag()};
  }
  const double greater = greater_root(z);
  const double lesser = std::fabs(z.imag()) / (2 * greater);
  return z.real() >= 0 ? Complex(greater, std::copysign(lesser, z.imag()))
                       : Complex(lesser, std::copysign(greater, z.imag()));
}

Complex exp(Complex z) {
  return spiral(z, ::exp, ::exp, z.real() > kLargeExponent);
}

Complex log(Complex z) {
  return {log_of_radius(z), std::arg(z)};
}

Complex cosh(Complex z) {
  return spiral(z, ::cosh, ::sinh, std::fabs(z.real()) > kLargeExponent);
}

Complex sinh(Complex z) {
  return spiral(z, ::sinh, ::cosh, std::fabs(z.real()) > kLargeExponent);
}

Complex tanh(Complex z) {
  const double x = z.real();
  const double y = z.imag();
  if (std::fabs(x) > kLargeExponent) {
    return {std::copysign(1, x), 4 * std::sin(y) * std::cos(y) * std::exp(-2 * std::fabs(x))};
  }
  const double along = std::tanh(x);
  const double across = std::tan(y);
  const double secant = 1 / std::cosh(x);
  const double divisor = 1 + (along * across) * (along * across);
  return {along * (1 + across * across) / divisor, across / divisor * secant * secant};
}

Complex acos(Complex z) {
  if (longer_side(z) > kLarge) {
    return {std::fabs(std::arg(z)), -std::copysign(log_of_diameter(z), z.imag())};
  }
  const Complex below = sqrt({1 - z.real(), -z.imag()});
  const Complex above = sqrt({1 + z.real(), z.imag()});
  return {2 * std::atan2(below.real(), above.real()), std::asinh((conj(above) * below).imag())};
}

Complex acosh(Complex z) {
  if (longer_side(z) > kLarge) {
    return {log_of_diameter(z), std::arg(z)};
  }
  const Complex below = sqrt(z - 1.0);
  const Complex above = sqrt(z + 1.0);
  return {std::asinh((conj(below) * above).real()), 2 * std::atan2(below.imag(), above.real())};
}

Complex asinh(Complex z) {
  if (longer_side(z) > kLarge) {
    return {std::copysign(log_of_diameter(z), z.real()), std::atan2(z.imag(), std::fabs(z.real()))};
  }
  const Complex above = sqrt({1 + z.imag(), -z.real()});
  const Complex below = sqrt({1 - z.imag(), z.real()});
  return {std::asinh((conj(above) * below).imag()), std::atan2(z.imag(), (above * below).real())};
}

Complex atanh(Complex z) {
  const double x = z.real();
  const double y = z.imag();
  if (x < 0) {
    return -atanh(-z);
  }
  if (longer_side(z) > kLargeRoot) {
    return {x / 4 / half_radius(z) / half_radius(z), std::copysign(pi / 2, y)};
  }
  if (const double height = std::fabs(y); x == 1 && height < std::sqrt(DBL_MIN)) {
    return {-std::log(std::sqrt(height) / std::numbers::sqrt2), std::copysign(pi / 4, y)};
  }
  return {std::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4,
          std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

}  // namespace krait::cmath::finite
