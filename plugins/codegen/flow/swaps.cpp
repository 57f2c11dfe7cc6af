// Shortens runs of SWAP, and removes those whose work reordering the next stores can do.
#include <numeric>

#include "flow/passes.h"

namespace krait::codegen {
namespace {

// Rewrites the run that starts at `start` with the fewest swaps, and returns where it ends.
int shorten_run(Block& block, int start) {
  int end = start;
  int depth = 0;
  int swap_count = 0;
  for (; block.opcode_at(end) == KR_SWAP || block.opcode_at(end) == KR_NOP; ++end) {
    if (block.opcode_at(end) == KR_SWAP) {
      depth = std::max(depth, block.instructions[end].argument);
      ++swap_count;
    }
  }
  if (swap_count == 1) {
    return start;
  }

  std::vector<int> permutation(depth);
  std::iota(permutation.begin(), permutation.end(), 0);
  for (int position = start; position < end; ++position) {
    Instruction& instruction = block.instructions[position];
    if (instruction.opcode == KR_SWAP) {
      std::swap(permutation[0], permutation[instruction.argument - 1]);
      instruction.become(KR_NOP);
    }
  }

  // Each cycle of the permutation is one trip through the top of the stack, written backwards.
  int position = end;
  auto swap_with = [&](int slot) {
    if (slot != 0) {
      block.instructions[--position].become(KR_SWAP, slot + 1);
    }
  };
  for (int first = 0; first < depth; ++first) {
    if (permutation[first] == first) {
      continue;
    }
    int slot = first;
    do {
      swap_with(slot);
      std::swap(slot, permutation[slot]);
    } while (slot != first);
    swap_with(first);
  }
  return end - 1;
}

// These run no code and cannot fail, so their order is not visible.
bool is_movable(Opcode opcode) {
  return opcode == KR_STORE_FAST || opcode == kStoreFastMaybeNull || opcode == KR_POP_TOP;
}

int stored_local(const Instruction& instruction) {
  bool stores = is_movable(instruction.opcode) && instruction.opcode != KR_POP_TOP;
  return stores ? instruction.argument : -1;
}

// The instruction that follows `position` if it is movable and on `line` (any, if negative), or -1.
int next_movable(const Block& block, int position, int line) {
  while (++position < block.size()) {
    const Instruction& instruction = block.instructions[position];
    if (line >= 0 && instruction.line() != line) {
      return -1;
    }
    if (instruction.opcode != KR_NOP) {
      return is_movable(instruction.opcode) ? position : -1;
    }
  }
  return -1;
}

bool absorb_swap(Block& block, int position) {
  auto& instructions = block.instructions;
  int first = next_movable(block, position, -1);
  int last = first;
  for (int count = instructions[position].argument - 1; count > 0 && last >= 0; --count) {
    last = next_movable(block, last, instructions[first].line());
  }
  if (last < 0) {
    return false;
  }
  // Two stores to one variable have to stay in order.
  for (int moved : {first, last}) {
    int local = stored_local(instructions[moved]);
    for (int other = first; other <= last && local >= 0; ++other) {
      if (other != moved && stored_local(instructions[other]) == local) {
        return false;
      }
    }
  }
  instructions[position].become(KR_NOP);
  std::swap(instructions[first], instructions[last]);
  return true;
}

}  // namespace

void simplify_swaps(Block& block) {
  for (int position = 0; position < block.size(); ++position) {
    if (block.instructions[position].opcode != KR_SWAP) {
      continue;
    }
    position = shorten_run(block, position);
    for (int earlier = position; earlier >= 0; --earlier) {
      Opcode opcode = block.opcode_at(earlier);
      if (opcode == KR_SWAP ? !absorb_swap(block, earlier)
                            : opcode != KR_NOP && !is_movable(opcode)) {
        break;
      }
    }
  }
}

}  // namespace krait::codegen
