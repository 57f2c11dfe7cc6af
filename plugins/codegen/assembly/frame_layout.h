// Where the variables are in a frame: locals, then cells that are no locals, then free variables.
#pragma once

#include "flow/graph.h"

namespace krait::codegen {

struct FrameLayout {
  explicit FrameLayout(Memory& memory) : names(&memory), kinds(&memory) {}

  std::pmr::vector<KrText> names;
  std::pmr::vector<uint8_t> kinds;  // KrVariableKind
};

// Also renumbers the cell instructions, and adds those that set the frame up.
FrameLayout lay_out_frame(Graph& graph, const Code& code);

}  // namespace krait::codegen
