// Threads, the GIL and interrupts.
#pragma once

#include "runtime.h"

namespace krait {

// What one call of `adopt_thread` did, for `disown_thread` to undo.
struct Adoption {
  bool made_state;
  bool took_gil;
  Ref exception;  // the one that was pending
};

// All that the runtime keeps for one thread.
struct PythonThread : ThreadState {
  uint64_t identity = 0;
  Ref tracer;
  Ref profiler;
  Ref context;  // the current one of `contextvars`; null until it is needed
  Ref locals;   // a list of weak references to each `_thread._local` that it has used
  Ref keeper;   // see ActivitiesService
  uint32_t destruction_depth = 0;  // the world's, while another thread has the GIL
  Value posted_type;               // this and the next are from `post_error`
  const char* posted_message = nullptr;
  std::vector<Adoption> adoptions;
};

inline PythonThread& python_thread(Thread& thread) {
  return static_cast<PythonThread&>(thread);
}

// Guarded by the GIL.
struct Threads {
  std::vector<PythonThread*> all;
  PythonThread* main = nullptr;  // it runs the signal handlers
  int32_t recursion_limit = 1000;
  double switch_interval = 0.005;  // in seconds
};

// Never destroyed, since daemon threads outlive the static objects.
inline Threads& threads = *new Threads;

// Sets the calling thread's limits, and gives it the GIL.
void attach_thread(PythonThread& thread);
void stop_tracing(PythonThread& thread);
// Releases what the thread holds of the program's objects.
void clear_thread(PythonThread& thread);
// Ends the thread's Python life, and gives up the GIL.
void detach_thread(PythonThread& thread);

bool holds_gil(const Thread& thread);
// How many times the GIL has been taken. The caller holds it.
uint64_t count_turns();
// Lets a thread that is waiting for the GIL have its turn.
void yield_gil(Thread& thread);
// From now on, any other thread that asks for the GIL waits for ever.
void keep_gil_from_others(Thread& thread);
// Does that at exit, once none of them is in the middle of a write. False if there are none.
bool stop_other_threads(Thread& thread);
// Their side of it.
void stop_unless_writing(Thread& thread);
// In the child of a fork, where only this thread is left.
void reset_gil();

// Makes Ctrl-C raise KeyboardInterrupt, and a closed pipe raise an OSError.
Status catch_signals(Thread& thread);
// Has `signal.getsignal` go on giving the present handler, when a native one takes its place.
Status remember_signal_handler(Thread& thread, int number);
// As if the signal had arrived.
void trip_signal(int number);
Status run_signal_handlers(Thread& thread);
// In the child of a fork: they were the parent's.
void forget_pending_signals();
void forget_signal_handlers();
// Ends the process as an uncaught Ctrl-C does, so that the shell that started it stops too.
[[noreturn]] void die_of_interrupt();

// Whether it is a `contextvars.Context`.
bool is_context(Value value);

// Parts of `_thread`.
void define_locks(const ModuleBuilder& module);
void define_thread_local(const ModuleBuilder& module);
void define_thread_exception_hook(const ModuleBuilder& module);
void release_thread_locals(PythonThread& thread);
// Whether Python knows of a thread with this identity that has not ended.
bool is_living_thread(uint64_t identity);
// Marks the handles of all other threads as done, in the child of a fork.
void abandon_other_handles();

}  // namespace krait
