// Gives one thread at a time the use of a stream, across calls that release the GIL.
//
// Its fields are guarded by the GIL, so taking a free lock is one store. A thread that must wait
// sleeps on a semaphore, and the lock is handed straight to it, so a busy thread cannot starve it.
#pragma once

#include <krait/waiting.h>
#include <pthread.h>

#include <memory>

namespace krait {

class StreamLock {
  struct Release {
    void operator()(StreamLock* lock) const { lock->release(); }
  };

 public:
  using Guard = std::unique_ptr<StreamLock, Release>;

  // What the child of a fork may do with a stream that another thread was using. A library's state
  // is then half changed, but a file's buffer changes only under the GIL.
  enum AfterFork : uint8_t { kRefuse, kTakeOver };

  explicit StreamLock(AfterFork policy = kRefuse) : policy_(policy) { sem_init(&turn_, 0, 0); }
  StreamLock(const StreamLock&) = delete;

  // `stream` is for the error message.
  Result<Guard> acquire(Thread& thread, Value stream) {
    if (holder_ != nullptr) [[unlikely]] {
      KR_TRY(wait(thread, stream));
    }
    holder_ = &thread;
    forks_when_taken_ = forks;
    return Guard(this);
  }

  bool is_held() const { return holder_ != nullptr; }

 private:
  void release() {
    holder_ = nullptr;
    if (waiters_ != 0) [[unlikely]] {
      holder_ = this;  // on its way to a waiter
      --waiters_;
      sem_post(&turn_);
    }
  }

  [[gnu::cold]] Status wait(Thread& thread, Value stream) {
    if (holder_ == &thread) {  // from a signal handler or a finalizer
      return raise(thread, RuntimeError, "reentrant call inside {!r}", stream);
    }
    while (holder_ != nullptr) {
      if (forks_when_taken_ != forks) {
        return take_from_vanished_thread(thread, stream);
      }
      // At exit the holder may be a daemon thread, which will never run again.
      if (is_finalizing()) {
        return raise(thread, PythonFinalizationError,
                     "could not acquire lock for {!r} at interpreter shutdown, possibly due to "
                     "daemon threads",
                     stream);
      }
      ++waiters_;
      if (sleep_on(thread, turn_, Deadline(1)) || sem_trywait(&turn_) == 0) {
        return Ok;
      }
      --waiters_;
      KR_TRY(poll_interrupts(thread));
    }
    return Ok;
  }

  Status take_from_vanished_thread(Thread& thread, Value stream) {
    if (policy_ == kRefuse) {
      return raise(thread, RuntimeError, "another thread was using {!r} at the fork", stream);
    }
    waiters_ = 0;
    sem_init(&turn_, 0, 0);
    return Ok;
  }

  // How many forks lie between this process and the one that loaded the module.
  static inline uint32_t forks = 0;
  [[gnu::used]] static inline const int fork_hook =
      pthread_atfork(nullptr, nullptr, [] { ++forks; });

  const void* holder_ = nullptr;
  uint32_t forks_when_taken_ = 0;
  AfterFork policy_;
  uint32_t waiters_ = 0;
  sem_t turn_{};
};

}  // namespace krait
