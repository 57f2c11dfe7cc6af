// What C can ask of a type, and the life of its instances.
#include "types/types.h"
#include "api/api.h"
#include "forms/dicts.h"
#include "forms/modules.h"
#include "types/slots.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// The first in the MRO that is a heap type and satisfies `is_wanted`; or null.
template <class Predicate>
PyHeapTypeObject* find_heap_ancestor(PyTypeObject* type, Predicate is_wanted) {
  PyObject* const mro = type->tp_mro;
  for (Py_ssize_t i = 0; mro != nullptr ? i < Py_SIZE(mro) : type != nullptr; ++i) {
    PyTypeObject* const ancestor = mro != nullptr ? &as<PyTypeObject>(PyTuple_GET_ITEM(mro, i))
                                                  : std::exchange(type, type->tp_base);
    auto* const heap = reinterpret_cast<PyHeapTypeObject*>(ancestor);
    if (PyType_HasFeature(ancestor, Py_TPFLAGS_HEAPTYPE) && is_wanted(*heap)) {
      return heap;
    }
  }
  return nullptr;
}

PyObject* start_object(void* memory, PyTypeObject* type) {
  if (memory == nullptr) {
    return fail_no_memory();
  }
  auto* const object = static_cast<PyObject*>(memory);
  object->ob_refcnt_full = 1;
  object->ob_type = type;
  if (PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE)) {
    Py_INCREF(type);
  }
  return object;
}

// Past what can be allocated, if it overflows.
size_t size_with_items(const PyTypeObject* type, Py_ssize_t count) {
  const bool fits =
      count >= 0 && (type->tp_itemsize == 0 || count < PY_SSIZE_T_MAX / 2 / type->tp_itemsize);
  return fits ? round_up_to_word(type->tp_basicsize + count * type->tp_itemsize) : SIZE_MAX;
}

}  // namespace

int PyType_IsSubtype(PyTypeObject* type, PyTypeObject* base) {
  if (PyObject* const mro = type->tp_mro) [[likely]] {
    PyObject* const* const ancestors = as<PyTupleObject>(mro).ob_item;
    for (Py_ssize_t i = 0; i < Py_SIZE(mro); ++i) {
      if (ancestors[i] == as_object(base)) {
        return 1;
      }
    }
    return 0;
  }
  while (type != nullptr && type != base) {
    type = type->tp_base;
  }
  return type != nullptr || base == &PyBaseObject_Type;
}

unsigned long PyType_GetFlags(PyTypeObject* type) {
  return type->tp_flags;
}

void* PyType_GetSlot(PyTypeObject* type, int slot) {
  if (!PyType_Check(type) || slot <= 0 || slot >= kSlotCount) {
    return fail_bad_call();
  }
  if (slot == Py_tp_token) {
    const bool is_heap = PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE);
    return is_heap ? reinterpret_cast<PyHeapTypeObject*>(type)->ht_token : nullptr;
  }
  return slot_of(type, slot);
}

// A write to `tp_dict` has told Krait's caches already.
void PyType_Modified(PyTypeObject* type) {
  if (type->tp_subclasses != nullptr && krait_type_of(type).has(kForeign)) {
    uint32_t& flags = krait_type_of(type).flags;
    flags = PyType_HasFeature(type, Py_TPFLAGS_IMMUTABLETYPE) ? flags | kFrozen : flags & ~kFrozen;
  }
}

// Krait's caches are never out of date, so there is only the latest version to give.
unsigned int PyType_ClearCache() {
  return static_cast<unsigned int>(world().last_version);
}

// Nothing would reset `tp_version_tag` as a class changes. Callers must allow for a refusal.
int PyUnstable_Type_AssignVersionTag(PyTypeObject* /*type*/) {
  return 0;
}

int PyType_Freeze(PyTypeObject* type) {
  const auto is_mutable = [&](PyHeapTypeObject& each) {
    return &each.ht_type != type && !PyType_HasFeature(&each.ht_type, Py_TPFLAGS_IMMUTABLETYPE);
  };
  if (const PyHeapTypeObject* const base = find_heap_ancestor(type, is_mutable)) {
    return fail(TypeError, "Creating immutable type {} from mutable base {}", type->tp_name,
                base->ht_type.tp_name);
  }
  type->tp_flags |= Py_TPFLAGS_IMMUTABLETYPE;
  krait_type_of(type).flags |= kFrozen;
  return 0;
}

