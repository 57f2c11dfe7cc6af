// How C objects take part in Krait's collector, in which a pair is one node.
#include "bridge/crossing.h"
#include "bridge/excursion.h"

namespace krait::cpython {
namespace {

// The twin of a tracked object that has lived until a collection without crossing. A true twin
// would have to read the object, which may be half made.
struct StandIn : Object {
  PyObject* twin = nullptr;

  void traverse(Visitor& /*visit*/) {}
};

bool is_complete_and_plain(PyObject* object) {
  if (!PyTuple_CheckExact(object)) {
    return false;
  }
  const std::span items(as<PyTupleObject>(object).ob_item, Py_SIZE(object));
  return std::ranges::all_of(
      items, [](PyObject* item) { return item != nullptr && !PyType_IS_GC(Py_TYPE(item)); });
}

Status introduce(Thread& thread, PyObject* object) {
  if (is_complete_and_plain(object)) {
    PyObject_GC_UnTrack(object);
    return Ok;
  }
  // The collector runs finalizers through the Krait half.
  if (Py_TYPE(object)->tp_finalize != nullptr && !PyType_Check(object)) {
    KR_TRY(value_of(thread, object));
    return Ok;
  }
  Ref stand_in = KR_TRY(create<StandIn>(thread));
  join(*stand_in.object(), object, Holder::kC);
  stand_in.leak();
  record_of(object).flags |= kHasStandIn | kNeedsCare;
  return Ok;
}

int visit_twin(PyObject* object, void* visitor) {
  const Record* const record = find_record(object);
  if (record != nullptr && record->twin && !record->has(kIsAlias)) {
    Value copy = record->twin;
    (*static_cast<Visitor*>(visitor))(copy);
  }
  return 0;
}

bool is_traversable(PyObject* object) {
  return PyType_IS_GC(Py_TYPE(object)) && PyObject_GC_IsTracked(object) != 0;
}

}  // namespace

Status define_stand_ins(Thread& thread) {
  define_native_type<StandIn>(thread, "_cpython_abi.stand_in",
                              "Stands for an extension's object in the collector.");
  KR_TRY(Status(!is_raising(thread)));
  native_type<StandIn>.as<Type>().twin_offset = sizeof(Object);
  return Ok;
}

// Any that are left without one are not collected this time, and keep what they refer to.
void give_stand_ins() {
  Thread& thread = running_thread();
  try {
    for (size_t left = unpaired_objects.size(); left-- > 0;) {
      PyObject* const object = left < unpaired_objects.size() ? unpaired_objects[left] : nullptr;
      if (object != nullptr && Py_REFCNT(object) != 0 && !introduce(thread, object).ok()) {
        take_exception(thread);
      }
    }
  } catch (const std::bad_alloc&) {
    return;
  }
}

void traverse_twin(KrObject& value, Visitor& visit) {
  PyObject* const object = twin_of(value);
  if (is_traversable(object) && Py_TYPE(object)->tp_traverse != nullptr) {
    Py_TYPE(object)->tp_traverse(object, visit_twin, &visit);
  }
}

void clear_twin(KrObject& value) {
  PyObject* const object = twin_of(value);
  if (!is_traversable(object) || Py_TYPE(object)->tp_clear == nullptr) {
    return;
  }
  const Excursion excursion(running_thread());
  const Owned kept = Owned::retain(object);
  Py_TYPE(object)->tp_clear(object);
  if (PyErr_Occurred() != nullptr) {
    PyErr_FormatUnraisable("Exception ignored in tp_clear of %s", Py_TYPE(object)->tp_name);
  }
}

}  // namespace krait::cpython
