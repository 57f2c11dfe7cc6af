// Attributes at sites that meet many classes, and globals. All but the last may run any code, and
// give null for an exception.
#pragma once

#include <layouts/internals.h>

namespace krait::jit {

Value load_any_attribute(ThreadState& thread, Value owner, Value name);
Value store_any_attribute(ThreadState& thread, Value owner, Value name, Value value);
// These two work on the frame's stack, as `run_meaning` does.
Value load_any_method(ThreadState& thread, Value* operands, Value name);
Value load_super_method(ThreadState& thread, Value* operands, uint32_t argument);

// Whether the name's value may be replaced in its entry. The name is given by its bits.
int64_t is_unwatched(Value dict, int64_t name_bits);

}  // namespace krait::jit
