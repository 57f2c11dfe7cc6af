// Machine code that all versions share.
#pragma once

#include "runtime/outcome.h"

namespace krait::jit {

struct Routines {
  // From C++ into compiled code.
  Outcome (*enter)(ThreadState* thread, KrFrame* frame, const void* address);
  // Stands for a callee that has no machine code.
  const void* not_compiled;
  // These are called by compiled code: after a callee that has not simply returned, with its
  // outcome; and with the number of an exit in ecx.
  const void* finish_call;
  const void* leave;
};

inline Routines routines{};

// False if the system refuses executable memory. Only the first call does anything.
bool make_routines();

}  // namespace krait::jit
