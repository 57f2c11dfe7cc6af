// PyType_Ready: making the Krait half of a type that an extension defines.
#include "bridge/bare_instances.h"
#include "types/bindings.h"
#include "types/slots.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

std::vector<PyTypeObject*>& unsettled_types = *new std::vector<PyTypeObject*>;

// Cython's static types claim to be heap types while they are readied.
bool is_on_heap(PyTypeObject* type) {
  return PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) &&
         PyObject_GC_IsTracked(as_object(type)) != 0;
}

// The bases in Krait, as a tuple.
Ref prepare_bases(Thread& thread, PyTypeObject* type) {
  if (type->tp_base == nullptr) {
    type->tp_base = &PyBaseObject_Type;
  }
  KR_TRY(ready_type(thread, type->tp_base));
  if (Py_TYPE(type) == nullptr) {
    Py_SET_TYPE(type, Py_TYPE(type->tp_base));
  }
  KR_TRY(ready_type(thread, Py_TYPE(type)));
  if (type->tp_bases == nullptr) {
    return make_tuple(thread, {krait_type_of(type->tp_base)});
  }
  Ref bases = KR_TRY(value_of(thread, type->tp_bases));
  if (!std::ranges::all_of(tuple_items(bases), &Value::is_type)) {
    return raise(thread, TypeError, "bases must be types");
  }
  return bases;
}

// The `tp_base` of `np.float64` is not `float`, yet its Krait half must be one.
Type& layout_base(PyTypeObject* type, Value bases) {
  Type& declared = krait_type_of(type->tp_base);
  for (const Value base : tuple_items(bases)) {
    const bool is_richer = (base.as<Type>().instance_kind & ~KR_KIND_SUBCLASS) != KR_KIND_OTHER;
    if (is_richer && (declared.instance_kind & ~KR_KIND_SUBCLASS) == KR_KIND_OTHER) {
      return base.as<Type>();
    }
  }
  return declared;
}

void settle_constructor(PyTypeObject* type) {
  const bool is_static = !PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE);
  if (type->tp_new == nullptr && type->tp_base == &PyBaseObject_Type && is_static) {
    type->tp_flags |= Py_TPFLAGS_DISALLOW_INSTANTIATION;
  }
  if (PyType_HasFeature(type, Py_TPFLAGS_DISALLOW_INSTANTIATION)) {
    type->tp_new = nullptr;
  } else if (type->tp_new == nullptr) {
    type->tp_new = type->tp_base->tp_new;
  }
}

uint32_t add_field(Type& type) {
  return std::exchange(type.instance_size, type.instance_size + sizeof(Value));
}

void lay_out(Type& type, const PyTypeObject& twin) {
  const PyTypeObject& base = *static_cast<PyTypeObject*>(type.base->twin);
  const bool is_float = (type.instance_kind & ~KR_KIND_SUBCLASS) == KR_KIND_FLOAT;
  if (twin.tp_basicsize > base.tp_basicsize || twin.tp_itemsize != base.tp_itemsize) {
    type.flags |= kForeignFields;
  }
  const bool has_room =
      type.layout.payload_size == nullptr && (twin.tp_flags & Py_TPFLAGS_TYPE_SUBCLASS) == 0;
  if (type.twin_offset == 0 && has_room && (type.has(kForeignFields) || is_float)) {
    type.twin_offset = add_field(type);
  }
  if (twin.tp_dictoffset != 0 && type.dict_offset == 0) {
    type.dict_offset = add_field(type);
    type.slot_offsets.push_back(type.dict_offset);
    type.flags |= kTrackedInstances;
  }
  type.has_only_fields = type.base->has_only_fields || type.base->base == nullptr;
  note_if_bare(type);
  const std::pair<unsigned long, uint32_t> flags[] = {
      {Py_TPFLAGS_BASETYPE, KR_TYPE_SUBCLASSABLE},
      {Py_TPFLAGS_HAVE_GC, kTrackedInstances},
      {Py_TPFLAGS_SEQUENCE, KR_TYPE_SEQUENCE},
      {Py_TPFLAGS_MAPPING, KR_TYPE_MAPPING},
      {Py_TPFLAGS_IMMUTABLETYPE, kFrozen},
      {Py_TPFLAGS_METHOD_DESCRIPTOR, kMethodInstances}};
  for (const auto& [theirs, ours] : flags) {
    type.flags |= (twin.tp_flags & theirs) != 0 ? ours : 0;
  }
  type.flags |= kForeign;
  void* const lend = slot_of(&twin, Py_bf_getbuffer);
  if (lend != nullptr && lend != slot_of(&base, Py_bf_getbuffer)) {
    lend_c_buffers(type.layout);
  }
}

Status give_names(Thread& thread, Type& type, PyTypeObject* twin) {
  type.display_name = twin->tp_name;
  const auto* const heap = type.has(kHeapType) ? &as<PyHeapTypeObject>(as_object(twin)) : nullptr;
  type.name = heap != nullptr && heap->ht_name != nullptr
                  ? KR_TRY(value_of(thread, heap->ht_name))
                  : KR_TRY(intern(thread, _PyType_Name(twin)));
  type.qualified_name = heap != nullptr && heap->ht_qualname != nullptr
                            ? KR_TRY(value_of(thread, heap->ht_qualname))
                            : Value(type.name);
  return Ok;
}

