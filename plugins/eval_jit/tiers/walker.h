// A plain interpreter, which takes a frame from where compiled code was left to the next place
// where it can be entered. It records feedback on the way, so the next compilation knows that path
// too.
#pragma once

#include <layouts/frames.h>

namespace krait::jit {

// Each runs `thread.frame`, which is portable, and returns an event as KrBackend's `run` does.

// From its `position`. `previous` is as in KR_EVENT_START.
KrEvent walk(ThreadState& thread, Value previous = {});
// The instruction at its `position` has been waiting for `result`, as its `backend_word` says. A
// null one stands for an exception.
KrEvent walk_after_waiting(ThreadState& thread, Value result);

}  // namespace krait::jit
