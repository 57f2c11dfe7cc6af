// What Python's locks are made of. Unlike a mutex, it may be released by another thread than took
// it, and a signal interrupts a wait.
#pragma once

#include <krait/waiting.h>

#include "threads/threads.h"

namespace krait {

inline constexpr double kForever = -1;

class Semaphore {
 public:
  explicit Semaphore(bool is_free = true) { reset(is_free); }
  Semaphore(const Semaphore&) = delete;

  void reset(bool is_free) { sem_init(&state_, 0, is_free ? 1 : 0); }
  void give() { sem_post(&state_); }

  // False if the time runs out. It waits without the GIL, and runs signal handlers meanwhile.
  Result<bool> take(Thread& thread, double seconds) {
    if (sem_trywait(&state_) == 0) {
      return true;
    }
    if (seconds == kForever && is_finalizing()) {
      return raise(thread, PythonFinalizationError,
                   "cannot acquire lock at interpreter finalization");
    }
    return seconds != 0 ? wait_for(thread, state_, Deadline(seconds)) : false;
  }

  // Signals are left for later.
  void take_regardless(Thread& thread) {
    bool is_taken = sem_trywait(&state_) == 0;
    while (!is_taken) {
      is_taken = sleep_on(thread, state_, Deadline());
    }
  }

 private:
  sem_t state_;
};

// One that its owner may take again.
class RecursiveLock {
 public:
  bool is_held() const { return count_ != 0; }

  Status take(Thread& thread) {
    // The owner may have been left behind by a fork.
    if (is_held() && std::ranges::count(threads.all, owner_) == 0) {
      semaphore_.reset(true);
      count_ = 0;
    }
    if (!is_held() || owner_ != &thread) {
      KR_TRY(semaphore_.take(thread, kForever));
    }
    owner_ = &thread;
    ++count_;
    return Ok;
  }

  // False if the thread does not hold it.
  bool give(const Thread& thread) {
    if (!is_held() || owner_ != &thread) {
      return false;
    }
    if (--count_ == 0) {
      semaphore_.give();
    }
    return true;
  }

 private:
  Semaphore semaphore_;
  const Thread* owner_ = nullptr;
  size_t count_ = 0;
};

}  // namespace krait
