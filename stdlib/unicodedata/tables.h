// The tables that tools/generate/unicode_module.py writes. Those of characters are in order.
#pragma once

#include <cstdint>
#include <span>

namespace krait::unicodedata {

// Describes the characters from this one up to the next run's.
struct Run {
  char32_t character;
  char category[3];
  char direction[4];
  char width[3];
  uint8_t combining_class;
  bool is_mirrored;
};

struct Number {
  char32_t character;
  int8_t decimal;  // -1 if it is none, like `digit`
  int8_t digit;
  double value;
};

struct Decomposition {
  char32_t character;
  const char* text;
};

struct NamedSequence {
  const char* name;
  char32_t characters[4];  // padded with zeros
};

// A character that decomposed to another one in Unicode 3.2 than it does now.
struct Correction {
  char32_t character;
  char32_t original;
};

// For 64 characters and each KrNormalForm, a bit for those that are not stable: see pieces.h.
struct UnstableBlock {
  uint64_t forms[4];
};

extern const std::span<const UnstableBlock> kUnstable;
extern const std::span<const Run> kRuns;
extern const std::span<const Number> kNumbers;
extern const std::span<const Decomposition> kDecompositions;
extern const std::span<const NamedSequence> kNamedSequences;
extern const std::span<const Correction> kCorrections;

// As in Unicode 3.2. These numbers have no `digit`.
extern const std::span<const Run> kOldRuns;
extern const std::span<const Number> kOldNumbers;

}  // namespace krait::unicodedata
