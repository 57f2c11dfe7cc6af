// Gives a line to the instructions that the source does not spell out, such as the return at the
// end of a function. One that several paths share is copied, so that each path has its own line.
#include <algorithm>

#include "flow/passes.h"

namespace krait::codegen {
namespace {

constexpr int kLargestInlinedExit = 4;

bool has_no_line(const Block& block) {
  return std::all_of(block.instructions.begin(), block.instructions.end(),
                     [](const Instruction& instruction) { return instruction.line() < 0; });
}

// A traceback may point at an exit, or at a jump that handles signals.
bool lacks_needed_line(const Block& block) {
  return (is_exit(block.last_opcode()) || block.last_opcode() == kJump) && has_no_line(block);
}

bool inline_target(Block& block) {
  Opcode jump = block.last_opcode();
  if (!is_unconditional_jump(jump)) {
    return false;
  }
  const Block& target = *block.last().target;
  bool is_small_exit = is_exit(target.last_opcode()) && target.size() <= kLargestInlinedExit;
  bool is_lineless_end = !target.falls_through() && has_no_line(target);
  if (&target == &block || (!is_small_exit && !is_lineless_end)) {
    return false;
  }
  block.last().become(KR_NOP);
  for (const Instruction& instruction : target.instructions) {
    block.append(instruction);
  }
  if (jump == kJump && block.last_opcode() == kJumpNoInterrupt) {
    block.last().opcode = kJump;
  }
  return true;
}

void copy_shared_exits(Graph& graph) {
  for (Block& block : graph) {
    Block* target = skip_empty(block.jump_target());
    if (target != nullptr && target->predecessor_count > 1 && lacks_needed_line(*target)) {
      Block& copy = graph.insert_after(*target);
      copy.prepend(target->instructions);
      copy.instructions.front().span = block.last().span;
      copy.is_labeled = true;
      copy.predecessor_count = 1;
      --target->predecessor_count;
      block.last().target = &copy;
    }
  }
  for (Block& block : graph) {
    if (!block.empty() && block.falls_through() && block.next != nullptr &&
        lacks_needed_line(*block.next)) {
      block.next->instructions.front().span = block.last().span;
    }
  }
}

void inherit(Instruction& instruction, KrSpan span) {
  if (instruction.line() == kNoSpan.line) {
    instruction.span = span;
  }
}

void propagate_lines(Graph& graph) {
  for (Block& block : graph) {
    if (block.empty()) {
      continue;
    }
    for (int position = 1; position < block.size(); ++position) {
      inherit(block.instructions[position], block.instructions[position - 1].span);
    }
    for (Block* successor : {block.falls_through() ? block.next : nullptr, block.jump_target()}) {
      if (successor != nullptr && successor->predecessor_count == 1 && !successor->empty()) {
        inherit(successor->instructions.front(), block.last().span);
      }
    }
  }
}

}  // namespace

void inline_small_exits(Graph& graph) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Block& block : graph) {
      changed |= inline_target(block);
    }
  }
}

void resolve_lines(Graph& graph) {
  copy_shared_exits(graph);
  propagate_lines(graph);
}

}  // namespace krait::codegen
