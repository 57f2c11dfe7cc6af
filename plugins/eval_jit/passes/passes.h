// What is done to the graph once it is built. The builder has done the most, as it went.
#pragma once

#include "ir/graph.h"

namespace krait::jit {

// A loop's header is made before its body is known, so a phi may turn out to have one value.
void remove_trivial_phis(Graph& graph);
// Removes the nodes that have no effect, and that nothing with an effect needs.
void remove_dead_nodes(Graph& graph);
// Has a test read memory itself, where the load before it serves nothing else.
void fuse_loads(Graph& graph);

// What is wrong with the graph; or null.
const char* find_fault(const Graph& graph);

// All of the above in turn. A debug build verifies the graph after each.
void optimize(Graph& graph);

}  // namespace krait::jit
