// The type complex. A real operand stays real, so it brings no zero imaginary part whose sign or
// product with an infinity could spoil the result.
#include <cmath>

#include "numbers/float.h"
#include "numbers/formatting.h"

namespace krait {
namespace {

constexpr double kLargestExactExponent = 100;
constexpr uint64_t kImaginaryHashFactor = 1000003;

struct Parts {
  double real = 0;
  double imaginary = 0;
  bool is_real = false;

  bool is_zero() const { return real == 0 && imaginary == 0; }
  bool is_nan() const { return std::isnan(real) && std::isnan(imaginary); }
  bool is_infinite() const { return std::isinf(real) || std::isinf(imaginary); }
  bool is_finite() const { return std::isfinite(real) && std::isfinite(imaginary); }
};

Parts parts_of(const Complex& number) {
  return {number.real, number.imaginary};
}

Ref box(Thread& thread, Parts parts) {
  return make_complex(thread, parts.real, parts.imaginary);
}

Result<Parts> operand(Thread& thread, Value value) {
  if (value.is<Complex>()) {
    return parts_of(value.as<Complex>());
  }
  return Parts{value.is_float() ? float_value(value) : KR_TRY(int_to_double(thread, value)), 0,
               true};
}

bool is_operand(Value value) {
  return value.is<Complex>() || value.is_float() || value.is_int();
}

template <Ref (*kOperation)(Thread&, Parts, Parts)>
Ref on_complexes(Thread& thread, Value left, Value right) {
  if (!is_operand(left) || !is_operand(right)) {
    return NotImplemented;
  }
  const Parts first = KR_TRY(operand(thread, left));
  return kOperation(thread, first, KR_TRY(operand(thread, right)));
}

Ref add(Thread& thread, Parts left, Parts right) {
  double imaginary = left.imaginary + right.imaginary;
  if (left.is_real || right.is_real) {
    imaginary = left.is_real ? right.imaginary : left.imaginary;
  }
  return make_complex(thread, left.real + right.real, imaginary);
}

Ref subtract(Thread& thread, Parts left, Parts right) {
  return add(thread, left, {-right.real, -right.imaginary, right.is_real});
}

// The compiler's product recovers infinities as C's Annex G asks, and so does Python's.
Parts product(Parts left, Parts right) {
  using Native = __complex__ double;
  const Native result = Native{left.real, left.imaginary} * Native{right.real, right.imaginary};
  return {__real__ result, __imag__ result};
}

Ref multiply(Thread& thread, Parts left, Parts right) {
  if (left.is_real) {
    std::swap(left, right);
  }
  return right.is_real ? make_complex(thread, left.real * right.real, left.imaginary * right.real)
                       : box(thread, product(left, right));
}

// Which way an infinite number points, as parts of size one or zero.
Parts direction_of(Parts number) {
  return {std::copysign(std::isinf(number.real) ? 1 : 0, number.real),
          std::copysign(std::isinf(number.imaginary) ? 1 : 0, number.imaginary)};
}

Parts scaled_product_with_conjugate(double scale, Parts left, Parts right) {
  return {scale * (left.real * right.real + left.imaginary * right.imaginary),
          scale * (left.imaginary * right.real - left.real * right.imaginary)};
}

// Smith's method: dividing through by the divisor's larger part avoids needless overflow.
Parts quotient(Parts left, Parts right) {
  Parts result;
  if (std::fabs(right.real) >= std::fabs(right.imaginary)) {
    const double ratio = right.imaginary / right.real;
    const double scale = right.real + right.imaginary * ratio;
    result = left.is_real ? Parts{left.real / scale, -left.real * ratio / scale}
                          : Parts{(left.real + left.imaginary * ratio) / scale,
                                  (left.imaginary - left.real * ratio) / scale};
  } else {
    const double ratio = right.real / right.imaginary;
    const double scale = right.real * ratio + right.imaginary;
    result = left.is_real ? Parts{left.real * ratio / scale, -left.real / scale}
                          : Parts{(left.real * ratio + left.imaginary) / scale,
                                  (left.imaginary * ratio - left.real) / scale};
  }
  if (result.is_nan() && left.is_infinite() && right.is_finite()) {
    return scaled_product_with_conjugate(INFINITY, direction_of(left), right);
  }
  if (result.is_nan() && right.is_infinite() && left.is_finite()) {
    const Parts direction = direction_of(right);
    return left.is_real
               ? Parts{0 * (left.real * direction.real), 0 * (-left.real * direction.imaginary)}
               : scaled_product_with_conjugate(0, left, direction);
  }
  return result;
}

Ref divide(Thread& thread, Parts left, Parts right) {
  if (right.is_zero()) {
    return raise_division_by_zero(thread);
  }
  return right.is_real ? make_complex(thread, left.real / right.real, left.imaginary / right.real)
                       : box(thread, quotient(left, right));
}

Parts whole_power(Parts base, unsigned exponent) {
  Parts result{1, 0};
  for (; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) {
      result = product(result, base);
    }
    base = product(base, base);
  }
  return result;
}

Error raise_power_of_zero(Thread& thread) {
  return raise(thread, ZeroDivisionError, "zero to a negative or complex power");
}

Result<Parts> polar_power(Thread& thread, Parts base, Parts exponent) {
  const double radius = std::hypot(base.real, base.imaginary);
  const double angle = std::atan2(base.imaginary, base.real);
  double length = std::pow(radius, exponent.real);
  double phase = angle * exponent.real;
  if (exponent.imaginary != 0) {
    length *= std::exp(-angle * exponent.imaginary);
    phase += exponent.imaginary * std::log(radius);
  }
  if (std::isinf(phase)) {
    // CPython reports every domain error so.
    return raise_power_of_zero(thread);
  }
  return Parts{length * std::cos(phase), length * std::sin(phase)};
}

Ref raise_to(Thread& thread, Parts base, Parts exponent) {
  Parts result;
  if (exponent.imaginary == 0 && exponent.real == std::floor(exponent.real) &&
      std::fabs(exponent.real) <= kLargestExactExponent) {
    result = whole_power(base, static_cast<unsigned>(std::fabs(exponent.real)));
    if (exponent.real < 0) {
      if (result.is_zero()) {
        return raise_power_of_zero(thread);
      }
      result = quotient({1, 0}, result);
    }
  } else if (!base.is_zero()) {
    result = KR_TRY(polar_power(thread, base, exponent));
  } else if (exponent.imaginary != 0 || exponent.real < 0) {
    return raise_power_of_zero(thread);
  }
  return result.is_infinite() ? raise(thread, OverflowError, "complex exponentiation")
                              : box(thread, result);
}

Ref power(Thread& thread, Value base, Value exponent, Value modulus) {
  if (!modulus.is_absent_or_none() && is_operand(base) && is_operand(exponent)) {
    return raise(thread, ValueError, "complex modulo");
  }
  return complex_power(thread, base, exponent);
}

Ref compare_complex(Thread& /*thread*/, KrComparison comparison, Value self, Value other) {
  if ((comparison != KR_EQUAL && comparison != KR_NOT_EQUAL) || !is_operand(other)) {
    return NotImplemented;
  }
  const Complex& number = self.as<Complex>();
  bool equal = false;
  if (other.is<Complex>()) {
    equal = number.real == other.as<Complex>().real &&
            number.imaginary == other.as<Complex>().imaginary;
  } else if (number.imaginary == 0 && !std::isnan(number.real)) {
    equal = other.is_float() ? number.real == float_value(other)
                             : order_of_int_and_double(other, number.real) == 0;
  }
  return Value::from_bool(equal == (comparison == KR_EQUAL));
}

Result<double> absolute(Thread& thread, Complex& self) {
  const double length = std::hypot(self.real, self.imaginary);
  if (std::isinf(length) && parts_of(self).is_finite()) {
    return raise(thread, OverflowError, "absolute value too large");
  }
  return length;
}

int64_t hash(Complex& self) {
  const auto combined = static_cast<int64_t>(
      double_hash(self.real, self) + kImaginaryHashFactor * double_hash(self.imaginary, self));
  return combined == -1 ? -2 : combined;
}

std::string repr(Complex& self) {
  const std::string imaginary = double_repr(self.imaginary, false) + 'j';
  if (self.real == 0 && !std::signbit(self.real)) {
    return imaginary;
  }
  return '(' + double_repr(self.real, false) + (imaginary[0] == '-' ? "" : "+") + imaginary + ')';
}

Ref exact_complex(Thread& thread, Complex& self) {
  return Value(self).is_exact<Complex>() ? Ref(self) : box(thread, parts_of(self));
}

}  // namespace

