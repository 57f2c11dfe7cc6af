// What the files of the numbers' API share.
#pragma once

#include "api/api.h"
#include "forms/numbers.h"

extern "C" {

// As PyNumber_Index, but the result may be of a subclass.
PyAPI_FUNC(PyObject*) _PyNumber_Index(PyObject*);
}

namespace krait::cpython {

// For what has been allocated with no exception.
KR_ALWAYS_INLINE PyObject* allocated(PyObject* object) {
  return object != nullptr ? object : fail_no_memory();
}

// Null if the type has no such slot.
template <class Slot>
Slot number_slot(PyObject* object, Slot PyNumberMethods::*slot) {
  const PyNumberMethods* const methods = Py_TYPE(object)->tp_as_number;
  return methods != nullptr ? methods->*slot : nullptr;
}

// Takes over what a method such as `__index__` has returned, and gives it back if it is an instance
// of `wanted`. The message names the class of `owner`, unless that is null.
PyObject* checked_conversion(PyObject* result, PyTypeObject& wanted, const char* method,
                             PyObject* owner = nullptr);

// Calls the built-in type of this kind with the objects.
template <class... Objects>
PyObject* convert_to(KrKind kind, Objects... objects) {
  return api(
      [kind](Thread& thread, auto... values) -> Ref {
        return call(thread, builtin_type(kind), Items{values...});
      },
      objects...);
}

}  // namespace krait::cpython
