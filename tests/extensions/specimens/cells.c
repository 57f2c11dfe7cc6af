// Small types of the kind that the bridge has short paths for, and nanobind's kind of property.
#include <Python.h>

typedef struct {
  PyObject_HEAD PyObject* content;
} Cell;

static long live_cells = 0;

// It keeps the very tuple of its arguments.
static PyObject* cell_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  Cell* cell = (Cell*)type->tp_alloc(type, 0);
  if (cell != NULL) {
    cell->content = Py_NewRef(arguments);
    ++live_cells;
  }
  return (PyObject*)cell;
}

static int cell_traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  Py_VISIT(((Cell*)self)->content);
  return 0;
}

static int cell_clear(PyObject* self) {
  Py_CLEAR(((Cell*)self)->content);
  return 0;
}

static void cell_destroy(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  PyObject_GC_UnTrack(self);
  cell_clear(self);
  --live_cells;
  type->tp_free(self);
  Py_DECREF(type);
}

static PyObject* cell_item(PyObject* self, PyObject* key) {
  return PyObject_GetItem(((Cell*)self)->content, key);
}

static PyObject* cell_call(PyObject* self, PyObject* arguments, PyObject* keywords) {
  return Py_BuildValue("OO", arguments, keywords != NULL ? keywords : Py_None);
}

static Py_hash_t fail_silently(PyObject* self) {
  return -1;
}

static PyType_Slot cell_slots[] = {{Py_tp_new, cell_new},        {Py_tp_traverse, cell_traverse},
                                   {Py_tp_clear, cell_clear},    {Py_tp_dealloc, cell_destroy},
                                   {Py_mp_subscript, cell_item}, {Py_tp_call, cell_call},
                                   {Py_tp_hash, fail_silently},  {0}};
static PyType_Spec cell_spec = {"cells.Cell", sizeof(Cell), 0,
                                Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, cell_slots};

static PyObject* make_cell_type(PyObject* module, PyObject* unused) {
  return PyType_FromSpec(&cell_spec);
}

static PyObject* count_cells(PyObject* module, PyObject* unused) {
  return PyLong_FromLong(live_cells);
}

// A subclass that adds no field, and repeats its base's members.
static PyObject* derive(PyObject* module, PyObject* base) {
  PyMemberDef* members = PyType_GetSlot((PyTypeObject*)base, Py_tp_members);
  PyType_Slot slots[] = {{members != NULL ? Py_tp_members : 0, members}, {0}};
  PyType_Spec spec = {"cells.Derived", 0, 0, Py_TPFLAGS_BASETYPE, slots};
  return PyType_FromSpecWithBases(&spec, base);
}

static PyObject* make_float(PyObject* module, PyObject* type) {
  PyObject* number = ((PyTypeObject*)type)->tp_alloc((PyTypeObject*)type, 0);
  if (number != NULL) {
    ((PyFloatObject*)number)->ob_fval = 1.5;
  }
  return number;
}

// Returns the one before. mypyc then reads the new one from the thread's state.
static PyObject* set_handled(PyObject* module, PyObject* exception) {
  PyObject* former = PyErr_GetHandledException();
  PyErr_SetHandledException(exception);
  if (exception != Py_None && PyThreadState_Get()->exc_info->exc_value != exception) {
    Py_XDECREF(former);
    return PyErr_Format(PyExc_AssertionError, "the thread's state does not have it");
  }
  return former != NULL ? former : Py_NewRef(Py_None);
}

static PyObject* run_code(PyObject* module, PyObject* const* given, Py_ssize_t count) {
  return PyEval_EvalCodeEx(given[0], PyEval_GetGlobals(), NULL, given + 1, 1, given + 2, 1,
                           given + 4, 1, NULL, NULL);
}

static PyMethodDef functions[] = {{"make_cell_type", make_cell_type, METH_NOARGS},
                                  {"count_cells", count_cells, METH_NOARGS},
                                  {"derive", derive, METH_O},
                                  {"make_float", make_float, METH_O},
                                  {"set_handled", set_handled, METH_O},
                                  {"run_code", _PyCFunction_CAST(run_code), METH_FASTCALL},
                                  {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "cells", NULL, -1, functions};

PyMODINIT_FUNC PyInit_cells(void) {
  return PyModule_Create(&definition);
}
