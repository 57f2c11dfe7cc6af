// The C halves of Krait's own types, and the form that all types have as objects.
#include <deque>

#include "api/calls.h"
#include "forms/dicts.h"
#include "forms/form.h"
#include "types/slots.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

void point_to_tables(PyTypeObject* type, PyHeapTypeObject& holder) {
  type->tp_as_async = &holder.as_async;
  type->tp_as_number = &holder.as_number;
  type->tp_as_mapping = &holder.as_mapping;
  type->tp_as_sequence = &holder.as_sequence;
  type->tp_as_buffer = &holder.as_buffer;
}

// Extensions take a built-in type's table as a sign of what it is.
template <class Table>
void drop_if_empty(Table*& table) {
  constexpr Table kEmpty{};
  if (std::memcmp(table, &kEmpty, sizeof kEmpty) == 0) {
    table = nullptr;
  }
}

unsigned long flags_of(const Type& type) {
  const std::pair<bool, unsigned long> facts[] = {
      {type.has(kHeapType), Py_TPFLAGS_HEAPTYPE},
      {!type.has(kHeapType), Py_TPFLAGS_IMMUTABLETYPE},
      {type.has(KR_TYPE_SUBCLASSABLE), Py_TPFLAGS_BASETYPE},
      {type.has(kTrackedInstances), Py_TPFLAGS_HAVE_GC},
      {type.has(kAbstract), Py_TPFLAGS_IS_ABSTRACT},
      {type.has(KR_TYPE_SEQUENCE), Py_TPFLAGS_SEQUENCE},
      {type.has(KR_TYPE_MAPPING), Py_TPFLAGS_MAPPING},
      {type.has(KR_TYPE_MATCHES_SELF), _Py_TPFLAGS_MATCH_SELF},
      {type.has(KR_TYPE_WEAKLY_REFERABLE), Py_TPFLAGS_MANAGED_WEAKREF}};
  unsigned long flags = Py_TPFLAGS_READY;
  for (const auto& [is_true, flag] : facts) {
    flags |= is_true ? flag : 0;
  }
  return flags;
}

void apply_form(PyTypeObject* type, const Form& form) {
  set_form(type, form);
  type->tp_basicsize = static_cast<Py_ssize_t>(form.size);
  type->tp_itemsize = static_cast<Py_ssize_t>(form.item_size);
  type->tp_vectorcall_offset = static_cast<Py_ssize_t>(form.vectorcall_offset);
  type->tp_flags |= form.flags | (form.vectorcall_offset != 0 ? Py_TPFLAGS_HAVE_VECTORCALL : 0);
}

// A class has its names in objects, and its own copy of the one for messages.
Status name_heap_type(Thread& thread, Type& type, PyHeapTypeObject& twin) {
  twin._ht_tpname = strdup(type.display_name);
  if (twin._ht_tpname == nullptr) {
    return no_memory(thread);
  }
  twin.ht_type.tp_name = twin._ht_tpname;
  KR_TRY(fill_field(thread, twin.ht_name, type.name));
  return fill_field(thread, twin.ht_qualname, type.qualified_name);
}

void refresh_type(Value value, PyObject* object) {
  unsigned long& flags = as<PyTypeObject>(object).tp_flags;
  flags = value.as<Type>().has(kAbstract) ? flags | Py_TPFLAGS_IS_ABSTRACT
                                          : flags & ~Py_TPFLAGS_IS_ABSTRACT;
}

void release_type(PyObject* object) {
  auto& type = as<PyHeapTypeObject>(object);
  if (type.ht_type.tp_dict != nullptr) {
    set_class_of_dict(type.ht_type.tp_dict, nullptr);
  }
  PyMem_Free(const_cast<char*>(type.ht_type.tp_doc));
  PyMem_Free(type._ht_tpname);
}

// The dict is cleared on Krait's side, and instances that are garbage too still need the bases.
int clear_type(PyObject* object) {
  auto& type = as<PyHeapTypeObject>(object);
  Py_CLEAR(type.ht_type.tp_mro);
  Py_CLEAR(type.ht_module);
  return 0;
}

constexpr size_t kTypeReferences[] = {
    offsetof(PyTypeObject, tp_dict),      offsetof(PyTypeObject, tp_mro),
    offsetof(PyTypeObject, tp_bases),     offsetof(PyTypeObject, tp_base),
    offsetof(PyHeapTypeObject, ht_name),  offsetof(PyHeapTypeObject, ht_qualname),
    offsetof(PyHeapTypeObject, ht_slots), offsetof(PyHeapTypeObject, ht_module)};

}  // namespace

