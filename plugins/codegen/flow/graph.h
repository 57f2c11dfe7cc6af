// The control-flow graph: basic blocks, linked in the order in which they will be laid out.
#pragma once

#include <memory_resource>

#include "code.h"

namespace krait::codegen {

// Only the last instruction jumps. Passes delete an instruction by making it a NOP, which is kept
// if it is all that remains of its line; and they delete a block by emptying it.
struct Block {
  explicit Block(std::pmr::memory_resource* memory) : instructions(memory), vacated(memory) {}

  std::pmr::vector<Instruction> instructions;
  // Whether the places past the end, nearest last, held instructions of the exception table.
  std::pmr::vector<bool> vacated;
  Block* next = nullptr;
  int predecessor_count = 0;
  int start_depth = -1;  // of the stack
  int offset = 0;        // in code units
  bool is_labeled = false;
  bool is_visited = false;
  bool is_warm = false;
  bool is_cold = false;
  uint64_t maybe_unbound = 0;  // a bit for each of the first locals

  bool is_handler = false;
  bool receives_position = false;
  Block* outer_handler = nullptr;

  void shrink(int new_size);
  void append(Instruction instruction);
  // For an instruction that a pass makes up. CPython's exception table lists such a one only if it
  // listed the last to have had its place.
  void append_new(Instruction instruction);

  bool empty() const { return instructions.empty(); }
  int size() const { return static_cast<int>(instructions.size()); }
  Instruction& last() { return instructions.back(); }
  Opcode opcode_at(int position) const {
    return position >= 0 && position < size() ? instructions[position].opcode : KR_CACHE;
  }
  Opcode last_opcode() const { return opcode_at(size() - 1); }
  bool falls_through() const {
    return !is_exit(last_opcode()) && !is_unconditional_jump(last_opcode());
  }
  Block* jump_target() const {
    return is_jump(last_opcode()) ? instructions.back().target : nullptr;
  }
};

inline Block* skip_empty(Block* block) {
  while (block != nullptr && block->empty()) {
    block = block->next;
  }
  return block;
}

class Graph {
 public:
  explicit Graph(const Code& code);

  Block& entry() const { return *entry_; }
  Block& insert_after(Block& block);
  void clear_visits();

  struct Iterator {
    Block* block;
    Block& operator*() const { return *block; }
    void operator++() { block = block->next; }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {entry_}; }
  Iterator end() const { return {nullptr}; }

 private:
  Block* make_block();

  // Blocks own nothing but this memory, so they are never destroyed.
  std::pmr::monotonic_buffer_resource memory_;
  Block* entry_;
};

// The blocks that a walk of the graph has yet to process. Each is accepted once.
class Worklist {
 public:
  explicit Worklist(Graph& graph) { graph.clear_visits(); }

  bool add(Block* block) {
    if (block == nullptr || block->is_visited) {
      return false;
    }
    block->is_visited = true;
    pending_.push_back(block);
    return true;
  }

  // Null when there is none left.
  Block* take() {
    if (pending_.empty()) {
      return nullptr;
    }
    Block* block = pending_.back();
    pending_.pop_back();
    return block;
  }

 private:
  std::vector<Block*> pending_;
};

}  // namespace krait::codegen
