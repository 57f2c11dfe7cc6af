#pragma once

// The properties and case mappings of each character, as Python's `str` defines them.
// Every function takes a code point, which must be at most 0x10FFFF.

#include <cstddef>
#include <cstdint>

namespace krait::characters {

// tools/generate/unicode_properties.py refers to these by name.
enum Property : uint16_t {
  kAlpha = 1 << 0,
  kDecimal = 1 << 1,
  kDigit = 1 << 2,
  kNumeric = 1 << 3,
  kSpace = 1 << 4,
  kLineBreak = 1 << 5,
  kLower = 1 << 6,
  kUpper = 1 << 7,
  kTitle = 1 << 8,
  kCased = 1 << 9,
  kCaseIgnorable = 1 << 10,
  kPrintable = 1 << 11,
  kXidStart = 1 << 12,  // without the underscore, which may also start an identifier
  kXidContinue = 1 << 13,
};

// What one character becomes in another case: "ß" in upper case is "SS". Iterate over it.
struct Mapped {
  char32_t characters[3];
  size_t length;

  const char32_t* begin() const { return characters; }
  const char32_t* end() const { return characters + length; }
};

namespace tables {

// The first character is stored as a distance, so that a whole alphabet shares one mapping.
struct Mapping {
  int32_t distance;
  char32_t second;  // zero if there is none
  char32_t third;
};

struct Record {
  uint16_t properties;
  int8_t decimal_value;
  uint16_t lower;  // this and the rest are indices into kMappings
  uint16_t upper;
  uint16_t title;
  uint16_t folded;
};

// Characters come in blocks, and equal blocks are stored once.
inline constexpr unsigned kBlockBits = 7;

#pragma GCC visibility push(hidden)
extern const uint16_t kBlockOf[];
extern const uint16_t kRecordOf[];
extern const Record kRecords[];
extern const Mapping kMappings[];
#pragma GCC visibility pop

inline const Record& record(char32_t character) {
  const size_t block = kBlockOf[character >> kBlockBits];
  return kRecords[kRecordOf[(block << kBlockBits) + character % (1U << kBlockBits)]];
}

inline Mapped apply(uint16_t index, char32_t character) {
  const Mapping& mapping = kMappings[index];
  const size_t length = 1 + (mapping.second != 0) + (mapping.third != 0);
  return {{character + mapping.distance, mapping.second, mapping.third}, length};
}

}  // namespace tables

// Whether the character has any of `properties`, which may be several joined by `|`.
inline bool has(char32_t character, unsigned properties) {
  return (tables::record(character).properties & properties) != 0;
}

// From 0 to 9, or -1 if the character is not a decimal digit.
inline int decimal_value(char32_t character) {
  return tables::record(character).decimal_value;
}

// A capital sigma at the end of a word depends on its neighbours, so it is left to the caller.
inline Mapped to_lower(char32_t character) {
  return tables::apply(tables::record(character).lower, character);
}

inline Mapped to_upper(char32_t character) {
  return tables::apply(tables::record(character).upper, character);
}

inline Mapped to_title(char32_t character) {
  return tables::apply(tables::record(character).title, character);
}

inline Mapped to_folded(char32_t character) {
  return tables::apply(tables::record(character).folded, character);
}

}  // namespace krait::characters
