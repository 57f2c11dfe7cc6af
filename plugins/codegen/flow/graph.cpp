#include "flow/graph.h"

#include <algorithm>

namespace krait::codegen {

void Block::occupy(std::span<Instruction> room, int size) {
  instructions = room.first(size);
  capacity_ = static_cast<int>(room.size());
  written_ = size;
}

// Leaves `gap` places at the front for the caller to fill.
void Block::move_to_larger(int gap, int capacity) {
  std::span<Instruction> room = allocate<Instruction>(memory_, capacity);
  std::copy_n(instructions.data(), written_, room.data() + gap);
  instructions = room.first(gap + size());
  capacity_ = capacity;
  written_ += gap;
}

void Block::prepend(std::span<const Instruction> first) {
  if (!first.empty()) {
    int gap = static_cast<int>(first.size());
    move_to_larger(gap, gap + capacity_);
    std::copy(first.begin(), first.end(), instructions.begin());
  }
}

void Block::append(const Instruction& instruction) {
  if (size() == capacity_) {
    move_to_larger(0, 2 * capacity_ + 2);
  }
  instructions = {instructions.data(), instructions.size() + 1};
  last() = instruction;
  written_ = std::max(written_, size());
}

void Block::append_new(Instruction instruction) {
  const Instruction* former = instructions.data() + size();
  instruction.is_unlisted = size() == written_ || former->handler == nullptr || former->is_unlisted;
  append(instruction);
}

// The blocks lie side by side in one array. Each has a spare place, since a branch gains a
// NOT_TAKEN.
Graph::Graph(const Code& code, Memory& memory) : memory_(memory), entry_(make_block()) {
  std::span<Block*> labeled = allocate<Block*>(memory, code.is_label_used.size());
  std::span<Instruction> room = allocate<Instruction>(memory, 2 * code.instructions.size() + 1);
  std::span<Instruction*> jumps = allocate<Instruction*>(memory, code.instructions.size());
  size_t jump_count = 0;
  Block* block = entry_;
  int size = 0;
  bool has_ended = false;
  auto close_block = [&] {
    block->occupy(room.first(size + 1), size);
    room = room.subspan(size + 1);
  };

  for (const Instruction& instruction : code.instructions) {
    bool is_label = instruction.opcode == kLabel;
    bool is_target = is_label && code.is_label_used[instruction.argument] != 0;
    if (has_ended || (is_target && size != 0)) {
      close_block();
      block = &insert_after(*block);
      size = 0;
      has_ended = false;
    }
    if (is_label) {
      labeled[instruction.argument] = block;
      block->is_labeled |= is_target;
      continue;
    }
    Instruction& copy = room[size++] = instruction;
    if (is_jump(copy.opcode) || is_setup(copy.opcode)) {
      jumps[jump_count++] = &copy;
    }
    has_ended = ends_block(copy.opcode);
  }
  close_block();

  for (Instruction* jump : jumps.first(jump_count)) {
    jump->target = labeled[jump->argument];
    has_setups_ |= is_setup(jump->opcode);
  }
}

Block* Graph::make_block() {
  return new (allocate<Block>(memory_, 1).data()) Block(memory_);
}

Block& Graph::insert_after(Block& block) {
  Block* inserted = make_block();
  inserted->next = block.next;
  block.next = inserted;
  return *inserted;
}

void Graph::clear_visits() {
  for (Block& block : *this) {
    block.is_visited = false;
  }
}

}  // namespace krait::codegen
