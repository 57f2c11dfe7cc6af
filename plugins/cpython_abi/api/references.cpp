// Reference counts and constants, for extensions that reach them by a call.
#include "api/api.h"

using namespace krait;
using namespace krait::cpython;

void Py_IncRef(PyObject* object) {
  Py_XINCREF(object);
}

void Py_DecRef(PyObject* object) {
  Py_XDECREF(object);
}

void _Py_IncRef(PyObject* object) {
  Py_INCREF(object);
}

void _Py_DecRef(PyObject* object) {
  Py_DECREF(object);
}

void _Py_SetRefcnt(PyObject* object, Py_ssize_t count) {
  Py_SET_REFCNT(object, count);
}

// An immortal half keeps its twin for good.
void _Py_SetImmortal(PyObject* object) {
  make_immortal(object);
}

int PyUnstable_IsImmortal(PyObject* object) {
  return is_immortal(object);
}

// CPython only borrows an argument from the caller's variable, so NumPy's `a.resize()` finds `a`
// unique. If C has a reference of its own, that is the second, and no argument.
int PyUnstable_Object_IsUniquelyReferenced(PyObject* object) {
  const size_t count = count_references(object);
  const Value value = known_value_of(object);
  const KrFrame* const frame = running_thread().frame;
  if (count != 2 || !value || value.object()->reference_count != 2 || frame == nullptr) {
    return count == 1;
  }
  const std::span<const KrValue> variables(frame->slots, frame->code->variable_count);
  return !find_record(object)->has(kOwnsTwin) &&
         std::ranges::any_of(variables, [&](Value each) { return each == value; });
}

// The three hints that follow may always be declined.
int PyUnstable_Object_IsUniqueReferencedTemporary(PyObject* /*object*/) {
  return 0;
}

int PyUnstable_Object_EnableDeferredRefcount(PyObject* /*object*/) {
  return 0;
}

void PyUnstable_EnableTryIncRef(PyObject* /*object*/) {}

int PyUnstable_TryIncRef(PyObject* object) {
  return Py_REFCNT(object) != 0 && Py_NewRef(object) != nullptr;
}

PyObject* Py_GetConstantBorrowed(unsigned int which) {
  switch (which) {
    case Py_CONSTANT_NONE:
      return Py_None;
    case Py_CONSTANT_FALSE:
      return Py_False;
    case Py_CONSTANT_TRUE:
      return Py_True;
    case Py_CONSTANT_ELLIPSIS:
      return Py_Ellipsis;
    case Py_CONSTANT_NOT_IMPLEMENTED:
      return Py_NotImplemented;
    case Py_CONSTANT_ZERO:
      return int_box(0);
    case Py_CONSTANT_ONE:
      return int_box(1);
    case Py_CONSTANT_EMPTY_STR:
      return c_name(""_name);
    case Py_CONSTANT_EMPTY_BYTES:  // Krait keeps these two for good, and so their twins
      return Owned(api([](Thread& thread) { return make_bytes(thread, ""); }));
    case Py_CONSTANT_EMPTY_TUPLE:
      return Owned(PyTuple_New(0));
    default:
      return fail_bad_call();
  }
}

PyObject* Py_GetConstant(unsigned int which) {
  return Py_XNewRef(Py_GetConstantBorrowed(which));
}

// The parentheses keep the macros of the same names away.

PyObject*(Py_NewRef)(PyObject* object) {
  return Py_NewRef(object);
}

PyObject*(Py_XNewRef)(PyObject* object) {
  return Py_XNewRef(object);
}

PyTypeObject*(Py_TYPE)(PyObject* object) {
  return object->ob_type;
}

Py_ssize_t(Py_REFCNT)(PyObject* object) {
  return object->ob_refcnt;
}

int(Py_Is)(PyObject* left, PyObject* right) {
  return left == right;
}

int(Py_IsNone)(PyObject* object) {
  return object == Py_None;
}

int(Py_IsTrue)(PyObject* object) {
  return object == Py_True;
}

int(Py_IsFalse)(PyObject* object) {
  return object == Py_False;
}
