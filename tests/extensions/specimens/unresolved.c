/* It needs a symbol that no Python has. */
#include <Python.h>

extern PyObject* PyFuture_Invention;

PyMODINIT_FUNC PyInit_unresolved(void) {
  return PyFuture_Invention;
}
