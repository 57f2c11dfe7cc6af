// Rewrites that look at one instruction and its neighbor.
#include "flow/folder.h"
#include "flow/passes.h"

namespace krait::codegen {
namespace {

// Jumps can form a cycle, as in `while True: pass`.
constexpr int kLongestJumpChain = 10000;

// Sends the jump that ends `block` past a jump that it lands on.
bool thread_jump(Block& block) {
  Instruction& jump = block.last();
  if (!is_jump(jump.opcode) || jump.target->empty()) {
    return false;
  }
  const Instruction landing = jump.target->instructions.front();
  Opcode opcode = jump.opcode;
  bool keeps_value = opcode == kJumpIfFalse || opcode == kJumpIfTrue;
  if (keeps_value && landing.opcode == (opcode == kJumpIfFalse ? kJumpIfTrue : kJumpIfFalse)) {
    jump.target = jump.target->next;
    return true;
  }

  bool can_skip = false;
  if (is_unconditional_jump(opcode)) {
    can_skip = is_unconditional_jump(landing.opcode);
    opcode = landing.opcode == kJump ? kJump : opcode;
  } else if (keeps_value || is_conditional_jump(opcode)) {
    can_skip = landing.opcode == kJump || (keeps_value && landing.opcode == opcode);
  }
  if (!can_skip || landing.target == jump.target) {
    return false;
  }
  // The NOP keeps the line of the first jump.
  Block* handler = jump.handler;
  jump.become(KR_NOP);
  block.append_new({opcode, 0, landing.span, landing.target, handler});
  return true;
}

// Replaces the instructions at `position` and after it by one, with the position of the second.
void merge_forward(Block& block, int position, Opcode opcode, int argument) {
  block.instructions[position].become(KR_NOP);
  block.instructions[position + 1].become(opcode, argument);
}

void simplify(Folder& folder, Block& block, int position) {
  Instruction& instruction = block.instructions[position];
  int argument = instruction.argument;
  Opcode next = block.opcode_at(position + 1);
  auto following = [&]() -> Instruction& { return block.instructions[position + 1]; };

  switch (instruction.opcode) {
    case KR_BUILD_TUPLE:
      if (next == KR_UNPACK_SEQUENCE && following().argument == argument && argument >= 1 &&
          argument <= 3) {
        return merge_forward(block, position, KR_SWAP, argument);
      }
      return folder.fold_tuple(block, position);
    case KR_BUILD_LIST:
    case KR_BUILD_SET:
      return folder.fold_list_or_set(block, position);
    case KR_STORE_FAST:
      if (next == KR_STORE_FAST && following().argument == argument &&
          following().line() == instruction.line()) {
        instruction.become(KR_POP_TOP);
      }
      return;
    case KR_SWAP:
      if (argument == 1) {
        instruction.become(KR_NOP);
      }
      return;
    case KR_LOAD_GLOBAL:
      if (next == KR_PUSH_NULL && (argument & 1) == 0) {
        instruction.argument |= 1;
        following().become(KR_NOP);
      }
      return;
    case KR_COMPARE_OP:
      if (next == KR_TO_BOOL) {
        merge_forward(block, position, KR_COMPARE_OP, argument | kCompareAsBool);
      }
      return;
    case KR_IS_OP:
    case KR_CONTAINS_OP:
      if (next == KR_TO_BOOL || next == KR_UNARY_NOT) {
        merge_forward(block, position, instruction.opcode, argument ^ (next == KR_UNARY_NOT));
      }
      return;
    case KR_TO_BOOL:
      if (next == KR_TO_BOOL) {
        instruction.become(KR_NOP);
      }
      return;
    case KR_UNARY_NOT:
      if (next == KR_TO_BOOL) {
        return merge_forward(block, position, KR_UNARY_NOT, 0);
      }
      if (next == KR_UNARY_NOT) {
        return merge_forward(block, position, KR_NOP, 0);
      }
      [[fallthrough]];
    case KR_UNARY_INVERT:
    case KR_UNARY_NEGATIVE:
      return folder.fold_unary(block, position);
    case KR_CALL_INTRINSIC_1:
      if (argument == KR_INTRINSIC_UNARY_POSITIVE) {
        folder.fold_unary(block, position);
      } else if (argument == KR_INTRINSIC_LIST_TO_TUPLE) {
        folder.fold_collected(block, position);
        if (instruction.opcode == KR_CALL_INTRINSIC_1 && next == KR_GET_ITER) {
          instruction.become(KR_NOP);
        }
      }
      return;
    case KR_LIST_APPEND:
    case KR_SET_ADD:
      if (argument == 1 && (next == KR_GET_ITER || next == KR_CONTAINS_OP)) {
        folder.fold_collected(block, position);
      }
      return;
    case KR_BINARY_OP:
      return folder.fold_binary(block, position);
    default:
      return;
  }
}

Opcode superinstruction(Opcode first, Opcode second) {
  if (first == KR_LOAD_FAST && second == KR_LOAD_FAST) {
    return KR_LOAD_FAST_LOAD_FAST;
  }
  if (first == KR_STORE_FAST && second == KR_LOAD_FAST) {
    return KR_STORE_FAST_LOAD_FAST;
  }
  return first == KR_STORE_FAST && second == KR_STORE_FAST ? KR_STORE_FAST_STORE_FAST : KR_NOP;
}

}  // namespace

void simplify_instructions(Host host, Graph& graph, ConstantPool& constants) {
  Folder folder(host, constants);
  for (Block& block : graph) {
    folder.fold_tests(block);
  }
  for (Block& block : graph) {
    if (block.empty()) {
      continue;
    }
    for (int position = 0; position < block.size(); ++position) {
      simplify(folder, block, position);
    }
    int steps = 0;
    while (steps < kLongestJumpChain && thread_jump(block)) {
      ++steps;
    }
    simplify_swaps(block);
  }
}

void form_superinstructions(Graph& graph) {
  for (Block& block : graph) {
    for (int position = 0; position + 1 < block.size(); ++position) {
      Instruction& first = block.instructions[position];
      Instruction& second = block.instructions[position + 1];
      Opcode pair = superinstruction(first.opcode, second.opcode);
      if (pair == KR_NOP || first.argument >= 16 || second.argument >= 16) {
        continue;
      }
      if (first.line() == second.line() || first.line() < 0 || second.line() < 0) {
        first.become(pair, first.argument << 4 | second.argument);
        second.become(KR_NOP);
      }
    }
  }
  remove_redundant_nops(graph);
}

}  // namespace krait::codegen
