// The normalization forms of Unicode Standard Annex 15: decompose, order the marks, and for NFC
// and NFKC compose again.

#include "normalization.h"

#include <algorithm>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "hangul.h"
#include "tables.h"

namespace krait::unicode {
namespace {

struct Character {
  char32_t code;
  uint8_t combining_class;  // zero for a starter, which marks attach to and never move past
};

using Text = std::vector<Character>;

template <typename Record>
const Record* find(std::span<const Record> table, char32_t code) {
  const auto found = std::partition_point(
      table.begin(), table.end(), [&](const Record& record) { return record.character < code; });
  return found != table.end() && found->character == code ? &*found : nullptr;
}

void decompose(char32_t code, bool compatibility, Text& text) {
  if (hangul::is_syllable(code)) {
    const hangul::Parts parts = hangul::split(code);
    text.push_back({hangul::kFirstLead + parts.lead, 0});
    text.push_back({hangul::kFirstVowel + parts.vowel, 0});
    if (parts.tail != 0) {
      text.push_back({hangul::kNoTail + parts.tail, 0});
    }
    return;
  }
  const tables::Decomposition* step = find(tables::kDecompositions, code);
  if (step && (compatibility || !step->is_compatibility)) {
    for (const char32_t part : tables::kDecompositionParts.subspan(step->offset, step->length)) {
      decompose(part, compatibility, text);
    }
    return;
  }
  const tables::CombiningClass* mark = find(tables::kCombiningClasses, code);
  text.push_back({code, mark ? mark->value : uint8_t{0}});
}

bool is_starter(Character character) {
  return character.combining_class == 0;
}

void order_marks(Text& text) {
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if_not(end, text.end(), is_starter);
    end = std::find_if(start, text.end(), is_starter);
    std::stable_sort(start, end, [](Character left, Character right) {
      return left.combining_class < right.combining_class;
    });
  }
}

std::optional<char32_t> compose_pair(char32_t first, char32_t second) {
  if (hangul::is_lead(first) && hangul::is_vowel(second)) {
    return hangul::join({first - hangul::kFirstLead, second - hangul::kFirstVowel, 0});
  }
  if (hangul::is_syllable(first) && hangul::split(first).tail == 0 && hangul::is_tail(second)) {
    return first + (second - hangul::kNoTail);
  }
  const auto& table = tables::kCompositions;
  const auto found = std::partition_point(table.begin(), table.end(), [&](const auto& entry) {
    return std::pair(entry.first, entry.second) < std::pair(first, second);
  });
  if (found != table.end() && found->first == first && found->second == second) {
    return found->composed;
  }
  return std::nullopt;
}

void compose(Text& text) {
  auto kept_end = text.begin();
  auto starter = text.end();
  for (const Character character : text) {
    // What lies between a character and the starter blocks it, unless that is of a lower class.
    if (starter != text.end() &&
        (starter + 1 == kept_end || kept_end[-1].combining_class < character.combining_class)) {
      if (const auto composed = compose_pair(starter->code, character.code)) {
        starter->code = *composed;
        continue;
      }
    }
    if (is_starter(character)) {
      starter = kept_end;
    }
    *kept_end++ = character;
  }
  text.erase(kept_end, text.end());
}

}  // namespace

size_t normalize(KrNormalForm form, const uint32_t* text, size_t length, uint32_t* result,
                 size_t capacity) noexcept {
  Text normal;
  try {
    for (const uint32_t code : std::span(text, length)) {
      decompose(code, form == KR_NFKC || form == KR_NFKD, normal);
    }
  } catch (const std::bad_alloc&) {
    return SIZE_MAX;
  }
  order_marks(normal);
  if (form == KR_NFC || form == KR_NFKC) {
    compose(normal);
  }
  if (normal.size() <= capacity) {
    std::transform(normal.begin(), normal.end(), result,
                   [](Character character) { return character.code; });
  }
  return normal.size();
}

}  // namespace krait::unicode
