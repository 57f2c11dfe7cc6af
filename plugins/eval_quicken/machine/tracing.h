// The frames of a traced thread. They run a second translation of their code, which has a *mark*
// wherever an event may be due (translator/marks.cpp). A mark that nobody listens for is silent: it
// compares the thread's `trace_epoch` with the one in which it found that out, and goes on.
//
// Such a frame's owner is `traced_backend`. A call or a resumption is quick only if the other code
// is open to the owner of the current frame, so the two translations stay apart at no cost.
#pragma once

#include "machine/specialization.h"

namespace krait::quicken {

struct MarkCache {
  uint64_t silent_in = UINT64_MAX;  // an epoch
  semantics::Events events;
  uint8_t opcode;  // of the instruction that it is about
  Mark kind;
};

// With kJumpIfTrue in its form, it has absorbed the jump that follows.
extern const Specialization kMark;

// The part of `start_running` for a traced thread.
void start_traced(Machine& machine, Value previous);

// The current frame is a traced one, in portable form. This reports the thread's exception and
// unwinds the stack. True if the frame goes on, here or in the fallback.
bool catch_traced(Machine& machine, uint32_t depth, bool is_new);
// The current frame is a traced one, and is resumed with an exception.
void report_if_thrown(Machine& machine);

}  // namespace krait::quicken
