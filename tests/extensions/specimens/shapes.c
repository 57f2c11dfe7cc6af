/* Types of each kind that extensions define, in a module with state. */
#include <Python.h>
#include <stddef.h>

typedef struct {
  long made;
} State;

/* ---- Node: a static type that takes part in cycles, with a dict and weak references ---- */

typedef struct {
  PyObject_HEAD PyObject* next;
  int weight;
  PyObject* dict;
  PyObject* weak_references;
} Node;

static PyTypeObject NodeType;
static long live_nodes;

static PyObject* node_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  PyObject* self = type->tp_alloc(type, 0);
  live_nodes += self != NULL;
  return self;
}

static int node_init(PyObject* self, PyObject* arguments, PyObject* keywords) {
  static char* names[] = {"weight", "next", NULL};
  PyObject* next = Py_None;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|iO:Node", names, &((Node*)self)->weight,
                                   &next)) {
    return -1;
  }
  Py_XSETREF(((Node*)self)->next, Py_NewRef(next));
  return 0;
}

static int node_traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(((Node*)self)->next);
  Py_VISIT(((Node*)self)->dict);
  return 0;
}

static int node_clear(PyObject* self) {
  Py_CLEAR(((Node*)self)->next);
  Py_CLEAR(((Node*)self)->dict);
  return 0;
}

static void node_dealloc(PyObject* self) {
  PyObject_GC_UnTrack(self);
  PyObject_ClearWeakRefs(self);
  node_clear(self);
  --live_nodes;
  Py_TYPE(self)->tp_free(self);
}

static PyObject* node_add(PyObject* left, PyObject* right) {
  if (!PyObject_TypeCheck(left, &NodeType) || !PyLong_Check(right)) {
    Py_RETURN_NOTIMPLEMENTED;
  }
  return PyLong_FromLong(((Node*)left)->weight + PyLong_AsLong(right));
}

static Py_ssize_t node_length(PyObject* self) {
  return ((Node*)self)->weight;
}

static PyObject* node_item(PyObject* self, Py_ssize_t index) {
  if (index < 0 || index >= ((Node*)self)->weight) {
    return PyErr_Format(PyExc_IndexError, "%T has no item %zd", self, index);
  }
  return PyLong_FromSsize_t(index * index);
}

static PyObject* node_reduce(PyObject* self, PyObject* unused) {
  return Py_BuildValue("O(iO)", Py_TYPE(self), ((Node*)self)->weight, ((Node*)self)->next);
}

static PyObject* node_ring(PyObject* cls, PyObject* unused) {
  PyObject* node = PyObject_CallNoArgs(cls);
  PyObject* holder = node != NULL ? Py_BuildValue("([N])", node) : NULL;
  if (holder == NULL) {
    return NULL;
  }
  Py_XSETREF(((Node*)node)->next, holder);
  Py_RETURN_NONE;
}

static PyMethodDef node_methods[] = {{"__reduce__", node_reduce, METH_NOARGS},
                                     {"ring", node_ring, METH_NOARGS | METH_CLASS,
                                      "ring($type, /)\n--\n\nDrop a cycle that only C sees."},
                                     {NULL}};
static PyMemberDef node_members[] = {{"next", Py_T_OBJECT_EX, offsetof(Node, next)},
                                     {"weight", Py_T_INT, offsetof(Node, weight), 0, "How heavy."},
                                     {NULL}};
static PyGetSetDef node_attributes[] = {
    {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict}, {NULL}};
static PyNumberMethods node_number = {.nb_add = node_add};
static PySequenceMethods node_sequence = {.sq_length = node_length, .sq_item = node_item};

