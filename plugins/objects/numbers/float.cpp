// The type float.
#include "numbers/float.h"

#include <cerrno>
#include <cmath>

#include "containers/common.h"
#include "numbers/formatting.h"
#include "text/bytes.h"

namespace krait {
namespace {

constexpr int64_t kInfinityHash = 314159;

using Operation = Ref (*)(Thread&, double, double);

bool is_operand(Value value) {
  return value.is_float() || value.is_int();
}

KR_ALWAYS_INLINE Result<double> operand(Thread& thread, Value value) {
  return value.is_float() ? float_value(value) : int_to_double(thread, value);
}

template <Operation kOperation>
Ref on_floats(Thread& thread, Value left, Value right) {
  if (!is_operand(left) || !is_operand(right)) {
    return NotImplemented;
  }
  const double first = KR_TRY(operand(thread, left));
  return kOperation(thread, first, KR_TRY(operand(thread, right)));
}

Ref add(Thread& thread, double left, double right) {
  return make_float(thread, left + right);
}
Ref subtract(Thread& thread, double left, double right) {
  return make_float(thread, left - right);
}
Ref multiply(Thread& thread, double left, double right) {
  return make_float(thread, left * right);
}

Ref divide(Thread& thread, double left, double right) {
  return right == 0 ? raise_division_by_zero(thread) : make_float(thread, left / right);
}

// The result has the divisor's sign.
Ref modulo(Thread& thread, double left, double right) {
  if (right == 0) {
    return raise_division_by_zero(thread);
  }
  const double rest = std::fmod(left, right);
  if (rest == 0) {
    return make_float(thread, std::copysign(0.0, right));
  }
  return make_float(thread, (rest < 0) != (right < 0) ? rest + right : rest);
}

// `floor(left / right)` could be one too high, since the division rounds.
Ref floor_divide(Thread& thread, double left, double right) {
  if (right == 0) {
    return raise_division_by_zero(thread);
  }
  const double rest = std::fmod(left, right);
  const double borrow = rest != 0 && (rest < 0) != (right < 0) ? 1 : 0;
  const double nearly_whole = (left - rest) / right - borrow;
  if (nearly_whole == 0) {
    return make_float(thread, std::copysign(0.0, left / right));
  }
  const double whole = std::floor(nearly_whole);
  return make_float(thread, nearly_whole - whole > 0.5 ? whole + 1 : whole);
}

Ref quotient_and_remainder(Thread& thread, double left, double right) {
  const Ref quotient = KR_TRY(floor_divide(thread, left, right));
  return make_tuple(thread, {quotient, KR_TRY(modulo(thread, left, right))});
}

Ref power(Thread& thread, Value base, Value exponent, Value modulus) {
  if (!modulus.is_absent_or_none()) {
    return raise(thread, TypeError,
                 "pow() 3rd argument not allowed unless all arguments are integers");
  }
  return on_floats<double_power>(thread, base, exponent);
}

Ref compare_float(Thread& /*thread*/, KrComparison comparison, Value self, Value other) {
  const double number = float_value(self);
  if (other.is_float()) {
    return Value::from_bool(holds(comparison, number, float_value(other)));
  }
  if (!other.is_int()) {
    return NotImplemented;
  }
  if (std::isnan(number)) {
    return Value::from_bool(comparison == KR_NOT_EQUAL);
  }
  return Value::from_bool(holds(comparison, 0, order_of_int_and_double(other, number)));
}

Ref exact_float(Thread& thread, Value self) {
  return self.is_exact_float() ? Ref(self) : make_float(thread, float_value(self));
}

Result<double> convert(Thread& thread, Value value) {
  if (is_real_number(value)) {
    return value.is_float() && !value.is_exact_float() ? call_float_method(thread, value)
                                                       : to_double(thread, value);
  }
  if (!value.is_str() && !is_run_of_bytes(value)) {
    return raise(thread, TypeError,
                 "float() argument must be a string or a real number, not '{!t}'", value);
  }
  std::string text = KR_TRY(number_text(thread, value));
  if (remove_underscores(text)) {
    std::string_view rest = text;
    const std::optional<double> number = read_double(rest);
    if (number && rest.empty()) {
      return *number;
    }
  }
  return raise(thread, ValueError, "could not convert string to float: {!r}", value);
}

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  KR_TRY(refuse_keywords(thread, builtin<Float>(), cls, arguments));
  KR_TRY(check_argument_count(thread, "float", arguments.size(), 0, 1));
  const Value value = arguments.empty() ? Absent : arguments[0];
  const bool is_exact = cls == builtin<Float>();
  if (is_exact && value.is_exact_float()) {
    return value;
  }
  const double number = value.is_absent() ? 0 : KR_TRY(convert(thread, value));
  if (is_exact) {
    return make_float(thread, number);
  }
  RefTo<Float> instance = KR_TRY(allocate_as<Float>(thread, cls));
  instance->value = number;
  return instance;
}

// A subclass is called, so that its own `__new__` and `__init__` run.
Ref make_instance(Thread& thread, Value cls, double number) {
  Ref exact = KR_TRY(make_float(thread, number));
  return cls == builtin<Float>() ? exact : call(thread, cls, {exact});
}

Ref round_float(Thread& thread, Value self, Value places) {
  if (places.is_absent_or_none()) {
    return int_from_double(thread, std::nearbyint(float_value(self)));
  }
  return round_double(thread, float_value(self), clamp_to_int64(KR_TRY(to_index(thread, places))));
}

Ref as_integer_ratio(Thread& thread, Value self) {
  const double number = float_value(self);
  if (std::isinf(number)) {
    return raise(thread, OverflowError, "cannot convert Infinity to integer ratio");
  }
  if (std::isnan(number)) {
    return raise(thread, ValueError, "cannot convert NaN to integer ratio");
  }
  int exponent = 0;
  const auto digits = static_cast<int64_t>(std::ldexp(std::frexp(number, &exponent), 53));
  const int zeros = digits == 0 ? 53 : __builtin_ctzl(digits);
  exponent += zeros - 53;
  Ref numerator = Value::from_small_int(digits >> zeros);
  Ref denominator = Value::from_small_int(1);
  Ref& scaled = exponent > 0 ? numerator : denominator;
  scaled = KR_TRY(int_left_shift(thread, scaled, Value::from_small_int(std::abs(exponent))));
  return make_tuple(thread, {numerator, denominator});
}

Ref truncate(Thread& thread, Value self) {
  return int_from_double(thread, float_value(self));
}

void define_operators(const TypeBuilder& type) {
  type.comparisons<compare_float>();
  type.binary_operator<on_floats<add>>("__add__(self, value, /)", "__radd__(self, value, /)");
  type.binary_operator<on_floats<subtract>>("__sub__(self, value, /)", "__rsub__(self, value, /)");
  type.binary_operator<on_floats<multiply>>("__mul__(self, value, /)", "__rmul__(self, value, /)");
  type.binary_operator<on_floats<divide>>("__truediv__(self, value, /)",
                                          "__rtruediv__(self, value, /)");
  type.binary_operator<on_floats<floor_divide>>("__floordiv__(self, value, /)",
                                                "__rfloordiv__(self, value, /)");
  type.binary_operator<on_floats<modulo>>("__mod__(self, value, /)", "__rmod__(self, value, /)");
  type.binary_operator<on_floats<quotient_and_remainder>>("__divmod__(self, value, /)",
                                                          "__rdivmod__(self, value, /)");
  type.special("__pow__(self, value, mod=None, /)", named<power>);
  type.special("__rpow__(self, value, mod=None, /)",
               [](Thread& thread, Value self, Value base, Value modulus) {
                 return power(thread, base, self, modulus);
               });
  type.special("__pos__(self, /)", named<exact_float>);
  type.special("__neg__(self, /)", [](Value self) { return -float_value(self); });
  type.special("__abs__(self, /)", [](Value self) { return std::fabs(float_value(self)); });
}

void define_conversions(const TypeBuilder& type) {
  type.special("__float__(self, /)", named<exact_float>);
  type.special("__int__(self, /)", named<truncate>);
  type.special("__trunc__(self, /)", named<truncate>);
  type.special("__floor__(self, /)", [](Thread& thread, Value self) {
    return int_from_double(thread, std::floor(float_value(self)));
  });
  type.special("__ceil__(self, /)", [](Thread& thread, Value self) {
    return int_from_double(thread, std::ceil(float_value(self)));
  });
  type.special("__round__(self, ndigits=None, /)", named<round_float>);
  type.special("__bool__(self, /)", [](Value self) { return float_value(self) != 0; });
  type.special("__hash__(self, /)",
               [](Value self) { return double_hash(float_value(self), self); });
  type.special("__repr__(self, /)", [](Value self) { return double_repr(float_value(self)); });
  type.special("__format__(self, format_spec, /)", named<format_with<write_formatted_float>>);
  type.special("__getnewargs__(self, /)", [](Thread& thread, Value self) -> Ref {
    return make_tuple(thread, {KR_TRY(exact_float(thread, self))});
  });
  type.method("hex(self, /)",
              "Return the exact value in hexadecimal.\n\n"
              ">>> (0.75).hex()\n'0x1.8000000000000p-1'",
              [](Value self) { return double_to_hex(float_value(self)); });
  type.class_method("fromhex(cls, string, /)",
                    "Read a float that is written in hexadecimal.\n\n"
                    ">>> float.fromhex('0x1.8p1')\n3.0",
                    [](Thread& thread, Value cls, std::string_view text) -> Ref {
                      return make_instance(thread, cls, KR_TRY(double_from_hex(thread, text)));
                    });
  type.class_method("from_number(cls, number, /)", "Convert a real number, but not a str.",
                    [](Thread& thread, Value cls, Value number) -> Ref {
                      return cls == builtin<Float>() && number.is_exact_float()
                                 ? Ref(number)
                                 : make_instance(thread, cls, KR_TRY(to_double(thread, number)));
                    });
  type.class_method("__getformat__(cls, typestr, /)", "Describe how C stores the given type.",
                    [](Thread& thread, Value /*cls*/, std::string_view name) -> Ref {
                      if (name != "double" && name != "float") {
                        return raise(thread, ValueError,
                                     "__getformat__() argument 1 must be 'double' or 'float'");
                      }
                      return make_str(thread, "IEEE, little-endian");
                    });
}

}  // namespace

