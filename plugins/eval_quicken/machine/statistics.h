// What `--stats` reports. Only the slow paths count, so handlers are the same with it on or off.
#pragma once

#include "machine/dispatch.h"

namespace krait::quicken {

struct Tally {
  uint64_t applied = 0;
  uint64_t missed = 0;
  uint64_t undone = 0;
};

inline bool keeps_statistics = false;

// A site keeps the reason for a failure as a number, which is zero for none.
uint8_t number_of(const char* reason);
const char* reason_of(const Site& site);

Tally& tally_of(const Specialization& specialization);
void count_failure(const Site& site);
void report_statistics();

inline void count(uint64_t Tally::*counter, const Specialization& specialization) {
  if (keeps_statistics) [[unlikely]] {
    ++(tally_of(specialization).*counter);
  }
}

}  // namespace krait::quicken
