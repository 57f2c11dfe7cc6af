// Going through a function's bytecode, stretch by stretch and loop by loop.
#pragma once

#include "builder/builder.h"

namespace krait::jit {

// Builds the whole graph, unless the attempt finds that it has guessed wrong.
void build_graph(Builder& b);
// Builds the innermost frame's code, from its `resume` on. No path is current afterwards.
void build_scope(Builder& b, const FlowGraph& flow);
// Builds each of the loop's stretches once, and leaves its back edges pending at the header.
void build_members(Builder& b, Scope& scope, uint32_t loop);
// In loops.cpp.
void build_loop(Builder& b, Scope& scope, uint32_t loop);

}  // namespace krait::jit
