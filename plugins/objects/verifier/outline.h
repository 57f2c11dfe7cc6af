// The verifier's first pass: where instructions start, and whether their arguments are in range.
#pragma once

#include <krait/instructions.h>
#include <layouts/internals.h>

namespace krait::verifier {

// Thrown at the first fault.
struct Fault {
  uint32_t position;
  const char* reason;  // null for a number that is no instruction
};

struct Outline {
  static constexpr int32_t kInside = -2;  // an instruction's prefixes or caches
  static constexpr int32_t kUnlabelled = -1;

  explicit Outline(const Code& code);

  // Gives the instruction at `target` a label, if it has none. `source` is blamed for a fault.
  int32_t add_label(uint32_t target, uint32_t source);

  // For each code unit and the end: the number of its label, or one of the two constants.
  std::vector<int32_t> label_at;
  std::vector<uint32_t> label_positions;
  std::vector<ExceptionHandler> handlers;  // in order, and disjoint

 private:
  void read_handlers(const Code& code);
};

}  // namespace krait::verifier
