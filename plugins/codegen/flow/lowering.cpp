// The last passes, after which only unconditional jumps are not yet real instructions.
#include "flow/passes.h"

namespace krait::codegen {
namespace {

int stack_effect(const Instruction& instruction) {
  const int arg = instruction.argument;
  switch (instruction.opcode) {
#define KR_INSTRUCTION(name, number, caches, popped, pushed, traits) \
  case number:                                                       \
    return (pushed) - (popped);
#include "krait/abi/instructions.def"
#undef KR_INSTRUCTION
    case kLoadClosure:
      return 1;
    case kStoreFastMaybeNull:
      return -1;
    default:
      return 0;
  }
}

// How much deeper the stack is at the start of the handler than at its setup.
int handler_effect(Opcode setup) {
  return setup == kSetupCleanup ? 2 : 1;
}

Opcode opposite_branch(Opcode opcode) {
  switch (opcode) {
    case KR_POP_JUMP_IF_FALSE:
      return KR_POP_JUMP_IF_TRUE;
    case KR_POP_JUMP_IF_TRUE:
      return KR_POP_JUMP_IF_FALSE;
    case KR_POP_JUMP_IF_NONE:
      return KR_POP_JUMP_IF_NOT_NONE;
    default:
      return KR_POP_JUMP_IF_NONE;
  }
}

}  // namespace

void expand_value_jumps(Graph& graph) {
  for (Block& block : graph) {
    Opcode opcode = block.last_opcode();
    if (opcode == kJumpIfFalse || opcode == kJumpIfTrue) {
      Instruction branch = block.last();
      branch.opcode = opcode == kJumpIfFalse ? KR_POP_JUMP_IF_FALSE : KR_POP_JUMP_IF_TRUE;
      block.last().become(KR_COPY, 1);
      block.append({KR_TO_BOOL, 0, branch.span, nullptr, branch.handler});
      block.append(branch);
    }
  }
}

int measure_stack(Host host, Graph& graph) {
  Worklist worklist(graph);
  int deepest = 0;
  auto reach = [&](Block* block, int depth) {
    if (worklist.add(block)) {
      block->start_depth = depth;
      deepest = std::max(deepest, depth);
    } else if (block != nullptr && block->start_depth != depth) {
      host.fail(KR_INVALID_TREE, "Invalid CFG, inconsistent stackdepth", kNoSpan);
    }
  };
  reach(&graph.entry(), 0);
  while (Block* block = worklist.take()) {
    int depth = block->start_depth;
    for (const Instruction& instruction : block->instructions) {
      depth += stack_effect(instruction);
      if (depth < 0) {
        host.fail(KR_INVALID_TREE, "Invalid CFG, stack underflow", kNoSpan);
      }
      deepest = std::max(deepest, depth);
      if (instruction.target == nullptr) {
        continue;
      }
      if (is_setup(instruction.opcode)) {
        reach(instruction.target, depth + handler_effect(instruction.opcode));
      } else if (instruction.opcode != KR_END_ASYNC_FOR) {
        reach(instruction.target, depth);
      }
    }
    reach(block->falls_through() ? block->next : nullptr, depth);
  }
  return deepest;
}

void lower_pseudo_instructions(Graph& graph) {
  for (Block& block : graph) {
    for (Instruction& instruction : block.instructions) {
      if (is_setup(instruction.opcode)) {
        instruction.become(KR_NOP);
      } else if (instruction.opcode == kLoadClosure) {
        instruction.opcode = KR_LOAD_FAST;
      } else if (instruction.opcode == kStoreFastMaybeNull) {
        instruction.opcode = KR_STORE_FAST;
      }
    }
  }
  remove_redundant_nops_and_jumps(graph);
}

// A branch backwards becomes the opposite branch over a jump. NOT_TAKEN marks the way on.
void make_branches_go_forward(Graph& graph) {
  graph.clear_visits();
  for (Block& block : graph) {
    block.is_visited = true;
    if (!is_conditional_jump(block.last_opcode())) {
      continue;
    }
    const Instruction branch = block.last();
    if (branch.target->is_visited) {
      block.last().opcode = opposite_branch(branch.opcode);
      block.last().target = block.next;
      Block& detour = graph.insert_after(block);
      detour.append_new({KR_NOT_TAKEN, 0, branch.span, nullptr, branch.handler});
      detour.append_new({kJump, 0, branch.span, branch.target, branch.handler});
    } else {
      block.append_new({KR_NOT_TAKEN, 0, branch.span, nullptr, branch.handler});
    }
  }
}

}  // namespace krait::codegen
