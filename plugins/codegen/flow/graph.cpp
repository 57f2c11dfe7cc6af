#include "flow/graph.h"

namespace krait::codegen {

void Block::shrink(int new_size) {
  for (; size() > new_size; instructions.pop_back()) {
    vacated.push_back(last().handler != nullptr && !last().is_unlisted);
  }
}

void Block::append(Instruction instruction) {
  instructions.push_back(instruction);
  if (!vacated.empty()) {
    vacated.pop_back();
  }
}

void Block::append_new(Instruction instruction) {
  instruction.is_unlisted = vacated.empty() || !vacated.back();
  append(instruction);
}

Graph::Graph(const Code& code)
    : memory_(2 * sizeof(Instruction) * code.instructions.size() + 1024), entry_(make_block()) {
  std::vector<bool> is_used(code.label_count);
  for (const Instruction& instruction : code.instructions) {
    if (is_jump(instruction.opcode) || is_setup(instruction.opcode)) {
      is_used[instruction.argument] = true;
    }
  }

  std::vector<Block*> labeled(code.label_count);
  Block* block = entry_;
  const Instruction* next = code.instructions.data();
  const Instruction* end = next + code.instructions.size();
  while (true) {
    for (; next != end && next->opcode == kLabel; ++next) {
      labeled[next->argument] = block;
      block->is_labeled |= is_used[next->argument];
    }
    const Instruction* first = next;
    while (next != end && !(next->opcode == kLabel && is_used[next->argument])) {
      if (ends_block((next++)->opcode)) {
        break;
      }
    }
    block->instructions.reserve(next - first + 1);  // a branch gains a NOT_TAKEN
    for (; first != next; ++first) {
      if (first->opcode != kLabel) {
        block->instructions.push_back(*first);
      }
    }
    if (next == end) {
      break;
    }
    block = &insert_after(*block);
  }

  for (Block& each_block : *this) {
    for (Instruction& instruction : each_block.instructions) {
      if (is_jump(instruction.opcode) || is_setup(instruction.opcode)) {
        instruction.target = labeled[instruction.argument];
      }
    }
  }
}

Block* Graph::make_block() {
  return new (memory_.allocate(sizeof(Block), alignof(Block))) Block(&memory_);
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
