// What programs/rarities.py cannot do through ctypes, which serves exceptions and signals at once.
#include <Python.h>

static PyObject* raise_at(PyObject* module, PyObject* arguments) {
  PyObject* exception = NULL;
  const char* file = NULL;
  int line = 0;
  int column = 0;
  if (PyArg_ParseTuple(arguments, "Osii", &exception, &file, &line, &column)) {
    PyErr_SetRaisedException(Py_NewRef(exception));
    PyErr_SyntaxLocationEx(file, line, column);
  }
  return NULL;
}

static PyObject* take_interrupt(PyObject* module, PyObject* unused) {
  const int before = PyOS_InterruptOccurred();
  PyErr_SetInterrupt();
  const int after = PyOS_InterruptOccurred();
  return Py_BuildValue("iii", before, after, PyOS_InterruptOccurred());
}

static int check_event(const char* event, PyObject* arguments, void* refused) {
  if (strcmp(event, PyBytes_AS_STRING(refused)) != 0) {
    return 0;
  }
  PyErr_Format(PyExc_PermissionError, "%s%R", event, arguments);
  return -1;
}

static PyObject* refuse_event(PyObject* module, PyObject* name) {
  return PySys_AddAuditHook(check_event, Py_NewRef(name)) == 0 ? Py_NewRef(Py_None) : NULL;
}

static PyMethodDef functions[] = {{"raise_at", raise_at, METH_VARARGS},
                                  {"refuse_event", refuse_event, METH_O},
                                  {"take_interrupt", take_interrupt, METH_NOARGS},
                                  {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "oddments", NULL, -1, functions};

PyMODINIT_FUNC PyInit_oddments(void) {
  return PyModule_Create(&definition);
}
