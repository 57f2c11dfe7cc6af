// The built-in functions bin, oct, hex, pow and round.
#include "numbers/int.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

Ref in_base(Thread& thread, Value number, int base, const char* prefix) {
  const Ref integer = KR_TRY(to_index(thread, number));
  return format(thread, "{}{}{}", is_negative(integer) ? "-" : "", prefix,
                KR_TRY(int_digits(thread, integer, base)));
}

// NotImplemented if `self` has no such method.
Ref try_method(Thread& thread, Value name, Value self, Value other, Value modulus) {
  const Ref method = KR_TRY(find_special_method(thread, self, name));
  return method.is_absent() ? Ref(NotImplemented) : call(thread, method, {other, modulus});
}

Ref power(Thread& thread, Value base, Value exponent, Value modulus) {
  if (modulus.is_absent_or_none()) {
    return binary_operation(thread, KR_POWER, base, exponent);
  }
  if (base.is_exact_int() && exponent.is_exact_int() && modulus.is_exact_int()) {
    return int_modular_power(thread, base, exponent, modulus);
  }
  // As with the operator, a subclass on the right goes first if it has a method of its own.
  const Value reflected = "__rpow__"_name;
  Type& left = class_of(base);
  Type& right = class_of(exponent);
  const bool may_reflect = &left != &right;
  const bool reflects_first = may_reflect && is_subtype(right, left) &&
                              find_in_type(right, reflected) != find_in_type(left, reflected);
  Ref result = NotImplemented;
  if (reflects_first) {
    result = KR_TRY(try_method(thread, reflected, exponent, base, modulus));
  }
  if (result == NotImplemented) {
    result = KR_TRY(try_method(thread, "__pow__"_name, base, exponent, modulus));
  }
  if (result == NotImplemented && may_reflect && !reflects_first) {
    result = KR_TRY(try_method(thread, reflected, exponent, base, modulus));
  }
  if (result != NotImplemented) {
    return result;
  }
  if (modulus.is_float()) {
    return raise(thread, TypeError,
                 "pow() 3rd argument not allowed unless all arguments are integers");
  }
  // CPython also asks the modulus, if its type is native. Decimal and complex then take ints.
  Type& native = native_base(class_of(modulus));
  if (base.is_int() && exponent.is_int() && !modulus.is_int() &&
      native.special(Special::Add + KR_POWER) != nullptr) {
    return power(thread, KR_TRY(call(thread, native, {base})), exponent, modulus);
  }
  return raise(thread, TypeError,
               "unsupported operand type(s) for ** or pow(): '{!t}', '{!t}', '{!t}'", base,
               exponent, modulus);
}

Ref round_number(Thread& thread, Value number, Value places) {
  const Ref method = KR_TRY(find_special_method(thread, number, "__round__"_name));
  if (method.is_absent()) {
    return raise(thread, TypeError, "type {!t} doesn't define __round__ method", number);
  }
  return places.is_absent_or_none() ? call(thread, method, {}) : call(thread, method, {places});
}

}  // namespace

KR_AT_BOOT(thread) {
  const Builder module = builtins_module(thread);
  module.function("bin(number, /)",
                  "Write an int in binary, after '0b'.\n\n"
                  ">>> bin(-6)\n'-0b110'",
                  [](Thread& thread, Value number) { return in_base(thread, number, 2, "0b"); });
  module.function("oct(number, /)",
                  "Write an int in octal, after '0o'.\n\n"
                  ">>> oct(493)\n'0o755'",
                  [](Thread& thread, Value number) { return in_base(thread, number, 8, "0o"); });
  module.function("hex(number, /)",
                  "Write an int in hexadecimal, after '0x'.\n\n"
                  ">>> hex(255)\n'0xff'",
                  [](Thread& thread, Value number) { return in_base(thread, number, 16, "0x"); });
  module.function("pow(base, exp, mod=None)", "Return base ** exp, modulo mod if that is given.",
                  named<power>);
  module.function("round(number, ndigits=None)",
                  "Round to ndigits places, or else to an int. A tie goes to the even digit.",
                  named<round_number>);
}

}  // namespace krait
