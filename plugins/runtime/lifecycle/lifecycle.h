// A program's life: start-up, running `__main__`, and shutdown.
#pragma once

#include "runtime.h"

namespace krait {

// The service "launch".
int launch(const KrLaunch* request);
KrThread* start_embedded(const KrLaunch* request);
int finish_embedded(KrThread* thread);

// Fills in `sys.path`. If the library is there, it starts `importlib`, the streams and `site`.
Status start_library(Thread& thread);

// Whether an interactive prompt follows the program, or takes its place.
bool wants_prompt(const KrLaunch& request);
Status run_prompt(Thread& thread);

// Shows the thread's exception as at the end of a program, and returns the exit status. Unless
// `may_exit`, SystemExit is shown like any other.
int status_of_failure(Thread& thread, bool may_exit);

// Puts an empty `__main__` in `sys.modules`.
Ref make_main_module(Thread& thread);

// Calls what `atexit` has registered.
void run_exit_functions(Thread& thread);

// Notes `sys`, `sys.modules` and `builtins` as they are, for `end_program` to put back.
void remember_initial_state(Thread& thread);
// Waits for threads, runs exit functions and finalizers, and flushes. False if output was lost.
bool end_program(struct PythonThread& thread);

// Runs the finalizers of what a worker has made since its fork, just before it calls `os._exit`.
void end_forked_worker(Thread& thread);
// For an exception that nobody can catch, once `is_finalizing`. False if it is not worth a report.
bool note_failure_at_exit(Thread& thread, Value exception);

// Runs the program as `__main__`. A program that cannot be found is
// reported, and raises SystemExit.
Status run_main(Thread& thread, const KrLaunch& request);

}  // namespace krait
