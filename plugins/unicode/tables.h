#pragma once

// The tables that tools/generate/unicode_names.py and unicode_normalization.py write.

#include <cstdint>
#include <span>
#include <string_view>

namespace krait::unicode::tables {

struct Name {
  uint32_t offset;  // of a terminated string in kNameText
  char32_t character;
};

// Ideographs whose name is a prefix and their own code in hexadecimal.
struct NumberedRange {
  char32_t first;
  char32_t last;
  std::string_view prefix;
};

extern const std::string_view kNameText;
extern const std::span<const Name> kNames;                 // with aliases, sorted by text
extern const std::span<const uint16_t> kNamesByCharacter;  // indices into kNames, without aliases
extern const std::span<const NumberedRange> kNumberedRanges;

// What each part of a Hangul syllable adds to its name.
extern const std::span<const std::string_view> kLeadNames;
extern const std::span<const std::string_view> kVowelNames;
extern const std::span<const std::string_view> kTailNames;

struct CombiningClass {
  char32_t character;
  uint8_t value;
};

// One step: the parts may decompose in their turn.
struct Decomposition {
  char32_t character;
  uint16_t offset;  // into kDecompositionParts
  uint8_t length;
  bool is_compatibility;
};

struct Composition {
  char32_t first;
  char32_t second;
  char32_t composed;
};

// Records are sorted by their leading characters.
extern const std::span<const CombiningClass> kCombiningClasses;
extern const std::span<const Decomposition> kDecompositions;
extern const std::span<const char32_t> kDecompositionParts;
extern const std::span<const Composition> kCompositions;

}  // namespace krait::unicode::tables
