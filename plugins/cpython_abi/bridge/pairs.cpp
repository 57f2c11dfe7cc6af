// Making and breaking pairs, and the end of a C object's life.
#include "bridge/pairs.h"

#include "bridge/excursion.h"
#include "forms/form.h"
#include "forms/lists.h"

namespace krait::cpython {
namespace {

// Past this depth, destruction waits until the outermost one has finished.
constexpr uint32_t kDeepestDestruction = 48;

KR_ALWAYS_INLINE void set_twin(KrObject& value, PyObject* twin) {
  if (const uint32_t offset = heap_type_of(value).twin_offset) {
    *reinterpret_cast<PyObject**>(reinterpret_cast<char*>(&value) + offset) = twin;
  } else if (Value(value).is_type()) {
    Value(value).as<Type>().twin = twin;
  } else if (twin != nullptr) {
    twin_table.add(value, twin);
  } else {
    twin_table.remove(value);
  }
}

void let_c_hold(PyObject* object, Record& record) {
  record.flags |= kOwnsTwin;
  if (may_be_refilled(object)) {
    record.flags |= kNeedsCare;
  }
}

// Whether freeing its memory is all there is to destroying it.
KR_ALWAYS_INLINE bool holds_nothing(PyObject* object) {
  const PyTypeObject* const type = Py_TYPE(object);
  return type == &PyFloat_Type || type == &PyLong_Type || type == &PyBytes_Type ||
         (type == &PyUnicode_Type && PyUnicode_IS_COMPACT_ASCII(object));
}

[[gnu::noinline]] bool postpone(CThread& thread, PyObject* object) try {
  thread.postponed.push_back(object);
  PyObject_GC_UnTrack(object);
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

[[gnu::noinline]] void destroy_postponed(CThread& thread) {
  ++thread.destruction_depth;
  while (!thread.postponed.empty()) {
    PyObject* const object = thread.postponed.back();
    thread.postponed.pop_back();
    Py_TYPE(object)->tp_dealloc(object);
  }
  --thread.destruction_depth;
}

}  // namespace

void join(KrObject& value, PyObject* object, Holder holder) {
  Record& record = record_of(object);
  set_twin(value, object);
  if (record.twin) {
    kr_release(separate(object, record));
  }
  remove_from_unpaired(record);
  value.flags |= kPaired;
  record.twin = value;
  if (Value(value).is_list()) {
    record.flags |= kNeedsCare;
  }
  if (holder == Holder::kC) {
    let_c_hold(object, record);
  }
  ++pair_count;
}

Value separate(PyObject* /*object*/, Record& record) {
  const Value value = std::exchange(record.twin, Value());
  if (!record.has(kIsAlias)) {
    set_twin(*value.object(), nullptr);
    value.object()->flags &= ~kPaired;
    if (value.is_list()) {
      end_absence(value.as<List>());
    }
  }
  record.flags &= kIsTracked | kIsFinalized;
  --pair_count;
  return value;
}

bool let_krait_hold(PyObject* object) {
  Record* const record = find_record(object);
  if (record == nullptr || !record->twin || record->has(kIsAlias | kHasStandIn)) {
    return false;
  }
  if (record->has(kOwnsTwin) && record->twin.object()->reference_count > 1 &&
      !is_immortal(object)) {
    record->flags &= ~kOwnsTwin;
    ++object->ob_refcnt;
    --record->twin.object()->reference_count;
  }
  return true;
}

size_t count_references(PyObject* object) {
  const Record* const record = find_record(object);
  const bool is_pair = record != nullptr && record->twin && !record->has(kIsAlias);
  return size_t{object->ob_refcnt} + (is_pair ? record->twin.object()->reference_count - 1 : 0);
}

void destroy_object(PyObject* object) {
  CThread& thread = c_thread();
  if (thread.destruction_depth >= kDeepestDestruction && postpone(thread, object)) [[unlikely]] {
    return;
  }
  ++thread.destruction_depth;
  Py_TYPE(object)->tp_dealloc(object);
  if (--thread.destruction_depth == 0 && !thread.postponed.empty()) [[unlikely]] {
    destroy_postponed(thread);
  }
}

bool take_over(KrObject& value) {
  PyObject* const object = twin_of(value);
  if (object->ob_refcnt == 1) [[likely]] {
    return false;
  }
  if (!is_immortal(object)) {
    --object->ob_refcnt;
  }
  value.reference_count = 1;
  let_c_hold(object, record_of(object));
  return true;
}

void part_from(KrObject& value) {
  PyObject* const object = twin_of(value);
  Record& record = record_of(object);
  separate(object, record);
  if ((value.flags & kFinalized) != 0) {
    record.flags |= kIsFinalized;
  }
  tidy_record(object, record);
  if (holds_nothing(object)) {
    return PyObject_Free(object);
  }
  object->ob_refcnt = 0;
  Thread& thread = running_thread();
  Ref pending = take_exception(thread);
  {
    const Excursion excursion(thread);
    destroy_object(object);
  }
  restore_exception(thread, std::move(pending));
}

}  // namespace krait::cpython

using namespace krait;
using namespace krait::cpython;

void _Py_Dealloc(PyObject* object) {
  if (has_shut_down) [[unlikely]] {
    return;
  }
  Record* const record = find_record(object);
  if (record == nullptr || !record->twin) {
    return holds_nothing(object) ? PyObject_Free(object) : destroy_object(object);
  }
  if (record->has(kIsAlias | kHasStandIn)) {
    kr_release(separate(object, *record));
    tidy_record(object, *record);
    return destroy_object(object);
  }
  // Krait's count stands, even if an extension has released a reference that it never had.
  object->ob_refcnt = 1;
  if (record->has(kOwnsTwin)) [[likely]] {
    record->flags &= ~kOwnsTwin;
    kr_release(record->twin);
  }
}

void PyObject_CallFinalizer(PyObject* object) {
  const destructor finalize = Py_TYPE(object)->tp_finalize;
  if (finalize == nullptr || PyObject_GC_IsFinalized(object) != 0) {
    return;
  }
  finalize(object);
  if (PyType_IS_GC(Py_TYPE(object))) {
    Record& record = record_of(object);
    record.flags |= kIsFinalized;
    if (record.twin) {
      record.twin.object()->flags |= kFinalized;
    }
  }
}

int PyObject_CallFinalizerFromDealloc(PyObject* object) {
  object->ob_refcnt = 1;
  PyObject_CallFinalizer(object);
  // The finalizer may have made a twin, which Python code may have kept.
  let_krait_hold(object);
  if (--object->ob_refcnt != 0) {
    return -1;
  }
  if (Record* const record = find_record(object); record != nullptr && record->twin) {
    record->twin.object()->flags |= kFinalized;
    kr_release(separate(object, *record));
    tidy_record(object, *record);
  }
  return 0;
}
