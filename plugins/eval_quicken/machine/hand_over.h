// Passing frames to `eval_switch`: those of a traced thread, and any too large for registers.
#pragma once

#include "machine/machine.h"

namespace krait::quicken {

inline const KrHost* host = nullptr;

// Stops, so that the driver passes the current frame on. It is in portable form. `previous` is as
// in KR_EVENT_START.
void hand_over(Value previous = {});
// Likewise, but the frame comes back at the first back edge after tracing has ended.
void hand_over_for_tracing(Value previous = {});
// False if `eval_switch` is missing.
bool can_hand_over();
// The current frame has been waiting for `result`.
void hand_over_with_result(Value result);
// Makes each frame of the thread leave at its next instruction.
void trap_frames(KrThread* traced);

}  // namespace krait::quicken
