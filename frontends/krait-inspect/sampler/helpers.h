// Compiled code calls a helper that can run no other code, such as a dict's lookup or `sin`,
// without writing its position or making frames for inlined calls. Only the return address tells of
// those.
#pragma once

#include <cstdint>

namespace krait::sampler {

// Notes where the helpers are: in Krait's plugins, and in the C library. Call it before the next.
void find_helpers();

// For a signal handler: an address within the call that led to the helpers in which the thread was
// interrupted. Zero if it is in none, or is too deep in them.
uintptr_t find_caller_of_helper(uintptr_t interrupted_address);

}  // namespace krait::sampler
