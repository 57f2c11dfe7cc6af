// The passes over the flow graph. `finish_code` runs them in order.
#pragma once

#include "flow/graph.h"

namespace krait::codegen {

// Optimizes and assembles `code`, whose instructions are complete.
KrConstant finish_code(Host host, Code& code, KrText filename, Memory& memory);

// handlers.cpp
void assign_handlers(Graph& graph);
void move_cold_blocks_to_end(Graph& graph);

// cleanup.cpp
void remove_unreachable_blocks(Graph& graph);
void remove_redundant_nops(Graph& graph);
void remove_discarded_loads(Graph& graph);
void remove_redundant_nops_and_jumps(Graph& graph);

// lines.cpp
void inline_small_exits(Graph& graph);
void resolve_lines(Graph& graph);

// peephole.cpp
void simplify_instructions(Host host, Graph& graph, ConstantPool& constants);
void form_superinstructions(Graph& graph);

// swaps.cpp
void simplify_swaps(Block& block);

// unbound_locals.cpp
void check_unbound_locals(Graph& graph, const Code& code);

// lowering.cpp
void expand_value_jumps(Graph& graph);
int measure_stack(Host host, Graph& graph);
void lower_pseudo_instructions(Graph& graph);
void make_branches_go_forward(Graph& graph);

}  // namespace krait::codegen
