#include "operations/binding.h"

#include <layouts/binding.h>

namespace krait::quicken {

Outcome bind_and_enter(Machine& machine, Value function, Items values, Items keywords,
                       Waiting reason) {
  Callee callee(machine);
  if (!callee.prepare_for_any_call(function)) {
    return kDeclined;
  }
  Binding binding(*machine.thread, function.as<Function>(), callee.parameters(), values, keywords);
  return binding.bind() ? callee.enter(binding.parameter_count(), reason) : kDeclined;
}

}  // namespace krait::quicken
