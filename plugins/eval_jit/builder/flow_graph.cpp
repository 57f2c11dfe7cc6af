#include "builder/flow_graph.h"

#include <krait/instructions.h>

#include <algorithm>

namespace krait::jit {
namespace {

constexpr uint32_t kJumps = KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD;

// RETURN_GENERATOR suspends too, but what follows it is the function's body, with all its loops.
bool falls_through(KrOpcode opcode) {
  return !has_trait(opcode, KR_ENDS_BLOCK) && opcode != KR_YIELD_VALUE;
}

void note_assignment(Instruction instruction, std::vector<bool>& assigns) {
  switch (instruction.opcode) {
    case KR_STORE_FAST_STORE_FAST:
      assigns[instruction.argument & 15] = true;
      [[fallthrough]];
    case KR_STORE_FAST_LOAD_FAST:
      assigns[instruction.argument >> 4] = true;
      break;
    case KR_STORE_FAST:
    case KR_DELETE_FAST:
    case KR_LOAD_FAST_AND_CLEAR:
    case KR_MAKE_CELL:
      assigns[instruction.argument] = true;
      break;
    default:
      break;
  }
}

}  // namespace

FlowGraph::FlowGraph(const KrCode& code, uint32_t entry) : loops(1) {
  divide(code, entry);
  connect(code);
  const std::vector<uint32_t> ranked = rank_from(entry);
  find_loops(ranked);
  describe_loops(code, ranked);
}

uint32_t FlowGraph::stretch_at(uint32_t position) const {
  return std::ranges::upper_bound(stretches, position, {}, &Stretch::start) - stretches.begin() - 1;
}

bool FlowGraph::is_inside(uint32_t stretch, uint32_t loop) const {
  uint32_t around = stretches[stretch].loop;
  while (around != loop && around != 0) {
    around = loops[around].parent;
  }
  return around == loop;
}

// Code that cannot be reached has not been verified, so its jumps may lead anywhere.
void FlowGraph::divide(const KrCode& code, uint32_t entry) {
  std::vector<bool> starts(code.unit_count);
  std::vector<bool> was_met(code.unit_count);
  starts[0] = starts[entry] = true;
  for (std::vector<uint32_t> pending{0, entry}; !pending.empty();) {
    uint32_t position = pending.back();
    pending.pop_back();
    for (bool goes_on = true; goes_on && !was_met[position];) {
      was_met[position] = true;
      const Instruction instruction = decode_instruction(code.bytecode, position);
      goes_on = falls_through(instruction.opcode);
      position = instruction.next();
      if (has_trait(instruction.opcode, kJumps)) {
        pending.push_back(instruction.target());
        starts[instruction.target()] = true;
        if (goes_on) {
          starts[position] = true;
        }
      }
    }
  }
  for (uint32_t position = 0; position < code.unit_count; ++position) {
    if (starts[position]) {
      stretches.push_back({position});
    }
  }
}

void FlowGraph::connect(const KrCode& code) {
  for (uint32_t i = 0; i < stretches.size(); ++i) {
    Stretch& stretch = stretches[i];
    const uint32_t limit = i + 1 < stretches.size() ? stretches[i + 1].start : code.unit_count;
    Instruction last = decode_instruction(code.bytecode, stretch.start);
    while (falls_through(last.opcode) && last.next() < limit) {
      last = decode_instruction(code.bytecode, last.next());
    }
    stretch.end = last.next();
    if (has_trait(last.opcode, kJumps)) {
      stretch.successors[0] = stretch_at(last.target());
    }
    if (falls_through(last.opcode)) {
      stretch.successors[1] = i + 1;
    }
  }
}

// The search starts at position zero whatever the entry, so that each loop has its proper header.
std::vector<uint32_t> FlowGraph::rank_from(uint32_t entry) {
  std::vector<uint32_t> ranked;
  std::vector<bool> was_met(stretches.size());
  for (const uint32_t root : {uint32_t{0}, stretch_at(entry)}) {
    std::vector<uint32_t> path;
    const auto enter = [&](uint32_t stretch) {
      if (stretch == kNone || was_met[stretch]) {
        return false;
      }
      was_met[stretch] = true;
      path.push_back(stretch);
      return true;
    };
    for (enter(root); !path.empty();) {
      if (std::ranges::none_of(stretches[path.back()].successors, enter)) {
        ranked.push_back(path.back());
        path.pop_back();
      }
    }
  }
  std::ranges::reverse(ranked);
  for (uint32_t rank = 0; rank < ranked.size(); ++rank) {
    stretches[ranked[rank]].rank = rank;
  }
  return ranked;
}

// Outer loops are found first, and inner ones then claim their own stretches.
void FlowGraph::find_loops(const std::vector<uint32_t>& ranked) {
  std::vector<std::vector<uint32_t>> predecessors(stretches.size());
  for (const uint32_t stretch : ranked) {
    for (const uint32_t successor : stretches[stretch].successors) {
      if (successor != kNone) {
        predecessors[successor].push_back(stretch);
      }
    }
  }
  for (const uint32_t header : ranked) {
    const uint32_t parent = stretches[header].loop;
    const auto can_join = [&](uint32_t stretch) {
      return stretches[stretch].rank >= stretches[header].rank && stretches[stretch].loop == parent;
    };
    if (std::ranges::none_of(predecessors[header], can_join)) {
      continue;
    }
    const auto loop = static_cast<uint32_t>(loops.size());
    loops.push_back({header, parent});
    loops[parent].has_inner_loops = true;
    std::vector<uint32_t> pending = predecessors[header];
    stretches[header].loop = loop;
    while (!pending.empty()) {
      const uint32_t stretch = pending.back();
      pending.pop_back();
      if (can_join(stretch)) {
        stretches[stretch].loop = loop;
        pending.insert(pending.end(), predecessors[stretch].begin(), predecessors[stretch].end());
      }
    }
  }
}

void FlowGraph::describe_loops(const KrCode& code, const std::vector<uint32_t>& ranked) {
  for (const uint32_t index : ranked) {
    const Stretch& stretch = stretches[index];
    Loop& innermost = loops[stretch.loop];
    innermost.members.push_back(index);
    if (innermost.header == index) {
      loops[innermost.parent].members.push_back(index);
    }
    for (uint32_t around = stretch.loop; around != 0; around = loops[around].parent) {
      Loop& loop = loops[around];
      loop.unit_count += stretch.end - stretch.start;
      loop.assigns.resize(code.variable_count);
      for (uint32_t position = stretch.start; position < stretch.end;) {
        const Instruction instruction = decode_instruction(code.bytecode, position);
        note_assignment(instruction, loop.assigns);
        loop.has_calls |= instruction.opcode == KR_CALL || instruction.opcode == KR_CALL_KW;
        position = instruction.next();
      }
    }
  }
}

}  // namespace krait::jit
