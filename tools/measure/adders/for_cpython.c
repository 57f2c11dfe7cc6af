/* The same function, in the quickest way that CPython's C API offers. */
#include <Python.h>

static PyObject* add(PyObject* module, PyObject* const* values, Py_ssize_t count) {
  (void)module;
  if (count != 2) {
    PyErr_SetString(PyExc_TypeError, "add() takes two arguments");
    return NULL;
  }
  const long a = PyLong_AsLong(values[0]);
  const long b = PyLong_AsLong(values[1]);
  if ((a == -1 || b == -1) && PyErr_Occurred()) {
    return NULL;
  }
  return PyLong_FromLong(a + b);
}

static PyMethodDef functions[] = {{"add", (PyCFunction)(void (*)(void))add, METH_FASTCALL, NULL},
                                  {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "adder", .m_methods = functions};

PyMODINIT_FUNC PyInit_adder(void) {
  return PyModuleDef_Init(&definition);
}
