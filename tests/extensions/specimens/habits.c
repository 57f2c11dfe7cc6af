/* What extensions do with Python's own objects, mostly without a call. */
#include <Python.h>
#include <datetime.h>
#include <frameobject.h>
#include <pthread.h>

static PyObject* kept;

static PyObject* keep(PyObject* module, PyObject* object) {
  Py_XSETREF(kept, object != Py_None ? Py_NewRef(object) : NULL);
  Py_RETURN_NONE;
}

static PyObject* get_kept(PyObject* module, PyObject* unused) {
  return Py_NewRef(kept);
}

static PyObject* same(PyObject* module, PyObject* object) {
  return Py_NewRef(object);
}

/* What the struct of the kept object says now. */
static PyObject* peek(PyObject* module, PyObject* unused) {
  if (PyDict_Check(kept) || PyAnySet_Check(kept)) {
    return PyLong_FromSsize_t(PyDict_Check(kept) ? PyDict_GET_SIZE(kept) : PySet_GET_SIZE(kept));
  }
  if (PyByteArray_Check(kept)) {
    return PyBytes_FromString(PyByteArray_AS_STRING(kept));
  }
  PyObject* copy = PyTuple_New(PyList_GET_SIZE(kept));
  for (Py_ssize_t i = 0; copy != NULL && i < PyList_GET_SIZE(kept); ++i) {
    PyTuple_SET_ITEM(copy, i, Py_NewRef(PyList_GET_ITEM(kept, i)));
  }
  return copy;
}

/* Swaps the ends of a list in place. */
static PyObject* swap_ends(PyObject* module, PyObject* list) {
  const Py_ssize_t last = PyList_GET_SIZE(list) - 1;
  PyObject* first = PyList_GET_ITEM(list, 0);
  PyList_SET_ITEM(list, 0, PyList_GET_ITEM(list, last));
  PyList_SET_ITEM(list, last, first);
  Py_RETURN_NONE;
}

/* Reads a list by its array, and calls back after each item. */
static PyObject* walk(PyObject* module, PyObject* const* arguments, Py_ssize_t count) {
  for (Py_ssize_t i = 0; i < PyList_GET_SIZE(arguments[0]); ++i) {
    PyObject* result = PyObject_CallOneArg(arguments[1], PyList_GET_ITEM(arguments[0], i));
    if (result == NULL) {
      return NULL;
    }
    Py_DECREF(result);
  }
  Py_RETURN_NONE;
}

/* As orjson does: it stores an unfilled list, drops its count with no test, and then fills it. */
static PyObject* fill_afterwards(PyObject* module, PyObject* unused) {
  PyObject* dict = PyDict_New();
  PyObject* list = PyList_New(2);
  if (PyDict_SetItemString(dict, "items", list) < 0) {
    return NULL;
  }
  --list->ob_refcnt;
  PyList_SET_ITEM(list, 0, PyFloat_FromDouble(0.5));
  PyList_SET_ITEM(list, 1, PyUnicode_New(0, 255));
  return dict;
}

/* Borrows a number from a dict, makes many others, and then reads it. */
static PyObject* borrow_number(PyObject* module, PyObject* dict) {
  PyObject* borrowed = PyDict_GetItemString(dict, "number");
  for (long i = 0; i < 200; ++i) {
    PyObject* other = PyLong_FromLong(1000 + i);
    PyDict_SetItemString(dict, "other", other);
    Py_DECREF(other);
  }
  return PyLong_FromLong(PyLong_AsLong(borrowed));
}

/* Passes one tuple again and again, with new items, for as long as nobody keeps it. */
static PyObject* reuse_tuple(PyObject* module, PyObject* callback) {
  PyObject* tuple = NULL;
  for (long i = 0; i < 3; ++i) {
    if (tuple == NULL || Py_REFCNT(tuple) != 1) {
      Py_XSETREF(tuple, PyTuple_Pack(1, Py_None));
    }
    PyTuple_SET_ITEM(tuple, 0, PyLong_FromLong(i));
    Py_XDECREF(PyObject_CallOneArg(callback, tuple));
  }
  Py_DECREF(tuple);
  Py_RETURN_NONE;
}

static PyObject* describe(PyObject* module, PyObject* object) {
  if (PyUnicode_Check(object)) {
    const Py_ssize_t length = PyUnicode_GET_LENGTH(object);
    return Py_BuildValue("niI", length, PyUnicode_KIND(object),
                         PyUnicode_READ_CHAR(object, length - 1));
  }
  if (PyLong_Check(object)) {
    const _PyLongValue* value = &((PyLongObject*)object)->long_value;
    return Py_BuildValue("kI", (unsigned long)value->lv_tag >> 3, value->ob_digit[0]);
  }
  if (PyDateTime_Check(object)) {
    return PyDelta_FromDSU(PyDateTime_GET_DAY(object), PyDateTime_DATE_GET_HOUR(object), 0);
  }
  return Py_BuildValue("sii", Py_TYPE(object)->tp_name, PySequence_Check(object),
                       PyNumber_Check(object));
}