const char* _PyType_Name(PyTypeObject* type) {
  const char* const dot = std::strrchr(type->tp_name, '.');
  return dot != nullptr ? dot + 1 : type->tp_name;
}

PyObject* PyType_GetName(PyTypeObject* type) {
  return api([](Thread& /*thread*/, Value cls) { return cls.as<Type>().name; }, type);
}

PyObject* PyType_GetQualName(PyTypeObject* type) {
  return api([](Thread& /*thread*/, Value cls) { return cls.as<Type>().qualified_name; }, type);
}

PyObject* PyType_GetModuleName(PyTypeObject* type) {
  return api(
      [](Thread& thread, Value cls) {
        const Value property =
            find_in_type(builtin_type(KR_KIND_TYPE).as<Type>(), "__module__"_name);
        return Ref::adopt(property.as<NativeProperty>().getter->call(thread, &cls, 1));
      },
      type);
}

PyObject* PyType_GetFullyQualifiedName(PyTypeObject* type) {
  const Owned module(PyType_GetModuleName(type));
  Owned name(module != nullptr ? PyType_GetQualName(type) : nullptr);
  if (name == nullptr || !PyUnicode_Check(module.get()) ||
      PyUnicode_EqualToUTF8(module, "builtins") != 0 ||
      PyUnicode_EqualToUTF8(module, "__main__") != 0) {
    return name.leak();
  }
  return PyUnicode_FromFormat("%U.%U", module.get(), name.get());
}

PyObject* PyType_GetDict(PyTypeObject* type) {
  return Py_XNewRef(type->tp_dict);
}

// It raises nothing, and leaves a pending exception alone.
PyObject* _PyType_Lookup(PyTypeObject* type, PyObject* name) try {
  Thread& thread = running_thread();
  const Value spelled = ready_type(thread, type).ok() ? value_of(thread, name) : Value();
  const Ref key = spelled ? attribute_name(thread, spelled) : Ref();
  const Value found = key ? find_in_type(krait_type_of(type), key) : Value();
  PyObject* object = nullptr;
  if (found.is_heap() || (found.bits & 3) == 0) {
    object = found ? Owned(to_c(thread, found)).get() : nullptr;
  }
  for (Py_ssize_t i = 0; object == nullptr && found && i < Py_SIZE(type->tp_mro); ++i) {
    const PyTypeObject& owner = as<PyTypeObject>(PyTuple_GET_ITEM(type->tp_mro, i));
    if (find_name(krait_type_of(&owner).attributes, key)) {
      object = lend_from_dict(thread, owner.tp_dict, found);
    }
  }
  take_exception(thread);
  return object;
} catch (const std::bad_alloc&) {
  return nullptr;
}

PyObject* _PyType_LookupRef(PyTypeObject* type, PyObject* name) {
  return Py_XNewRef(_PyType_Lookup(type, name));
}

PyObject* PyType_GetModule(PyTypeObject* type) {
  if (!PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE)) {
    return fail(TypeError, "PyType_GetModule: Type '{}' is not a heap type", type->tp_name);
  }
  PyObject* const module = reinterpret_cast<PyHeapTypeObject*>(type)->ht_module;
  return module != nullptr ? module
                           : fail(TypeError, "PyType_GetModule: Type '{}' has no associated module",
                                  type->tp_name);
}

void* PyType_GetModuleState(PyTypeObject* type) {
  PyObject* const module = PyType_GetModule(type);
  return module != nullptr ? as<CModule>(module).state : nullptr;
}

PyObject* PyType_GetModuleByDef(PyTypeObject* type, PyModuleDef* definition) {
  const PyHeapTypeObject* const found = find_heap_ancestor(type, [&](PyHeapTypeObject& each) {
    return each.ht_module != nullptr && PyModule_Check(each.ht_module) &&
           as<CModule>(each.ht_module).definition == definition;
  });
  return found != nullptr
             ? found->ht_module
             : fail(TypeError, "PyType_GetModuleByDef: No superclass of '{}' has the given module",
                    type->tp_name);
}

