// collections.OrderedDict: a dict, which holds the values, and a KeyOrder beside it. A program can
// put the two out of step with `dict.__delitem__` and its like, so neither relies on the other.
#pragma once

#include "common.h"
#include "key_order.h"

namespace krait::collections {

// `self` is an OrderedDict. The result lasts as long as it does.
KeyOrder& order_of(Value self);

inline Error raise_reordered(Thread& thread) {
  return raise(thread, RuntimeError, "OrderedDict mutated during iteration");
}

inline Ref or_key_error(Thread& thread, Value key, Ref value) {
  return value.is_absent() ? raise_with(thread, KeyError, key) : std::move(value);
}

void define_ordered_dict(const ModuleBuilder& module);
// Adds the methods that return an iterator or a view.
void define_ordered_views(const TypeBuilder& dict);

}  // namespace krait::collections
