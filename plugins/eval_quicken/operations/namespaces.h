// Where the current frame finds its global and built-in names.
#pragma once

#include "machine/machine.h"

namespace krait::quicken {

KR_ALWAYS_INLINE Dict& globals(Machine& machine) {
  return Value(machine.frame->globals).as<Dict>();
}

KR_ALWAYS_INLINE Value builtins(Machine& machine) {
  return Value(machine.frame->function).as<Function>().builtins;
}

}  // namespace krait::quicken
