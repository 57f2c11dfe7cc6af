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
};

struct Steps {
  std::vector<Step> steps;
  // The start, the loop headers and the handlers, by position. Here `operation` is a step.
  std::vector<Translation::Entry> entries;
};

Steps read_steps(const KrCode& code);

}  // namespace krait::quicken
