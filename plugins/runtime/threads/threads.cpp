// A thread's life as far as Python is concerned, and the interrupts that it serves meanwhile.
#include "threads/threads.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <memory>

#include "sys/remote.h"
#include "threads/events.h"
#include "tracing/tracing.h"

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

thread_local PythonThread* own_thread = nullptr;

struct Stack {
  uintptr_t top;
  size_t size;
};

// For the process's first thread, the C library would read all of /proc/self/maps. The kernel puts
// the program's name at the top of that stack.
Stack find_stack() {
  rlimit limit{};
  const Stack first{getauxval(AT_EXECFN),
                    getrlimit(RLIMIT_STACK, &limit) == 0 ? limit.rlim_cur : 0};
  if (first.top - reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < first.size &&
      gettid() == getpid()) {
    return first;
  }
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<uintptr_t>(lowest) + size, size};
}

uintptr_t find_stack_limit() {
  const auto [top, size] = find_stack();
  return top - (std::min(size, kLargestStack) - std::min(kStackReserve, size / 2));
}

// What threads without the GIL have dropped. It takes no lock, which a fork could leave held.
struct DroppedValue {
  Value value;
  DroppedValue* next;
};

std::atomic<DroppedValue*> dropped_values = nullptr;

void release_dropped_values() {
  for (DroppedValue* next = dropped_values.exchange(nullptr); next != nullptr;) {
    const std::unique_ptr<DroppedValue> dropped(next);
    next = dropped->next;
    kr_release(dropped->value);
  }
}

void become_only_thread() {
  reset_gil();
  forget_pending_signals();
  if (own_thread != nullptr && world().thread == own_thread) {
    if (threads.all.size() > 1) {
      mark_inherited_objects();  // the other threads go on with them in the parent
    }
    threads.all.assign(1, own_thread);
    threads.main = own_thread;
    world().main_thread = own_thread;
    abandon_other_handles();
    open_mailbox(*own_thread);
  }
}

}  // namespace

void attach_thread(PythonThread& thread) {
  own_thread = &thread;
  thread.identity = pthread_self();
  thread.stack_limit = find_stack_limit();
  thread.handled = &thread.outermost_handled;
  acquire_gil(thread);
  thread.calls_left = threads.recursion_limit;
  threads.all.push_back(&thread);
  update_tracing(thread);
  if (threads.main == nullptr) {
    threads.main = &thread;
    world().main_thread = &thread;
    pthread_atfork(nullptr, nullptr, become_only_thread);
  }
}

void stop_tracing(PythonThread& thread) {
  thread.is_traced = false;
  thread.tracer.reset();
  thread.profiler.reset();
}

void clear_thread(PythonThread& thread) {
  stop_tracing(thread);
  release_thread_locals(thread);
  thread.context.reset();
  thread.first_iteration_hook = None;
  thread.finalizer_hook = None;
  replace(thread.handled->exception, {});
  // A finalizer may make another. At exit, those that are yet to run may need this one.
  while (thread.keeper && !is_finalizing()) {
    thread.keeper.reset();
  }
  if (thread.foreign_state != nullptr && &thread != threads.main) {
    world().foreign->end_thread(thread);
  }
}

void detach_thread(PythonThread& thread) {
  tell_listener(&ThreadListener::ends, thread);
  free_frame_stack(thread);
  std::erase(threads.all, &thread);
  own_thread = nullptr;
  release_gil(thread);
}

KrThread* current_thread() {
  return world().thread;
}

uint64_t gil_turn() {
  return own_thread != nullptr && holds_gil(*own_thread) ? count_turns() : 0;
}

KrThread* adopt_thread() {
  std::unique_ptr<PythonThread> made;
  try {
    if (own_thread == nullptr) {
      made = std::make_unique<PythonThread>();
    }
    (made ? *made : *own_thread).adoptions.push_back({.made_state = made != nullptr});
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  if (made) {
    attach_thread(*made.release());
    return own_thread;
  }
  Adoption& adoption = own_thread->adoptions.back();
  adoption.took_gil = !holds_gil(*own_thread);
  if (adoption.took_gil) {
    acquire_gil(*own_thread);
  }
  adoption.exception = take_exception(*own_thread);
  return own_thread;
}

void disown_thread(Thread& given) {
  PythonThread& thread = python_thread(given);
  take_exception(thread);
  Adoption adoption = std::move(thread.adoptions.back());
  thread.adoptions.pop_back();
  restore_exception(thread, std::move(adoption.exception));
  if (adoption.made_state) {
    clear_thread(thread);
    detach_thread(thread);
    delete &thread;
  } else if (adoption.took_gil) {
    release_gil(thread);
  }
}

void keep_value(Value value) {
  kr_retain(value);
}

void drop_value(Value value) {
  if (own_thread != nullptr && holds_gil(*own_thread)) {
    kr_release(value);
  } else if (auto* dropped = new (std::nothrow) DroppedValue{value, dropped_values.load()}) {
    while (!dropped_values.compare_exchange_weak(dropped->next, dropped)) {
    }
    interrupt(*threads.main, kValuesDropped);
  }
}

void post_error(Value type, const char* message) {
  if (own_thread != nullptr) {
    own_thread->posted_type = type;
    own_thread->posted_message = message;
    interrupt(*own_thread, kErrorPosted);
  }
}

Status handle_interrupts(Thread& thread) {
  // The other reasons wait for the next call.
  if ((__atomic_load_n(&thread.interrupts, __ATOMIC_RELAXED) & kErrorPosted) != 0) {
    __atomic_fetch_and(&thread.interrupts, ~kErrorPosted, __ATOMIC_RELAXED);
    const PythonThread& self = python_thread(thread);
    return raise(thread, self.posted_type, "{}", self.posted_message);
  }
  const uint32_t reasons = __atomic_exchange_n(&thread.interrupts, 0, __ATOMIC_RELAXED);
  if ((reasons & kValuesDropped) != 0) {
    release_dropped_values();
  }
  if ((reasons & kCollectionDue) != 0) {
    collect_garbage(thread, false);
  }
  if ((reasons & kGilWanted) != 0) {
    yield_gil(thread);
  }
  if ((reasons & kStopWanted) != 0) {
    stop_unless_writing(thread);
  }
  if ((reasons & kRemoteRequest) != 0) {
    serve_remote_request(thread);
  }
  if ((reasons & kForeignCallPending) != 0 && !world().foreign->run_pending_calls(thread).ok()) {
    __atomic_fetch_or(&thread.interrupts, reasons & kSignalPending, __ATOMIC_RELAXED);
    return Error{};
  }
  return (reasons & kSignalPending) != 0 ? run_signal_handlers(thread) : Ok;
}

}  // namespace krait
