// From bytecode and feedback to machine code: build the graph, optimize it, lower it, install it.
#pragma once

#include <functional>

#include "tiers/profile.h"
#include "x64/lowering.h"

namespace krait::jit {

// Gives the entry an address. False if the code is too large, or there is no room for more.
bool compile(EntryPoint& entry);
// Compiles it as `compile` would now, but only shows the result. False likewise.
bool rehearse(EntryPoint& entry, const std::function<void(const Graph&, const MachineCode&)>& show);

// Whether it could be inlined, as far as its size goes.
bool is_short(const Code& code);

}  // namespace krait::jit
