// Everything in a pattern that matches exactly one character, other than a plain literal.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "code.h"

namespace krait::sre {

bool is_in_category(Word category, Word character);
Word to_lower(Folding folding, Word character);
Word to_upper(Folding folding, Word character);

class CharacterClass {
 public:
  // `members` is a set as `re._compiler` writes it, without the final FAILURE. Nothing, if it is
  // malformed.
  static std::optional<CharacterClass> make(std::span<const Word> members, Folding folding,
                                            bool is_inverted);

  bool contains(Word character) const {
    if (character < answers_.size() && answers_[character] != kAsk) [[likely]] {
      return answers_[character] == kYes;
    }
    return compute(character);
  }

  // The end of the members that lie in a row from `first`.
  template <class Character>
  const Character* skip(const Character* first, const Character* last) const {
    while (first != last && ((*first < 256 && answers_[*first] == kYes) || contains(*first))) {
      ++first;
    }
    return first;
  }

  // In any locale.
  bool may_contain(uint8_t character) const { return answers_[character] != kNo; }

 private:
  enum Answer : uint8_t { kNo, kYes, kAsk };

  bool compute(Word character) const;
  bool has_member(Word character) const;

  std::array<Answer, 256> answers_{};  // for Latin-1; kAsk if the current locale decides
  std::vector<Word> members_;
  Folding folding_ = Folding::kNone;
  bool is_inverted_ = false;
};

}  // namespace krait::sre
