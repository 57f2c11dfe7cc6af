#include "names.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <initializer_list>

#include "hangul.h"
#include "krait/abi/unicode.h"
#include "tables.h"

namespace krait::unicode {
namespace {

constexpr int32_t kNoCharacter = -1;
constexpr std::string_view kSyllablePrefix = "HANGUL SYLLABLE ";

std::string_view text_of(const tables::Name& name) {
  return &tables::kNameText[name.offset];
}

size_t write(char* buffer, std::initializer_list<std::string_view> pieces) {
  size_t length = 0;
  for (const std::string_view piece : pieces) {
    length += piece.copy(buffer + length, piece.size());
  }
  buffer[length] = '\0';
  return length;
}

// Removes the longest of `parts` that `text` starts with, and returns its number.
// Returns `parts.size()` if there is none.
unsigned take_part(std::string_view& text, std::span<const std::string_view> parts) {
  size_t best = parts.size();
  for (size_t index = 0; index < parts.size(); ++index) {
    if (text.starts_with(parts[index]) &&
        (best == parts.size() || parts[index].size() > parts[best].size())) {
      best = index;
    }
  }
  if (best < parts.size()) {
    text.remove_prefix(parts[best].size());
  }
  return best;
}

int32_t syllable_named(std::string_view sounds) {
  // A lead and a tail are always found, since one of each has an empty name.
  const unsigned lead = take_part(sounds, tables::kLeadNames);
  const unsigned vowel = take_part(sounds, tables::kVowelNames);
  const unsigned tail = take_part(sounds, tables::kTailNames);
  if (vowel == hangul::kVowels || !sounds.empty()) {
    return kNoCharacter;
  }
  return static_cast<int32_t>(hangul::join({lead, vowel, tail}));
}

// Zero unless it is an ideograph, whose name ends in its number.
size_t numbered_name_of(uint32_t character, char* buffer) {
  for (const tables::NumberedRange& range : tables::kNumberedRanges) {
    if (range.first <= character && character <= range.last) {
      char digits[sizeof "FFFFFFFF"];
      std::snprintf(digits, sizeof digits, "%04X", character);
      return write(buffer, {range.prefix, digits});
    }
  }
  return 0;
}

int32_t ideograph_named(std::string_view name) {
  // Take the number at the end on trust, then see whether that character has this name.
  const std::string_view digits = name.substr(name.rfind('-') + 1);
  uint32_t character = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), character, 16);
  char actual[KR_UNICODE_NAME_CAPACITY];
  const bool matches = numbered_name_of(character, actual) > 0 && name == actual;
  return matches ? static_cast<int32_t>(character) : kNoCharacter;
}

}  // namespace

int32_t character_named(const char* name, size_t length) noexcept {
  char capitals[KR_UNICODE_NAME_CAPACITY];
  if (length >= sizeof capitals) {
    return kNoCharacter;
  }
  // Not toupper, which follows the locale.
  std::transform(name, name + length, capitals, [](char letter) {
    return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  });
  const std::string_view wanted(capitals, length);
  if (wanted.starts_with(kSyllablePrefix)) {
    return syllable_named(wanted.substr(kSyllablePrefix.size()));
  }
  const auto found =
      std::partition_point(tables::kNames.begin(), tables::kNames.end(),
                           [&](const tables::Name& entry) { return text_of(entry) < wanted; });
  if (found != tables::kNames.end() && text_of(*found) == wanted) {
    return static_cast<int32_t>(found->character);
  }
  return ideograph_named(wanted);
}

size_t name_of(uint32_t character, char* buffer) noexcept {
  if (hangul::is_syllable(character)) {
    const hangul::Parts parts = hangul::split(character);
    return write(buffer, {kSyllablePrefix, tables::kLeadNames[parts.lead],
                          tables::kVowelNames[parts.vowel], tables::kTailNames[parts.tail]});
  }
  // Python finds a Tangut ideograph by its name, but does not give that.
  if (const size_t length = numbered_name_of(character, buffer); length != 0 && *buffer != 'T') {
    return length;
  }
  const auto character_at = [](uint16_t index) -> uint32_t {
    return tables::kNames[index].character;
  };
  const auto found =
      std::partition_point(tables::kNamesByCharacter.begin(), tables::kNamesByCharacter.end(),
                           [&](uint16_t index) { return character_at(index) < character; });
  if (found != tables::kNamesByCharacter.end() && character_at(*found) == character) {
    return write(buffer, {text_of(tables::kNames[*found])});
  }
  return write(buffer, {});
}

}  // namespace krait::unicode
