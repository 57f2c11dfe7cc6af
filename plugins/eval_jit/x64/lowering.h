// From the graph to x86-64. Nothing outside this folder knows the processor.
#pragma once

#include <optional>

#include "tiers/version.h"
#include "x64/code_memory.h"

namespace krait::jit {

struct MachineCode {
  // Where the code of a node starts.
  struct Span {
    const Node* node;
    uint32_t start;
  };

  std::vector<uint8_t> bytes;
  std::vector<Relocation> relocations;
  Tables tables;
  std::vector<Span> spans;
  uint32_t side_paths_start;
};

// Nothing if it is too large.
std::optional<MachineCode> lower(Graph& graph);

}  // namespace krait::jit
