// Threads, the GIL and interrupts.
#pragma once

#include "runtime.h"

namespace krait {

inline int32_t recursion_limit = 1000;

// Sets the calling thread's limits, and gives it the GIL.
void attach_thread(ThreadState& thread);
// Makes Ctrl-C raise KeyboardInterrupt in `thread`, and a closed pipe raise an OSError.
void catch_signals(Thread& thread);
// Ends the process as an uncaught Ctrl-C does, so that the shell that started it stops too.
[[noreturn]] void die_of_interrupt();

}  // namespace krait