static PyTypeObject NodeType = {.ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "shapes.Node",
                                .tp_doc = "Node(weight=0, next=None)\n--\n\nA link.",
                                .tp_basicsize = sizeof(Node),
                                .tp_flags = Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
                                .tp_dictoffset = offsetof(Node, dict),
                                .tp_weaklistoffset = offsetof(Node, weak_references),
                                .tp_new = node_new,
                                .tp_init = node_init,
                                .tp_traverse = node_traverse,
                                .tp_clear = node_clear,
                                .tp_dealloc = node_dealloc,
                                .tp_as_number = &node_number,
                                .tp_as_sequence = &node_sequence,
                                .tp_methods = node_methods,
                                .tp_members = node_members,
                                .tp_getset = node_attributes};

/* ---- Guard: a heap type with a finalizer, which calls what it holds ---- */

typedef struct {
  PyObject_HEAD PyObject* action;
} Guard;

static void guard_finalize(PyObject* self) {
  PyObject* pending = PyErr_GetRaisedException();
  if (((Guard*)self)->action != NULL) {
    Py_XDECREF(PyObject_CallOneArg(((Guard*)self)->action, self));
  }
  PyErr_SetRaisedException(pending);
}

static int guard_traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  Py_VISIT(((Guard*)self)->action);
  return 0;
}

static int guard_clear(PyObject* self) {
  Py_CLEAR(((Guard*)self)->action);
  return 0;
}

static PyObject* guard_count(PyObject* self, PyTypeObject* owner, PyObject* const* arguments,
                             Py_ssize_t count, PyObject* names) {
  return PyLong_FromLong(++((State*)PyType_GetModuleState(owner))->made);
}

static PyMemberDef guard_members[] = {{"action", Py_T_OBJECT_EX, offsetof(Guard, action)}, {NULL}};
static PyMethodDef guard_methods[] = {
    {"count", _PyCFunction_CAST(guard_count), METH_METHOD | METH_FASTCALL | METH_KEYWORDS}, {NULL}};
static PyType_Slot guard_slots[] = {
    {Py_tp_finalize, guard_finalize}, {Py_tp_traverse, guard_traverse}, {Py_tp_clear, guard_clear},
    {Py_tp_members, guard_members},   {Py_tp_methods, guard_methods},   {0}};
static PyType_Spec guard_spec = {"shapes.Guard", sizeof(Guard), 0,
                                 Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, guard_slots};

/* ---- Grid: six doubles, lent as two rows ---- */

typedef struct {
  PyObject_HEAD double cells[6];
  int loans;
} Grid;

static int grid_lend(PyObject* self, Py_buffer* buffer, int request) {
  static Py_ssize_t shape[] = {2, 3};
  static Py_ssize_t strides[] = {sizeof(double), 2 * sizeof(double)};
  if ((request & PyBUF_STRIDES) != PyBUF_STRIDES) {
    PyErr_SetString(PyExc_BufferError, "a grid lies by columns");
    return -1;
  }
  Grid* grid = (Grid*)self;
  *buffer = (Py_buffer){grid->cells, Py_NewRef(self), sizeof grid->cells, sizeof(double), 0, 2, "d",
                        shape,       strides};
  ++grid->loans;
  return 0;
}

static void grid_take_back(PyObject* self, Py_buffer* buffer) {
  --((Grid*)self)->loans;
}

static PyMemberDef grid_members[] = {{"loans", Py_T_INT, offsetof(Grid, loans), Py_READONLY},
                                     {NULL}};
static PyType_Slot grid_slots[] = {{Py_bf_getbuffer, grid_lend},
                                   {Py_bf_releasebuffer, grid_take_back},
                                   {Py_tp_members, grid_members},
                                   {0}};
static PyType_Spec grid_spec = {"shapes.Grid", sizeof(Grid), 0, Py_TPFLAGS_IMMUTABLETYPE,
                                grid_slots};

/* ---- A subclass of any class, with one more field ---- */

static PyMemberDef tagged_members[] = {{"tag", Py_T_LONG, 0, Py_RELATIVE_OFFSET}, {NULL}};
static PyType_Slot tagged_slots[] = {{Py_tp_members, tagged_members}, {0}};
static PyType_Spec tagged_spec = {"shapes.Tagged", -(int)sizeof(long), 0, Py_TPFLAGS_BASETYPE,
                                  tagged_slots};

