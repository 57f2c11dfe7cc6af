// What several families do with lists.
#pragma once

#include "machine/machine.h"

namespace krait::quicken {

// Consumes the item. False, with an exception, if the list cannot grow.
KR_ALWAYS_INLINE bool append_owned(Machine& machine, List& list, Value item) {
  if (list.size < list.capacity) [[likely]] {
    list.slots[list.size++] = item;
    return true;
  }
  const bool has_grown = list_append(*machine.thread, list, item).ok();
  machine.drop(item);
  return has_grown;
}

}  // namespace krait::quicken
