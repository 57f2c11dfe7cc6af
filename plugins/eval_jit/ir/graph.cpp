#include "ir/graph.h"

#include <bit>

namespace krait::jit {
namespace {

constexpr size_t kFirstArenaSize = 32 * 1024;

}  // namespace

Graph::Graph()
    : arena_(kFirstArenaSize),
      frame(make_node(Op::kFrame)),
      thread(make_node(Op::kThread)),
      scratch(make_node(Op::kScratch)) {}

Node* Graph::make_node(Op op, std::span<Node* const> inputs) {
  Node* const node = std::pmr::polymorphic_allocator<>(&arena_).new_object<Node>();
  node->op = op;
  node->id = node_count_++;
  node->inputs = copy(inputs);
  return node;
}

Block* Graph::make_block() {
  return std::pmr::polymorphic_allocator<>(&arena_).new_object<Block>(&arena_);
}

void Graph::place(Block& block) {
  block.index = blocks.size();
  blocks.push_back(&block);
}

Node* Graph::find_constant(Constants& known, int64_t bits) {
  Node*& node = known[bits];
  if (node == nullptr) {
    node = make_node(Op::kConstant);
    node->number = bits;
  }
  return node;
}

Node* Graph::constant(Value value) {
  Node* const node = find_constant(values_, static_cast<int64_t>(value.bits));
  node->fact = Fact::of(value);
  return node;
}

Node* Graph::word(int64_t number) {
  return find_constant(words_, number);
}

Node* Graph::float_constant(double number) {
  Node* const node = find_constant(floats_, std::bit_cast<int64_t>(number));
  node->is_float = true;
  node->fact = Fact::immediate_float();
  return node;
}

}  // namespace krait::jit