void lay_out_mirror(Type& type, PyTypeObject* mirror, PyTypeObject* base, const Form* form) {
  mirror->tp_name = type.display_name;
  mirror->tp_subclasses = &type;
  mirror->tp_flags = flags_of(type);
  mirror->tp_alloc = PyType_GenericAlloc;
  mirror->tp_free = PyObject_Free;
  const bool is_class = type.has(kHeapType);
  mirror->tp_dealloc = is_class ? deallocate_subclass_instance : deallocate_by_form;
  if (type.has(kTrackedInstances)) {
    mirror->tp_traverse = is_class ? traverse_subclass_instance : traverse_by_form;
    mirror->tp_clear = is_class ? clear_subclass_instance : clear_by_form;
  }
  if (form != nullptr) {
    apply_form(mirror, *form);
  }
  if (base == nullptr) {
    return;
  }
  mirror->tp_base = reinterpret_cast<PyTypeObject*>(Py_NewRef(base));
  mirror->tp_is_gc = base->tp_is_gc;
  if (form == nullptr) {
    set_form(mirror, form_of(base));
    mirror->tp_vectorcall_offset = base->tp_vectorcall_offset;
    mirror->tp_flags |= base->tp_flags & Py_TPFLAGS_HAVE_VECTORCALL;
  }
  if (type.dict_offset != 0 && base->tp_dictoffset == 0 && mirror->tp_dictoffset == 0) {
    mirror->tp_flags |= Py_TPFLAGS_MANAGED_DICT;
  }
  inherit_layout_in_c(mirror);
}

Status share_ancestry(Thread& thread, Type& type, PyTypeObject* twin) {
  for (const auto& [field, value] :
       {std::pair(&twin->tp_dict, Value(type.attributes)),
        std::pair(&twin->tp_bases, Value(type.bases)), std::pair(&twin->tp_mro, Value(type.mro))}) {
    if (*field == nullptr) {
      KR_TRY(fill_field(thread, *field, value));
    }
  }
  if (twin->tp_dict != nullptr) {
    set_class_of_dict(twin->tp_dict, &type);
  }
  return Ok;
}

Status complete_mirror(Thread& thread, Type& type, PyTypeObject* mirror) {
  const bool is_class = type.has(kHeapType);
  static auto& lasting_tables = *new std::deque<PyHeapTypeObject>;
  point_to_tables(
      mirror, is_class ? as<PyHeapTypeObject>(as_object(mirror)) : lasting_tables.emplace_back());
  set_bounces(type, mirror);
  mirror->tp_vectorcall = call_in_krait;
  if (is_class) {
    KR_TRY(name_heap_type(thread, type, as<PyHeapTypeObject>(as_object(mirror))));
  } else {
    set_quick_slots(mirror);
    drop_if_empty(mirror->tp_as_async);
    drop_if_empty(mirror->tp_as_number);
    drop_if_empty(mirror->tp_as_mapping);
    drop_if_empty(mirror->tp_as_sequence);
    drop_if_empty(mirror->tp_as_buffer);
  }
  return share_ancestry(thread, type, mirror);
}

Status mirror_type(Thread& thread, Type& type) {
  KR_TRY(check_stack(thread));
  PyTypeObject* const metaclass = KR_TRY(c_type_of(thread, class_of(type)));
  for (const Value base : tuple_items(type.bases)) {
    KR_TRY(c_type_of(thread, base.as<Type>()));
  }
  if (type.twin != nullptr) {
    return Ok;
  }
  Owned object(KR_TRY(allocate_for(thread, metaclass, 0)));
  join(type.header, object, Holder::kKrait);
  auto* const mirror = reinterpret_cast<PyTypeObject*>(object.leak());
  const Form* const form = find_datetime_form(type);
  lay_out_mirror(type, mirror, static_cast<PyTypeObject*>(type.base->twin),
                 form != nullptr ? form : find_array_form(type));
  if (type.has(kHeapType)) {
    PyObject_GC_Track(mirror);
  } else {
    PyObject_GC_UnTrack(mirror);
    make_immortal(as_object(mirror));
  }
  return complete_mirror(thread, type, mirror);
}

const Form kTypeForm{.size = sizeof(PyHeapTypeObject),
                     .item_size = sizeof(PyMemberDef),
                     .vectorcall_offset = offsetof(PyTypeObject, tp_vectorcall),
                     .flags = Py_TPFLAGS_TYPE_SUBCLASS | Py_TPFLAGS_ITEMS_AT_END,
                     .references = kTypeReferences,
                     .refresh = refresh_type,
                     .release = release_type,
                     .clear = clear_type};

}  // namespace krait::cpython
