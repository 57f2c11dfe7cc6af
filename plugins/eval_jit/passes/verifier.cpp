// The rules of the IR, as tests.
#include <algorithm>

#include "passes/passes.h"

namespace krait::jit {
namespace {

class Verifier {
 public:
  explicit Verifier(const Graph& graph)
      : graph_(graph), dominators_(graph.blocks.size()), homes_(graph.node_count()) {}

  const char* find_fault() {
    for (const Block* block : graph_.blocks) {
      if (const char* fault = check_shape(*block)) {
        return fault;
      }
      find_dominator(*block);
      if (const char* fault = check_nodes(*block)) {
        return fault;
      }
    }
    for (const Block* block : graph_.blocks) {
      if (const char* fault = check_phis(*block)) {
        return fault;
      }
    }
    return nullptr;
  }

 private:
  static const char* check_shape(const Block& block) {
    if (block.nodes.empty() || !has_trait(block.nodes.back()->op, kEndsBlock)) {
      return "a block has no end";
    }
    if (block.index != 0 &&
        (block.predecessors.empty() || block.predecessors[0]->index >= block.index)) {
      return "a block comes before all of its predecessors";
    }
    for (const Block* successor : block.successors()) {
      if (successor->index == Block::kUnplaced ||
          std::ranges::count(successor->predecessors, &block) != 1) {
        return "an edge is known at one end only";
      }
      if (block.successors().size() == 2 && successor->predecessors.size() != 1) {
        return "a branch leads straight to a merge";
      }
    }
    return nullptr;
  }

  // Back edges have no say, since each loop is entered at its header.
  void find_dominator(const Block& block) {
    uint32_t common = block.index != 0 ? block.predecessors[0]->index : 0;
    for (const Block* predecessor : block.predecessors) {
      for (uint32_t other = predecessor->index; other < block.index && other != common;) {
        uint32_t& later = other > common ? other : common;
        later = dominators_[later];
      }
    }
    dominators_[block.index] = common;
  }

  bool is_at_hand(const Node& value, const Block& user) const {
    if (has_trait(value.op, kIsFloating)) {
      return true;
    }
    const Block* const home = homes_[value.id];
    uint32_t index = user.index;
    while (home != nullptr && index > home->index) {
      index = dominators_[index];
    }
    return value.has_result && home != nullptr && index == home->index;
  }

  const char* check_nodes(const Block& block) {
    for (const Node* phi : block.phis) {
      homes_[phi->id] = &block;
    }
    for (Node* node : block.nodes) {
      bool has_all = true;
      node->for_each_use([&](const Node* used) { has_all &= is_at_hand(*used, block); });
      if (!has_all) {
        return "a value is used where it may not have been defined";
      }
      if (has_trait(node->op, kExits) && node->snapshot == nullptr) {
        return "an exit has no snapshot";
      }
      if (has_trait(node->op, kEndsBlock) && node != block.nodes.back()) {
        return "a block goes on past its end";
      }
      if (!has_suitable_inputs(*node)) {
        return "a float is taken for a word, or the reverse";
      }
      homes_[node->id] = &block;
    }
    return nullptr;
  }

  static bool has_suitable_inputs(const Node& node) {
    const bool wants_floats = (node.op >= Op::kFloatAdd && node.op <= Op::kFloatMagnitude) ||
                              node.op == Op::kFloatToInt || node.op == Op::kBox ||
                              node.op == Op::kAllocateBox ||
                              node.condition >= Condition::kFloatEqual;
    return node.op == Op::kCall || node.op == Op::kStore ||
           std::ranges::all_of(node.inputs,
                               [&](const Node* input) { return input->is_float == wants_floats; });
  }

  const char* check_phis(const Block& block) const {
    for (const Node* phi : block.phis) {
      if (phi->inputs.size() != block.predecessors.size()) {
        return "a phi lacks an input";
      }
      for (size_t i = 0; i < phi->inputs.size(); ++i) {
        const Node& input = *phi->inputs[i];
        if (!is_at_hand(input, *block.predecessors[i]) || input.is_float != phi->is_float) {
          return "a phi has an unsuitable input";
        }
      }
    }
    return nullptr;
  }

  const Graph& graph_;
  std::vector<uint32_t> dominators_;  // the nearest, by the blocks' indices
  std::vector<const Block*> homes_;   // by the nodes' ids, once they have been met
};

}  // namespace

const char* find_fault(const Graph& graph) {
  return Verifier(graph).find_fault();
}

}  // namespace krait::jit
