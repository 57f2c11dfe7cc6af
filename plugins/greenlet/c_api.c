/* The table of the package's greenlet.h, which gevent's modules use. This is an ordinary extension
 * of CPython's kind, and each entry calls the class as Python code would. */
#include <Python.h>

/* What greenlet.h says an instance is. A subclass in C puts its fields after these, and reads none.
 */
typedef struct {
  PyObject header;
  void* unused[3];
} Instance;

static PyObject* greenlet_class;

static int check(PyObject* object) {
  if (object != NULL && PyObject_TypeCheck(object, (PyTypeObject*)greenlet_class)) {
    return 0;
  }
  PyErr_BadArgument();
  return -1;
}

static PyObject* or_none(PyObject* object) {
  return object != NULL ? object : Py_None;
}

/* The class's own attribute, which a subclass may have overridden, applied to an instance. */
static PyObject* bind(const char* name, PyObject* self) {
  PyObject* descriptor = check(self) == 0 ? PyObject_GetAttrString(greenlet_class, name) : NULL;
  if (descriptor == NULL) {
    return NULL;
  }
  PyObject* result = Py_TYPE(descriptor)->tp_descr_get(descriptor, self, greenlet_class);
  Py_DECREF(descriptor);
  return result;
}

static PyObject* make(PyObject* run, PyObject* parent) {
  PyObject* self =
      PyObject_CallFunctionObjArgs(greenlet_class, or_none(run), or_none(parent), NULL);
  if (self != NULL && run == NULL && PyObject_DelAttrString(self, "run") < 0) {
    Py_CLEAR(self);
  }
  return self;
}

static PyObject* getcurrent;

static PyObject* get_current(void) {
  return PyObject_CallNoArgs(getcurrent);
}

static PyObject* throw_into(PyObject* self, PyObject* type, PyObject* value, PyObject* traceback) {
  if (check(self) < 0) {
    return NULL;
  }
  if (type == NULL) {
    return PyObject_CallMethod(greenlet_class, "throw", "(O)", self);
  }
  return PyObject_CallMethod(greenlet_class, "throw", "OOOO", self, type, or_none(value),
                             or_none(traceback));
}

static PyObject* switch_to(PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject* method = bind("switch", self);
  if (method == NULL) {
    return NULL;
  }
  PyObject* empty = Py_GetConstantBorrowed(Py_CONSTANT_EMPTY_TUPLE);
  PyObject* result = PyObject_Call(method, arguments != NULL ? arguments : empty,
                                   keywords != NULL && PyDict_Check(keywords) ? keywords : NULL);
  Py_DECREF(method);
  return result;
}

static int set_parent(PyObject* self, PyObject* parent) {
  PyObject* descriptor = check(self) == 0 ? PyObject_GetAttrString(greenlet_class, "parent") : NULL;
  if (descriptor == NULL) {
    return -1;
  }
  const int outcome = Py_TYPE(descriptor)->tp_descr_set(descriptor, self, parent);
  Py_DECREF(descriptor);
  return outcome;
}

/* Null, with no exception, for a main greenlet. */
static PyObject* get_parent(PyObject* self) {
  PyObject* parent = bind("parent", self);
  return parent != Py_None ? parent : NULL;
}

static int fact_about(PyObject* self, Py_ssize_t index) {
  PyObject* state = bind("_state", self);
  if (state == NULL) {
    return -1;
  }
  const int fact = PyTuple_GET_ITEM(state, index) == Py_True;
  Py_DECREF(state);
  return fact;
}

static int is_main(PyObject* self) {
  return fact_about(self, 0);
}

static int has_started(PyObject* self) {
  return fact_about(self, 1);
}

static int is_active(PyObject* self) {
  return fact_about(self, 2);
}

/* The first three are the class and the two exceptions. */
static void* table[] = {NULL,      NULL,       NULL,    make,        get_current, throw_into,
                        switch_to, set_parent, is_main, has_started, is_active,   get_parent};

static PyObject* make_capsule(PyObject* Py_UNUSED(module), PyObject* arguments) {
  PyObject* error;
  PyObject* exit;
  if (!PyArg_ParseTuple(arguments, "O!OOO", &PyType_Type, &greenlet_class, &error, &exit,
                        &getcurrent)) {
    return NULL;
  }
  Py_INCREF(getcurrent);
  table[0] = Py_NewRef(greenlet_class);
  table[1] = Py_NewRef(error);
  table[2] = Py_NewRef(exit);
  ((PyTypeObject*)greenlet_class)->tp_basicsize = sizeof(Instance);
  return PyCapsule_New(table, "greenlet._C_API", NULL);
}

static PyMethodDef functions[] = {{"make_capsule", make_capsule, METH_VARARGS, NULL}, {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "greenlet_c_api", NULL, -1, functions};

PyMODINIT_FUNC PyInit_greenlet_c_api(void) {
  return PyModule_Create(&definition);
}
