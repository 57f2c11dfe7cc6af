/* Uses the capsule as greenlet.h would, and subclasses the class in C. */
#include <Python.h>
#include <stddef.h>

enum { kClass, kNew = 3, kCurrent, kThrow, kSwitch, kSetParent, kMain, kStarted, kActive, kParent };

typedef struct {
  PyObject header;
  void* of_the_base[3];
  long mark;
} Marked;

static void** table;

static PyObject* current(PyObject* Py_UNUSED(module), PyObject* Py_UNUSED(nothing)) {
  return ((PyObject * (*)(void)) table[kCurrent])();
}

static PyObject* make(PyObject* Py_UNUSED(module), PyObject* run) {
  return ((PyObject * (*)(PyObject*, PyObject*)) table[kNew])(run, NULL);
}

static PyObject* switch_to(PyObject* Py_UNUSED(module), PyObject* target) {
  return ((PyObject * (*)(PyObject*, PyObject*, PyObject*)) table[kSwitch])(target, NULL, NULL);
}

static PyObject* throw_key_error(PyObject* Py_UNUSED(module), PyObject* target) {
  PyObject* (*throw_into)(PyObject*, PyObject*, PyObject*, PyObject*) = table[kThrow];
  return throw_into(target, PyExc_KeyError, NULL, NULL);
}

static PyObject* adopt(PyObject* module, PyObject* child) {
  PyObject* parent = current(module, NULL);
  const int outcome = ((int (*)(PyObject*, PyObject*))table[kSetParent])(child, parent);
  Py_DECREF(parent);
  return outcome == 0 ? ((PyObject * (*)(PyObject*)) table[kParent])(child) : NULL;
}

static PyObject* facts(PyObject* Py_UNUSED(module), PyObject* subject) {
  int (**ask)(PyObject*) = (int (**)(PyObject*))table;
  return Py_BuildValue("iii", ask[kMain](subject), ask[kStarted](subject), ask[kActive](subject));
}

static PyMethodDef functions[] = {{"current", current, METH_NOARGS},
                                  {"make", make, METH_O},
                                  {"switch_to", switch_to, METH_O},
                                  {"throw_key_error", throw_key_error, METH_O},
                                  {"adopt", adopt, METH_O},
                                  {"facts", facts, METH_O},
                                  {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "table_user", NULL, -1, functions};

static PyMemberDef members[] = {{"mark", Py_T_LONG, offsetof(Marked, mark)}, {NULL}};
static PyType_Slot slots[] = {{Py_tp_members, members}, {0}};
static PyType_Spec spec = {"table_user.Marked", sizeof(Marked), 0, Py_TPFLAGS_DEFAULT, slots};

PyMODINIT_FUNC PyInit_table_user(void) {
  table = PyCapsule_Import("greenlet._C_API", 0);
  PyObject* module = table != NULL ? PyModule_Create(&definition) : NULL;
  if (module != NULL &&
      PyModule_Add(module, "Marked", PyType_FromSpecWithBases(&spec, table[kClass])) < 0) {
    Py_CLEAR(module);
  }
  return module;
}
