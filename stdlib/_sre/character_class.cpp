#include "character_class.h"

#include <krait/character_tables.h>

#include <algorithm>
#include <cctype>

namespace krait::sre {
namespace {

// A BIGCHARSET is a count of bitmaps, a byte for each 256 characters of the basic plane that says
// which bitmap is theirs, and the bitmaps.
constexpr size_t kBitmapWords = 8;
constexpr size_t kIndexWords = 64;

bool has_bit(const Word* bitmap, Word index) {
  return (bitmap[index / 32] >> index % 32 & 1) != 0;
}

const uint8_t* bitmap_index(const Word* member) {
  return reinterpret_cast<const uint8_t*>(member + 2);
}

// In words, or zero if this is no member. A BIGCHARSET's count must be readable.
size_t size_of(const Word* member) {
  switch (member[0]) {
    case code::kNegate:
      return 1;
    case code::kLiteral:
    case code::kCategory:
      return 2;
    case code::kRange:
    case code::kRangeUnicodeIgnore:
      return 3;
    case code::kCharset:
      return 1 + kBitmapWords;
    case code::kBigCharset:
      return 2 + kIndexWords + member[1] * kBitmapWords;
    default:
      return 0;
  }
}

bool is_well_formed(std::span<const Word> rest) {
  if (rest[0] == code::kBigCharset && rest.size() < 2) {
    return false;
  }
  const size_t size = size_of(rest.data());
  if (size == 0 || size > rest.size()) {
    return false;
  }
  if (rest[0] == code::kBigCharset) {
    const uint8_t* index = bitmap_index(rest.data());
    return *std::max_element(index, index + 256) < rest[1];
  }
  return rest[0] != code::kCategory || rest[1] < kCategoryCount;
}

bool covers(const Word* member, Word character) {
  const auto is_in_range = [&](Word tried) { return member[1] <= tried && tried <= member[2]; };
  switch (member[0]) {
    case code::kLiteral:
      return member[1] == character;
    case code::kCategory:
      return is_in_category(member[1], character);
    case code::kRange:
      return is_in_range(character);
    case code::kRangeUnicodeIgnore:
      return is_in_range(character) || is_in_range(to_upper(Folding::kUnicode, character));
    case code::kCharset:
      return character < 256 && has_bit(member + 1, character);
    case code::kBigCharset:
      return character < 0x10000 &&
             has_bit(member + 2 + kIndexWords + bitmap_index(member)[character >> 8] * kBitmapWords,
                     character & 0xff);
    default:
      return false;
  }
}

bool is_in_positive_category(Word category, Word character) {
  using namespace characters;
  switch (category) {
    case sre::kDigit:
      return character - '0' < 10;
    case sre::kSpace:
      return character == ' ' || (character >= '\t' && character <= '\r');
    case kWord:
      return (character | 0x20) - 'a' < 26 || character - '0' < 10 || character == '_';
    case sre::kLineBreak:
      return character == '\n';
    case kLocaleWord:
      return character < 256 && (std::isalnum(static_cast<int>(character)) || character == '_');
    case kUnicodeDigit:
      return has(character, kDecimal);
    case kUnicodeSpace:
      return has(character, characters::kSpace);
    case kUnicodeWord:
      return has(character, kAlpha | kDecimal | characters::kDigit | kNumeric) || character == '_';
    default:
      return has(character, characters::kLineBreak);
  }
}

}  // namespace

bool is_in_category(Word category, Word character) {
  return is_in_positive_category(category & ~Word{1}, character) != ((category & 1) != 0);
}

Word to_lower(Folding folding, Word character) {
  switch (folding) {
    case Folding::kAscii:
      return character - 'A' < 26 ? character | 0x20 : character;
    case Folding::kLocale:
      return character < 256 ? std::tolower(static_cast<int>(character)) : character;
    case Folding::kUnicode:
      return character <= 0x10ffff ? *characters::to_lower(character).begin() : character;
    default:
      return character;
  }
}

Word to_upper(Folding folding, Word character) {
  switch (folding) {
    case Folding::kAscii:
      return character - 'a' < 26 ? character - 0x20 : character;
    case Folding::kLocale:
      return character < 256 ? std::toupper(static_cast<int>(character)) : character;
    case Folding::kUnicode:
      return character <= 0x10ffff ? *characters::to_upper(character).begin() : character;
    default:
      return character;
  }
}

std::optional<CharacterClass> CharacterClass::make(std::span<const Word> members, Folding folding,
                                                   bool is_inverted) {
  bool depends_on_locale = folding == Folding::kLocale;
  for (auto rest = members; !rest.empty(); rest = rest.subspan(size_of(rest.data()))) {
    if (!is_well_formed(rest)) {
      return std::nullopt;
    }
    depends_on_locale |= rest[0] == code::kCategory && (rest[1] & ~Word{1}) == kLocaleWord;
  }
  CharacterClass result;
  result.members_.assign(members.begin(), members.end());
  result.folding_ = folding;
  result.is_inverted_ = is_inverted;
  for (Word character = 0; character < 256; ++character) {
    result.answers_[character] = depends_on_locale ? kAsk : result.compute(character) ? kYes : kNo;
  }
  return result;
}

bool CharacterClass::compute(Word character) const {
  // The compiler cannot fold a set for a locale that it does not know yet, so both cases are tried.
  const bool is_member =
      has_member(to_lower(folding_, character)) ||
      (folding_ == Folding::kLocale && has_member(to_upper(folding_, character)));
  return is_member != is_inverted_;
}

bool CharacterClass::has_member(Word character) const {
  bool is_negated = false;
  for (size_t i = 0; i < members_.size(); i += size_of(&members_[i])) {
    if (covers(&members_[i], character)) {
      return !is_negated;
    }
    is_negated ^= members_[i] == code::kNegate;
  }
  return is_negated;
}

}  // namespace krait::sre
