// Making and breaking pairs, and the end of a C object's life.
#include "bridge/pairs.h"

#include "bridge/destruction.h"
#include "forms/form.h"
#include "forms/lists.h"

namespace krait::cpython {
namespace {

KR_ALWAYS_INLINE void set_twin(KrObject& value, PyObject* twin) {
  if (const uint32_t offset = heap_type_of(value).twin_offset) {
    twin_field(value, offset) = twin;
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

// The Krait half is dying, and has the only count on the C half.
KR_ALWAYS_INLINE void part(KrObject& value, PyObject* object) {
  Record& record = *find_record(object);
  set_twin(value, nullptr);
  value.flags &= ~kPaired;
  --pair_count;
  record.twin = Value();
  if (holds_nothing(object)) {
    return free_recorded_object(object, record);
  }
  // Releasing a dict's boxes runs no code; nor does releasing items that the Krait half still has.
  const bool is_flat_tuple = value.kind == KR_KIND_TUPLE && record.flags == 0;
  if (value.kind == KR_KIND_DICT || is_flat_tuple) {
    form_of(Py_TYPE(object)).release(object);
    return free_recorded_object(object, record);
  }
  if (Value(value).is_list()) {
    end_absence(Value(value).as<List>());
  }
  record.flags &= kIsTracked | kIsFinalized;
  record.flags |= (value.flags & kFinalized) != 0 ? kIsFinalized : 0;
  tidy_record(object, record);
  object->ob_refcnt = 0;
  destroy_from_krait(object);
}

[[gnu::noinline]] bool try_to_part_any(KrObject& value) {
  PyObject* const object = twin_of(value);
  if (object->ob_refcnt != 1) {
    hand_over(value, object);
    return false;
  }
  part(value, object);
  return true;
}

// The last count on a C object that has a twin has gone.
[[gnu::noinline]] void release_paired(PyObject* object, Record& record) {
  if (record.has(kIsAlias | kHasStandIn)) {
    kr_release(separate(object, record));
    tidy_record(object, record);
    return destroy_object(object);
  }
  // Krait's count stands, even if an extension has released a reference that it never had.
  object->ob_refcnt = 1;
  if (record.has(kOwnsTwin)) [[likely]] {
    record.flags &= ~kOwnsTwin;
    kr_release(record.twin);
  }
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

[[gnu::noinline]] void hand_over(KrObject& value, PyObject* object) {
  if (!is_immortal(object)) {
    --object->ob_refcnt;
  }
  value.reference_count = 1;
  let_c_hold(object, record_of(object));
}

bool take_over(KrObject& value) {
  PyObject* const object = twin_of(value);
  const bool is_in_use = object->ob_refcnt != 1;
  if (is_in_use) {
    hand_over(value, object);
  }
  return is_in_use;
}

void part_from(KrObject& value) {
  part(value, twin_of(value));
}

// Most are short strs.
bool try_to_part_from(KrObject& value) {
  PyObject* const object = value.kind == KR_KIND_STR ? twin_table.find_if_recent(value) : nullptr;
  if (object == nullptr || object->ob_refcnt != 1 || !PyUnicode_IS_COMPACT_ASCII(object) ||
      !world().arenas.has(object)) {
    return try_to_part_any(value);
  }
  twin_table.remove_recent(value);
  value.flags &= ~kPaired;
  --pair_count;
  free_small_object(object);
  return true;
}

}  // namespace krait::cpython

using namespace krait;
using namespace krait::cpython;

void _Py_Dealloc(PyObject* object) {
  if (has_shut_down) [[unlikely]] {
    return;
  }
  Record* const record = find_record(object);
  if (record != nullptr && record->twin) {
    return release_paired(object, *record);
  }
  if (!holds_nothing(object)) {
    return destroy_object(object);
  }
  record != nullptr ? free_recorded_object(object, *record) : PyObject_Free(object);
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
