// What the files on containers share. A failure leaves an exception on C's thread.
#pragma once

#include "api/api.h"
#include "forms/lists.h"

extern "C" {

PyAPI_FUNC(int) _PySet_Contains(PySetObject*, PyObject*);
PyAPI_FUNC(int) _PySet_Update(PyObject*, PyObject*);
}

namespace krait::cpython {

// A run of borrowed objects.
using Objects = std::span<PyObject* const>;

// It is untracked, and its items are unwritten.
PyObject* allocate_unfilled_tuple(size_t size);
PyObject* tuple_from(Objects items);
PyObject* list_from(Objects items);

// The items of a tuple, or of a list whose array is the truth. Any code may move a list's.
inline Objects array_of(PyObject* sequence) {
  return {PySequence_Fast_ITEMS(sequence), static_cast<size_t>(Py_SIZE(sequence))};
}

inline bool is_plain_sequence(PyObject* object) {
  return PyTuple_CheckExact(object) || PyList_CheckExact(object);
}

// For a tuple or a list: makes sure that `array_of` may be used. False on failure.
inline bool open_array(PyObject* sequence) {
  return PyTuple_Check(sequence) || list_in_c(sequence) != nullptr;
}

inline bool is_within(Py_ssize_t index, PyObject* sequence) {
  return static_cast<size_t>(index) < static_cast<size_t>(Py_SIZE(sequence));
}

// `items[start:stop]`, where a negative bound means zero.
inline Objects clipped(Objects items, Py_ssize_t start, Py_ssize_t stop) {
  start = std::clamp<Py_ssize_t>(start, 0, std::ssize(items));
  stop = std::clamp<Py_ssize_t>(stop, start, std::ssize(items));
  return items.subspan(start, stop - start);
}

// One of the type's slots in a table such as `tp_as_mapping`; null if either is.
template <class Table, class Slot>
Slot slot_in(const Table* table, Slot Table::*slot) {
  return table != nullptr ? table->*slot : nullptr;
}

template <class Slot>
Slot slot_of(PyObject* object, Slot PySequenceMethods::*slot) {
  return slot_in(Py_TYPE(object)->tp_as_sequence, slot);
}

template <class Slot>
Slot slot_of(PyObject* object, Slot PyMappingMethods::*slot) {
  return slot_in(Py_TYPE(object)->tp_as_mapping, slot);
}

template <class Slot>
Slot slot_of(PyObject* object, Slot PyNumberMethods::*slot) {
  return slot_in(Py_TYPE(object)->tp_as_number, slot);
}

}  // namespace krait::cpython
