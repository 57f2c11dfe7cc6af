// Portable bytecode, made easy to translate: no prefixes, no fused pairs and nothing that does
// nothing; with each instruction's stack depth, and with jumps resolved.
#pragma once

#include "operation.h"

namespace krait::quicken {

struct Step {
  static constexpr int32_t kUnreachable = -1;

  KrOpcode opcode;
  uint32_t argument;
  uint32_t position;
  uint32_t target = 0;  // a step
  int32_t depth = kUnreachable;
  bool is_label = false;        // control also arrives from elsewhere than the step before
  bool is_second_half = false;  // of a fused instruction

  // A step whose opcode is NOP is a mark. Its argument and position are another instruction's.
  Mark mark = Mark::kLine;
  uint8_t marked_opcode = KR_NOP;
  semantics::Events events = 0;
};

// Steps that have no depth yet, and whose `target` is still a label.
struct Listing {
  std::vector<Step> steps;
  std::vector<uint32_t> step_at;  // for each label
};

struct Steps {
  std::vector<Step> steps;
  // The start, the loop headers and the handlers, by label. Here `operation` is a step.
  std::vector<Translation::Entry> entries;
};

void append_steps(std::vector<Step>& steps, const Instruction& instruction);
Listing list_steps(const KrCode& code);
Steps resolve_steps(const KrCode& code, Listing listing);

}  // namespace krait::quicken
