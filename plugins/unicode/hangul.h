#pragma once

// A Hangul syllable is a leading consonant, a vowel and perhaps a trailing consonant. Its code is
// computed from theirs (The Unicode Standard, section 3.12), so no table lists the syllables.

namespace krait::unicode::hangul {

inline constexpr char32_t kFirstSyllable = 0xAC00;
inline constexpr char32_t kFirstLead = 0x1100;
inline constexpr char32_t kFirstVowel = 0x1161;
inline constexpr char32_t kNoTail = 0x11A7;  // one before the first trailing consonant
inline constexpr unsigned kLeads = 19;
inline constexpr unsigned kVowels = 21;
inline constexpr unsigned kTails = 28;  // counting "none" as number zero

struct Parts {
  unsigned lead;
  unsigned vowel;
  unsigned tail;
};

// Below the start of a range, the unsigned difference wraps round and fails the test.
constexpr bool is_syllable(char32_t code) {
  return code - kFirstSyllable < kLeads * kVowels * kTails;
}
constexpr bool is_lead(char32_t code) {
  return code - kFirstLead < kLeads;
}
constexpr bool is_vowel(char32_t code) {
  return code - kFirstVowel < kVowels;
}
constexpr bool is_tail(char32_t code) {
  return code != kNoTail && code - kNoTail < kTails;
}

constexpr Parts split(char32_t syllable) {
  const unsigned index = syllable - kFirstSyllable;
  return {index / kTails / kVowels, index / kTails % kVowels, index % kTails};
}

constexpr char32_t join(Parts parts) {
  return kFirstSyllable + (parts.lead * kVowels + parts.vowel) * kTails + parts.tail;
}

}  // namespace krait::unicode::hangul
