// Making a heap type from a PyType_Spec.
#include "api/api.h"
#include "types/slots.h"
#include "types/types.h"

using namespace krait;
using namespace krait::cpython;

namespace {

void* find_slot(const PyType_Spec& spec, int wanted) {
  for (const PyType_Slot* slot = spec.slots; slot->slot != 0; ++slot) {
    if (slot->slot == wanted) {
      return slot->pfunc;
    }
  }
  return nullptr;
}

std::span<const PyMemberDef> members_in(const PyType_Spec& spec) {
  const auto* const members = static_cast<const PyMemberDef*>(find_slot(spec, Py_tp_members));
  size_t count = 0;
  while (members != nullptr && members[count].name != nullptr) {
    ++count;
  }
  return {members, count};
}

Py_ssize_t aligned(Py_ssize_t size) {
  return (size + ALIGNOF_MAX_ALIGN_T - 1) & -ALIGNOF_MAX_ALIGN_T;
}

Ref tuple_of_bases(Thread& thread, const PyType_Spec& spec, PyObject* given) {
  for (void* const candidate :
       {static_cast<void*>(given), find_slot(spec, Py_tp_bases), find_slot(spec, Py_tp_base)}) {
    if (candidate != nullptr) {
      const Value bases = KR_TRY(value_of(thread, static_cast<PyObject*>(candidate)));
      if (!bases.is_tuple()) {
        return make_tuple(thread, {bases});
      }
      if (!tuple_items(bases).empty()) {
        return bases;
      }
    }
  }
  return make_tuple(thread, {builtin_type(KR_KIND_OTHER)});
}

PyTypeObject* choose_metaclass(Thread& thread, PyTypeObject* wanted, Items bases) {
  Value winner =
      wanted != nullptr ? value_of(thread, as_object(wanted)) : builtin_type(KR_KIND_TYPE);
  for (const Value base : winner ? bases : Items()) {
    if (is_subtype(class_of(base), winner)) {
      winner = class_of(base);
    } else if (!is_subtype(winner, class_of(base))) {
      raise(thread, TypeError,
            "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass "
            "of the metaclasses of all its bases");
      return nullptr;
    }
  }
  return winner ? c_type_of(thread, winner.as<Type>()) : nullptr;
}

// A negative size is that of the type's own data, which follows the base's.
Status set_sizes(Thread& thread, PyTypeObject& type, const PyType_Spec& spec) {
  const PyTypeObject& base = *type.tp_base;
  type.tp_itemsize = spec.itemsize;
  type.tp_basicsize =
      spec.basicsize >= 0 ? spec.basicsize : aligned(base.tp_basicsize) + aligned(-spec.basicsize);
  if (spec.basicsize < 0 && base.tp_itemsize != 0 &&
      ((base.tp_flags | spec.flags) & Py_TPFLAGS_ITEMS_AT_END) == 0) {
    return raise(thread, SystemError,
                 "Cannot extend variable-size class without Py_TPFLAGS_ITEMS_AT_END.");
  }
  return Ok;
}

// Three of them only give offsets. The copies lie at the end of the type, in its items.
Status copy_members(Thread& thread, PyTypeObject& type, const PyType_Spec& spec) {
  auto* copy = static_cast<PyMemberDef*>(PyObject_GetItemData(as_object(&type)));
  type.tp_members = copy;
  for (PyMemberDef member : members_in(spec)) {
    if (((member.flags & Py_RELATIVE_OFFSET) != 0) != (spec.basicsize < 0)) {
      return raise(thread, SystemError, "Py_RELATIVE_OFFSET goes with a negative basicsize, in {}",
                   spec.name);
    }
    member.offset += spec.basicsize < 0 ? aligned(type.tp_base->tp_basicsize) : 0;
    member.flags &= ~Py_RELATIVE_OFFSET;
    const std::string_view name = member.name;
    if (name == "__weaklistoffset__") {
      type.tp_weaklistoffset = member.offset;
    } else if (name == "__dictoffset__") {
      type.tp_dictoffset = member.offset;
    } else if (name == "__vectorcalloffset__") {
      type.tp_vectorcall_offset = member.offset;
    } else {
      *copy++ = member;
    }
  }
  return Ok;
}

Status copy_slots(Thread& thread, PyHeapTypeObject& heap, PyType_Spec& spec) {
  PyTypeObject& type = heap.ht_type;
  type.tp_as_async = &heap.as_async;
  type.tp_as_number = &heap.as_number;
  type.tp_as_mapping = &heap.as_mapping;
  type.tp_as_sequence = &heap.as_sequence;
  type.tp_as_buffer = &heap.as_buffer;
  type.tp_dealloc = deallocate_subclass_instance;
  for (const PyType_Slot* slot = spec.slots; slot->slot != 0; ++slot) {
    void** const place = place_of_slot(&type, slot->slot);
    if (slot->slot == Py_tp_token) {
      heap.ht_token = slot->pfunc != Py_TP_USE_SPEC ? slot->pfunc : &spec;
    } else if (place == nullptr) {
      return raise(thread, RuntimeError, "invalid slot offset");
    } else if (slot->slot == Py_tp_doc) {
      type.tp_doc = slot->pfunc != nullptr ? strdup(static_cast<char*>(slot->pfunc)) : nullptr;
    } else if (slot->slot != Py_tp_base && slot->slot != Py_tp_bases && slot->pfunc != nullptr) {
      *place = slot->pfunc;
    }
  }
  return copy_members(thread, type, spec);
}

Status give_names(Thread& thread, PyHeapTypeObject& heap, const char* dotted) {
  heap._ht_tpname = strdup(dotted);
  heap.ht_type.tp_name = heap._ht_tpname;
  if (heap._ht_tpname == nullptr) {
    return no_memory(thread);
  }
  const Ref name = KR_TRY(intern_text(thread, _PyType_Name(&heap.ht_type)));
  KR_TRY(fill_field(thread, heap.ht_name, name));
  return fill_field(thread, heap.ht_qualname, name);
}

Status name_module(Thread& thread, Type& type, std::string_view dotted) {
  const size_t dot = dotted.rfind('.');
  if (find_name(type.attributes, "__module__"_name)) {
    return Ok;
  }
  if (dot == std::string_view::npos) {
    return warn(thread, builtin_exception(DeprecationWarning),
                KR_TRY(format(thread, "builtin type {} has no __module__ attribute", dotted)));
  }
  KR_TRY(store_in_type(thread, type, "__module__"_name,
                       KR_TRY(intern(thread, dotted.substr(0, dot)))));
  return Ok;
}

Result<PyObject*> make_from_spec(Thread& thread, PyTypeObject* wanted, PyObject* module,
                                 PyType_Spec& spec, PyObject* given_bases) {
  if (spec.name == nullptr) {
    return raise(thread, SystemError, "Type spec does not define the name field.");
  }
  const Ref bases = KR_TRY(tuple_of_bases(thread, spec, given_bases));
  Type& base = *KR_TRY(best_base(thread, tuple_items(bases)));
  PyTypeObject* const metaclass = KR_TRY(choose_metaclass(thread, wanted, tuple_items(bases)));
  if (metaclass->tp_new != nullptr && metaclass->tp_new != PyType_Type.tp_new) {
    return raise(thread, TypeError, "Metaclasses with custom tp_new are not supported.");
  }
  Owned object(KR_TRY(allocate_for(thread, metaclass, members_in(spec).size())));
  PyObject_GC_Track(object);
  auto& heap = as<PyHeapTypeObject>(object);
  PyTypeObject& type = heap.ht_type;
  type.tp_flags = spec.flags | Py_TPFLAGS_HEAPTYPE;
  heap.ht_module = Py_XNewRef(module);
  KR_TRY(fill_field(thread, type.tp_bases, bases));
  KR_TRY(fill_field(thread, reinterpret_cast<PyObject*&>(type.tp_base), base));
  KR_TRY(give_names(thread, heap, spec.name));
  KR_TRY(set_sizes(thread, type, spec));
  KR_TRY(copy_slots(thread, heap, spec));
  KR_TRY(ready_type(thread, &type));
  KR_TRY(name_module(thread, krait_type_of(&type), spec.name));
  return object.leak();
}

}  // namespace

