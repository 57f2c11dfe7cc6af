// Definite assignment: LOAD_FAST trusts that its variable is bound, so a load that some path
// reaches without a store becomes LOAD_FAST_CHECK.
#include "flow/passes.h"

namespace krait::codegen {
namespace {

// This many locals are followed through the graph, one bit each.
constexpr int kTrackedLocals = 64;

enum class Effect { kNone, kBinds, kUnbinds };

// A load binds too: execution only gets past it if there was a value.
Effect effect_of(Opcode opcode) {
  switch (opcode) {
    case KR_STORE_FAST:
    case KR_LOAD_FAST:
    case KR_LOAD_FAST_CHECK:
      return Effect::kBinds;
    case KR_DELETE_FAST:
    case KR_LOAD_FAST_AND_CLEAR:
    case kStoreFastMaybeNull:
      return Effect::kUnbinds;
    default:
      return Effect::kNone;
  }
}

// The other locals are only known to be bound within a block, which keeps the pass linear.
void check_untracked_locals(Graph& graph, int local_count) {
  std::vector<const Block*> bound_in(local_count);
  for (Block& block : graph) {
    for (Instruction& instruction : block.instructions) {
      Effect effect = effect_of(instruction.opcode);
      if (effect == Effect::kNone || instruction.argument < kTrackedLocals) {
        continue;
      }
      if (instruction.opcode == KR_LOAD_FAST && bound_in[instruction.argument] != &block) {
        instruction.opcode = KR_LOAD_FAST_CHECK;
      }
      bound_in[instruction.argument] = effect == Effect::kBinds ? &block : nullptr;
    }
  }
}

void flow_into(Block* block, uint64_t unbound, Worklist& worklist) {
  if (block != nullptr && (unbound & ~block->maybe_unbound) != 0) {
    block->maybe_unbound |= unbound;
    worklist.add(block);
  }
}

void scan(Block& block, Worklist& worklist) {
  block.is_visited = false;  // it is scanned again if more may be unbound
  uint64_t unbound = block.maybe_unbound;
  for (Instruction& instruction : block.instructions) {
    flow_into(instruction.handler, unbound, worklist);
    Effect effect = effect_of(instruction.opcode);
    if (effect == Effect::kNone || instruction.argument >= kTrackedLocals) {
      continue;
    }
    uint64_t bit = uint64_t{1} << instruction.argument;
    if (instruction.opcode == KR_LOAD_FAST && (unbound & bit) != 0) {
      instruction.opcode = KR_LOAD_FAST_CHECK;
    }
    unbound = effect == Effect::kBinds ? unbound & ~bit : unbound | bit;
  }
  flow_into(block.falls_through() ? block.next : nullptr, unbound, worklist);
  flow_into(block.jump_target(), unbound, worklist);
}

}  // namespace

void check_unbound_locals(Graph& graph, const Code& code) {
  int local_count = code.locals.size();
  if (local_count == 0) {
    return;
  }
  if (local_count > kTrackedLocals) {
    check_untracked_locals(graph, local_count);
  }
  for (int local = code.parameter_count; local < std::min(local_count, kTrackedLocals); ++local) {
    graph.entry().maybe_unbound |= uint64_t{1} << local;
  }

  // While a block waits for the first sweep it counts as queued, so only loops cause a second scan.
  Worklist worklist(graph);
  for (Block& block : graph) {
    block.is_visited = true;
  }
  for (Block& block : graph) {
    scan(block, worklist);
  }
  while (Block* block = worklist.take()) {
    scan(*block, worklist);
  }
}

}  // namespace krait::codegen
