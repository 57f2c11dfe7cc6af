#pragma once

#include "krait/abi/launch.h"

namespace krait::launcher {

// Reads the options of a `krait` command, points the core at the plugins and starts the runtime.
// Returns the exit status.
int run_command(KrStringList argv);

}  // namespace krait::launcher
