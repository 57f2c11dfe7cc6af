// Proves that bytecode cannot harm a backend, so that no backend need check it.
//
// The compiler's code is trusted. What comes from `code(...)`, `code.replace` or `marshal` is
// verified at its first call, in two passes. `outline` checks each instruction on its own. Then
// control is followed with an `AbstractFrame`, which holds facts where a real frame holds values,
// until the facts at every label have stopped changing.
#pragma once

#include <layouts/internals.h>

namespace krait {

// Sets `is_verified`, or raises a SystemError that names the instruction and its fault.
Status verify_code(Thread& thread, Code& code);

// Whether a portable frame could go on at `position` with the lowest `depth` values of its stack.
bool can_go_on_at(const KrFrame& frame, uint32_t position, size_t depth);

}  // namespace krait
