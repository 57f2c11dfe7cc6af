// Leaving compiled code. One routine serves every exit: it reads the exit's steps from the
// version's tables, and rebuilds portable frames from the registers and the spill slots.
#pragma once

#include "runtime/outcome.h"

namespace krait::jit {

// `registers` has the general ones and then those for floats. `stack` is the function's stack
// pointer, and `address` is any in its code.
Outcome leave(ThreadState& thread, uint32_t exit, const uint64_t* registers, const uint64_t* stack,
              const void* address);

// Destroys an object, for a release that is kUnprepared. All that the exit needs is in spill slots.
// The outcome is kEnded if the code may go on.
Outcome destroy_unprepared(ThreadState& thread, uint32_t exit, KrObject& object,
                           const uint64_t* stack);

// For `-X stress=guards`: instructions until the next exit.
inline int64_t stress_countdown = 1;

}  // namespace krait::jit