PyObject* PyType_FromMetaclass(PyTypeObject* metaclass, PyObject* module, PyType_Spec* spec,
                               PyObject* bases) {
  return api(
      [&](Thread& thread) { return make_from_spec(thread, metaclass, module, *spec, bases); });
}

PyObject* PyType_FromModuleAndSpec(PyObject* module, PyType_Spec* spec, PyObject* bases) {
  return PyType_FromMetaclass(nullptr, module, spec, bases);
}

PyObject* PyType_FromSpecWithBases(PyType_Spec* spec, PyObject* bases) {
  return PyType_FromMetaclass(nullptr, nullptr, spec, bases);
}

PyObject* PyType_FromSpec(PyType_Spec* spec) {
  return PyType_FromMetaclass(nullptr, nullptr, spec, nullptr);
}

void* PyObject_GetTypeData(PyObject* object, PyTypeObject* type) {
  return reinterpret_cast<char*>(object) + aligned(type->tp_base->tp_basicsize);
}

Py_ssize_t PyType_GetTypeDataSize(PyTypeObject* type) {
  return std::max<Py_ssize_t>(type->tp_basicsize - aligned(type->tp_base->tp_basicsize), 0);
}

void* PyObject_GetItemData(PyObject* object) {
  if (!PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_ITEMS_AT_END)) {
    return fail(TypeError, "type {} does not have Py_TPFLAGS_ITEMS_AT_END", type_name_of(object));
  }
  return reinterpret_cast<char*>(object) + Py_TYPE(object)->tp_basicsize;
}
