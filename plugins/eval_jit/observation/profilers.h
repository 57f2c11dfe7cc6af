// Telling profilers what machine code stands for.
#pragma once

#include <layouts/machine_code.h>

#include "tiers/version.h"

namespace krait::jit {

// With `-X perf`, adds its name to the file in which Linux's `perf` looks for such names.
void tell_perf(const Version& version);
// See MachineCodeService.
size_t locate(uintptr_t address, CodePosition* positions, size_t room);

}  // namespace krait::jit
