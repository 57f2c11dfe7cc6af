// Memory that an extension manages: that of an `array.array`, as Cython does it, and its own.
#include <Python.h>

typedef struct {
  int code;
  int size;
} ItemType;

typedef struct {
  PyVarObject head;
  int* items;
  Py_ssize_t allocated;
  ItemType* item_type;
  PyObject* weak_references;
  int exports;
} Array;

static PyObject* describe(PyObject* module, PyObject* object) {
  const Array* array = (Array*)object;
  const int is_whole = Py_TYPE(object)->tp_basicsize >= (Py_ssize_t)sizeof(Array);
  return Py_BuildValue("NCin", PyBool_FromLong(is_whole), array->item_type->code & 0xFF,
                       array->item_type->size, Py_SIZE(object));
}

// Adds the sum of the items.
static PyObject* add_sum(PyObject* module, PyObject* object) {
  Array* array = (Array*)object;
  const Py_ssize_t length = Py_SIZE(object);
  int* items = PyMem_Realloc(array->items, (length + 1) * sizeof(int));
  if (items == NULL) {
    return PyErr_NoMemory();
  }
  items[length] = 0;
  for (Py_ssize_t i = 0; i < length; ++i) {
    items[length] += items[i];
  }
  array->items = items;
  array->allocated = length + 1;
  Py_SET_SIZE(object, length + 1);
  Py_RETURN_NONE;
}

// An empty array of the same class and item type.
static PyObject* make_like(PyObject* module, PyObject* model) {
  Array* array = (Array*)Py_TYPE(model)->tp_alloc(Py_TYPE(model), 0);
  if (array != NULL) {
    array->item_type = ((Array*)model)->item_type;
  }
  return (PyObject*)array;
}

// As NumPy reports its arrays' data, with or without the GIL. A size of zero frees.
static PyObject* report(PyObject* module, PyObject* arguments) {
  unsigned int domain = 0;
  Py_ssize_t size = 0;
  if (!PyArg_ParseTuple(arguments, "In", &domain, &size)) {
    return NULL;
  }
  PyThreadState* state = PyEval_SaveThread();
  const int outcome =
      size != 0 ? PyTraceMalloc_Track(domain, 4096, size) : PyTraceMalloc_Untrack(domain, 4096);
  PyEval_RestoreThread(state);
  return PyLong_FromLong(outcome);
}

static PyObject* hold(PyObject* module, PyObject* size) {
  static void* held = NULL;
  if (size == Py_None) {
    PyMem_Free(held);
    held = NULL;
  } else {
    held = PyMem_Realloc(held, PyLong_AsSize_t(size));
  }
  Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"describe", describe, METH_O},   {"add_sum", add_sum, METH_O},
    {"make_like", make_like, METH_O}, {"report", report, METH_VARARGS},
    {"hold", hold, METH_O},           {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "storage", NULL, -1, functions};

PyMODINIT_FUNC PyInit_storage(void) {
  return PyModule_Create(&definition);
}
