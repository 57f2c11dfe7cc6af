// Functions that CPython exports and extensions call, but that only its internal headers declare.
#pragma once

#include "bridge/python.h"

extern "C" {

PyAPI_FUNC(int) _PyDict_SetItem_KnownHash(PyObject*, PyObject*, PyObject*, Py_hash_t);
PyAPI_FUNC(int) _PyDict_SetItem_KnownHash_LockHeld(PyObject*, PyObject*, PyObject*, Py_hash_t);
PyAPI_FUNC(PyObject*) _PyErr_FormatFromCause(PyObject*, const char*, ...);
PyAPI_FUNC(void) _PyErr_SetKeyError(PyObject*);
PyAPI_FUNC(int) _PyGen_FetchStopIterationValue(PyObject**);
PyAPI_FUNC(int) _PyGen_SetStopIterationValue(PyObject*);
PyAPI_FUNC(PyObject*)
    _PyObject_MakeTpCall(PyThreadState*, PyObject*, PyObject* const*, Py_ssize_t, PyObject*);
PyAPI_FUNC(PyObject*) _PyObject_NextNotImplemented(PyObject*);
PyAPI_FUNC(PyObject*) _Py_CheckFunctionResult(PyThreadState*, PyObject*, PyObject*, const char*);
PyAPI_FUNC(void) _Py_SetImmortal(PyObject*);
}