Ref make_complex(Thread& thread, double real, double imaginary) {
  RefTo<Complex> number = KR_TRY(allocate<Complex>(thread));
  number->real = real;
  number->imaginary = imaginary;
  return number;
}

Ref complex_power(Thread& thread, Value base, Value exponent) {
  return on_complexes<raise_to>(thread, base, exponent);
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Complex>(
      thread, "complex", "complex(real=0, imag=0): a number with a real and an imaginary part.",
      KR_TYPE_SUBCLASSABLE);
  publish(type);
  define_complex_constructors(type);

  type.comparisons<compare_complex>();
  type.binary_operator<on_complexes<add>>("__add__(self, value, /)", "__radd__(self, value, /)");
  type.binary_operator<on_complexes<subtract>>("__sub__(self, value, /)",
                                               "__rsub__(self, value, /)");
  type.binary_operator<on_complexes<multiply>>("__mul__(self, value, /)",
                                               "__rmul__(self, value, /)");
  type.binary_operator<on_complexes<divide>>("__truediv__(self, value, /)",
                                             "__rtruediv__(self, value, /)");
  type.special("__pow__(self, value, mod=None, /)", named<power>);
  type.special("__rpow__(self, value, mod=None, /)",
               [](Thread& thread, Value self, Value base, Value modulus) {
                 return power(thread, base, self, modulus);
               });
  type.special("__pos__(self, /)", named<exact_complex>);
  type.special("__neg__(self, /)", [](Thread& thread, Complex& self) {
    return make_complex(thread, -self.real, -self.imaginary);
  });
  type.special("__abs__(self, /)", named<absolute>);
  type.special("__bool__(self, /)", [](Complex& self) { return !parts_of(self).is_zero(); });
  type.special("__complex__(self, /)", named<exact_complex>);
  type.special("__hash__(self, /)", named<hash>);
  type.special("__repr__(self, /)", named<repr>);
  type.special("__format__(self, format_spec, /)", named<format_with<write_formatted_complex>>);
  type.special("__getnewargs__(self, /)", [](Thread& thread, Complex& self) -> Ref {
    const Ref real = KR_TRY(make_float(thread, self.real));
    return make_tuple(thread, {real, KR_TRY(make_float(thread, self.imaginary))});
  });
  type.method("conjugate(self, /)", "Return the number with its imaginary part negated.",
              [](Thread& thread, Complex& self) {
                return make_complex(thread, self.real, -self.imaginary);
              });
  type.property("real", "The real part.", [](Complex& self) { return self.real; });
  type.property("imag", "The imaginary part.", [](Complex& self) { return self.imaginary; });
}

}  // namespace krait
