#include "passes/passes.h"

namespace krait::jit {
namespace {

std::vector<uint32_t> count_uses(const Graph& graph) {
  std::vector<uint32_t> counts(graph.node_count());
  for (const Block* block : graph.blocks) {
    for (const auto* nodes : {&block->phis, &block->nodes}) {
      for (Node* node : *nodes) {
        node->for_each_use([&](const Node* used) { ++counts[used->id]; });
      }
    }
  }
  return counts;
}

// A byte is loaded without a sign, and would be compared with one.
bool suits_width(const Node& test, const Node& load) {
  const bool is_signed =
      test.condition >= Condition::kLess && test.condition <= Condition::kGreater;
  return load.width == sizeof(Value) ||
         (test.inputs[1]->is_constant() && (load.width != 1 || !is_signed));
}

bool can_fuse(const Node& load, const Node& test) {
  const bool is_test = test.op == Op::kTest || test.op == Op::kGuard || test.op == Op::kBranch;
  return is_test && load.op == Op::kLoad && load.scale == 0 && test.inputs[0] == &load &&
         suits_width(test, load);
}

}  // namespace

void fuse_loads(Graph& graph) {
  const std::vector<uint32_t> use_counts = count_uses(graph);
  for (Block* block : graph.blocks) {
    for (size_t i = 1; i < block->nodes.size(); ++i) {
      Node*& load = block->nodes[i - 1];
      Node& test = *block->nodes[i];
      if (use_counts[load->id] == 1 && can_fuse(*load, test)) {
        test.inputs[0] = load->inputs[0];
        test.width = load->width;
        test.number = load->number;
        load = nullptr;
      }
    }
    std::erase(block->nodes, nullptr);
  }
}

}  // namespace krait::jit
