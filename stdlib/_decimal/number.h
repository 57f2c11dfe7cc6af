// libmpdec's numbers and memory, as C++ objects.
#pragma once

#include <mpdecimal.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

namespace krait::decimal {

// Holds the product of two words.
__extension__ using Wide = unsigned __int128;

inline constexpr auto kPowersOfTen = [] {
  std::array<mpd_uint_t, MPD_RDIGITS + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) {
    powers[i] = 10 * powers[i - 1];
  }
  return powers;
}();

// A bit is worth 1233 / 4096 digits, so the number of bits gives the answer or one less.
inline int count_digits(mpd_uint_t word) {
  const int estimate = static_cast<int>(std::bit_width(word | 1)) * 1233 / 4096;
  return (word | 1) >= kPowersOfTen[estimate] ? estimate + 1 : estimate;
}

// A coefficient of up to 76 digits lies in the number itself. libmpdec moves a longer one to the
// heap, and reports a failure to do so in the status. It starts as zero.
class Number : public mpd_t {
 public:
  Number() : mpd_t{MPD_STATIC | MPD_STATIC_DATA, 0, 1, 1, kInlineWords, words_} { words_[0] = 0; }
  Number(const Number&) = delete;
  Number& operator=(const Number&) = delete;
  ~Number() {
    if (is_on_heap()) {
      mpd_free(data);
    }
  }

  bool is_on_heap() const { return data != words_; }

  // Makes a new number `word * 10**exponent`. The word is less than MPD_RADIX.
  void set_word(bool is_negative, mpd_uint_t word, mpd_ssize_t exponent) {
    flags |= is_negative ? MPD_NEG : MPD_POS;
    exp = exponent;
    digits = count_digits(word);
    data[0] = word;
  }

 private:
  static constexpr mpd_ssize_t kInlineWords = 4;
  mpd_uint_t words_[kInlineWords];
};

struct FreeText {
  void operator()(char* text) const { mpd_free(text); }
};

// A string that libmpdec has made; null if it could not.
using LibraryText = std::unique_ptr<char, FreeText>;

// The context in which nothing that fits in memory is rounded.
inline mpd_context_t unlimited_context() {
  mpd_context_t context;
  mpd_maxcontext(&context);
  return context;
}

}  // namespace krait::decimal
