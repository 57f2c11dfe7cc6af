// Watches the counts of what may be objects: the pointers in a module's statics and in instances
// that have no `traverse`. Only the call's result proves one to be an object, so until then the
// kernel does the reading, and reports a wild pointer in place of a crash.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace krait::checker {

using Words = std::span<const uintptr_t>;

inline bool looks_like_pointer(uintptr_t word) {
  return word % sizeof(void*) == 0 && word >> 32 != 0 && word >> 47 == 0;
}

class Suspects {
 public:
  // It has no effect after the first tally.
  void add(Words words);
  // At the start of a stretch with -1, and at its end with 1.
  void tally(int sign);
  // From now on it only knows their addresses.
  void stop_reading() { is_reading_ = false; }

  bool contains(uintptr_t address) const;
  // Whether it has been watched all along, and the stretches have left its count as it was.
  bool has_same_count(uintptr_t address) const;

 private:
  struct Suspect {
    uintptr_t address;
    int64_t change = 0;
  };

  std::vector<Suspect> suspects_;
  int tallies_ = 0;
  bool is_reading_ = true;
};

}  // namespace krait::checker
