#include "suspects.h"

#include <krait/abi/value.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>

namespace krait::checker {
namespace {

// Reading is slow, so a call that has more pointers or more stretches goes partly unwatched.
constexpr size_t kMostSuspects = 256;
constexpr int kMostTallies = 32;

static_assert(offsetof(KrObject, reference_count) == 0);

}  // namespace

// A sanitizer puts traps between a module's variables.
[[gnu::no_sanitize_address]] void Suspects::add(Words words) {
  if (tallies_ != 0) {
    return;
  }
  for (const uintptr_t* next = words.data(); next != words.data() + words.size(); ++next) {
    const uintptr_t word = *next;
    if (suspects_.size() == kMostSuspects) {
      return;
    }
    if (looks_like_pointer(word)) {
      suspects_.push_back({word});
    }
  }
}

void Suspects::tally(int sign) {
  if (++tallies_ > kMostTallies) {
    stop_reading();
  }
  if (!is_reading_) {
    return;
  }
  uint32_t counts[kMostSuspects];
  iovec places[kMostSuspects];
  // A read stops at the first address that is not mapped.
  for (size_t done = 0; done < suspects_.size();) {
    const size_t left = suspects_.size() - done;
    for (size_t i = 0; i < left; ++i) {
      places[i] = {reinterpret_cast<void*>(suspects_[done + i].address), sizeof *counts};
    }
    const iovec target{counts, left * sizeof *counts};
    const ssize_t size = process_vm_readv(getpid(), &target, 1, places, left, 0);
    const size_t read = size > 0 ? size / sizeof *counts : 0;
    for (size_t i = 0; i < read; ++i) {
      suspects_[done++].change += sign * int64_t{counts[i]};
    }
    if (read < left) {
      suspects_.erase(suspects_.begin() + done);
    }
  }
}

bool Suspects::contains(uintptr_t address) const {
  return std::ranges::find(suspects_, address, &Suspect::address) != suspects_.end();
}

bool Suspects::has_same_count(uintptr_t address) const {
  const auto found = std::ranges::find(suspects_, address, &Suspect::address);
  return is_reading_ && found != suspects_.end() && found->change == 0;
}

}  // namespace krait::checker
