// The time that a checked module spends without the GIL.
#pragma once

#include <krait/value.h>

namespace krait::checker {

// In place of `release_gil` and `acquire_gil`.
void step_aside(KrThread* thread);
void step_back(KrThread* thread);

// Before each call of a service. If that needs the GIL and the thread lacks it, this reports the
// mistake. A thread that had given the GIL up gets it back early, so that the call does no harm.
void insist_on_gil(const char* service);

}  // namespace krait::checker
