// The digits of C's ints. Each has 30 bits, and the least significant comes first.
#pragma once

#include <bit>

#include "forms/form.h"

namespace krait::cpython {

inline constexpr uintptr_t kZeroSign = 1;
inline constexpr uintptr_t kNegativeSign = 2;
inline constexpr uintptr_t kSharedMark = 4;
inline constexpr size_t kIntHeaderSize = offsetof(PyLongObject, long_value.ob_digit);

// Not through `ob_digit`, which the compiler may believe to have one element.
inline digit* digit_storage(PyObject* integer) {
  return reinterpret_cast<digit*>(reinterpret_cast<char*>(integer) + kIntHeaderSize);
}

inline void set_digit_count(PyObject* integer, size_t count, bool negative) {
  const uintptr_t sign = negative ? kNegativeSign : 0;
  as<PyLongObject>(integer).long_value.lv_tag =
      count == 0 ? kZeroSign : count << _PyLong_NON_SIZE_BITS | sign;
}

// A view of an int, without the leading zeros that an extension may have left.
struct Digits {
  KR_ALWAYS_INLINE explicit Digits(PyObject* integer) : data(digit_storage(integer)) {
    const uintptr_t tag = as<PyLongObject>(integer).long_value.lv_tag;
    count = tag >> _PyLong_NON_SIZE_BITS;
    while (count != 0 && data[count - 1] == 0) {
      --count;
    }
    negative = count != 0 && (tag & _PyLong_SIGN_MASK) == kNegativeSign;
  }

  uint64_t operator[](size_t index) const { return index < count ? data[index] : 0; }
  size_t bit_length() const {
    return count == 0 ? 0 : (count - 1) * PyLong_SHIFT + std::bit_width(data[count - 1]);
  }

  // The last 64 bits of the magnitude, and of the two's complement.
  uint64_t low_magnitude() const {
    return (*this)[0] | (*this)[1] << PyLong_SHIFT | (*this)[2] << 2 * PyLong_SHIFT;
  }
  uint64_t low_bits() const { return negative ? -low_magnitude() : low_magnitude(); }

  template <std::integral T>
  bool fits() const {
    if (bit_length() > 64 || (negative && std::is_unsigned_v<T>)) {
      return false;
    }
    return low_magnitude() - (negative ? 1 : 0) <= uint64_t{std::numeric_limits<T>::max()};
  }

  const digit* data;
  size_t count;
  bool negative;
};

// Fills `to` with the bits of a magnitude whose groups have another size. `from[index]` gives one
// of those, and zero past the end.
template <int kFromBits, int kToBits, class From, class To>
void regroup_bits(const From& from, std::span<To> to) {
  __uint128_t pending = 0;
  int held = 0;
  size_t next = 0;
  for (To& group : to) {
    for (; held < kToBits; held += kFromBits) {
      pending |= __uint128_t{from[next++]} << held;
    }
    group = static_cast<To>(pending & ((__uint128_t{1} << kToBits) - 1));
    pending >>= kToBits;
    held -= kToBits;
  }
}

constexpr size_t digits_for(size_t bit_length) {
  return (bit_length + PyLong_SHIFT - 1) / PyLong_SHIFT;
}

// These two give an exact int that is not shared; or null, with no exception.
PyObject* allocate_digits(size_t count, bool negative);  // they are unwritten
PyObject* allocate_magnitude(uint64_t magnitude, bool negative);

}  // namespace krait::cpython
