#include "passes/passes.h"

namespace krait::jit {
namespace {

class Replacements {
 public:
  explicit Replacements(const Graph& graph) : by_id_(graph.node_count()) {}

  Node* resolve(Node* node) const {
    while (by_id_[node->id] != nullptr) {
      node = by_id_[node->id];
    }
    return node;
  }

  bool replace_if_trivial(Node* phi) {
    Node* only = nullptr;
    for (Node* const input : phi->inputs) {
      Node* const value = resolve(input);
      if (value != phi && only != nullptr && value != only) {
        return false;
      }
      only = value != phi ? value : only;
    }
    by_id_[phi->id] = only;
    return true;
  }

 private:
  std::vector<Node*> by_id_;
};

}  // namespace

void remove_trivial_phis(Graph& graph) {
  Replacements replacements(graph);
  size_t total = 0;
  for (size_t removed = 1; removed != 0; total += removed) {
    removed = 0;
    for (Block* block : graph.blocks) {
      removed += std::erase_if(block->phis,
                               [&](Node* phi) { return replacements.replace_if_trivial(phi); });
    }
  }
  if (total == 0) {
    return;
  }
  for (Block* block : graph.blocks) {
    for (const auto* nodes : {&block->phis, &block->nodes}) {
      for (Node* node : *nodes) {
        node->for_each_use([&](Node*& used) { used = replacements.resolve(used); });
      }
    }
  }
}

}  // namespace krait::jit
