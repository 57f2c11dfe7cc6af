// What the stable ABI still has, though CPython's headers no longer declare it. Those of its
// functions that are for embedding are in tools/generate/cpython_missing.py.
#include "api/api.h"

using namespace krait;
using namespace krait::cpython;

extern "C" {

PyAPI_FUNC(PyObject*) PyCFunction_Call(PyObject*, PyObject*, PyObject*);
PyAPI_FUNC(PyObject*) PyEval_CallObjectWithKeywords(PyObject*, PyObject*, PyObject*);
PyAPI_FUNC(int) PyEval_ThreadsInitialized();
PyAPI_FUNC(int) PyObject_CheckReadBuffer(PyObject*);
PyAPI_FUNC(int) PyObject_AsCharBuffer(PyObject*, const char**, Py_ssize_t*);
PyAPI_FUNC(int) PyObject_AsReadBuffer(PyObject*, const void**, Py_ssize_t*);
PyAPI_FUNC(int) PyObject_AsWriteBuffer(PyObject*, void**, Py_ssize_t*);
PyAPI_FUNC(Py_ssize_t) PyUnicode_GetSize(PyObject*);
PyAPI_FUNC(void) PyUnicode_InternImmortal(PyObject**);
PyAPI_DATA(int) _Py_SwappedOp[];
}

int _Py_SwappedOp[] = {Py_GT, Py_GE, Py_EQ, Py_NE, Py_LT, Py_LE};

namespace {

// The loan ends at once, which is why these were retired.
template <class Byte>
int peek_at_buffer(PyObject* object, int request, Byte** memory, Py_ssize_t* size) {
  if (object == nullptr || memory == nullptr || size == nullptr) {
    return fail_null_argument();
  }
  Py_buffer buffer{};
  if (PyObject_GetBuffer(object, &buffer, request) < 0) {
    return request == PyBUF_WRITABLE ? fail(TypeError, "expected a writable bytes-like object")
                                     : Failure{};
  }
  *memory = static_cast<Byte*>(buffer.buf);
  *size = buffer.len;
  PyBuffer_Release(&buffer);
  return 0;
}

}  // namespace

PyObject* PyCFunction_Call(PyObject* function, PyObject* tuple, PyObject* dict) {
  return PyObject_Call(function, tuple, dict);
}

PyObject* PyEval_CallObjectWithKeywords(PyObject* callable, PyObject* tuple, PyObject* dict) {
  if (tuple != nullptr && !PyTuple_Check(tuple)) {
    return fail(TypeError, "argument list must be a tuple");
  }
  if (dict != nullptr && !PyDict_Check(dict)) {
    return fail(TypeError, "keyword list must be a dictionary");
  }
  return tuple != nullptr ? PyObject_Call(callable, tuple, dict)
                          : PyObject_VectorcallDict(callable, nullptr, 0, dict);
}

int PyEval_ThreadsInitialized() {
  return 1;
}

int PyObject_CheckReadBuffer(PyObject* object) {
  const void* memory = nullptr;
  Py_ssize_t size = 0;
  const bool is_readable = PyObject_AsReadBuffer(object, &memory, &size) == 0;
  if (!is_readable) {
    PyErr_Clear();
  }
  return is_readable;
}

int PyObject_AsCharBuffer(PyObject* object, const char** memory, Py_ssize_t* size) {
  return peek_at_buffer(object, PyBUF_SIMPLE, memory, size);
}

int PyObject_AsReadBuffer(PyObject* object, const void** memory, Py_ssize_t* size) {
  return peek_at_buffer(object, PyBUF_SIMPLE, memory, size);
}

int PyObject_AsWriteBuffer(PyObject* object, void** memory, Py_ssize_t* size) {
  return peek_at_buffer(object, PyBUF_WRITABLE, memory, size);
}

Py_ssize_t PyUnicode_GetSize(PyObject* /*str*/) {
  return fail(RuntimeError, "PyUnicode_GetSize has been removed.");
}

void PyUnicode_InternImmortal(PyObject** str) {
  PyUnicode_InternInPlace(str);
  make_immortal(*str);
}
