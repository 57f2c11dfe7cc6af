// Who runs a frame that comes in portable form:
//
//   cold   it is lent to `quicken`, which counts its heat, and lends the coldest on to `switch`
//   warm   likewise, but `quicken` records feedback
//   ripe   compiled code, if there is some for this position; else the walker, for a while
#pragma once

#include "runtime/outcome.h"
#include "tiers/profile.h"

namespace krait::jit {

inline const KrBackend* warm_backend = nullptr;

// Runs or hands over `thread.frame`. `previous` is as in KR_EVENT_START.
KrEvent arrive(ThreadState& thread, Value previous);
// Runs `thread.frame` in machine code. The event is as from KrBackend's `run`.
KrEvent run_compiled(ThreadState& thread, const void* address);
// Likewise, for what is left to do after any outcome but kEnded.
KrEvent carry_on(ThreadState& thread, Outcome outcome);

// These two are as in KrBackend.
void reconsider(KrThread* thread);
void before_variable_write(const KrFrame* frame, uint32_t variable);

}  // namespace krait::jit
