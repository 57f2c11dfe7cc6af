// `tracemalloc`: where each block of memory that is in use was allocated.
#pragma once

#include "runtime.h"

namespace krait {

inline constexpr int64_t kMostTracedFrames = 65535;

// Each block keeps so many frames of its traceback. It does nothing if tracing is on already.
void start_tracing_memory(size_t frame_limit);
void stop_tracing_memory();

}  // namespace krait
