#include "passes/passes.h"

namespace krait::jit {

void remove_dead_nodes(Graph& graph) {
  std::vector<bool> is_needed(graph.node_count());
  std::vector<Node*> pending;
  const auto need = [&](Node* node) {
    if (!is_needed[node->id]) {
      is_needed[node->id] = true;
      pending.push_back(node);
    }
  };
  // A node that exits stays too, since the builder has relied on what it checks.
  for (const Block* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (has_trait(node->op, kHasEffect | kExits)) {
        need(node);
      }
    }
  }
  while (!pending.empty()) {
    Node* const node = pending.back();
    pending.pop_back();
    node->for_each_use(need);
  }
  const auto is_dead = [&](const Node* node) { return !is_needed[node->id]; };
  for (Block* block : graph.blocks) {
    std::erase_if(block->phis, is_dead);
    std::erase_if(block->nodes, is_dead);
  }
}

}  // namespace krait::jit
