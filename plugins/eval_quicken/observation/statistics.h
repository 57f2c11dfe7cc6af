// What `--stats` reports. Only the slow paths count, so it costs next to nothing, and is always on.
#pragma once

#include "machine/specialization.h"

namespace krait::quicken {

// A site keeps the reason for a failure as a number, which is zero for none.
uint8_t number_of(const char* reason);
const char* reason_of(const Site& site);

void count(uint64_t Tally::*counter, const Specialization& specialization);
void count_failure(const Site& site);

// See KrBackend.
Ref statistics(Thread& caller);

}  // namespace krait::quicken