int PyType_GetBaseByToken(PyTypeObject* type, void* token, PyTypeObject** result) {
  if (result != nullptr) {
    *result = nullptr;
  }
  if (token == nullptr) {
    return fail(SystemError, "PyType_GetBaseByToken called with token=NULL");
  }
  if (!PyType_Check(type)) {
    return fail(TypeError, "expected a type, got a '{}' object", type_name_of(as_object(type)));
  }
  PyHeapTypeObject* const found =
      find_heap_ancestor(type, [&](PyHeapTypeObject& each) { return each.ht_token == token; });
  if (result != nullptr) {
    *result = reinterpret_cast<PyTypeObject*>(Py_XNewRef(found));
  }
  return found != nullptr;
}

int PyType_SUPPORTS_WEAKREFS(PyTypeObject* type) {
  return type->tp_weaklistoffset != 0;
}

// ---- Instances ----

PyObject* PyType_GenericAlloc(PyTypeObject* type, Py_ssize_t item_count) {
  PyObject* const object = allocate_untracked(type, item_count);
  if (object == nullptr) [[unlikely]] {
    return fail_no_memory();
  }
  if (PyType_IS_GC(type)) {
    PyObject_GC_Track(object);
  }
  return object;
}

PyObject* PyType_GenericNew(PyTypeObject* type, PyObject* /*tuple*/, PyObject* /*dict*/) {
  return type->tp_alloc(type, 0);
}

// The memory may be from a free list, and have held another object.
PyObject* PyObject_Init(PyObject* object, PyTypeObject* type) {
  if (object != nullptr) {
    forget_object(object);
  }
  return start_object(object, type);
}

PyVarObject* PyObject_InitVar(PyVarObject* object, PyTypeObject* type, Py_ssize_t size) {
  if (PyObject_Init(as_object(object), type) != nullptr) {
    object->ob_size = size;
  }
  return object;
}

void _Py_NewReference(PyObject* object) {
  forget_object(object);
  object->ob_refcnt_full = 1;
}

PyObject* _PyObject_New(PyTypeObject* type) {
  return start_object(allocate_object(type->tp_basicsize), type);
}

PyVarObject* _PyObject_NewVar(PyTypeObject* type, Py_ssize_t size) {
  return PyObject_InitVar(static_cast<PyVarObject*>(allocate_object(size_with_items(type, size))),
                          type, size);
}

PyObject* _PyObject_GC_New(PyTypeObject* type) {
  return _PyObject_New(type);
}

PyVarObject* _PyObject_GC_NewVar(PyTypeObject* type, Py_ssize_t size) {
  return _PyObject_NewVar(type, size);
}

PyObject* PyUnstable_Object_GC_NewWithExtraData(PyTypeObject* type, size_t extra) {
  return start_object(PyObject_Calloc(1, type->tp_basicsize + extra), type);
}

PyVarObject* _PyObject_GC_Resize(PyVarObject* object, Py_ssize_t size) {
  auto* const moved =
      static_cast<PyVarObject*>(PyObject_Realloc(object, size_with_items(Py_TYPE(object), size)));
  if (moved == nullptr) {
    return fail_no_memory();
  }
  moved->ob_size = size;
  return moved;
}

int PyObject_IS_GC(PyObject* object) {
  const PyTypeObject* const type = Py_TYPE(object);
  return (type->tp_flags & Py_TPFLAGS_HAVE_GC) != 0 &&
         (type->tp_is_gc == nullptr || type->tp_is_gc(object) != 0);
}

// Weak references and a managed `__dict__` belong to the Krait half, which has gone by the time
// that these are called, or which the collector looks after itself.
void PyObject_ClearWeakRefs(PyObject* /*object*/) {}
void PyUnstable_Object_ClearWeakRefsNoCallbacks(PyObject* /*object*/) {}
void PyObject_ClearManagedDict(PyObject* /*object*/) {}
int PyObject_VisitManagedDict(PyObject* /*object*/, visitproc /*visit*/, void* /*arg*/) {
  return 0;
}
