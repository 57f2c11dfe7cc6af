// Making, comparing and hashing ints, and converting them to and from machine numbers.
#include <gmp.h>

#include <cfloat>
#include <cmath>
#include <cstdlib>

#include "numbers/int.h"

namespace krait {
namespace {

// GMP counts limbs in an `int`.
constexpr size_t kMostLimbs = size_t{1} << 30;
constexpr size_t kScratchPerLimb = 10 * sizeof(uint64_t);
constexpr size_t kLimbsThatNeedNoCheck = size_t{1} << 14;
constexpr double kSmallIntBound = 0x1p62;

bool fits_small_magnitude(uint64_t magnitude, bool negative) {
  return magnitude <= uint64_t{kSmallIntMax} + (negative ? 1 : 0);
}

Ref small_from_magnitude(uint64_t magnitude, bool negative) {
  return Ref::adopt(Value::from_small_int(static_cast<int64_t>(negative ? -magnitude : magnitude)));
}

bool fits_int64(const IntView& view) {
  return view.count <= 1 && view.limb(0) <= uint64_t{INT64_MAX} + (view.negative ? 1 : 0);
}

// The magnitude of a double that is a whole number, not below 2**62.
struct WideDouble {
  explicit WideDouble(double number) {
    int exponent = 0;
    const auto digits = static_cast<uint64_t>(std::ldexp(std::frexp(number, &exponent), 53));
    const int shift = exponent - 53;
    const __uint128_t shifted = __uint128_t{digits} << shift % 64;
    limbs[shift / 64] = static_cast<uint64_t>(shifted);
    limbs[shift / 64 + 1] = static_cast<uint64_t>(shifted >> 64);
    count = (exponent + 63) / 64;
  }

