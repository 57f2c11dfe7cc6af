// A write through `f_locals` to a variable that the stack has deferred, as in `x + change_x()`.
//
// The stack must keep the old value, but the operations would read the new one. So the old value is
// noted, and as soon as the operation in progress ends, the frame is made portable with that value
// and lent to the fallback.
#pragma once

#include "machine/machine.h"

namespace krait::quicken {

// See `before_variable_write` in KrBackend.
void note_displacement(const KrFrame* written, uint32_t variable);

// What the current frame's deferred entries see in this variable.
inline Value deferred_value(Machine& machine, const Translation& translation, Slot variable) {
  for (const Displacement& each : translation.displacements) {
    if (each.frame == machine.frame && each.variable == variable) {
      return each.value;
    }
  }
  return machine.slot(variable);
}

// Whether it happened to the current frame, during the operation before the current one.
bool was_just_displaced(Machine& machine, const Translation& translation);
void forget_displacements(Machine& machine, Translation& translation);

}  // namespace krait::quicken
