// Where each slot is, and what a type takes from its ancestors.
#include "forms/form.h"
#include "types/slots.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

struct SlotPlace {
  static constexpr size_t kInType = 0;

  bool exists = false;
  size_t table = kInType;  // the offset of the pointer to it
  size_t offset = 0;
};

using TypeTable = PyTypeObject;
using NumberTable = PyNumberMethods;
using SequenceTable = PySequenceMethods;
using MappingTable = PyMappingMethods;
using AsyncTable = PyAsyncMethods;
using BufferTable = PyBufferProcs;
constexpr size_t kTypeTable = SlotPlace::kInType;
constexpr size_t kNumberTable = offsetof(PyTypeObject, tp_as_number);
constexpr size_t kSequenceTable = offsetof(PyTypeObject, tp_as_sequence);
constexpr size_t kMappingTable = offsetof(PyTypeObject, tp_as_mapping);
constexpr size_t kAsyncTable = offsetof(PyTypeObject, tp_as_async);
constexpr size_t kBufferTable = offsetof(PyTypeObject, tp_as_buffer);

constexpr auto kPlaces = [] {
  std::array<SlotPlace, kSlotCount> places{};
#define KR_SLOT(table, name) \
  places[Py_##name] = {true, k##table##Table, offsetof(table##Table, name)};
#include "types/slots.def"
#undef KR_SLOT
  return places;
}();

char*& table_at(const PyTypeObject* type, size_t offset) {
  return *reinterpret_cast<char**>(reinterpret_cast<char*>(const_cast<PyTypeObject*>(type)) +
                                   offset);
}

// Each of these is inherited alone, as are all those in the tables.
constexpr int kPlainSlots[] = {Py_tp_dealloc,   Py_tp_repr,      Py_tp_call,  Py_tp_str,
                               Py_tp_iter,      Py_tp_iternext,  Py_tp_init,  Py_tp_alloc,
                               Py_tp_descr_get, Py_tp_descr_set, Py_tp_is_gc, Py_tp_finalize,
                               Py_tp_free};

constexpr unsigned long kInheritedFlags = Py_TPFLAGS_LONG_SUBCLASS | Py_TPFLAGS_LIST_SUBCLASS |
                                          Py_TPFLAGS_TUPLE_SUBCLASS | Py_TPFLAGS_BYTES_SUBCLASS |
                                          Py_TPFLAGS_UNICODE_SUBCLASS | Py_TPFLAGS_DICT_SUBCLASS |
                                          Py_TPFLAGS_BASE_EXC_SUBCLASS | Py_TPFLAGS_TYPE_SUBCLASS |
                                          _Py_TPFLAGS_MATCH_SELF | Py_TPFLAGS_ITEMS_AT_END;

// What an ancestor has only inherited must not hide what a later one defines.
void inherit(PyTypeObject* type, const PyTypeObject* ancestor, int slot) {
  void** const place = place_of_slot(type, slot);
  void* const offered = slot_of(ancestor, slot);
  const bool is_its_own =
      ancestor->tp_base == nullptr || offered != slot_of(ancestor->tp_base, slot);
  if (place != nullptr && *place == nullptr && is_its_own) {
    *place = offered;
  }
}

// A type that has either of the two gets neither.
void inherit_both(PyTypeObject* type, const PyTypeObject* ancestor, int first, int second) {
  if (slot_of(type, first) == nullptr && slot_of(type, second) == nullptr) {
    *place_of_slot(type, first) = slot_of(ancestor, first);
    *place_of_slot(type, second) = slot_of(ancestor, second);
  }
}

void inherit_from(PyTypeObject* type, const PyTypeObject* ancestor) {
  if (type->tp_vectorcall_offset == 0) {
    type->tp_vectorcall_offset = ancestor->tp_vectorcall_offset;
  }
  if (type->tp_call == nullptr) {
    type->tp_flags |= ancestor->tp_flags & Py_TPFLAGS_HAVE_VECTORCALL;
  }
  for (int slot = 0; slot < kSlotCount; ++slot) {
    if (kPlaces[slot].table != SlotPlace::kInType) {
      inherit(type, ancestor, slot);
    }
  }
  for (const int slot : kPlainSlots) {
    inherit(type, ancestor, slot);
  }
  inherit_both(type, ancestor, Py_tp_getattr, Py_tp_getattro);
  inherit_both(type, ancestor, Py_tp_setattr, Py_tp_setattro);
  inherit_both(type, ancestor, Py_tp_richcompare, Py_tp_hash);
  constexpr unsigned long kPatternFlags = Py_TPFLAGS_SEQUENCE | Py_TPFLAGS_MAPPING;
  if ((type->tp_flags & kPatternFlags) == 0) {
    type->tp_flags |= ancestor->tp_flags & kPatternFlags;
  }
  type->tp_flags |= ancestor->tp_flags & kInheritedFlags;
}

}  // namespace

void** place_of_slot(const PyTypeObject* type, int slot) {
  if (slot < 0 || slot >= kSlotCount || !kPlaces[slot].exists) {
    return nullptr;
  }
  const SlotPlace& place = kPlaces[slot];
  char* const table = place.table == SlotPlace::kInType
                          ? reinterpret_cast<char*>(const_cast<PyTypeObject*>(type))
                          : table_at(type, place.table);
  return table != nullptr ? reinterpret_cast<void**>(table + place.offset) : nullptr;
}

void inherit_layout_in_c(PyTypeObject* type) {
  const PyTypeObject& base = *type->tp_base;
  if (!PyType_IS_GC(type) && type->tp_traverse == nullptr && type->tp_clear == nullptr) {
    type->tp_flags |= base.tp_flags & Py_TPFLAGS_HAVE_GC;
    type->tp_traverse = base.tp_traverse;
    type->tp_clear = base.tp_clear;
  }
  if (type->tp_dictoffset == 0) {
    type->tp_flags |= base.tp_flags & Py_TPFLAGS_MANAGED_DICT;
  }
  type->tp_flags |= base.tp_flags & (kInheritedFlags | Py_TPFLAGS_MANAGED_WEAKREF);
  for (const auto size : {&PyTypeObject::tp_basicsize, &PyTypeObject::tp_itemsize,
                          &PyTypeObject::tp_weaklistoffset, &PyTypeObject::tp_dictoffset}) {
    if (type->*size == 0) {
      type->*size = base.*size;
    }
  }
  // These two are in the Krait half. Extensions only ask whether there is an offset.
  if (type->tp_dictoffset == 0 && PyType_HasFeature(type, Py_TPFLAGS_MANAGED_DICT)) {
    type->tp_dictoffset = -1;
  }
  if (type->tp_weaklistoffset == 0 && PyType_HasFeature(type, Py_TPFLAGS_MANAGED_WEAKREF)) {
    type->tp_weaklistoffset = -1;
  }
}

void inherit_slots(PyTypeObject* type) {
  for (Py_ssize_t i = 1; i < Py_SIZE(type->tp_mro); ++i) {
    inherit_from(type, &as<PyTypeObject>(PyTuple_GET_ITEM(type->tp_mro, i)));
  }
  for (const size_t table :
       {kNumberTable, kSequenceTable, kMappingTable, kAsyncTable, kBufferTable}) {
    if (table_at(type, table) == nullptr) {
      table_at(type, table) = table_at(type->tp_base, table);
    }
  }
}

}  // namespace krait::cpython
