// Keeps reference counts from wrapping, at no cost to retaining or releasing.
//
// A count has 32 bits, and plugins change it inline, so no single change can be checked. But each
// reference takes a word of memory. So all memory that could hold references is limited to fewer
// words than a count can number: the pools, the large blocks apart from plain data, and whatever
// native code reports through `note_reference_memory`.
#pragma once

#include "model.h"

namespace krait {

class ReferenceLimit {
 public:
  // For the references on native stacks and in other places that are small, and go uncounted.
  static constexpr size_t kSpareCount = size_t{1} << 27;
  static constexpr size_t kSafeBytes =
      ((size_t{1} << 32) - kImmortalCount - kSpareCount) * sizeof(Value);

  bool has_room_for(size_t size) const { return size <= limit_ - std::min(taken_, limit_); }
  void note_taken(size_t size) { taken_ += size; }
  void note_freed(size_t size) { taken_ -= size; }
  void set(size_t bytes) { limit_ = bytes; }

 private:
  size_t limit_ = kSafeBytes;
  size_t taken_ = 0;
};

inline ReferenceLimit reference_limit;

}  // namespace krait
