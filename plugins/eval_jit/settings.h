// The `-X` options of this backend.
#pragma once

#include <krait/result.h>

namespace krait::jit {

struct Settings {
  // `-X jit=N`: code is compiled after this many calls and turns of its loops.
  uint32_t threshold = 1000;
  bool has_budget = true;        // unless that option is given: see tiers/budget.h
  bool writes_perf_map = false;  // `-X perf`
  bool records_sites = false;    // `-X sites`
  bool fails_guards = false;     // `-X stress=guards`

  // For how much of that it records feedback, at the end.
  uint32_t window() const { return threshold < 8 ? threshold : threshold / 4; }
  // How often a further entry of compiled code is used before it is compiled too.
  uint32_t patience() const { return threshold / 16; }
};

inline Settings settings;

// Raises ValueError for an option that makes no sense.
Status read_settings(Thread& thread);

}  // namespace krait::jit
