// Encodes a finished flow graph.
#pragma once

#include <string>

#include "flow/graph.h"

namespace krait::codegen {

struct Assembly {
  std::string bytecode;
  std::string location_table;
  std::string exception_table;
};

Assembly assemble(Graph& graph, int first_line);

}  // namespace krait::codegen
