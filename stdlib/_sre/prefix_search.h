// Finds each place where a pattern's prefix occurs, in time linear in the text.
#pragma once

#include "program.h"

namespace krait::sre {

template <class Character>
class PrefixSearch {
 public:
  PrefixSearch(const Prefix& prefix, const Character* text, int64_t start, int64_t end)
      : prefix_(prefix), text_(text), position_(start), end_(end) {}

  // The start of the next occurrence, which may overlap the last; or INT64_MAX.
  int64_t next() {
    const std::vector<Word>& wanted = prefix_.characters;
    while (matched_ < wanted.size()) {
      if (matched_ == 0 ? !skip_to_head() : position_ == end_) {
        return INT64_MAX;
      }
      if (matched_ < wanted.size() && position_ < end_) {
        extend(text_[position_++]);
      }
    }
    matched_ = prefix_.borders[matched_];
    return position_ - std::ssize(wanted);
  }

 private:
  void extend(Word character) {
    while (matched_ > 0 && prefix_.characters[matched_] != character) {
      matched_ = prefix_.borders[matched_];
    }
    matched_ += prefix_.characters[matched_] == character ? 1 : 0;
  }

  // Moves past the next place where the prefix's first characters occur. False if there is none.
  bool skip_to_head() {
    const Character* found = nullptr;
    if constexpr (sizeof(Character) == 1) {
      const std::string& head = prefix_.head;
      matched_ = head.size();
      if (!head.empty()) {
        found = static_cast<const Character*>(
            memmem(text_ + position_, end_ - position_, head.data(), head.size()));
      }
    } else {
      matched_ = 1;
      found = std::find(text_ + position_, text_ + end_, prefix_.characters[0]);
    }
    if (found == nullptr || found == text_ + end_) {
      return false;
    }
    position_ = found - text_ + matched_;
    return true;
  }

  const Prefix& prefix_;
  const Character* const text_;
  int64_t position_;
  const int64_t end_;
  size_t matched_ = 0;  // how much of the prefix ends at the position
};

}  // namespace krait::sre
