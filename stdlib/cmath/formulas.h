// The complex functions of a finite argument.
#pragma once

#include <complex>

namespace krait::cmath {

using Complex = std::complex<double>;

// Programs print these values and compare them with CPython's, and the C library's differ in the
// last digit. So these use the formulas that CPython does, most of them from W. Kahan's "Branch
// Cuts for Complex Elementary Functions", and the order of their roundings matters.
namespace finite {

Complex sqrt(Complex z);
Complex exp(Complex z);
Complex log(Complex z);
Complex cosh(Complex z);
Complex sinh(Complex z);
Complex tanh(Complex z);
Complex acos(Complex z);
Complex acosh(Complex z);
Complex asinh(Complex z);
Complex atanh(Complex z);

inline Complex times_i(Complex z) {
  return {-z.imag(), z.real()};
}

inline Complex cos(Complex z) {
  return cosh(times_i(z));
}

// The other circular functions are the hyperbolic ones, turned by a right angle.
template <Complex (*Hyperbolic)(Complex)>
Complex turned(Complex z) {
  return -times_i(Hyperbolic(times_i(z)));
}

}  // namespace finite
}  // namespace krait::cmath
