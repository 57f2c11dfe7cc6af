// The global interpreter lock. A thread that has waited for one switch interval interrupts the
// holder, which then steps aside until another has had the lock.
#include <pthread.h>

#include <condition_variable>
#include <mutex>

#include "threads/events.h"
#include "threads/threads.h"

namespace krait {
namespace {

struct Gil {
  std::mutex mutex;  // guards the rest
  std::condition_variable was_released;
  std::condition_variable was_taken;
  Thread* holder = nullptr;
  Thread* last_thread = nullptr;  // at shutdown, the only one that may still take it
  uint64_t turns = 0;
  uint32_t waiting = 0;   // for `was_released`
  uint32_t yielding = 0;  // for `was_taken`
};

// Never destroyed, since daemon threads may be waiting on it when the process exits.
Gil& gil = *new Gil;

void take(std::unique_lock<std::mutex>& lock, Thread& thread) {
  ++gil.waiting;
  while (gil.holder != nullptr || (gil.last_thread != nullptr && gil.last_thread != &thread)) {
    const uint64_t turn = gil.turns;
    const std::chrono::duration<double> interval(threads.switch_interval);
    const bool has_waited = gil.was_released.wait_for(lock, interval) == std::cv_status::timeout;
    if (has_waited && gil.holder != nullptr && gil.turns == turn && gil.last_thread == nullptr) {
      interrupt(*gil.holder, kGilWanted);
    }
  }
  --gil.waiting;
  ++gil.turns;
  gil.holder = &thread;
  if (gil.yielding != 0) {
    gil.was_taken.notify_all();
  }
  world().thread = &state_of(thread);
  world().destruction_depth = python_thread(thread).destruction_depth;
  thread.trace_epoch = world().trace_epoch;
}

// A destruction that is under way belongs to the thread, not to whoever runs next.
void give_up(Thread& thread) {
  python_thread(thread).destruction_depth = world().destruction_depth;
  world().thread = nullptr;
  gil.holder = nullptr;
  if (gil.waiting != 0) {
    gil.was_released.notify_one();
  }
}

}  // namespace

void acquire_gil(Thread& thread) {
  tell_listener(&ThreadListener::arrives, thread);
  std::unique_lock lock(gil.mutex);
  take(lock, thread);
}

void release_gil(Thread& thread) {
  tell_listener(&ThreadListener::leaves, thread);
  const std::lock_guard lock(gil.mutex);
  give_up(thread);
}

bool holds_gil(const Thread& thread) {
  const std::lock_guard lock(gil.mutex);
  return gil.holder == &thread;
}

uint64_t count_turns() {
  return gil.turns;
}

void yield_gil(Thread& thread) {
  std::unique_lock lock(gil.mutex);
  if (gil.waiting == 0 || gil.last_thread != nullptr) {
    return;
  }
  const uint64_t turn = gil.turns;
  give_up(thread);
  ++gil.yielding;
  gil.was_taken.wait(lock, [&] { return gil.turns != turn; });
  --gil.yielding;
  take(lock, thread);
}

void keep_gil_from_others(Thread& thread) {
  const std::lock_guard lock(gil.mutex);
  gil.last_thread = &thread;
}

bool is_finalizing() {
  return gil.last_thread != nullptr;
}

// A vanished thread may have held the mutex, or been waiting.
void reset_gil() {
  Thread* const holder = gil.holder;
  const uint64_t turns = gil.turns;
  new (&gil) Gil();
  gil.turns = turns;
  gil.holder = holder;
}

}  // namespace krait
