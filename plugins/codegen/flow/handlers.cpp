// Entering a `try` costs nothing at run time: each instruction is told its handler here, and the
// handlers are moved out of the way.
//
// An instruction that a later pass adds takes the handler of the one that it stands for, though the
// exception table may not list it: see `listed_handler` in the assembler.
#include "flow/passes.h"

namespace krait::codegen {
namespace {

// On RESUME: only the generator's own handler is active, so closing it need not run any code.
constexpr int kResumeOutsideTry = 4;

void mark_cold_blocks(Graph& graph) {
  auto spread = [](Worklist& worklist, bool Block::*mark) {
    while (Block* block = worklist.take()) {
      block->*mark = true;
      worklist.add(block->falls_through() ? block->next : nullptr);
      worklist.add(block->jump_target());
    }
  };
  Worklist worklist(graph);
  worklist.add(&graph.entry());
  spread(worklist, &Block::is_warm);
  for (Block& block : graph) {
    worklist.add(block.is_handler ? &block : nullptr);
  }
  spread(worklist, &Block::is_cold);
}

}  // namespace

void assign_handlers(Graph& graph) {
  if (!graph.has_setups()) {
    return;
  }
  // `outer_handler` is the handler that is active where a block starts. For a handler itself, that
  // links it to the next one out.
  Worklist worklist(graph);
  auto reach = [&worklist](Block* block, Block* handler) {
    if (worklist.add(block)) {
      block->outer_handler = handler;
    }
  };
  reach(&graph.entry(), nullptr);
  while (Block* block = worklist.take()) {
    Block* handler = block->outer_handler;
    bool yields_outside_try = false;
    for (Instruction& instruction : block->instructions) {
      if (is_setup(instruction.opcode)) {
        reach(instruction.target, handler);
        handler = instruction.target;
        handler->is_handler = true;
        handler->receives_position = instruction.opcode != kSetupFinally;
      } else if (instruction.opcode == kPopBlock) {
        handler = handler->outer_handler;
        instruction.become(KR_NOP);
      } else {
        instruction.handler = handler;
        if (instruction.opcode == KR_YIELD_VALUE) {
          yields_outside_try = handler != nullptr && handler->outer_handler == nullptr;
        } else if (instruction.opcode == KR_RESUME && yields_outside_try) {
          instruction.argument |= kResumeOutsideTry;
        }
      }
    }
    reach(block->jump_target(), handler);
    reach(block->falls_through() ? block->next : nullptr, handler);
  }
}

void move_cold_blocks_to_end(Graph& graph) {
  if (!graph.has_setups()) {
    return;
  }
  mark_cold_blocks(graph);
  for (Block& block : graph) {
    Block* successor = block.next;
    if (block.is_cold && block.falls_through() && successor != nullptr && successor->is_warm) {
      Block& bridge = graph.insert_after(block);
      bridge.append({kJumpNoInterrupt, 0, kNoSpan, successor});
      bridge.is_cold = true;
      bridge.predecessor_count = 1;
    }
  }

  Block* cold = nullptr;
  Block** cold_end = &cold;
  Block** warm_end = &graph.entry().next;
  for (Block* block = graph.entry().next; block != nullptr; block = block->next) {
    Block**& end = block->is_cold ? cold_end : warm_end;
    *end = block;
    end = &block->next;
  }
  *cold_end = nullptr;
  *warm_end = cold;
  if (cold != nullptr) {
    remove_redundant_nops_and_jumps(graph);
  }
}

}  // namespace krait::codegen