Ref box_float(Thread& thread, double number) {
  RefTo<Float> boxed = KR_TRY(allocate<Float>(thread));
  boxed->value = number;
  return boxed;
}

Result<double> call_float_method(Thread& thread, Value value) {
  const Ref result = KR_TRY(call_special(thread, Special::Float, value));
  if (!result.is_float()) {
    return raise(thread, TypeError, "{!t}.__float__ returned non-float (type {!t})", value, result);
  }
  if (!result.is_exact_float()) {
    const Ref message = KR_TRY(format(
        thread,
        "{!t}.__float__ returned non-float (type {!t}).  The ability to return an instance of a "
        "strict subclass of float is deprecated, and may be removed in a future version of Python.",
        value, result));
    KR_TRY(warn(thread, builtin_exception(DeprecationWarning), message));
  }
  return float_value(result);
}

Result<double> to_double(Thread& thread, Value value) {
  if (value.is_float() || value.is_exact_int()) [[likely]] {
    return operand(thread, value);
  }
  if (has_special(value, Special::Float)) {
    return call_float_method(thread, value);
  }
  if (!has_special(value, Special::Index)) {
    return raise(thread, TypeError, "must be real number, not {!t}", value);
  }
  return int_to_double(thread, KR_TRY(to_index(thread, value)));
}

