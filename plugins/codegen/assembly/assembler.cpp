#include "assembly/assembler.h"

#include <algorithm>

#include "assembly/tables.h"

namespace krait::codegen {
namespace {

// From the SEND of an `async for` to its END_SEND, which is what END_ASYNC_FOR points at.
constexpr int kSendLoopUnits = 5;

int prefix_count(int argument) {
  return (argument > 0xff) + (argument > 0xffff) + (argument > 0xffffff);
}

int unit_count(const Instruction& instruction) {
  return prefix_count(instruction.argument) + 1 + static_cast<int>(cache_units(instruction.opcode));
}

void choose_jump_directions(Graph& graph) {
  graph.clear_visits();
  for (Block& block : graph) {
    block.is_visited = true;
    if (block.jump_target() == nullptr) {
      continue;
    }
    Instruction& jump = block.last();
    jump.argument = 0;
    if (is_unconditional_jump(jump.opcode)) {
      Opcode backward = jump.opcode == kJump ? KR_JUMP_BACKWARD : KR_JUMP_BACKWARD_NO_INTERRUPT;
      jump.opcode = jump.target->is_visited ? backward : KR_JUMP_FORWARD;
    }
  }
}

// Returns the size of the code. A jump that needs a prefix moves what follows, so this repeats.
int place_blocks(Graph& graph) {
  struct Jump {
    Instruction* instruction;
    int end;
  };
  std::pmr::vector<Jump> jumps(&graph.memory());
  while (true) {
    int offset = 0;
    jumps.clear();
    for (Block& block : graph) {
      block.offset = offset;
      for (Instruction& instruction : block.instructions) {
        offset += unit_count(instruction);
        if (instruction.target != nullptr) {
          jumps.push_back({&instruction, offset});
        }
      }
    }
    bool has_grown = false;
    for (auto [jump, end] : jumps) {
      int distance = std::abs(jump->target->offset - end);
      if (jump->opcode == KR_END_ASYNC_FOR) {
        distance -= kSendLoopUnits;
      }
      has_grown |= prefix_count(distance) != prefix_count(jump->argument);
      jump->argument = distance;
    }
    if (!has_grown) {
      return offset;
    }
  }
}

void encode(const Instruction& instruction, char* bytes) {
  for (int prefix = prefix_count(instruction.argument); prefix > 0; --prefix) {
    *bytes++ = KR_EXTENDED_ARG;
    *bytes++ = static_cast<char>(instruction.argument >> 8 * prefix);
  }
  *bytes++ = static_cast<char>(instruction.opcode);
  *bytes = static_cast<char>(instruction.argument);
}

// What the handler of a generator as a whole, or of an inlined comprehension, consists of.
bool only_tidies_up(const Instruction& instruction) {
  Opcode opcode = instruction.opcode;
  return opcode == KR_SWAP || opcode == KR_POP_TOP || opcode == KR_STORE_FAST ||
         opcode == KR_RERAISE ||
         instruction.is(KR_CALL_INTRINSIC_1, KR_INTRINSIC_STOP_ITERATION_ERROR);
}

// Whether an exception that goes to `handler` meets any of the program's own code in this frame.
bool leads_to_program(const Block* handler) {
  for (; handler != nullptr; handler = handler->outer_handler) {
    if (handler->last_opcode() != KR_RERAISE ||
        !std::ranges::all_of(handler->instructions, only_tidies_up)) {
      return true;
    }
  }
  return false;
}

// The table is CPython's, except where that would let an interrupt, which a jump backwards polls
// for, skip a `try` or a `with`.
const Block* listed_handler(const Instruction& instruction) {
  bool is_listed = !instruction.is_unlisted || (instruction.opcode == KR_JUMP_BACKWARD &&
                                                leads_to_program(instruction.handler));
  return is_listed ? instruction.handler : nullptr;
}

KrSpan final_span(Block* block, int position) {
  while (block->instructions[position].line() == kNextSpan.line) {
    const Instruction& instruction = block->instructions[position];
    if (instruction.target != nullptr || is_exit(instruction.opcode)) {
      return kNoSpan;
    }
    if (++position == block->size()) {
      block = skip_empty(block->next);
      position = 0;
    }
  }
  return block->instructions[position].span;
}

}  // namespace

Assembly assemble(Graph& graph, int first_line) {
  choose_jump_directions(graph);
  size_t size = place_blocks(graph);

  Assembly assembly;
  std::span<char> bytecode = allocate<char>(graph.memory(), 2 * size);
  std::ranges::fill(bytecode, KR_CACHE);
  LocationTableWriter locations(graph.memory(), size, first_line);
  ExceptionTableWriter handlers(assembly.exception_table);
  int offset = 0;
  for (Block& block : graph) {
    for (int position = 0; position < block.size(); ++position) {
      const Instruction& instruction = block.instructions[position];
      int units = unit_count(instruction);
      encode(instruction, &bytecode[2 * static_cast<size_t>(offset)]);
      bool looks_ahead = instruction.line() == kNextSpan.line;
      locations.add(looks_ahead ? final_span(&block, position) : instruction.span, units);
      if (graph.has_setups()) {
        handlers.set_handler(listed_handler(instruction), offset);
      }
      offset += units;
    }
  }
  assembly.bytecode = {bytecode.data(), bytecode.size()};
  assembly.location_table = locations.finish();
  handlers.set_handler(nullptr, offset);
  return assembly;
}

}  // namespace krait::codegen
