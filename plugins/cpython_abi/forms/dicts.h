// A dict stays Krait's, and writes its size through. C may go on using what a dict holds without a
// reference of its own, so the dict's twin keeps the boxes of the numbers that C has seen there.
#pragma once

#include "bridge/crossing.h"

namespace krait::cpython {

// The twin of an exact dict that has none yet, borrowed from it. Null on failure. It may throw
// std::bad_alloc.
PyObject* pair_dict(Thread& thread, Dict& dict);

// A key or a value of the dict, borrowed from it. Null on failure.
PyObject* lend_box(Thread& thread, PyObject* dict, Value item);
KR_ALWAYS_INLINE PyObject* lend_from_dict(Thread& thread, PyObject* dict, Value item) {
  return item.is_heap() ? borrow_twin(thread, item) : lend_box(thread, dict, item);
}
// For an object that C has just stored in the dict. It may throw std::bad_alloc.
void note_stored(PyObject* dict, PyObject* item);

// `dict_set`; or with Absent `dict_pop`, which says whether the key was there. They are quick for a
// class's own dict too.
Result<bool> store_in_dict(Thread& thread, PyObject* dict, Value key, Value value);
// Marks the dict as that class's; or, with null, as none's.
void set_class_of_dict(PyObject* dict, Type* type);

}  // namespace krait::cpython
