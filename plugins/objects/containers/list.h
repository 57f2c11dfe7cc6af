// Growing, shrinking and sorting lists.
#pragma once

#include "model.h"

namespace krait {

RefTo<List> list_from(Thread& thread, Value iterable);

Status grow_list(Thread& thread, List& list, size_t capacity);

// Makes room for `capacity` items in all.
KR_ALWAYS_INLINE Status reserve(Thread& thread, List& list, size_t capacity) {
  return capacity <= list.capacity ? Ok : grow_list(thread, list, capacity);
}

KR_ALWAYS_INLINE Status push(Thread& thread, List& list, Ref item) {
  KR_TRY(reserve(thread, list, list.size + 1));
  list.slots[list.size++] = item.leak();
  return Ok;
}

// Gives memory back if most of it is unused.
void trim(List& list);

// Takes out the item at `position`, which must be in range.
Ref remove_at(List& list, size_t position);

// `list[slice] = iterable`; or, with Absent, `del list[slice]`.
Status assign_slice(Thread& thread, List& list, Value slice, Value iterable);

// `key` is a function, None or Absent.
Status sort_list(Thread& thread, List& list, Value key, bool reverse);

}  // namespace krait
