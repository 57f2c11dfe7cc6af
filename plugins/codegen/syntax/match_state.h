// The bookkeeping of one pattern. A pattern consumes the subject on top of the stack.
//
// Nothing is bound until the whole pattern has matched, so captured values wait on the stack:
//
//   ... captures | values that enclosing patterns still need | subject
#pragma once

#include "unit.h"

namespace krait::codegen {

struct MatchState {
  std::vector<Name> captures;  // the first is highest on the stack
  size_t values_in_use = 0;
  std::vector<Label> failure_exits;  // exit n pops n values
  bool may_be_irrefutable = false;
};

}  // namespace krait::codegen
