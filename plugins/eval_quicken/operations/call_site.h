// The operands of CALL, which are owned temporaries side by side:
//
//   slot a: [ callable | its first argument, or null | `index` further arguments ]
#pragma once

#include "machine/frames.h"

namespace krait::quicken {

// As a count of arguments: the operation says how many there are.
inline constexpr size_t kAnyCount = SIZE_MAX;

struct CallSite {
  KR_ALWAYS_INLINE CallSite() : operands(slots_from(ip->a)) {}

  KR_ALWAYS_INLINE Value callable() const { return operands[0]; }
  KR_ALWAYS_INLINE bool has_self() const { return static_cast<bool>(operands[1]); }
  KR_ALWAYS_INLINE Items arguments() const {
    const size_t own = has_self() ? 1 : 0;
    return {operands + 2 - own, ip->index + own};
  }

  // The same, for an operation that has checked whether there is a `self`.
  template <bool kHasSelf, size_t kCount>
  KR_ALWAYS_INLINE Items arguments() const {
    return {operands + 2 - kHasSelf, (kCount == kAnyCount ? ip->index : kCount) + kHasSelf};
  }

  // Splitting a method leaves operands that mean the same, so a call may still decline after it.
  KR_ALWAYS_INLINE void unbind() const {
    if (const Value method = callable(); is_exactly<Method>(method) && !has_self()) {
      operands[0] = retained(method.as<Method>().function);
      operands[1] = retained(method.as<Method>().self);
      drop(method);
    }
  }

  Value* operands;
};

KR_ALWAYS_INLINE void drop_all(Items values) {
  for (size_t i = values.size(); i-- > 0;) {
    drop(values[i]);
  }
}

// The `Definition<kCount>` for the current operation's number of arguments.
template <template <size_t> class Definition>
Choice choose_by_count() {
  static constexpr const Specialization* kEach[] = {
      &kSpecialization<Definition<0>>, &kSpecialization<Definition<1>>,
      &kSpecialization<Definition<2>>, &kSpecialization<Definition<3>>};
  return ip->index < std::size(kEach) ? Choice{kEach[ip->index]} : choose<Definition<kAnyCount>>();
}

KR_ALWAYS_INLINE bool is_called_like_type(Value type) {
  return type.is_exact<Type>() || class_of(type).special(Special::Call) ==
                                      world().types[KR_KIND_TYPE]->special(Special::Call);
}

}  // namespace krait::quicken