Ref double_power(Thread& thread, double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) [[likely]] {
    return make_float(thread, result);
  }
  if (base == 0) {
    return raise(thread, ZeroDivisionError, "zero to a negative power");
  }
  if (std::isnan(result)) {
    const Ref complex_base = KR_TRY(make_complex(thread, base, 0));
    return complex_power(thread, complex_base, KR_TRY(make_float(thread, exponent)));
  }
  const Ref reason = KR_TRY(make_str(thread, std::strerror(ERANGE)));
  raise_exception(thread, KR_TRY(call(thread, builtin_exception(OverflowError),
                                      {Value::from_small_int(ERANGE), reason})));
  return Error{};
}

// Modulo 2**61 - 1, multiplying by a power of two rotates the bits.
int64_t double_hash(double number, Value identity) {
  if (std::isnan(number)) {
    return identity_hash(identity);
  }
  if (std::isinf(number)) {
    return signed_hash(kInfinityHash, number < 0);
  }
  int exponent = 0;
  const auto digits = static_cast<uint64_t>(std::frexp(std::fabs(number), &exponent) * 0x1p53);
  const int turn = ((exponent - 53) % kHashBits + kHashBits) % kHashBits;
  return signed_hash((digits << turn & kHashModulus) | digits >> (kHashBits - turn), number < 0);
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Float>(
      thread, "float", "float(x=0, /): a floating-point number of double precision.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_MATCHES_SELF);
  publish(type);
  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  define_operators(type);
  define_conversions(type);

  type.method("is_integer(self, /)", "Return whether the float is a whole number.", [](Value self) {
    const double number = float_value(self);
    return std::isfinite(number) && number == std::floor(number);
  });
  type.method("as_integer_ratio(self, /)",
              "Return the exact value as a fraction in lowest terms.\n\n"
              ">>> (0.375).as_integer_ratio()\n(3, 8)",
              named<as_integer_ratio>);
  type.method("conjugate(self, /)", "Return the float, which is its own conjugate.",
              named<exact_float>);
  type.property("real", "The float itself.", named<exact_float>);
  type.property("imag", "Zero.", [](Value /*self*/) { return 0.0; });
}

}  // namespace krait
