// Each type has a half on both sides. That of a type from an extension is made from its slots and
// tables, and the C half of one of Krait's own is made from its special methods.
#pragma once

#include "bridge/excursion.h"
#include "forms/form.h"

namespace krait::cpython {

// Sets up the exported types and exceptions.
Status start_builtin_types(Thread& thread);
// Gives one of Krait's types its C half.
Status mirror_type(Thread& thread, Type& type);
// The two steps of that. Between them, the type can have instances. A null `form` is the base's.
void lay_out_mirror(Type& type, PyTypeObject* mirror, PyTypeObject* base, const Form* form);
Status complete_mirror(Thread& thread, Type& type, PyTypeObject* mirror);
// Sets `tp_dict`, `tp_bases` and `tp_mro`.
Status share_ancestry(Thread& thread, Type& type, PyTypeObject* twin);

// PyType_Ready, with an exception on Krait's thread.
Status ready_foreign_type(Thread& thread, PyTypeObject* type);
KR_ALWAYS_INLINE Status ready_type(Thread& thread, PyTypeObject* type) {
  return type->tp_subclasses != nullptr ? Ok : ready_foreign_type(thread, type);
}
// Cython gives a type its list of weak references once it is ready. So this is asked when C makes
// an instance, and of each new static type when a module has been executed.
inline void note_weak_list(const PyTypeObject* type) {
  if (type->tp_weaklistoffset != 0) {
    krait_type_of(type).flags |= KR_TYPE_WEAKLY_REFERABLE;
  }
}
void settle_static_types();
// What a type takes from `tp_base`; and, once it has an MRO, from all its ancestors.
void inherit_layout_in_c(PyTypeObject* type);
void inherit_slots(PyTypeObject* type);

// The slots of a class that Python code has defined, and the defaults of one from a spec.
void deallocate_subclass_instance(PyObject* object);
int traverse_subclass_instance(PyObject* object, visitproc visit, void* arg);
int clear_subclass_instance(PyObject* object);

Status start_instance_methods(Thread& thread);

// Has `__doc__`, `__flags__` and their like answer from the C half, for what an extension defines.
Status extend_introspection(Thread& thread);
// The parts of a docstring that may start with a signature. None if there is no such part.
Ref text_of_doc(Thread& thread, const char* name, const char* doc);

// PyObject_GenericGetAttr, but with Absent for a missing attribute. `name` is a str.
Ref generic_attribute(Thread& thread, PyObject* object, Value name);

// Whether instances keep their `__dict__` in a field of the C struct.
inline bool has_own_dict_slot(const PyTypeObject* type) {
  return type->tp_dictoffset != 0 && (type->tp_flags & Py_TPFLAGS_MANAGED_DICT) == 0;
}
PyObject** own_dict_slot(PyObject* object);
// Makes that field and the Krait half's one dict, if either has one.
Status share_dict(Thread& thread, Value value, PyObject* object);

}  // namespace krait::cpython
