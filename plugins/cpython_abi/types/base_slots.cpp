// The slots that work on the C struct alone: those of `object` and `type`, those of a class that
// Python code has defined, and the commonest of the other built-in types.
#include "api/api.h"
#include "types/slots.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

// ---- object ----

bool has_arguments(PyObject* tuple, PyObject* dict) {
  return (tuple != nullptr && Py_SIZE(tuple) != 0) ||
         (dict != nullptr && PyDict_GET_SIZE(dict) != 0);
}

PyObject* construct_object(PyTypeObject* type, PyObject* tuple, PyObject* dict);

// Extra arguments are an error unless the other half of construction is overridden to take them.
int initialize_object(PyObject* self, PyObject* tuple, PyObject* dict) {
  const PyTypeObject& type = *Py_TYPE(self);
  const bool is_overridden = type.tp_init != initialize_object;
  if (has_arguments(tuple, dict) && (is_overridden || type.tp_new == construct_object)) {
    return fail(TypeError, "{}.__init__() takes exactly one argument (the instance to initialize)",
                is_overridden ? "object" : type.tp_name);
  }
  return 0;
}

Status refuse_abstract(Thread& thread, Value cls) {
  const Ref names = KR_TRY(call(thread, KR_TRY(builtin_function(thread, "sorted"_name)),
                                {KR_TRY(get_attribute(thread, cls, "__abstractmethods__"_name))}));
  return raise(thread, TypeError,
               "Can't instantiate abstract class {} without an implementation for abstract "
               "method{} '{}'",
               type_name(cls), list_items(names).size() > 1 ? "s" : "",
               KR_TRY(call_method(thread, "join"_name, {"', '"_name, names})));
}

PyObject* construct_object(PyTypeObject* type, PyObject* tuple, PyObject* dict) {
  if (has_arguments(tuple, dict) && type->tp_new != construct_object) {
    return fail(TypeError, "object.__new__() takes exactly one argument (the type to instantiate)");
  }
  if (has_arguments(tuple, dict) && type->tp_init == initialize_object) {
    return fail(TypeError, "{}() takes no arguments", type->tp_name);
  }
  if (PyType_HasFeature(type, Py_TPFLAGS_IS_ABSTRACT) && api(refuse_abstract, type) < 0) {
    return nullptr;
  }
  return type->tp_alloc(type, 0);
}

template <Special kWhich>
PyObject* as_object_does(PyObject* self) {
  return api([](Thread& thread,
                Value it) { return call_builtin(thread, KR_KIND_OTHER, name_of(kWhich), {it}); },
             self);
}

// It must agree with Krait's, which goes by the address of the Krait half.
Py_hash_t hash_object(PyObject* self) {
  const Owned hash(as_object_does<Special::Hash>(self));
  return hash != nullptr ? PyLong_AsSsize_t(hash) : -1;
}

PyObject* compare_objects(PyObject* self, PyObject* other, int comparison) {
  if (comparison == Py_EQ) {
    return self == other ? Py_True : Py_NotImplemented;
  }
  const richcmpfunc compare = Py_TYPE(self)->tp_richcompare;
  if (comparison != Py_NE || compare == nullptr) {
    return Py_NotImplemented;
  }
  Owned equal(compare(self, other, Py_EQ));
  if (equal == nullptr || equal == Py_NotImplemented) {
    return equal.leak();
  }
  const int differs = PyObject_Not(equal);
  return differs < 0 ? nullptr : PyBool_FromLong(differs);
}

// ---- type ----

PyObject* call_type(PyObject* self, PyObject* tuple, PyObject* dict) {
  PyTypeObject* const type = &as<PyTypeObject>(self);
  if (type == &PyType_Type && Py_SIZE(tuple) == 1 && dict == nullptr) {
    return PyObject_Type(PyTuple_GET_ITEM(tuple, 0));
  }
  if (type->tp_new == nullptr) {
    return fail(TypeError, "cannot create '{}' instances", type->tp_name);
  }
  Owned instance(type->tp_new(type, tuple, dict));
  if (instance == nullptr || !PyObject_TypeCheck(instance.get(), type)) {
    return instance.leak();
  }
  const initproc initialize = Py_TYPE(instance.get())->tp_init;
  return initialize == nullptr || initialize(instance, tuple, dict) >= 0 ? instance.leak()
                                                                         : nullptr;
}

int is_heap_type(PyObject* self) {
  return PyType_HasFeature(&as<PyTypeObject>(self), Py_TPFLAGS_HEAPTYPE);
}

// ---- A class's instances ----

template <class Slot>
PyTypeObject* first_base_without(PyObject* object, Slot PyTypeObject::*slot, Slot function) {
  PyTypeObject* base = Py_TYPE(object);
  while (base->*slot != function) {  // the caller may be a C subclass's slot
    base = base->tp_base;
  }
  while (base->*slot == function) {
    base = base->tp_base;
  }
  return base;
}

// Calls `action(PyObject*&)` on the references that types from a spec have added to `base`.
template <class Action>
int for_each_added_field(PyObject* object, const PyTypeObject* base, Action action) {
  for (const PyTypeObject* type = Py_TYPE(object); type != base; type = type->tp_base) {
    const bool is_managed = type->tp_dealloc == deallocate_subclass_instance;
    for (const PyMemberDef* member = is_managed ? type->tp_members : nullptr;
         member != nullptr && member->name != nullptr; ++member) {
      if (member->type == Py_T_OBJECT_EX && (member->flags & Py_READONLY) == 0) {
        char* const field = reinterpret_cast<char*>(object) + member->offset;
        if (const int stop = action(*reinterpret_cast<PyObject**>(field))) {
          return stop;
        }
      }
    }
  }
  const bool adds_dict = has_own_dict_slot(Py_TYPE(object)) && !has_own_dict_slot(base);
  return adds_dict ? action(*own_dict_slot(object)) : 0;
}

