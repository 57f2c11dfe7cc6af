// The objects that a pickler has written, by which one that occurs twice is saved once.
#pragma once

#include <bit>

#include "format.h"

namespace krait::pickle {

// A hash table from an object's address to its number. Open addressing, at most half full.
class Memo {
 public:
  static constexpr int64_t kUnknown = -1;

  size_t size() const { return count_; }

  KR_ALWAYS_INLINE int64_t find(Value object) const {
    return count_ != 0 ? entries_[index_of(object)].number : kUnknown;
  }

  KR_ALWAYS_INLINE void set(Value object, int64_t number) {
    if (2 * count_ >= entries_.size()) [[unlikely]] {
      grow();
    }
    Entry& entry = entries_[index_of(object)];
    count_ += entry.object ? 0 : 1;
    entry = {object, number};
  }

  // A finalizer may use the memo, so it is empty before the first object is released.
  void clear() { const Memo former = std::exchange(*this, {}); }

  // As Python code sees it: {id(object): (number, object)}.
  Ref to_dict(Thread& thread) const;
  static Result<Memo> from_dict(Thread& thread, Value dict);

  void traverse(Visitor& visit) {
    for (Entry& entry : entries_) {
      visit(entry.object);
    }
  }

 private:
  struct Entry {
    Ref object;
    int64_t number = kUnknown;
  };

  KR_ALWAYS_INLINE size_t index_of(Value object) const {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    const size_t mask = entries_.size() - 1;
    size_t index = object.bits * kGoldenRatio >> std::countl_zero(mask);
    while (entries_[index].object && entries_[index].object != object) {
      index = (index + 1) & mask;
    }
    return index;
  }

  void grow();

  std::vector<Entry> entries_;
  size_t count_ = 0;
};

}  // namespace krait::pickle
