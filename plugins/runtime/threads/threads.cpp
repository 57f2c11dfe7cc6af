// What a thread needs before it may run Python code: the GIL, and the bounds of its stack.
#include "threads/threads.h"

#include <pthread.h>

#include <mutex>

namespace krait {
namespace {

// What native code may use between two checks. A sanitizer's frames are several times as large.
#ifdef KRAIT_SANITIZE
constexpr size_t kStackReserve = 1024 * 1024;
#else
constexpr size_t kStackReserve = 256 * 1024;
#endif
// Under `ulimit -s unlimited`, endless recursion should not use up the machine's memory first.
constexpr size_t kLargestStack = size_t{1} << 30;

std::mutex gil;

uintptr_t find_stack_limit() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  const size_t usable = std::min(size, kLargestStack) - std::min(kStackReserve, size / 2);
  return reinterpret_cast<uintptr_t>(lowest) + size - usable;
}

}  // namespace

void attach_thread(ThreadState& thread) {
  thread.stack_limit = find_stack_limit();
  thread.calls_left = recursion_limit;
  thread.handled = &thread.outermost_handled;
  acquire_gil(thread);
}

void release_gil(Thread& /*thread*/) {
  world().thread = nullptr;
  gil.unlock();
}

void acquire_gil(Thread& thread) {
  gil.lock();
  world().thread = &state_of(thread);
}

}  // namespace krait
