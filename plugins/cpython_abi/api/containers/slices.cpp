// Slices. One that C makes is a bare struct until it crosses.
#include "api/api.h"

#undef PySlice_GetIndicesEx

using namespace krait;
using namespace krait::cpython;

namespace {

// Clips an index that is too large. `alternative` is for the message.
int read_bound(PyObject* bound, Py_ssize_t* result, const char* alternative) {
  if (PyIndex_Check(bound) == 0) {
    fail(TypeError, "slice indices must be integers {}or have an __index__ method", alternative);
    return 0;
  }
  const Py_ssize_t index = PyNumber_AsSsize_t(bound, nullptr);
  if (index == -1 && PyErr_Occurred() != nullptr) {
    return 0;
  }
  *result = index;
  return 1;
}

// For PySlice_GetIndices, which takes only ints and clips nothing.
bool read_int_bound(PyObject* bound, Py_ssize_t length, Py_ssize_t fallback, Py_ssize_t& result) {
  result = fallback;
  if (PyLong_Check(bound)) {
    result = PyLong_AsSsize_t(bound);
    result += result < 0 ? length : 0;
  }
  return PyLong_Check(bound) || bound == Py_None;
}

}  // namespace

PyObject* PySlice_New(PyObject* start, PyObject* stop, PyObject* step) {
  PyObject* const object = allocate_instance_of(PySlice_Type, sizeof(PySliceObject));
  if (object == nullptr) {
    return fail_no_memory();
  }
  PySliceObject& slice = as<PySliceObject>(object);
  slice.start = Py_NewRef(start != nullptr ? start : Py_None);
  slice.stop = Py_NewRef(stop != nullptr ? stop : Py_None);
  slice.step = Py_NewRef(step != nullptr ? step : Py_None);
  PyObject_GC_Track(object);
  return object;
}

PyObject* _PySlice_FromIndices(Py_ssize_t start, Py_ssize_t stop) {
  const Owned first(PyLong_FromSsize_t(start));
  const Owned last(PyLong_FromSsize_t(stop));
  return first != nullptr && last != nullptr ? PySlice_New(first, last, nullptr) : nullptr;
}

int _PyEval_SliceIndex(PyObject* bound, Py_ssize_t* result) {
  return bound == Py_None ? 1 : read_bound(bound, result, "or None ");
}

int _PyEval_SliceIndexNotNone(PyObject* bound, Py_ssize_t* result) {
  return read_bound(bound, result, "");
}

int PySlice_Unpack(PyObject* object, Py_ssize_t* start, Py_ssize_t* stop, Py_ssize_t* step) {
  const PySliceObject& slice = as<PySliceObject>(object);
  *step = 1;
  if (_PyEval_SliceIndex(slice.step, step) == 0) {
    return -1;
  }
  if (*step == 0) {
    return fail(ValueError, "slice step cannot be zero");
  }
  *step = std::max(*step, -PY_SSIZE_T_MAX);  // so that it can be negated
  *start = *step < 0 ? PY_SSIZE_T_MAX : 0;
  *stop = *step < 0 ? PY_SSIZE_T_MIN : PY_SSIZE_T_MAX;
  const bool is_read =
      _PyEval_SliceIndex(slice.start, start) != 0 && _PyEval_SliceIndex(slice.stop, stop) != 0;
  return is_read ? 0 : -1;
}

Py_ssize_t PySlice_AdjustIndices(Py_ssize_t length, Py_ssize_t* start, Py_ssize_t* stop,
                                 Py_ssize_t step) {
  SliceBounds bounds{{*start, *stop, step}};
  const Py_ssize_t count = bounds.fit(length);
  *start = bounds.start;
  *stop = bounds.stop;
  return count;
}

int PySlice_GetIndicesEx(PyObject* slice, Py_ssize_t length, Py_ssize_t* start, Py_ssize_t* stop,
                         Py_ssize_t* step, Py_ssize_t* count) {
  if (PySlice_Unpack(slice, start, stop, step) < 0) {
    return -1;
  }
  *count = PySlice_AdjustIndices(length, start, stop, *step);
  return 0;
}

int PySlice_GetIndices(PyObject* object, Py_ssize_t length, Py_ssize_t* start, Py_ssize_t* stop,
                       Py_ssize_t* step) {
  const PySliceObject& slice = as<PySliceObject>(object);
  const bool is_read = read_int_bound(slice.step, 0, 1, *step) &&
                       read_int_bound(slice.start, length, *step < 0 ? length - 1 : 0, *start) &&
                       read_int_bound(slice.stop, length, *step < 0 ? -1 : length, *stop);
  return is_read && *step != 0 && *start < length && *stop <= length ? 0 : -1;
}
