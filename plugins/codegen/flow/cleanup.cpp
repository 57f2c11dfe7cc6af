// Removes what does nothing, without losing a line that a tracer would see.
#include "flow/passes.h"

namespace krait::codegen {
namespace {

int first_line_after(Block& block) {
  if (const Block* next = skip_empty(block.next)) {
    for (const Instruction& instruction : next->instructions) {
      if (instruction.opcode != KR_NOP || instruction.line() >= 0) {
        return instruction.line();
      }
    }
  }
  return -1;
}

// Whether a neighbor has the line of the NOP at `position`, or could be given it.
bool hand_over_line(Block& block, int position, int previous_line) {
  const Instruction& nop = block.instructions[position];
  if (nop.line() < 0 || nop.line() == previous_line) {
    return true;
  }
  if (position + 1 == block.size()) {
    return nop.line() == first_line_after(block);
  }
  Instruction& next = block.instructions[position + 1];
  if (next.line() < 0) {
    next.span = nop.span;
  }
  return next.line() == nop.line();
}

bool remove_nops(Block& block) {
  int size = block.size();
  int kept = 0;
  while (kept < size && block.instructions[kept].opcode != KR_NOP) {
    ++kept;
  }
  for (int position = kept; position < size; ++position) {
    int previous_line = kept == 0 ? -1 : block.instructions[kept - 1].line();
    if (block.instructions[position].opcode != KR_NOP ||
        !hand_over_line(block, position, previous_line)) {
      block.instructions[kept++] = block.instructions[position];
    }
  }
  block.shrink(kept);
  return kept != size;
}

}  // namespace

void remove_unreachable_blocks(Graph& graph) {
  for (Block& block : graph) {
    block.predecessor_count = 0;
  }
  Worklist worklist(graph);
  auto reach = [&worklist](Block* block) {
    if (block != nullptr) {
      ++block->predecessor_count;
      worklist.add(block);
    }
  };
  reach(&graph.entry());
  while (Block* block = worklist.take()) {
    reach(block->falls_through() ? block->next : nullptr);
    if (!graph.has_setups()) {
      reach(block->jump_target());
      continue;
    }
    for (const Instruction& instruction : block->instructions) {
      reach(instruction.target);
    }
  }
  for (Block& block : graph) {
    if (block.predecessor_count == 0) {
      block.shrink(0);
      block.is_handler = false;
    }
  }
}

void remove_redundant_nops(Graph& graph) {
  for (Block& block : graph) {
    remove_nops(block);
  }
}

void remove_discarded_loads(Graph& graph) {
  for (bool changed = true; changed;) {
    changed = false;
    Instruction* previous = nullptr;
    for (Block& block : graph) {
      remove_nops(block);
      if (block.is_labeled) {
        previous = nullptr;
      }
      for (Instruction& instruction : block.instructions) {
        if (instruction.opcode == KR_POP_TOP && previous != nullptr &&
            (loads_constant(previous->opcode) || previous->is(KR_COPY, 1))) {
          previous->become(KR_NOP);
          instruction.become(KR_NOP);
          changed = true;
        }
        previous = &instruction;
      }
    }
  }
}

void remove_redundant_nops_and_jumps(Graph& graph) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Block& block : graph) {
      changed |= remove_nops(block);
    }
    for (Block& block : graph) {
      if (is_unconditional_jump(block.last_opcode()) &&
          skip_empty(block.last().target) == skip_empty(block.next)) {
        block.last().become(KR_NOP);
        changed = true;
      }
    }
  }
}

}  // namespace krait::codegen