int clear_field(PyObject*& field) {
  Py_CLEAR(field);
  return 0;
}

// ---- Sequences and text ----

Py_ssize_t size_of(PyObject* self) {
  return Py_SIZE(self);
}

PyObject* tuple_item(PyObject* self, Py_ssize_t index) {
  return Py_XNewRef(PyTuple_GetItem(self, index));
}

// An int is the commonest key, and needs no twin of the sequence.
template <PyTypeObject& kType, ssizeargfunc kItem>
struct Subscript {
  static inline binaryfunc general = nullptr;

  static void install() {
    kType.tp_as_sequence->sq_item = kItem;
    general = std::exchange(kType.tp_as_mapping->mp_subscript, run);
  }

  static PyObject* run(PyObject* self, PyObject* key) {
    const Value index = PyLong_CheckExact(key) ? small_int_in(key) : Value();
    if (!index) {
      return general(self, key);
    }
    const Py_ssize_t length = index.small_int() < 0 ? kType.tp_as_sequence->sq_length(self) : 0;
    return kItem(self, index.small_int() + length);
  }
};

Py_hash_t hash_str(PyObject* self) {
  Py_hash_t& hash = as<PyASCIIObject>(self).hash;
  if (hash == -1) {
    hash = hash_bytes({static_cast<const char*>(PyUnicode_DATA(self)),
                       static_cast<size_t>(PyUnicode_GET_LENGTH(self) * PyUnicode_KIND(self))});
  }
  return hash;
}

PyObject* compare_strs(PyObject* self, PyObject* other, int comparison) {
  if (!PyUnicode_Check(other)) {
    return Py_NotImplemented;
  }
  const bool is_equality = comparison == Py_EQ || comparison == Py_NE;
  const int order = is_equality ? 1 - PyUnicode_Equal(self, other) : PyUnicode_Compare(self, other);
  return PyBool_FromLong(holds(static_cast<KrComparison>(comparison), order, 0));
}

int lend_bytes(PyObject* self, Py_buffer* buffer, int request) {
  return PyBuffer_FillInfo(buffer, self, PyBytes_AS_STRING(self), Py_SIZE(self), 1, request);
}

}  // namespace

void deallocate_subclass_instance(PyObject* object) {
  if (Py_TYPE(object)->tp_finalize != nullptr && PyObject_CallFinalizerFromDealloc(object) < 0) {
    return;
  }
  PyTypeObject* const type = Py_TYPE(object);
  const PyTypeObject* const base = first_base_without<destructor>(object, &PyTypeObject::tp_dealloc,
                                                                  deallocate_subclass_instance);
  const bool owes_type =
      PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) && (base->tp_flags & Py_TPFLAGS_HEAPTYPE) == 0;
  PyObject_GC_UnTrack(object);
  for_each_added_field(object, base, clear_field);
  base->tp_dealloc(object);
  if (owes_type) {
    Py_DECREF(type);
  }
}

int traverse_subclass_instance(PyObject* object, visitproc visit, void* arg) {
  const PyTypeObject* const base = first_base_without<traverseproc>(
      object, &PyTypeObject::tp_traverse, traverse_subclass_instance);
  if (base->tp_traverse == nullptr || (base->tp_flags & Py_TPFLAGS_HEAPTYPE) == 0) {
    Py_VISIT(Py_TYPE(object));
  }
  const auto visit_field = [&](PyObject* field) {
    return field != nullptr ? visit(field, arg) : 0;
  };
  if (const int stop = for_each_added_field(object, base, visit_field)) {
    return stop;
  }
  return base->tp_traverse != nullptr ? base->tp_traverse(object, visit, arg) : 0;
}

int clear_subclass_instance(PyObject* object) {
  const PyTypeObject* const base =
      first_base_without<inquiry>(object, &PyTypeObject::tp_clear, clear_subclass_instance);
  for_each_added_field(object, base, clear_field);
  return base->tp_clear != nullptr ? base->tp_clear(object) : 0;
}

void set_quick_slots(PyTypeObject* type) {
  if (type == &PyBaseObject_Type) {
    type->tp_new = construct_object;
    type->tp_init = initialize_object;
    type->tp_repr = as_object_does<Special::Repr>;
    type->tp_str = PyObject_Repr;
    type->tp_hash = hash_object;
    type->tp_richcompare = compare_objects;
    type->tp_getattro = PyObject_GenericGetAttr;
    type->tp_setattro = PyObject_GenericSetAttr;
  } else if (type == &PyType_Type) {
    type->tp_call = call_type;
    type->tp_is_gc = is_heap_type;
  } else if (type == &PyTuple_Type) {
    type->tp_as_sequence->sq_length = type->tp_as_mapping->mp_length = size_of;
    type->tp_dealloc = deallocate_tuple;
    Subscript<PyTuple_Type, tuple_item>::install();
  } else if (type == &PyList_Type) {
    type->tp_as_sequence->sq_length = type->tp_as_mapping->mp_length = PyList_Size;
    Subscript<PyList_Type, PyList_GetItemRef>::install();
  } else if (type == &PyUnicode_Type) {
    type->tp_as_sequence->sq_length = type->tp_as_mapping->mp_length = PyUnicode_GetLength;
    type->tp_hash = hash_str;
    type->tp_richcompare = compare_strs;
  } else if (type == &PyBytes_Type) {
    type->tp_as_sequence->sq_length = type->tp_as_mapping->mp_length = size_of;
    *type->tp_as_buffer = {lend_bytes, nullptr};
  }
}

}  // namespace krait::cpython
