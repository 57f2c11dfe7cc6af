// Calls from compiled code. A Python callee runs to its end before these return, so they nest on
// the native stack. Results are owned, and null for an exception.
#pragma once

#include <semantics/semantics.h>

#include "runtime/outcome.h"

namespace krait::jit {

// ---- These consume their operands, which lie on the frame's stack ----

// It leaves the instruction's results there, and gives None. If it fails, it leaves `count` values
// or nulls, since a handler may want those that the instruction only looks at.
Value run_meaning(ThreadState& thread, Value* operands, size_t count, semantics::Meaning meaning,
                  uint32_t argument);
// For CALL and CALL_KW, whose argument is `count`. They leave nothing.
Value call_on_stack(ThreadState& thread, Value* operands, size_t count);
Value call_with_names_on_stack(ThreadState& thread, Value* operands, size_t count);

// ---- These borrow theirs ----

Value call_with_borrowed(ThreadState& thread, Value function, Items arguments);
Value match_and_call(Thread& thread, const Value* values, size_t count, Value keywords,
                     Native& native);
// The class is the first of the values.
Value call_builtin_class(Thread& thread, const Value* values, size_t count, Value keywords);

// What is left to do for a callee that has ended in another way than kEnded. Its frame has only
// borrowed its function.
Value finish_call(ThreadState& thread, KrFrame& callee, Value value, Outcome::Kind kind);
// Goes on from an event until `frame` has been left, and gives the event with which it was.
KrEvent drive_until_left(ThreadState& thread, const KrFrame& frame, KrEvent event);

}  // namespace krait::jit