static PyObject* operate(PyObject* module, PyObject* arguments) {
  PyObject* left;
  PyObject* right;
  return PyArg_ParseTuple(arguments, "OO", &left, &right) ? PyNumber_Add(left, right) : NULL;
}

static PyObject* sum_of_bytes(PyObject* module, PyObject* arguments) {
  Py_buffer buffer;
  if (!PyArg_ParseTuple(arguments, "y*", &buffer)) {
    return NULL;
  }
  long total = 0;
  for (Py_ssize_t i = 0; i < buffer.len; ++i) {
    total += ((unsigned char*)buffer.buf)[i];
  }
  PyBuffer_Release(&buffer);
  return PyLong_FromLong(total);
}

/* ---- Errors ---- */

/* As Cython does: it adds a line of its own source to what the callback raises. */
static PyObject* call_from_line(PyObject* module, PyObject* callback) {
  PyObject* result = PyObject_CallNoArgs(callback);
  if (result == NULL) {
    PyObject* pending = PyErr_GetRaisedException();
    PyCodeObject* code = PyCode_NewEmpty("habits.pyx", "compiled", 42);
    PyFrameObject* frame = PyFrame_New(PyThreadState_Get(), code, PyModule_GetDict(module), NULL);
    PyErr_SetRaisedException(pending);
    PyTraceBack_Here(frame);
    Py_DECREF(frame);
    Py_DECREF(code);
  }
  return result;
}

/* Calls the second callback as an `except` clause for the first would. */
static PyObject* call_while_handling(PyObject* module, PyObject* const* arguments,
                                     Py_ssize_t count) {
  Py_XDECREF(PyObject_CallNoArgs(arguments[0]));
  PyThreadState* state = PyThreadState_Get();
  PyObject* outer = state->exc_info->exc_value;
  state->exc_info->exc_value = state->current_exception;
  state->current_exception = NULL;
  PyObject* result = PyObject_CallNoArgs(arguments[1]);
  Py_XSETREF(state->exc_info->exc_value, outer);
  return result;
}

static PyObject* null_without_error(PyObject* module, PyObject* unused) {
  return NULL;
}

static PyObject* result_with_error(PyObject* module, PyObject* unused) {
  PyErr_SetString(PyExc_KeyError, "forgotten");
  Py_RETURN_NONE;
}

/* ---- Threads ---- */

static void* call_twice(void* callback) {
  for (int turn = 0; turn < 2; ++turn) {
    const PyGILState_STATE outer = PyGILState_Ensure();
    const PyGILState_STATE inner = PyGILState_Ensure();
    Py_XDECREF(PyObject_CallFunction(callback, "i", turn));
    PyGILState_Release(inner);
    PyGILState_Release(outer);
  }
  return NULL;
}

static PyObject* call_on_thread(PyObject* module, PyObject* callback) {
  pthread_t thread;
  PyThreadState* state = PyEval_SaveThread();
  pthread_create(&thread, NULL, call_twice, callback);
  pthread_join(thread, NULL);
  call_twice(callback);
  PyEval_RestoreThread(state);
  Py_RETURN_NONE;
}

static PyObject* make_capsule(PyObject* module, PyObject* unused) {
  return PyCapsule_New(&kept, "habits.capsule", NULL);
}

static PyMethodDef functions[] = {
    {"keep", keep, METH_O, "keep($module, object, /)\n--\n\nHold an object."},
    {"kept", get_kept, METH_NOARGS},
    {"same", same, METH_O},
    {"peek", peek, METH_NOARGS},
    {"swap_ends", swap_ends, METH_O},
    {"walk", _PyCFunction_CAST(walk), METH_FASTCALL},
    {"fill_afterwards", fill_afterwards, METH_NOARGS},
    {"borrow_number", borrow_number, METH_O},
    {"reuse_tuple", reuse_tuple, METH_O},
    {"describe", describe, METH_O},
    {"add", operate, METH_VARARGS},
    {"sum_of_bytes", sum_of_bytes, METH_VARARGS},
    {"call_from_line", call_from_line, METH_O},
    {"call_while_handling", _PyCFunction_CAST(call_while_handling), METH_FASTCALL},
    {"null_without_error", null_without_error, METH_NOARGS},
    {"result_with_error", result_with_error, METH_NOARGS},
    {"call_on_thread", call_on_thread, METH_O},
    {"make_capsule", make_capsule, METH_NOARGS},
    {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "habits", NULL, -1, functions};

PyMODINIT_FUNC PyInit_habits(void) {
  PyDateTime_IMPORT;
  return PyDateTimeAPI != NULL ? PyModule_Create(&definition) : NULL;
}
