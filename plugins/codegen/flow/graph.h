// The control-flow graph: basic blocks, linked in the order in which they will be laid out.
#pragma once

#include <memory_resource>
#include <utility>

#include "code.h"

namespace krait::codegen {

// All that the passes make for one code object is taken from this, and given back at once.
using Memory = std::pmr::monotonic_buffer_resource;

// Uninitialized.
template <typename T>
std::span<T> allocate(Memory& memory, size_t count) {
  return {static_cast<T*>(memory.allocate(count * sizeof(T), alignof(T))), count};
}

// Only the last instruction jumps. Passes delete an instruction by making it a NOP, which is kept
// if it is all that remains of its line; and they delete a block by emptying it.
struct Block {
  explicit Block(Memory& memory) : memory_(memory) {}

  std::span<Instruction> instructions;
  Block* next = nullptr;
  Block* next_pending = nullptr;  // on a Worklist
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

  // Starts an empty block off with `size` instructions, which lie at the start of `room`.
  void occupy(std::span<Instruction> room, int size);
  void shrink(int new_size) { instructions = instructions.first(new_size); }
  void prepend(std::span<const Instruction> first);
  void append(const Instruction& instruction);
  // For an instruction that a pass makes up. CPython's exception table lists such a one only if it
  // listed the last to have had its place.
  void append_new(Instruction instruction);

  bool empty() const { return instructions.empty(); }
  int size() const { return static_cast<int>(instructions.size()); }
  Instruction& last() { return instructions.back(); }
  Opcode opcode_at(int position) const {
    return position >= 0 && position < size() ? instructions[position].opcode : Opcode{KR_CACHE};
  }
  Opcode last_opcode() const { return opcode_at(size() - 1); }
  bool falls_through() const {
    return !is_exit(last_opcode()) && !is_unconditional_jump(last_opcode());
  }
  Block* jump_target() const {
    return is_jump(last_opcode()) ? instructions.back().target : nullptr;
  }

 private:
  void move_to_larger(int gap, int capacity);

  Memory& memory_;
  int capacity_ = 0;
  int written_ = 0;  // places that hold an instruction, or did before the block shrank
};

inline Block* skip_empty(Block* block) {
  while (block != nullptr && block->empty()) {
    block = block->next;
  }
  return block;
}

class Graph {
 public:
  Graph(const Code& code, Memory& memory);

  Memory& memory() const { return memory_; }
  // Most code has no `try` or the like, which spares it some passes.
  bool has_setups() const { return has_setups_; }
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

  Memory& memory_;  // blocks own nothing else, so they are never destroyed
  Block* entry_;
  bool has_setups_ = false;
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
    block->next_pending = std::exchange(pending_, block);
    return true;
  }

  // Null when there is none left.
  Block* take() {
    return pending_ == nullptr ? nullptr : std::exchange(pending_, pending_->next_pending);
  }

 private:
  Block* pending_ = nullptr;
};

}  // namespace krait::codegen