  uint64_t limbs[17]{};
  size_t count;
};

int order_of_magnitudes(const IntView& left, const uint64_t* limbs, size_t count) {
  if (left.count != count) {
    return left.count < count ? -1 : 1;
  }
  return mpn_cmp(left.limbs, limbs, static_cast<mp_size_t>(count));
}

}  // namespace

RefTo<Int> allocate_int(Thread& thread, size_t count) {
  if (count > kMostLimbs) [[unlikely]] {
    return no_memory(thread);
  }
  return allocate<Int>(thread, count * sizeof(uint64_t));
}

Ref finish_int(RefTo<Int> integer, size_t count, bool negative) {
  const uint64_t* limbs = integer->limbs();
  while (count != 0 && limbs[count - 1] == 0) {
    --count;
  }
  if (count == 0 || (count == 1 && fits_small_magnitude(limbs[0], negative))) {
    return small_from_magnitude(count == 0 ? 0 : limbs[0], negative);
  }
  integer->signed_count = static_cast<int64_t>(negative ? -count : count);
  return integer;
}

Status check_scratch(Thread& thread, size_t count) {
  if (count <= kLimbsThatNeedNoCheck) [[likely]] {
    return Ok;
  }
  // The pointer is volatile, or the compiler would assume success and drop the call.
  void* volatile probe = count <= kMostLimbs ? std::malloc(count * kScratchPerLimb) : nullptr;
  const bool is_available = probe != nullptr;
  std::free(probe);
  return is_available ? Ok : no_memory(thread);
}

Ref int_from_limbs(Thread& thread, KrLimbs limbs) {
  if (limbs.count == 1 && fits_small_magnitude(limbs.data[0], limbs.negative)) {
    return small_from_magnitude(limbs.data[0], limbs.negative);
  }
  RefTo<Int> result = KR_TRY(allocate_int(thread, limbs.count));
  std::copy_n(limbs.data, limbs.count, result->limbs());
  return finish_int(std::move(result), limbs.count, limbs.negative);
}

Ref box_int(Thread& thread, int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  const uint64_t magnitude = number < 0 ? -bits : bits;
  return int_from_limbs(thread, {&magnitude, 1, number < 0});
}

KrLimbs int_limbs(Value integer, uint64_t* scratch) {
  const IntView view(integer);
  if (integer.is_heap()) {
    return {integer.as<Int>().limbs(), view.count, view.negative};
  }
  *scratch = view.limb(0);
  return {scratch, view.count, view.negative};
}

Ref exact_int(Thread& thread, Value integer) {
  if (integer.is_exact_int()) [[likely]] {
    return integer;
  }
  const IntView view(integer);
  return int_from_limbs(thread, {view.limbs, view.count, view.negative});
}

Ref checked_int_result(Thread& thread, Ref result, const char* method) {
  if (!result || result.is_exact_int()) {
    return result;
  }
  if (!result.is_int()) {
    return raise(thread, TypeError, "{} returned non-int (type {!t})", method, result);
  }
  const Ref message = KR_TRY(
      format(thread,
             "{} returned non-int (type {!t}).  The ability to return an instance of a strict "
             "subclass of int is deprecated, and may be removed in a future version of Python.",
             method, result));
  KR_TRY(warn(thread, builtin_exception(DeprecationWarning), message));
  return exact_int(thread, result);
}

Ref to_index(Thread& thread, Value value) {
  if (value.is_int()) [[likely]] {
    return exact_int(thread, value);
  }
  if (!has_special(value, Special::Index)) {
    return raise(thread, TypeError, "'{!t}' object cannot be interpreted as an integer", value);
  }
  return checked_int_result(thread, call_special(thread, Special::Index, value), "__index__");
}

int64_t clamp_to_int64(Value integer) {
  const IntView view(integer);
  if (!fits_int64(view)) {
    return view.negative ? INT64_MIN : INT64_MAX;
  }
  return static_cast<int64_t>(view.negative ? -view.limb(0) : view.limb(0));
}

Result<int64_t> to_int64(Thread& thread, Value value) {
  if (value.is_small_int()) [[likely]] {
    return value.small_int();
  }
  const Ref integer = KR_TRY(to_index(thread, value));
  if (!fits_int64(IntView(integer))) {
    return raise(thread, OverflowError, "Python int too large to convert to C ssize_t");
  }
  return clamp_to_int64(integer);
}

Ref int_from_double(Thread& thread, double number) {
  if (std::fabs(number) < kSmallIntBound) [[likely]] {
    return make_int(thread, static_cast<int64_t>(number));
  }
  if (std::isnan(number)) {
    return raise(thread, ValueError, "cannot convert float NaN to integer");
  }
  if (std::isinf(number)) {
    return raise(thread, OverflowError, "cannot convert float infinity to integer");
  }
  const WideDouble wide(std::fabs(number));
  return int_from_limbs(thread, {wide.limbs, wide.count, number < 0});
}

// The top 64 bits decide the rounding, once the lowest of them records whether any other is set.
double nearest_double(Value integer) {
  const IntView view(integer);
  double magnitude = 0;
  if (view.count <= 1) {
    magnitude = static_cast<double>(view.limb(0));
  } else {
    const size_t shift = view.bit_length() - 64;
    const __uint128_t pair = __uint128_t{view.limb(shift / 64 + 1)} << 64 | view.limb(shift / 64);
    const uint64_t sticky = mpn_scan1(view.limbs, 0) < shift ? 1 : 0;
    const uint64_t top = static_cast<uint64_t>(pair >> shift % 64) | sticky;
    magnitude = std::ldexp(static_cast<double>(top), static_cast<int>(std::min(shift, 2048UL)));
  }
  return view.negative ? -magnitude : magnitude;
}

Result<double> int_to_double(Thread& thread, Value integer) {
  if (integer.is_small_int()) [[likely]] {
    return static_cast<double>(integer.small_int());
  }
  const double number = nearest_double(integer);
  if (std::isinf(number)) {
    return raise(thread, OverflowError, "int too large to convert to float");
  }
  return number;
}

int order_of_ints(Value left, Value right) {
  const IntView first(left);
  const IntView second(right);
  if (first.negative != second.negative) {
    return first.negative ? -1 : 1;
  }
  const int order = order_of_magnitudes(first, second.limbs, second.count);
  return first.negative ? -order : order;
}

// Rounding keeps order, so only an int that rounds to `right` needs a closer look.
int order_of_int_and_double(Value left, double right) {
  if (std::isinf(right)) {
    return right > 0 ? -1 : 1;
  }
  if (IntView(left).bit_length() > DBL_MAX_EXP) {
    return is_negative(left) ? -1 : 1;
  }
  const double rounded = nearest_double(left);
  if (rounded != right) {
    return rounded < right ? -1 : 1;
  }
  if (std::fabs(right) < kSmallIntBound) {
    return order_of_ints(left, Value::from_small_int(static_cast<int64_t>(right)));
  }
  const WideDouble wide(std::fabs(right));
  const int order = order_of_magnitudes(IntView(left), wide.limbs, wide.count);
  return right < 0 ? -order : order;
}

int64_t int_hash(Value integer) {
  const IntView view(integer);
  const uint64_t residue =
      view.count <= 1 ? view.limb(0) % kHashModulus
                      : mpn_mod_1(view.limbs, static_cast<mp_size_t>(view.count), kHashModulus);
  return signed_hash(residue, view.negative);
}

}  // namespace krait
