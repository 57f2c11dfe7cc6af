// The `-X` options of this backend.
#pragma once

#include <krait/result.h>

namespace krait::quicken {

struct Settings {
  // `-X warmup=N`: code is left to `eval_switch` for this many calls, or turns of a loop.
  uint32_t warm_up = 8;
  // `-X globals=indexed`, as against `versioned`.
  bool indexes_globals = false;
  // `-X sites`: each operation counts its runs and misses, and notes what it met.
  bool records_sites = false;
  // `-X steady_runs=N`: it stops counting after this many runs without a miss, until the next.
  uint32_t steady_runs = 0;  // zero for never

  // These three are for `-X stress`.
  uint32_t first_countdown = 2;  // the run at which a site is first specialized
  bool fails_guards = false;
  bool swaps_backends = false;

  bool wants_probes() const { return records_sites || fails_guards || swaps_backends; }
};

inline Settings settings;

// Raises ValueError for an option that makes no sense.
Status read_settings(Thread& thread);

}  // namespace krait::quicken
