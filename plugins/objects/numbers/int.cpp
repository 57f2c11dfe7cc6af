// The types int and bool.
#include "numbers/int.h"

#include <bit>

#include "numbers/formatting.h"
#include "text/bytes.h"

namespace krait {
namespace {

using Operation = Ref (*)(Thread&, Value, Value);

template <Operation kOperation>
Ref on_ints(Thread& thread, Value left, Value right) {
  return left.is_int() && right.is_int() ? kOperation(thread, left, right) : Ref(NotImplemented);
}

template <Operation kOperation>
Ref on_bools(Thread& thread, Value left, Value right) {
  if (left.is_bool() && right.is_bool()) {
    const Ref bit = kOperation(thread, Value::from_small_int(left == True ? 1 : 0),
                               Value::from_small_int(right == True ? 1 : 0));
    return Value::from_bool(bit.small_int() != 0);
  }
  return on_ints<kOperation>(thread, left, right);
}

Ref compare_ints(Thread& /*thread*/, KrComparison comparison, Value self, Value other) {
  return other.is_int() ? Value::from_bool(holds(comparison, order_of_ints(self, other), 0))
                        : NotImplemented;
}

Ref quotient_and_remainder(Thread& thread, Value left, Value right) {
  Ref quotient;
  Ref remainder;
  KR_TRY(int_divide(thread, left, right, quotient, remainder));
  return make_tuple(thread, {quotient, remainder});
}

Ref power(Thread& thread, Value base, Value exponent, Value modulus) {
  if (modulus.is_absent_or_none()) {
    return on_ints<int_power>(thread, base, exponent);
  }
  if (!base.is_int() || !exponent.is_int() || !modulus.is_int()) {
    return NotImplemented;
  }
  return int_modular_power(thread, base, exponent, modulus);
}

Ref round_int(Thread& thread, Value self, Value places) {
  const Ref count = places.is_absent_or_none() ? Ref(False) : KR_TRY(to_index(thread, places));
  if (!is_negative(count)) {
    return exact_int(thread, self);
  }
  if (clamp_to_int64(count) < -static_cast<int64_t>(IntView(self).bit_length())) {
    return Value::from_small_int(0);
  }
  const Ref unit =
      KR_TRY(int_power(thread, Value::from_small_int(10), KR_TRY(int_negate(thread, count))));
  Ref quotient;
  Ref remainder;
  KR_TRY(int_divide(thread, self, unit, quotient, remainder));
  const int order = order_of_ints(KR_TRY(int_add(thread, remainder, remainder)), unit);
  if (order > 0 || (order == 0 && (IntView(quotient).limb(0) & 1) != 0)) {
    quotient = KR_TRY(int_add(thread, quotient, Value::from_small_int(1)));
  }
  return int_multiply(thread, quotient, unit);
}

Ref convert(Thread& thread, Value value) {
  if (value.is_exact_int()) {
    return value;
  }
  if (has_special(value, Special::Int)) {
    return checked_int_result(thread, call_special(thread, Special::Int, value), "__int__");
  }
  if (has_special(value, Special::Index)) {
    return to_index(thread, value);
  }
  if (!value.is_str() && !is_run_of_bytes(value)) {
    return raise(thread, TypeError,
                 "int() argument must be a string, a bytes-like object or a real number, not "
                 "'{!t}'",
                 value);
  }
  return parse_int(thread, value, 10);
}

Ref convert_with_base(Thread& thread, Value text, Value base) {
  if (text.is_absent()) {
    return raise(thread, TypeError, "int() missing string argument");
  }
  const int64_t radix = clamp_to_int64(KR_TRY(to_index(thread, base)));
  if (radix < 0 || radix == 1 || radix > 36) {
    return raise(thread, ValueError, "int() base must be >= 2 and <= 36, or 0");
  }
  if (!text.is_str() && !text.is_bytes() && !text.is<ByteArray>()) {
    return raise(thread, TypeError, "int() can't convert non-string with explicit base");
  }
  return parse_int(thread, text, static_cast<int>(radix));
}

Ref construct(Thread& thread, Value cls, Value value, Value base) {
  if (cls == builtin<Bool>()) {
    return raise(thread, TypeError, "int.__new__(bool) is not safe, use bool.__new__()");
  }
  Ref exact = KR_TRY(base.is_absent() ? convert(thread, value.or_else(Value::from_small_int(0)))
                                      : convert_with_base(thread, value, base));
  if (cls == builtin<Int>()) {
    return exact;
  }
  const IntView view(exact);
  RefTo<Int> instance = KR_TRY(allocate_as<Int>(thread, cls, view.count * sizeof(uint64_t)));
  instance->signed_count = static_cast<int64_t>(view.negative ? -view.count : view.count);
  std::copy_n(view.limbs, view.count, instance->limbs());
  return instance;
}

using ByteOrder = std::optional<std::string_view>;

Result<bool> is_little_endian(Thread& thread, ByteOrder order) {
  if (order && order != "little" && order != "big") {
    return raise(thread, ValueError, "byteorder must be either 'little' or 'big'");
  }
  return order == "little";
}

Ref to_bytes(Thread& thread, Value self, std::optional<int64_t> length, ByteOrder order,
             Value is_signed) {
  const bool little_endian = KR_TRY(is_little_endian(thread, order));
  if (length.value_or(1) < 0) {
    return raise(thread, ValueError, "length argument must be non-negative");
  }
  return int_to_bytes(thread, self, length.value_or(1), little_endian,
                      KR_TRY(is_true(thread, is_signed.or_else(False))));
}

Ref from_bytes(Thread& thread, Value cls, Value source, ByteOrder order, Value is_signed) {
  const bool little_endian = KR_TRY(is_little_endian(thread, order));
  const bool has_sign = KR_TRY(is_true(thread, is_signed.or_else(False)));
  const Ref bytes = KR_TRY(to_bytes_object(thread, source));
  Ref result = KR_TRY(int_from_bytes(thread, bytes_data(bytes), little_endian, has_sign));
  return cls == builtin<Int>() ? result : call(thread, cls, {result});
}

int64_t bit_count(Value self) {
  const IntView view(self);
  int64_t count = 0;
  for (size_t i = 0; i < view.count; ++i) {
    count += std::popcount(view.limbs[i]);
  }
  return count;
}

void define_operators(const TypeBuilder& type) {
  type.comparisons<compare_ints>();
  type.binary_operator<on_ints<int_add>>("__add__(self, value, /)", "__radd__(self, value, /)");
  type.binary_operator<on_ints<int_subtract>>("__sub__(self, value, /)",
                                              "__rsub__(self, value, /)");
  type.binary_operator<on_ints<int_multiply>>("__mul__(self, value, /)",
                                              "__rmul__(self, value, /)");
  type.binary_operator<on_ints<int_floor_divide>>("__floordiv__(self, value, /)",
                                                  "__rfloordiv__(self, value, /)");
  type.binary_operator<on_ints<int_true_divide>>("__truediv__(self, value, /)",
                                                 "__rtruediv__(self, value, /)");
  type.binary_operator<on_ints<int_remainder>>("__mod__(self, value, /)",
                                               "__rmod__(self, value, /)");
  type.binary_operator<on_ints<quotient_and_remainder>>("__divmod__(self, value, /)",
                                                        "__rdivmod__(self, value, /)");
  type.binary_operator<on_ints<int_left_shift>>("__lshift__(self, value, /)",
                                                "__rlshift__(self, value, /)");
  type.binary_operator<on_ints<int_right_shift>>("__rshift__(self, value, /)",
                                                 "__rrshift__(self, value, /)");
  type.binary_operator<on_ints<int_and>>("__and__(self, value, /)", "__rand__(self, value, /)");
  type.binary_operator<on_ints<int_or>>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.binary_operator<on_ints<int_xor>>("__xor__(self, value, /)", "__rxor__(self, value, /)");
  type.special("__pow__(self, value, mod=None, /)", named<power>);
  type.special("__rpow__(self, value, mod=None, /)",
               [](Thread& thread, Value self, Value base, Value modulus) {
                 return power(thread, base, self, modulus);
               });
  type.special("__neg__(self, /)", named<int_negate>);
  type.special("__abs__(self, /)", named<int_absolute>);
  type.special("__invert__(self, /)", named<int_invert>);
}

void define_conversions(const TypeBuilder& type) {
  for (const char* signature : {"__pos__(self, /)", "__int__(self, /)", "__index__(self, /)",
                                "__trunc__(self, /)", "__floor__(self, /)", "__ceil__(self, /)"}) {
    type.special(signature, named<exact_int>);
  }
  type.special("__float__(self, /)", named<int_to_double>);
  type.special("__bool__(self, /)", [](Value self) { return IntView(self).count != 0; });
  type.special("__hash__(self, /)", named<int_hash>);
  type.special("__repr__(self, /)", named<int_repr>);
  type.special("__format__(self, format_spec, /)", named<format_with<write_formatted_int>>);
  type.special("__round__(self, ndigits=None, /)", named<round_int>);
  type.special("__getnewargs__(self, /)", [](Thread& thread, Value self) -> Ref {
    return make_tuple(thread, {KR_TRY(exact_int(thread, self))});
  });
  type.special("__sizeof__(self, /)",
               [](Value self) { return sizeof(Int) + IntView(self).count * sizeof(uint64_t); });
  type.method("to_bytes(self, /, length=1, byteorder='big', *, signed=False)",
              "Return the int as that many bytes.", named<to_bytes>);
  type.class_method("from_bytes(cls, /, bytes, byteorder='big', *, signed=False)",
                    "Return the int that the bytes stand for.", named<from_bytes>);
}

void define_int(Thread& thread) {
  const TypeBuilder type = define_type<Int>(thread, "int",
                                            "A whole number of any size.\n\n"
                                            ">>> int('ff', 16), int(-2.9)\n(255, -2)",
                                            KR_TYPE_SUBCLASSABLE | KR_TYPE_MATCHES_SELF);
  publish(type);
  type.constructor("__new__(cls, x=0, /, base=10)", named<construct>);
  define_operators(type);
  define_conversions(type);

  type.method("bit_length(self, /)",
              "Return how many binary digits the magnitude has.\n\n"
              ">>> (-255).bit_length()\n8",
              [](Value self) { return IntView(self).bit_length(); });
  type.method("bit_count(self, /)",
              "Return how many ones the magnitude has in binary.\n\n"
              ">>> (-0b1011).bit_count()\n3",
              named<bit_count>);
  type.method("conjugate(self, /)", "Return the int, which is its own conjugate.",
              named<exact_int>);
  type.method("is_integer(self, /)", "Return True.", [](Value /*self*/) { return true; });
  type.method(
      "as_integer_ratio(self, /)",
      "Return the pair of the int and 1.\n\n"
      ">>> (7).as_integer_ratio()\n(7, 1)",
      [](Thread& thread, Value self) -> Ref {
        return make_tuple(thread, {KR_TRY(exact_int(thread, self)), Value::from_small_int(1)});
      });
  type.property("real", "The int itself.", named<exact_int>);
  type.property("imag", "Zero.", [](Value /*self*/) { return 0; });
  type.property("numerator", "The int itself.", named<exact_int>);
  type.property("denominator", "One.", [](Value /*self*/) { return 1; });
}

Ref invert_bool(Thread& thread, Value self) {
  const Ref message = KR_TRY(make_str(
      thread,
      "Bitwise inversion '~' on bool is deprecated and will be removed in Python 3.16. This "
      "returns the bitwise inversion of the underlying int object and is usually not what you "
      "expect from negating a bool. Use the 'not' operator for boolean negation or ~int(x) if you "
      "really want the bitwise inversion of the underlying int."));
  KR_TRY(warn(thread, builtin_exception(DeprecationWarning), message));
  return int_invert(thread, self);
}

void define_bool(Thread& thread) {
  const TypeBuilder type = define_type<Bool>(thread, "bool", "The type of True and False.",
                                             KR_TYPE_MATCHES_SELF, &builtin<Int>());
  publish(type);
  type.constructor("__new__(cls, object=False, /)", [](Thread& thread, Value /*cls*/, Value value) {
    return is_true(thread, value.or_else(False));
  });
  type.special("__repr__(self, /)",
               [](Value self) { return self == True ? "True"_name : "False"_name; });
  type.special("__invert__(self, /)", named<invert_bool>);
  type.binary_operator<on_bools<int_and>>("__and__(self, value, /)", "__rand__(self, value, /)");
  type.binary_operator<on_bools<int_or>>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.binary_operator<on_bools<int_xor>>("__xor__(self, value, /)", "__rxor__(self, value, /)");
}

}  // namespace

KR_AT_BOOT(thread) {
  define_int(thread);
  define_bool(thread);
}

}  // namespace krait
