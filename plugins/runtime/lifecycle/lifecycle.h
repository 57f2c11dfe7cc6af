// A program's life: start-up, running `__main__`, and shutdown.
#pragma once

#include "runtime.h"

namespace krait {

// The service "launch". Returns the exit status.
int launch(const KrLaunch* request);

// Fills in `sys.path`. If the library is there, it starts `importlib`, the streams and `site`.
Status start_library(Thread& thread);

// Whether an interactive prompt follows the program, or takes its place.
bool wants_prompt(const KrLaunch& request);
Status run_prompt(Thread& thread);

// Calls what `atexit` has registered.
void run_exit_functions(Thread& thread);

// Runs the program as `__main__`. A program that cannot be found is
// reported, and raises SystemExit.
Status run_main(Thread& thread, const KrLaunch& request);

}  // namespace krait
