// Running a function of libmpdec for a new Decimal, under a context.
#pragma once

#include "objects.h"
#include "short_cuts.h"

namespace krait::decimal {

// `Function` takes the result, the operands, the settings and the status.
template <auto Function>
Ref compute_with(Thread& thread, Context& context, const mpd_context_t& settings,
                 const auto&... operands) {
  RefTo<Decimal> result = KR_TRY(make_decimal(thread));
  uint32_t status = 0;
  with_enough_stack(thread, std::max({settings.prec, operands.digits...}),
                    [&] { Function(&result->number, &operands..., &settings, &status); });
  KR_TRY(report(thread, context, status));
  return result;
}

template <auto Function>
Ref compute(Thread& thread, Context& context, const auto&... operands) {
  return compute_with<Function>(thread, context, context.settings, operands...);
}

template <auto Function>
Ref unary_operator(Thread& thread, Decimal& self) {
  return compute<Function>(thread, *KR_TRY(current_context(thread)), self.number);
}

inline Ref divide_with_remainder(Thread& thread, Context& context, const mpd_t& x, const mpd_t& y) {
  const RefTo<Decimal> quotient = KR_TRY(make_decimal(thread));
  const RefTo<Decimal> remainder = KR_TRY(make_decimal(thread));
  uint32_t status = 0;
  with_enough_stack(thread, std::max({context.settings.prec, x.digits, y.digits}), [&] {
    mpd_qdivmod(&quotient->number, &remainder->number, &x, &y, &context.settings, &status);
  });
  KR_TRY(report(thread, context, status));
  return make_tuple(thread, {quotient, remainder});
}

inline Ref power(Thread& thread, Context& context, const mpd_t& x, const mpd_t& y,
                 Value given_modulus) {
  if (given_modulus.is_absent_or_none()) {
    return compute<mpd_qpow>(thread, context, x, y);
  }
  Operand modulus;
  KR_TRY(modulus.load(thread, given_modulus));
  return compute<mpd_qpowmod>(thread, context, x, y, modulus.number());
}

}  // namespace krait::decimal
