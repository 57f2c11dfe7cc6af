// The `-X` options of this backend.
#pragma once

#include <krait/result.h>

namespace krait::quicken {

struct Settings {
  // `-X warmup=N`: code is left to `eval_switch` for this many calls, or turns of a loop.
  uint32_t warm_up = 8;
  // `-X globals=indexed`, as against `versioned`.
  bool indexes_globals = false;
};

inline Settings settings;

// Raises ValueError for an option that makes no sense.
Status read_settings(Thread& thread);

}  // namespace krait::quicken
