// The arithmetic operators of a Decimal. They take ints too, and use the current context.
#include "computing.h"

namespace krait::decimal {
namespace {

// `operation` takes the current context and the two numbers.
Ref operate(Thread& thread, Value left, Value right, auto operation) {
  if (!Operand::accepts(left) || !Operand::accepts(right)) {
    return NotImplemented;
  }
  Operand x;
  Operand y;
  KR_TRY(x.load(thread, left));
  KR_TRY(y.load(thread, right));
  return operation(*KR_TRY(current_context(thread)), x.number(), y.number());
}

template <auto Function>
Ref binary_operator(Thread& thread, Value left, Value right) {
  return operate(thread, left, right, [&](Context& context, const mpd_t& x, const mpd_t& y) {
    return compute<Function>(thread, context, x, y);
  });
}

Ref divmod_operator(Thread& thread, Value left, Value right) {
  return operate(thread, left, right, [&](Context& context, const mpd_t& x, const mpd_t& y) {
    return divide_with_remainder(thread, context, x, y);
  });
}

Ref power_operator(Thread& thread, Value left, Value right, Value modulus) {
  if (!modulus.is_absent_or_none() && !Operand::accepts(modulus)) {
    return NotImplemented;
  }
  return operate(thread, left, right, [&](Context& context, const mpd_t& x, const mpd_t& y) {
    return power(thread, context, x, y, modulus);
  });
}

}  // namespace

void define_operators(const TypeBuilder& type) {
  type.special("__neg__(self, /)", named<unary_operator<mpd_qminus>>);
  type.special("__pos__(self, /)", named<unary_operator<mpd_qplus>>);
  type.special("__abs__(self, /)", named<unary_operator<mpd_qabs>>);
  type.binary_operator<binary_operator<add>>("__add__(self, value, /)", "__radd__(self, value, /)");
  type.binary_operator<binary_operator<subtract>>("__sub__(self, value, /)",
                                                  "__rsub__(self, value, /)");
  type.binary_operator<binary_operator<multiply>>("__mul__(self, value, /)",
                                                  "__rmul__(self, value, /)");
  type.binary_operator<binary_operator<mpd_qdiv>>("__truediv__(self, value, /)",
                                                  "__rtruediv__(self, value, /)");
  type.binary_operator<binary_operator<mpd_qdivint>>("__floordiv__(self, value, /)",
                                                     "__rfloordiv__(self, value, /)");
  type.binary_operator<binary_operator<mpd_qrem>>("__mod__(self, value, /)",
                                                  "__rmod__(self, value, /)");
  type.binary_operator<divmod_operator>("__divmod__(self, value, /)",
                                        "__rdivmod__(self, value, /)");
  type.special("__pow__(self, value, mod=None, /)", named<power_operator>);
  type.special("__rpow__(self, value, mod=None, /)",
               [](Thread& thread, Value self, Value other, Value modulus) {
                 return power_operator(thread, other, self, modulus);
               });
}

}  // namespace krait::decimal
