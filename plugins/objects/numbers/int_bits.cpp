// The operations that see an int as an endless run of bits in two's complement.
#include <gmp.h>

#include <functional>

#include "numbers/int.h"
#include "text/bytes.h"

namespace krait {
namespace {

// Negates a number limb by limb, from the lowest, if it is asked to. That turns the magnitude of a
// negative int into two's complement, and back.
class Complement {
 public:
  explicit Complement(bool is_active) : mask_(is_active ? ~uint64_t{0} : 0), carry_(mask_ & 1) {}

  uint64_t next(uint64_t limb) {
    const uint64_t result = (limb ^ mask_) + carry_;
    carry_ = result < carry_ ? 1 : 0;
    return result;
  }

 private:
  uint64_t mask_;
  uint64_t carry_;
};

template <class Operation>
Ref combine(Thread& thread, Value left, Value right, Operation operation) {
  if (left.is_small_int() && right.is_small_int()) {
    return Value::from_small_int(operation(left.small_int(), right.small_int()));
  }
  const IntView first(left);
  const IntView second(right);
  size_t count = std::max(first.count, second.count) + 1;
  if constexpr (std::is_same_v<Operation, std::bit_and<>>) {
    count = std::min(
        {count, first.negative ? count : first.count, second.negative ? count : second.count});
  }
  const bool negative = operation(first.negative, second.negative) != 0;
  Complement first_bits(first.negative);
  Complement second_bits(second.negative);
  Complement magnitude(negative);
  RefTo<Int> result = KR_TRY(allocate_int(thread, count));
  for (size_t i = 0; i < count; ++i) {
    result->limbs()[i] =
        magnitude.next(operation(first_bits.next(first.limb(i)), second_bits.next(second.limb(i))));
  }
  return finish_int(std::move(result), count, negative);
}

Result<size_t> shift_distance(Thread& thread, Value distance) {
  const IntView view(distance);
  if (view.negative) {
    return raise(thread, ValueError, "negative shift count");
  }
  return view.count > 1 ? SIZE_MAX : view.limb(0);
}

// How many bits the int takes, its sign included if it has one.
size_t bits_needed(const IntView& view, bool is_signed) {
  const size_t bits = view.bit_length();
  if (!is_signed || bits == 0) {
    return bits;
  }
  return view.negative && mpn_scan1(view.limbs, 0) == bits - 1 ? bits : bits + 1;
}

}  // namespace

Ref int_invert(Thread& thread, Value integer) {
  return int_subtract(thread, Value::from_small_int(-1), integer);
}

Ref int_and(Thread& thread, Value left, Value right) {
  return combine(thread, left, right, std::bit_and<>());
}

Ref int_or(Thread& thread, Value left, Value right) {
  return combine(thread, left, right, std::bit_or<>());
}

Ref int_xor(Thread& thread, Value left, Value right) {
  return combine(thread, left, right, std::bit_xor<>());
}

Ref int_left_shift(Thread& thread, Value integer, Value distance) {
  const size_t bits = KR_TRY(shift_distance(thread, distance));
  const IntView view(integer);
  if (view.count == 0) {
    return Value::from_small_int(0);
  }
  if (bits == SIZE_MAX) {
    return raise(thread, OverflowError, "too many digits in integer");
  }
  if (bits < 63 && view.bit_length() + bits < 63) {
    const auto magnitude = static_cast<int64_t>(view.limbs[0] << bits);
    return Value::from_small_int(view.negative ? -magnitude : magnitude);
  }
  const size_t count = bits / 64 + view.count + 1;
  RefTo<Int> result = KR_TRY(allocate_int(thread, count));
  uint64_t* out = std::fill_n(result->limbs(), bits / 64, 0);
  if (bits % 64 == 0) {
    *std::copy_n(view.limbs, view.count, out) = 0;
  } else {
    out[view.count] = mpn_lshift(out, view.limbs, static_cast<mp_size_t>(view.count), bits % 64);
  }
  return finish_int(std::move(result), count, view.negative);
}

Ref int_right_shift(Thread& thread, Value integer, Value distance) {
  const size_t bits = KR_TRY(shift_distance(thread, distance));
  const IntView view(integer);
  if (bits >= view.bit_length()) {
    return Value::from_small_int(view.negative ? -1 : 0);
  }
  if (integer.is_small_int()) {
    return Value::from_small_int(integer.small_int() >> bits);
  }
  const size_t count = view.count - bits / 64;
  RefTo<Int> result = KR_TRY(allocate_int(thread, count + 1));
  uint64_t* out = result->limbs();
  if (bits % 64 == 0) {
    std::copy_n(view.limbs + bits / 64, count, out);
  } else {
    mpn_rshift(out, view.limbs + bits / 64, static_cast<mp_size_t>(count), bits % 64);
  }
  const bool rounds_down = view.negative && mpn_scan1(view.limbs, 0) < bits;
  out[count] = rounds_down ? mpn_add_1(out, out, static_cast<mp_size_t>(count), 1) : 0;
  return finish_int(std::move(result), count + 1, view.negative);
}

Ref int_to_bytes(Thread& thread, Value integer, size_t size, bool little_endian, bool is_signed) {
  const IntView view(integer);
  if (view.negative && !is_signed) {
    return raise(thread, OverflowError, "can't convert negative int to unsigned");
  }
  if ((bits_needed(view, is_signed) + 7) / 8 > size) {
    return raise(thread, OverflowError, "int too big to convert");
  }
  RefTo<Bytes> result = KR_TRY(allocate_bytes(thread, size));
  Complement bits(view.negative);
  uint64_t limb = 0;
  for (size_t i = 0; i < size; ++i) {
    limb = i % 8 == 0 ? bits.next(view.limb(i / 8)) : limb >> 8;
    result->data()[little_endian ? i : size - 1 - i] = static_cast<char>(limb);
  }
  return result;
}

Ref int_from_bytes(Thread& thread, std::string_view bytes, bool little_endian, bool is_signed) {
  const size_t size = bytes.size();
  const auto byte_at = [&](size_t i) -> uint8_t { return bytes[little_endian ? i : size - 1 - i]; };
  const bool negative = is_signed && size != 0 && byte_at(size - 1) >= 0x80;
  const uint8_t padding = negative ? 0xFF : 0;
  const size_t count = size / 8 + 1;
  RefTo<Int> result = KR_TRY(allocate_int(thread, count));
  Complement magnitude(negative);
  for (size_t index = 0; index < count; ++index) {
    uint64_t limb = 0;
    for (size_t i = 8 * index + 8; i-- > 8 * index;) {
      limb = limb << 8 | (i < size ? byte_at(i) : padding);
    }
    result->limbs()[index] = magnitude.next(limb);
  }
  return finish_int(std::move(result), count, negative);
}

}  // namespace krait
