// Growing, shrinking and sorting lists.
#pragma once

#include "model.h"

namespace krait {

RefTo<List> list_from(Thread& thread, Value iterable);

Status grow_list(Thread& thread, List& list, size_t capacity);

// Makes room for `capacity` items in all, in a list that is not away.
KR_ALWAYS_INLINE Status reserve(Thread& thread, List& list, size_t capacity) {
  return capacity <= list.capacity ? Ok : grow_list(thread, list, capacity);
}

KR_ALWAYS_INLINE Status push(Thread& thread, List& list, Ref item) {
  if (list.size == list.capacity) {
    if (list.is_away()) [[unlikely]] {
      return assign_run(thread, list, INT64_MAX, INT64_MAX, {item});
    }
    KR_TRY(grow_list(thread, list, list.size + 1));
  }
  list.slots[list.size++] = item.leak();
  return Ok;
}

// Gives memory back if most of it is unused.
void trim(List& list);

// Takes out the item at `position`, which must be in range.
Ref remove_at(Thread& thread, List& list, size_t position);

// For a list that is away: has `edit` change a copy, whose items then become the list's.
template <class Edit>
[[gnu::cold]] Status edit_copy(Thread& thread, List& list, Edit edit) {
  const RefTo<List> copy(KR_TRY(make_list(thread, list_items(list))));
  KR_TRY(edit(*copy));
  return assign_run(thread, list, 0, INT64_MAX, copy->items());
}

// `list[slice] = iterable`; or, with Absent, `del list[slice]`.
Status assign_slice(Thread& thread, List& list, Value slice, Value iterable);

// `key` is a function, None or Absent.
Status sort_list(Thread& thread, List& list, Value key, bool reverse);

}  // namespace krait
