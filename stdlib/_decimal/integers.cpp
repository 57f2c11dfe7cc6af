// Between ints, in limbs of 64 bits, and coefficients, in words of 19 digits. libmpdec's own
// conversions are quadratic, so a long number is cut in halves with the arithmetic of ints.
#include <bit>
#include <span>
#include <vector>

#include "objects.h"

namespace krait::decimal {
namespace {

// Up to this many words, a number is converted one word at a time.
constexpr size_t kShort = 32;

// The ints MPD_RADIX ** count, where the count is a power of two.
class Weights {
 public:
  Ref of(Thread& thread, size_t count) {
    const auto level = static_cast<size_t>(std::countr_zero(count));
    if (known_.empty()) {
      known_.push_back(KR_TRY(make_unsigned(thread, MPD_RADIX)));
    }
    while (known_.size() <= level) {
      known_.push_back(KR_TRY(binary_operation(thread, KR_MULTIPLY, known_.back(), known_.back())));
    }
    return known_[level];
  }

 private:
  RefVector known_;
};

size_t lower_half(size_t count) {
  return std::bit_floor(count - 1);
}

void split_short(Value integer, std::span<mpd_uint_t> words) {
  uint64_t scratch = 0;
  const KrLimbs given = int_limbs(integer, &scratch);
  uint64_t limbs[kShort];
  std::copy_n(given.data, given.count, limbs);
  for (mpd_uint_t& word : words) {
    word = 0;
    for (size_t i = given.count; i-- > 0;) {
      const Wide dividend = Wide{word} << 64 | limbs[i];
      limbs[i] = static_cast<uint64_t>(dividend / MPD_RADIX);
      word = static_cast<mpd_uint_t>(dividend % MPD_RADIX);
    }
  }
}

// `integer` is an exact int that is not negative, and there are words enough for it.
Status split(Thread& thread, Value integer, std::span<mpd_uint_t> words, Weights& weights) {
  if (words.size() <= kShort) {
    split_short(integer, words);
    return Ok;
  }
  KR_TRY(poll_interrupts(thread));
  const size_t half = lower_half(words.size());
  const Ref weight = KR_TRY(weights.of(thread, half));
  const Ref parts = KR_TRY(call_method(thread, "__divmod__"_name, {integer, weight}));
  KR_TRY(split(thread, tuple_items(parts)[0], words.subspan(half), weights));
  return split(thread, tuple_items(parts)[1], words.first(half), weights);
}

Ref join_short(Thread& thread, std::span<const mpd_uint_t> words, bool is_negative) {
  uint64_t limbs[kShort];
  size_t count = 0;
  for (size_t next = words.size(); next-- > 0;) {
    uint64_t carry = words[next];
    for (uint64_t& limb : std::span(limbs, count)) {
      const Wide sum = Wide{limb} * MPD_RADIX + carry;
      limb = static_cast<uint64_t>(sum);
      carry = static_cast<uint64_t>(sum >> 64);
    }
    if (carry != 0) {
      limbs[count++] = carry;
    }
  }
  return count == 0 ? make_int(thread, 0) : int_from_limbs(thread, {limbs, count, is_negative});
}

Ref join(Thread& thread, std::span<const mpd_uint_t> words, bool is_negative, Weights& weights) {
  if (words.size() <= kShort) {
    return join_short(thread, words, is_negative);
  }
  KR_TRY(poll_interrupts(thread));
  const size_t half = lower_half(words.size());
  const Ref high = KR_TRY(join(thread, words.subspan(half), is_negative, weights));
  const Ref low = KR_TRY(join(thread, words.first(half), is_negative, weights));
  const Ref weight = KR_TRY(weights.of(thread, half));
  const Ref product = KR_TRY(binary_operation(thread, KR_MULTIPLY, high, weight));
  return binary_operation(thread, KR_ADD, product, low);
}

}  // namespace

Status set_integer(Thread& thread, Number& result, Value integer) {
  if (integer.is_small_int()) {
    result.set_word(integer.small_int() < 0, std::abs(integer.small_int()), 0);
    return Ok;
  }
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(integer, &scratch);
  const Ref magnitude = KR_TRY(int_from_limbs(thread, {limbs.data, limbs.count, false}));

  // A word holds more than 63 bits.
  auto count = static_cast<mpd_ssize_t>(limbs.count * 64 / 63 + 1);
  uint32_t status = 0;
  mpd_qresize(&result, count, &status);
  KR_TRY(check_memory(thread, status));
  Weights weights;
  KR_TRY(split(thread, magnitude, {result.data, result.data + count}, weights));
  while (count > 1 && result.data[count - 1] == 0) {
    --count;
  }
  mpd_qresize(&result, count, &status);
  result.len = count;
  mpd_setdigits(&result);
  mpd_set_sign(&result, limbs.negative ? MPD_NEG : MPD_POS);
  return Ok;
}

Ref coefficient_of(Thread& thread, const mpd_t& number) {
  Weights weights;
  return join(thread, {number.data, number.data + number.len}, mpd_isnegative(&number) != 0,
              weights);
}

}  // namespace krait::decimal
