// `instancemethod`, which makes any callable bind as a function does. pybind11's methods are these.
#include "api/api.h"
#include "types/types.h"

using namespace krait;
using namespace krait::cpython;

PyTypeObject PyInstanceMethod_Type;

namespace {

PyObject*& function_of(PyObject* self) {
  return as<PyInstanceMethodObject>(self).func;
}

void deallocate(PyObject* self) {
  PyObject_GC_UnTrack(self);
  Py_XDECREF(function_of(self));
  PyObject_GC_Del(self);
}

int traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(function_of(self));
  return 0;
}

PyObject* construct(PyTypeObject* /*type*/, PyObject* tuple, PyObject* /*dict*/) {
  PyObject* function = nullptr;
  if (PyArg_UnpackTuple(tuple, "instancemethod", 1, 1, &function) == 0) {
    return nullptr;
  }
  return PyCallable_Check(function) != 0 ? PyInstanceMethod_New(function)
                                         : fail(TypeError, "first argument must be callable");
}

PyObject* attribute(PyObject* self, PyObject* name) {
  const bool is_own = _PyType_Lookup(Py_TYPE(self), name) != nullptr;
  return is_own ? PyObject_GenericGetAttr(self, name) : PyObject_GetAttr(function_of(self), name);
}

PyObject* compare_functions(PyObject* self, PyObject* other, int comparison) {
  if ((comparison != Py_EQ && comparison != Py_NE) || !PyInstanceMethod_Check(other)) {
    return Py_NotImplemented;
  }
  return PyObject_RichCompare(function_of(self), function_of(other), comparison);
}

PyGetSetDef attributes[] = {
    {"__func__", [](PyObject* self, void*) { return Py_NewRef(function_of(self)); }},
    {"__doc__",
     [](PyObject* self, void*) { return PyObject_GetAttrString(function_of(self), "__doc__"); }},
    {}};

}  // namespace

Status krait::cpython::start_instance_methods(Thread& thread) {
  PyTypeObject& type = PyInstanceMethod_Type;
  type.tp_name = "instancemethod";
  type.tp_basicsize = sizeof(PyInstanceMethodObject);
  type.tp_flags = Py_TPFLAGS_HAVE_GC;
  type.tp_new = construct;
  type.tp_dealloc = deallocate;
  type.tp_traverse = traverse;
  type.tp_getattro = attribute;
  type.tp_getset = attributes;
  type.tp_richcompare = compare_functions;
  type.tp_repr = [](PyObject* self) {
    return PyUnicode_FromFormat("<instancemethod %R at %p>", function_of(self), self);
  };
  type.tp_call = [](PyObject* self, PyObject* tuple, PyObject* dict) {
    return PyObject_Call(function_of(self), tuple, dict);
  };
  type.tp_descr_get = [](PyObject* self, PyObject* instance, PyObject* /*owner*/) {
    return instance != nullptr ? PyMethod_New(function_of(self), instance)
                               : Py_NewRef(function_of(self));
  };
  return ready_type(thread, &type);
}

PyObject* PyInstanceMethod_New(PyObject* function) {
  PyObject* const method = PyType_GenericAlloc(&PyInstanceMethod_Type, 0);
  if (method != nullptr) {
    function_of(method) = Py_NewRef(function);
  }
  return method;
}

PyObject* PyInstanceMethod_Function(PyObject* method) {
  return PyInstanceMethod_Check(method) ? function_of(method) : fail_bad_call();
}
