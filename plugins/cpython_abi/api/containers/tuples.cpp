// Tuples. One that C makes is a bare struct until it crosses.
#include "api/containers/containers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

constexpr size_t kHeadSize = offsetof(PyTupleObject, ob_item);
constexpr size_t kMostItems = (PY_SSIZE_T_MAX - kHeadSize) / sizeof(PyObject*);

// The items are unwritten, so the caller fills them before any other code runs.
PyObject* allocate_unfilled(size_t size) {
  PyObject* const tuple = allocate_unfilled_tuple(size);
  if (tuple != nullptr && size != 0) [[likely]] {
    PyObject_GC_Track(tuple);
  }
  return tuple;
}

PyObject** slots_of(PyObject* tuple) {
  return as<PyTupleObject>(tuple).ob_item;
}

// Only a tuple that nobody else has may change. Its Krait half would keep the old items, so it
// goes. False if the tuple is shared, or Krait's.
bool claim(PyObject* tuple) {
  if (count_references(tuple) != 1) {
    return false;
  }
  if (known_value_of(tuple)) [[unlikely]] {
    Record& record = *find_record(tuple);
    if (!record.has(kOwnsTwin | kIsAlias)) {
      return false;
    }
    const Ref twin = Ref::adopt(separate(tuple, record));
    tidy_record(tuple, record);
    PyObject_GC_UnTrack(tuple);  // tracking it anew lists it among the unpaired
    PyObject_GC_Track(tuple);
  }
  as<PyTupleObject>(tuple).ob_hash = -1;
  return true;
}

}  // namespace

PyObject* krait::cpython::allocate_unfilled_tuple(size_t size) {
  if (size == 0) {
    static PyObject* const kEmpty = c_name(world().empty_tuple);
    return kEmpty;
  }
  PyObject* const tuple =
      size <= kMostItems ? allocate_instance_of(PyTuple_Type, kHeadSize + size * sizeof(PyObject*))
                         : nullptr;
  if (tuple == nullptr) [[unlikely]] {
    return fail_no_memory();
  }
  Py_SET_SIZE(tuple, static_cast<Py_ssize_t>(size));
  as<PyTupleObject>(tuple).ob_hash = -1;
  return tuple;
}

PyObject* krait::cpython::tuple_from(Objects items) {
  PyObject* const tuple = allocate_unfilled(items.size());
  if (tuple != nullptr) {
    std::ranges::transform(items, slots_of(tuple), _Py_XNewRef);
  }
  return tuple;
}

PyObject* PyTuple_New(Py_ssize_t size) {
  if (size < 0) {
    return fail_bad_call();
  }
  PyObject* const tuple = allocate_unfilled(size);
  if (tuple != nullptr) {
    std::fill_n(slots_of(tuple), size, nullptr);
  }
  return tuple;
}

PyObject* PyTuple_Pack(Py_ssize_t size, ...) {
  if (size < 0) {
    return fail_bad_call();
  }
  PyObject* const tuple = allocate_unfilled(size);
  va_list items;
  va_start(items, size);
  for (Py_ssize_t i = 0; tuple != nullptr && i < size; ++i) {
    slots_of(tuple)[i] = Py_NewRef(va_arg(items, PyObject*));
  }
  va_end(items);
  return tuple;
}

Py_ssize_t PyTuple_Size(PyObject* tuple) {
  if (!PyTuple_Check(tuple)) {
    return fail_bad_call();
  }
  return Py_SIZE(tuple);
}

PyObject* PyTuple_GetItem(PyObject* tuple, Py_ssize_t index) {
  if (!PyTuple_Check(tuple)) {
    return fail_bad_call();
  }
  if (!is_within(index, tuple)) {
    return fail(IndexError, "tuple index out of range");
  }
  return slots_of(tuple)[index];
}

int PyTuple_SetItem(PyObject* tuple, Py_ssize_t index, PyObject* given) {
  Owned item(given);
  if (!PyTuple_Check(tuple) || !claim(tuple)) {
    return fail_bad_call();
  }
  if (!is_within(index, tuple)) {
    return fail(IndexError, "tuple assignment index out of range");
  }
  Py_XDECREF(std::exchange(slots_of(tuple)[index], item.leak()));
  return 0;
}

PyObject* PyTuple_GetSlice(PyObject* tuple, Py_ssize_t start, Py_ssize_t stop) {
  if (tuple == nullptr || !PyTuple_Check(tuple)) {
    return fail_bad_call();
  }
  const Objects part = clipped(array_of(tuple), start, stop);
  const bool is_whole = PyTuple_CheckExact(tuple) && std::ssize(part) == Py_SIZE(tuple);
  return is_whole ? Py_NewRef(tuple) : tuple_from(part);
}

// The result is always another tuple, so the old one takes its twin with it.
int _PyTuple_Resize(PyObject** place, Py_ssize_t size) {
  Owned old(std::exchange(*place, nullptr));
  if (old == nullptr || !PyTuple_CheckExact(old.get()) || size < 0 ||
      (Py_SIZE(old.get()) != 0 && count_references(old) != 1)) {
    return fail_bad_call();
  }
  *place = size == Py_SIZE(old.get()) ? old.leak() : PyTuple_New(size);
  if (*place == nullptr) {
    return -1;
  }
  if (old != nullptr) {
    std::ranges::transform(clipped(array_of(old), 0, size), slots_of(*place), _Py_XNewRef);
  }
  return 0;
}
