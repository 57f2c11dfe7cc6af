// How much unused memory to keep from the system.
//
// Giving a page back costs a fault if it is needed again. So the allowance starts small, grows by
// whatever had to be taken back soon after it was given, and halves for each second of quiet.
#pragma once

#include <algorithm>
#include <cstddef>
#include <ctime>

namespace krait {

class Allowance {
 public:
  bool is_exceeded_by(size_t unused) {
    if (unused <= kLeast + kBatch) [[likely]] {
      return false;
    }
    fade();
    return unused > bytes() + kBatch;
  }

  size_t bytes() const { return kLeast + earned_; }
  bool has_grown() const { return earned_ > kLeast; }

  void note_given(size_t size) { given_ += size; }

  void note_taken(size_t size) {
    if (given_ != 0) {
      fade();
      const size_t regretted = std::min(size, given_);
      given_ -= regretted;
      earned_ = std::min(earned_ + regretted, kMost);
    }
  }

  void forget() { earned_ = 0; }

 private:
  static constexpr size_t kLeast = size_t{2} << 20;
  static constexpr size_t kMost = size_t{64} << 20;
  static constexpr size_t kBatch = size_t{1} << 20;  // so that one system call serves many frees

  void fade() {
    constexpr time_t kUntilNothingIsLeft = 40;
    const time_t now = std::time(nullptr);
    const time_t seconds = std::clamp<time_t>(now - faded_at_, 0, kUntilNothingIsLeft);
    faded_at_ = now;
    earned_ >>= seconds;
    given_ >>= seconds;
  }

  size_t earned_ = 0;
  size_t given_ = 0;
  time_t faded_at_ = 0;
};

}  // namespace krait
