// Sums of money have a few digits, and their sums and products need no rounding. These functions do
// such work in one machine word, and leave all else to the functions of libmpdec that they stand
// for. `result` is new.
#pragma once

#include "number.h"

namespace krait::decimal {
namespace short_cuts {

inline bool is_short(const mpd_t& number) {
  return (number.flags & MPD_SPECIAL) == 0 && number.len == 1;
}

inline bool is_negative(const mpd_t& number) {
  return (number.flags & MPD_NEG) != 0;
}

// Stores a result, unless it is too long or so near a limit that the context might change it.
inline bool store(Number& result, bool is_negative, Wide coefficient, mpd_ssize_t exponent,
                  const mpd_context_t& settings) {
  const mpd_ssize_t most_digits = std::min<mpd_ssize_t>(settings.prec, MPD_RDIGITS);
  const mpd_ssize_t headroom = settings.clamp != 0 ? settings.prec : most_digits;
  if (coefficient >= kPowersOfTen[most_digits] || exponent < settings.emin ||
      exponent > settings.emax - headroom) {
    return false;
  }
  result.set_word(is_negative, static_cast<mpd_uint_t>(coefficient), exponent);
  return true;
}

inline bool add(Number& result, const mpd_t& x, const mpd_t& y, bool is_y_negative,
                const mpd_context_t& settings) {
  if (!is_short(x) || !is_short(y) || std::abs(x.exp - y.exp) > MPD_RDIGITS) {
    return false;
  }
  const mpd_ssize_t exponent = std::min(x.exp, y.exp);
  const Wide left = Wide{x.data[0]} * kPowersOfTen[x.exp - exponent];
  const Wide right = Wide{y.data[0]} * kPowersOfTen[y.exp - exponent];
  if (is_negative(x) == is_y_negative) {
    return store(result, is_y_negative, left + right, exponent, settings);
  }
  if (left == right) {
    return store(result, settings.round == MPD_ROUND_FLOOR, 0, exponent, settings);
  }
  return left > right ? store(result, is_negative(x), left - right, exponent, settings)
                      : store(result, is_y_negative, right - left, exponent, settings);
}

inline bool multiply(Number& result, const mpd_t& x, const mpd_t& y,
                     const mpd_context_t& settings) {
  return is_short(x) && is_short(y) &&
         store(result, is_negative(x) != is_negative(y), Wide{x.data[0]} * y.data[0], x.exp + y.exp,
               settings);
}

// Whether `kept + lost / unit`, which is not whole, rounds away from zero.
inline bool rounds_up(int mode, bool is_negative, mpd_uint_t kept, mpd_uint_t lost,
                      mpd_uint_t unit) {
  switch (mode) {
    case MPD_ROUND_UP:
      return true;
    case MPD_ROUND_CEILING:
      return !is_negative;
    case MPD_ROUND_FLOOR:
      return is_negative;
    case MPD_ROUND_HALF_UP:
      return lost >= unit / 2;
    case MPD_ROUND_HALF_DOWN:
      return lost > unit / 2;
    case MPD_ROUND_HALF_EVEN:
      return lost + kept % 2 > unit / 2;
    case MPD_ROUND_05UP:
      return kept % 5 == 0;
    default:
      return false;
  }
}

inline bool quantize(Number& result, const mpd_t& x, const mpd_t& y, const mpd_context_t& settings,
                     uint32_t& status) {
  if (!is_short(x) || !is_short(y) || y.exp < x.exp - MPD_RDIGITS || y.exp > x.exp + MPD_RDIGITS) {
    return false;
  }
  if (y.exp <= x.exp || x.data[0] == 0) {
    const Wide padded = Wide{x.data[0]} * kPowersOfTen[std::abs(x.exp - y.exp)];
    return store(result, is_negative(x), padded, y.exp, settings);
  }
  const mpd_uint_t unit = kPowersOfTen[y.exp - x.exp];
  const mpd_uint_t kept = x.data[0] / unit;
  const mpd_uint_t lost = x.data[0] % unit;
  const bool is_raised = lost != 0 && rounds_up(settings.round, is_negative(x), kept, lost, unit);
  if (!store(result, is_negative(x), is_raised ? kept + 1 : kept, y.exp, settings)) {
    return false;
  }
  status |= lost != 0 ? MPD_Rounded | MPD_Inexact : MPD_Rounded;
  return true;
}

}  // namespace short_cuts

inline void add(Number* result, const mpd_t* x, const mpd_t* y, const mpd_context_t* settings,
                uint32_t* status) {
  if (!short_cuts::add(*result, *x, *y, short_cuts::is_negative(*y), *settings)) {
    mpd_qadd(result, x, y, settings, status);
  }
}

inline void subtract(Number* result, const mpd_t* x, const mpd_t* y, const mpd_context_t* settings,
                     uint32_t* status) {
  if (!short_cuts::add(*result, *x, *y, !short_cuts::is_negative(*y), *settings)) {
    mpd_qsub(result, x, y, settings, status);
  }
}

inline void multiply(Number* result, const mpd_t* x, const mpd_t* y, const mpd_context_t* settings,
                     uint32_t* status) {
  if (!short_cuts::multiply(*result, *x, *y, *settings)) {
    mpd_qmul(result, x, y, settings, status);
  }
}

inline void quantize(Number* result, const mpd_t* x, const mpd_t* y, const mpd_context_t* settings,
                     uint32_t* status) {
  if (!short_cuts::quantize(*result, *x, *y, *settings, *status)) {
    mpd_qquantize(result, x, y, settings, status);
  }
}

}  // namespace krait::decimal
