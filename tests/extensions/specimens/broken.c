/* One file with several initializers, each of which goes wrong in its own way. */
#include <Python.h>

PyMODINIT_FUNC PyInit_raising(void) {
  return PyErr_Format(PyExc_ValueError, "no licence");
}

PyMODINIT_FUNC PyInit_silent(void) {
  return NULL;
}

static int execute(PyObject* module) {
  return PyDict_AddWatcher(NULL) < 0 ? -1 : 0;
}

static PyModuleDef_Slot steps[] = {{Py_mod_exec, execute}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "watching", NULL, 0, NULL, steps};

PyMODINIT_FUNC PyInit_watching(void) {
  return PyModuleDef_Init(&definition);
}
