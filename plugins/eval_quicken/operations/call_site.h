// The operands of CALL, which are owned temporaries side by side:
//
//   slot a: [ callable | its first argument, or null | `argument` further arguments ]
#pragma once

#include "machine/frames.h"

namespace krait::quicken {

// As a count of arguments: the operation says how many there are.
inline constexpr size_t kAnyCount = SIZE_MAX;

struct CallSite {
  KR_ALWAYS_INLINE explicit CallSite(Machine& machine)
      : operands(machine.slots_from(machine.ip->a)), machine_(machine) {}

  KR_ALWAYS_INLINE Value callable() const { return operands[0]; }
  KR_ALWAYS_INLINE bool has_self() const { return static_cast<bool>(operands[1]); }
  KR_ALWAYS_INLINE Items arguments() const {
    const size_t own = has_self() ? 1 : 0;
    return {operands + 2 - own, machine_.ip->argument + own};
  }

  // The same, for an operation that has checked whether there is a `self`.
  template <bool kHasSelf, size_t kCount>
  KR_ALWAYS_INLINE Items arguments() const {
    return {operands + 2 - kHasSelf,
            (kCount == kAnyCount ? machine_.ip->argument : kCount) + kHasSelf};
  }

  // Splitting a method leaves operands that mean the same, so a call may still decline after it.
  KR_ALWAYS_INLINE void unbind() const {
    if (const Value method = callable(); is_exactly<Method>(method) && !has_self()) {
      operands[0] = retained(method.as<Method>().function);
      operands[1] = retained(method.as<Method>().self);
      machine_.drop(method);
    }
  }

  Value* operands;

 private:
  Machine& machine_;
};

KR_ALWAYS_INLINE void drop_all(Machine& machine, Items values) {
  for (size_t i = values.size(); i-- > 0;) {
    machine.drop(values[i]);
  }
}

// The `Definition<kCount>` for the current operation's number of arguments.
template <template <size_t> class Definition>
Choice choose_by_count(Machine& machine, const typename Definition<0>::Cache& cache) {
  switch (machine.ip->argument) {
    case 0:
      return choose<Definition<0>>(cache);
    case 1:
      return choose<Definition<1>>(cache);
    case 2:
      return choose<Definition<2>>(cache);
    case 3:
      return choose<Definition<3>>(cache);
    default:
      return choose<Definition<kAnyCount>>(cache);
  }
}

}  // namespace krait::quicken
