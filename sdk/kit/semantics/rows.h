// Filling in a row of a table, as KrBackend's `statistics` and `describe` give them.
#pragma once

#include <krait/conversions.h>

namespace krait::semantics {

inline Status put(Thread& /*caller*/, Value /*row*/) {
  return Ok;
}

// Takes each key, followed by its value.
template <class T, class... Rest>
Status put(Thread& caller, Value row, Value key, T&& value, Rest&&... rest) {
  KR_TRY(dict_set(caller, row, key, KR_TRY(to_python(caller, std::forward<T>(value)))));
  return put(caller, row, std::forward<Rest>(rest)...);
}

// Appends a new row to the table, which is a list, and returns the row.
template <class... Cells>
Ref add_row(Thread& caller, Value table, Cells&&... cells) {
  Ref row = KR_TRY(make_dict(caller));
  KR_TRY(put(caller, row, std::forward<Cells>(cells)...));
  KR_TRY(list_append(caller, table, row));
  return row;
}

}  // namespace krait::semantics
