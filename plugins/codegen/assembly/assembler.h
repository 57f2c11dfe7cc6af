// Encodes a finished flow graph.
#pragma once

#include <string>

#include "flow/graph.h"

namespace krait::codegen {

struct Assembly {
  std::string_view bytecode;  // in the graph's memory, like the next
  std::string_view location_table;
  std::string exception_table;
};

Assembly assemble(Graph& graph, int first_line);

}  // namespace krait::codegen
