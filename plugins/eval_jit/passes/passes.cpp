#include "passes/passes.h"

#include <cassert>

namespace krait::jit {

void optimize(Graph& graph) {
  assert(find_fault(graph) == nullptr);
  for (const auto pass : {remove_trivial_phis, remove_dead_nodes, fuse_loads}) {
    pass(graph);
    assert(find_fault(graph) == nullptr);
  }
}

}  // namespace krait::jit
