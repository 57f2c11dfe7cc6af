#pragma once

#include "krait/abi/launch.h"

namespace krait::launcher {

// What `sys.implementation.name` answers: `krait`, or `cpython`.
enum class Role { kKrait, kDropIn };

// Reads the options of a `krait` command, points the core at the plugins and starts the runtime.
// Returns the exit status.
int run_command(KrStringList argv, Role role = Role::kKrait);

}  // namespace krait::launcher
