// How LOAD_ATTR ends. For a call it leaves two results: a method and its `self`, or a callable and
// null.
#pragma once

#include "machine/specialization.h"

namespace krait::quicken {

inline constexpr Form kLoadForms = kOwnedA | kToLocal | kForCall;

// Declines for a null attribute.
KR_ALWAYS_INLINE Outcome finish_with(auto& self, Value attribute, Value owner) {
  return attribute ? self.finish(retained(attribute), owner) : kDeclined;
}

KR_ALWAYS_INLINE Outcome finish_with_method(auto& self, Value method) {
  const Value receiver = self.take_a();
  Value* const results = self.slots_from(self.ip->result);
  ++method.object()->reference_count;
  results[0] = method;
  results[1] = receiver;
  return self.proceed();
}

}  // namespace krait::quicken