static PyObject* tagged(PyObject* module, PyObject* base) {
  return PyType_FromSpecWithBases(&tagged_spec, base);
}

/* As NumPy makes its scalars: with no call of the base's constructor. */
static PyObject* bare_float(PyObject* module, PyObject* cls) {
  PyObject* number = ((PyTypeObject*)cls)->tp_alloc((PyTypeObject*)cls, 0);
  if (number != NULL) {
    ((PyFloatObject*)number)->ob_fval = 2.5;
  }
  return number;
}

/* As Cython and mypyc finish their types. */
static PyObject* put_in_type(PyObject* module, PyObject* arguments) {
  PyTypeObject* type;
  const char* name;
  PyObject* value;
  if (!PyArg_ParseTuple(arguments, "O!sO", &PyType_Type, &type, &name, &value) ||
      PyDict_SetItemString(type->tp_dict, name, value) < 0) {
    return NULL;
  }
  PyType_Modified(type);
  Py_RETURN_NONE;
}

/* ---- Types that gain a constructor, or weak references, once they are ready ---- */

static PyTypeObject LateType = {.ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "shapes.Late",
                                .tp_base = &NodeType};

static PyObject* make_late(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  return PyUnicode_FromString("made by the late constructor");
}

typedef struct {
  PyDictObject dict;
  PyObject* weak_references;
} Table;

static PyTypeObject TableType = {.ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "shapes.Table",
                                 .tp_basicsize = sizeof(Table)};

static void destroy_table(PyObject* self) {
  PyObject_GC_UnTrack(self);
  PyObject_ClearWeakRefs(self);
  PyDict_Type.tp_dealloc(self);
}

static int add_late_types(PyObject* module) {
  TableType.tp_base = &PyDict_Type;
  TableType.tp_dealloc = destroy_table;
  if (PyModule_AddType(module, &LateType) < 0 || PyModule_AddType(module, &TableType) < 0) {
    return -1;
  }
  LateType.tp_new = make_late;
  TableType.tp_weaklistoffset = offsetof(Table, weak_references);
  return 0;
}

/* As pandas combines its engines: it has a constructor, and no fields. */
static PyTypeObject MixinType = {.ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "shapes.Mixin",
                                 .tp_basicsize = sizeof(PyObject),
                                 .tp_flags = Py_TPFLAGS_BASETYPE,
                                 .tp_new = PyType_GenericNew};

/* As mypyc makes it. */
static PyObject* bare_values(PyObject* module, PyObject* dict) {
  typedef struct {
    PyObject head;
    PyObject* dict;
  } View;
  View* view = PyObject_GC_New(View, &PyDictValues_Type);
  if (view != NULL) {
    view->dict = Py_NewRef(dict);
    PyObject_GC_Track(view);
  }
  return (PyObject*)view;
}

static PyObject* count_nodes(PyObject* module, PyObject* unused) {
  return PyLong_FromLong(live_nodes);
}

static int execute(PyObject* module) {
  if (PyModule_AddType(module, &NodeType) < 0 || PyModule_AddType(module, &MixinType) < 0 ||
      add_late_types(module) < 0 ||
      PyModule_Add(module, "Guard", PyType_FromModuleAndSpec(module, &guard_spec, NULL)) < 0) {
    return -1;
  }
  return PyModule_Add(module, "Grid", PyType_FromSpec(&grid_spec));
}

static PyMethodDef functions[] = {{"tagged", tagged, METH_O},
                                  {"bare_float", bare_float, METH_O},
                                  {"put_in_type", put_in_type, METH_VARARGS},
                                  {"bare_values", bare_values, METH_O},
                                  {"count_nodes", count_nodes, METH_NOARGS},
                                  {NULL}};
static PyModuleDef_Slot steps[] = {{Py_mod_exec, execute}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "shapes",  "Types.",
                                 sizeof(State),         functions, steps};

PyMODINIT_FUNC PyInit_shapes(void) {
  return PyModuleDef_Init(&definition);
}