Status add(Thread& thread, Type& type, const char* name, const Ref& value, bool replaces = false) {
  KR_TRY(Value(value));
  const Ref key = KR_TRY(intern(thread, name));
  return replaces || !find_name(type.attributes, key)
             ? dict_set(thread, type.attributes, key, value)
             : Ok;
}

Ref make_method_of(Thread& thread, PyTypeObject* twin, PyMethodDef* method) {
  if ((method->ml_flags & METH_STATIC) == 0) {
    return bind_method(thread, twin, method, (method->ml_flags & METH_CLASS) != 0);
  }
  if ((method->ml_flags & METH_CLASS) != 0) {
    return raise(thread, ValueError, "method cannot be both class and static");
  }
  Excursion excursion(thread);
  const Ref function =
      KR_TRY(excursion.result(PyCFunction_NewEx(method, as_object(twin), nullptr)));
  return call(thread, *world().types[kStaticMethodKind], {function});
}

Status fill_dict(Thread& thread, Type& type, PyTypeObject* twin) {
  KR_TRY(add_wrappers(thread, twin, type));
  for (PyMethodDef* each = twin->tp_methods; each != nullptr && each->ml_name != nullptr; ++each) {
    KR_TRY(add(thread, type, each->ml_name, make_method_of(thread, twin, each),
               (each->ml_flags & METH_COEXIST) != 0));
  }
  for (PyMemberDef* each = twin->tp_members; each != nullptr && each->name != nullptr; ++each) {
    KR_TRY(add(thread, type, each->name, bind_member(thread, twin, each)));
  }
  for (PyGetSetDef* each = twin->tp_getset; each != nullptr && each->name != nullptr; ++each) {
    KR_TRY(add(thread, type, each->name, bind_getset(thread, twin, each)));
  }
  return add(thread, type, "__doc__", text_of_doc(thread, twin->tp_name, twin->tp_doc));
}

Status make_krait_half(Thread& thread, PyTypeObject* twin) {
  const Ref bases = KR_TRY(prepare_bases(thread, twin));
  const bool is_heap = is_on_heap(twin);
  Type& base = layout_base(twin, bases);
  set_form(twin, form_of(static_cast<PyTypeObject*>(base.twin)));
  inherit_layout_in_c(twin);
  settle_constructor(twin);
  if (!is_heap) {
    twin->tp_flags |= Py_TPFLAGS_IMMUTABLETYPE;
    make_immortal(as_object(twin));
  }
  if (PyType_IS_GC(twin) && twin->tp_traverse == nullptr) {
    return raise(thread, SystemError,
                 "type {} has the Py_TPFLAGS_HAVE_GC flag but has no traverse function",
                 twin->tp_name);
  }
  const RefTo<Type> type =
      KR_TRY(start_type(thread, krait_type_of(Py_TYPE(twin)), bases, base, is_heap));
  type->flags &= ~kTrackedInstances | base.flags;  // the twins have no link unless they ask
  lay_out(*type, *twin);
  KR_TRY(give_names(thread, *type, twin));
  if (twin->tp_dict != nullptr) {
    type->attributes = KR_TRY(value_of(thread, twin->tp_dict));
  }
  join(type->header, as_object(twin), Holder::kC);
  kr_retain(type);
  twin->tp_subclasses = &*type;
  note_weak_list(twin);
  KR_TRY(fill_dict(thread, *type, twin));
  KR_TRY(finish_type(thread, *type));
  KR_TRY(share_ancestry(thread, *type, twin));
  inherit_slots(twin);
  if (slot_of(twin, Py_sq_item) == nullptr) {
    type->flags |= KR_TYPE_ONLY_INDEXED;
  }
  if (!is_heap) {
    unsettled_types.push_back(twin);
  }
  return Ok;
}

}  // namespace

void settle_static_types() {
  std::ranges::for_each(std::exchange(unsettled_types, {}), note_weak_list);
}

Status ready_foreign_type(Thread& thread, PyTypeObject* type) {
  if (type->tp_name == nullptr) {
    return raise(thread, SystemError, "Type does not define the tp_name field.");
  }
  if (PyType_HasFeature(type, Py_TPFLAGS_READY | Py_TPFLAGS_READYING)) {
    return raise(thread, SystemError, "the type {} is used before or after its life",
                 type->tp_name);
  }
  type->tp_flags |= Py_TPFLAGS_READYING;
  const Status status = make_krait_half(thread, type);
  type->tp_flags = (type->tp_flags & ~Py_TPFLAGS_READYING) | (status.ok() ? Py_TPFLAGS_READY : 0);
  return status;
}

}  // namespace krait::cpython

int PyType_Ready(PyTypeObject* type) {
  using namespace krait::cpython;
  if (type->tp_subclasses != nullptr) {
    return 0;
  }
  return api([&](krait::Thread& thread) { return ready_foreign_type(thread, type); });
}
