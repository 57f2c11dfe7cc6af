// What `--stats` prints. The tables by line are kept only with `-X sites`.
#pragma once

#include <chrono>

#include "tiers/version.h"

namespace krait::jit {

void count_compilation(const Version& version, std::chrono::duration<double> time);
void count_exit(Reason reason, const FrameRecord& frame);

// See KrBackend.
Ref statistics(Thread& thread);

}  // namespace krait::jit
