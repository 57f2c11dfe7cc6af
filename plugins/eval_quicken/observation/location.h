// For a sampling profiler. The current operation's address is in a processor register, and the
// frame's `position` is stale until other code runs. So operations count as machine code.
#pragma once

#include <layouts/machine_code.h>

namespace krait::quicken {

extern const MachineCodeService location_table;

}  // namespace krait::quicken
