// Finding or making Krait's values for C objects: see crossing.h.
#include "bridge/bare_instances.h"
#include "forms/lists.h"
#include "forms/text.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

constexpr const char* kTaking = " while taking an object from an extension";

// A shallow object crosses even when the stack is nearly used up, as a RecursionError must.
constexpr int kUncheckedNesting = 64;
int nesting = 0;

Value fixed_value(const PyObject* object) {
  if (object == Py_None) {
    return None;
  }
  if (object == Py_True || object == Py_False) {
    return Value::from_bool(object == Py_True);
  }
  if (object == Py_NotImplemented) {
    return NotImplemented;
  }
  return object == Py_Ellipsis ? Ellipsis : Value();
}

// Null unless Krait keeps the object in a word.
KR_ALWAYS_INLINE Value immediate_value(PyObject* object) {
  const PyTypeObject* const type = Py_TYPE(object);
  if (type == &PyLong_Type) {
    return small_int_in(object);
  }
  if (type == &PyFloat_Type) {
    KrValue value;
    return kr_float_to_immediate(as<PyFloatObject>(object).ob_fval, &value) ? value : Value();
  }
  return is_immortal(object) ? fixed_value(object) : Value();
}

Ref build(Thread& thread, PyObject* object) {
  PyTypeObject* const type = Py_TYPE(object);
  KR_TRY(ready_type(thread, type));
  note_weak_list(type);
  const Form& form = form_of(type);
  KR_TRY(form.nests && nesting >= kUncheckedNesting ? check_stack(thread, kTaking) : Ok);
  ++nesting;
  Ref value;
  try {
    value =
        (form.build != nullptr ? form.build : build_plainly)(thread, object, krait_type_of(type));
  } catch (const std::bad_alloc&) {
    no_memory(thread);
  }
  --nesting;
  return value;
}

Status complete(Thread& thread, Value value, PyObject* object) {
  if (PyObject_GC_IsFinalized(object) != 0) {
    value.object()->flags |= kFinalized;
  }
  if (value.is_list()) {
    return start_absence(thread, value.as<List>(), object);
  }
  return has_own_dict_slot(Py_TYPE(object)) ? share_dict(thread, value, object) : Ok;
}

// An extension may give an object of its own another type, with the same layout.
Value follow_class(Thread& thread, Value value, PyObject* object) {
  Type& before = class_of(value);
  PyTypeObject* const type = Py_TYPE(object);
  if (before.twin == type || !(value.is_type() || is_foreign(object))) [[likely]] {
    return value;
  }
  if (!ready_type(thread, type).ok()) {
    return {};
  }
  Type& after = krait_type_of(type);
  if (after.instance_size == before.instance_size && after.twin_offset == before.twin_offset) {
    notify_watchers(before.watchers);
    value.object()->type = &after;
    value.object()->kind = after.instance_kind;
    kr_retain(Value(after));
    kr_release(Value(before));
  }
  return value;
}

Value make_value(Thread& thread, PyObject* object) {
  Ref value = build(thread, object);
  if (!value) {
    return {};
  }
  if (is_paired(value)) {
    record_of(object) = {value, Record::kNowhere, record_of(object).size_class, kIsAlias};
    ++pair_count;
    return value.leak();
  }
  join(*value.object(), object, Holder::kC);
  const Value joined = value.leak();
  if (const auto refresh = form_of(Py_TYPE(object)).refresh) {
    refresh(joined, object);
  }
  return complete(thread, joined, object).ok() ? joined : Value();
}

// Null unless the object is small, and has no twin.
KR_ALWAYS_INLINE Record* fresh_record(PyObject* object) {
  return world().arenas.has(object) && !record_before(object).twin ? &record_before(object)
                                                                   : nullptr;
}

[[gnu::noinline]] Value adopt_short_ascii(Thread& thread, PyObject* object) {
  Ref text = copy_short_ascii(thread, object);
  free_small_object(object);
  return text.leak();
}

[[gnu::noinline]] Value pair_short_ascii(Thread& thread, PyObject* object, Record& record) try {
  Ref text = copy_short_ascii(thread, object);
  if (text) [[likely]] {
    join_builtin(*text.object(), object, record, Holder::kC);
  }
  return text.leak();
} catch (const std::bad_alloc&) {
  raise_no_memory(thread);
  return {};
}

[[gnu::noinline]] Value find_any_value(Thread& thread, PyObject* object) try {
  if (const Value immediate = immediate_value(object)) {
    return immediate;
  }
  // A static type has no type until it is ready.
  if (Py_TYPE(object) == nullptr || PyType_Check(object)) {
    PyTypeObject* const type = &as<PyTypeObject>(object);
    return ready_type(thread, type).ok() ? follow_class(thread, krait_type_of(type), object)
                                         : Value();
  }
  if (const Value known = known_value_of(object)) {
    if (known.is_list()) {
      note_visit(known.as<List>());
    }
    if (!may_be_refilled(object) || !was_refilled(thread, known, object)) {
      return follow_class(thread, known, object);
    }
    kr_release(separate(object, record_of(object)));
  }
  return make_value(thread, object);
} catch (const std::bad_alloc&) {
  raise_no_memory(thread);
  return {};
}

KR_ALWAYS_INLINE Ref adopt_by_form(Thread& thread, PyObject* given) {
  Owned object(given);
  if (const Value immediate = immediate_value(given)) {
    return Ref::adopt(immediate);
  }
  Record* const record = find_record(given);
  if (given->ob_refcnt == 1 && (record == nullptr || !record->twin) && !PyType_Check(given)) {
    KR_TRY(ready_type(thread, Py_TYPE(given)));
    const Form& form = form_of(Py_TYPE(given));
    if (form.move != nullptr && form.type == Py_TYPE(given)) {
      KR_TRY(form.nests ? check_stack(thread, kTaking) : Ok);
      return form.move(thread, given);
    }
    if (&form == &kPlainForm || (&form == &kFloatForm && is_foreign(given))) {
      Ref value = KR_TRY(build(thread, given));
      join(*value.object(), given, Holder::kKrait);
      KR_TRY(complete(thread, value, object.leak()));
      return value;
    }
  }
  if (PyDict_CheckExact(given) && count_references(given) == 1 && record != nullptr &&
      record->has(kOwnsTwin) && !record->has(kHasStandIn)) {
    return Ref::adopt(separate(given, *record));
  }
  return value_of(thread, given);
}

[[gnu::noinline]] Value adopt_any(Thread& thread, PyObject* given) {
  return adopt_by_form(thread, given).leak();
}

[[gnu::noinline]] Value adopt_number(Thread& thread, PyObject* given) {
  const Value number = immediate_value(given);
  if (!number) [[unlikely]] {
    return adopt_any(thread, given);
  }
  release_box(given);
  return number;
}

// Once its items have moved, there is only its memory to free.
[[gnu::noinline]] Value adopt_tuple(Thread& thread, PyObject* given) {
  PyObject_GC_UnTrack(given);
  const bool has_room = check_stack(thread, kTaking).ok();
  Ref tuple = has_room ? kTupleForm.move(thread, given) : Ref();
  if (tuple) [[likely]] {
    free_small_object(given);
  } else {
    Py_DECREF(given);
  }
  return tuple.leak();
}

// An int of one digit, or else null.
KR_ALWAYS_INLINE Value compact_int_in(PyObject* object) {
  const PyLongObject* const integer = &as<PyLongObject>(object);
  return PyLong_CheckExact(object) && _PyLong_IsCompact(integer)
             ? Value::from_small_int(_PyLong_CompactValue(integer))
             : Value();
}

}  // namespace

// These two only choose, and leave all calls for last, so that they need save no registers.
Value find_value(Thread& thread, PyObject* object) {
  if (const Value integer = compact_int_in(object)) {
    return integer;
  }
  if (object == Py_None) {
    return None;
  }
  if (KrValue number;
      PyFloat_CheckExact(object) && kr_float_to_immediate(PyFloat_AS_DOUBLE(object), &number)) {
    return number;
  }
  if (Py_IS_TYPE(object, &PyType_Type) && as<PyTypeObject>(object).tp_subclasses != nullptr) {
    Type& type = krait_type_of(&as<PyTypeObject>(object));
    if (class_of(type).twin == &PyType_Type) [[likely]] {
      return type;
    }
  }
  if (Record* const record = fresh_record(object)) {
    if (is_short_ascii(object)) {
      return pair_short_ascii(thread, object, *record);
    }
    if (is_bare(Py_TYPE(object))) {
      return lend_bare(thread, object, *record);
    }
  }
  return find_any_value(thread, object);
}

Value adopt_as_value(Thread& thread, PyObject* given) {
  if (is_immortal(given)) {
    const Value known = given == Py_None ? None : compact_int_in(given);
    return known ? known : adopt_any(thread, given);
  }
  if (!world().arenas.has(given)) {
    return adopt_any(thread, given);
  }
  Record& record = record_before(given);
  if (record.twin) {
    if (given->ob_refcnt == 1 || record.has(kNeedsCare)) {
      return adopt_any(thread, given);
    }
    --given->ob_refcnt;
    return Ref(record.twin).leak();
  }
  if (PyLong_CheckExact(given) || PyFloat_CheckExact(given)) {
    return adopt_number(thread, given);
  }
  if (given->ob_refcnt != 1) {
    return adopt_any(thread, given);
  }
  if (is_short_ascii(given)) {
    return adopt_short_ascii(thread, given);
  }
  if (PyTuple_CheckExact(given)) {
    return adopt_tuple(thread, given);
  }
  return is_bare(Py_TYPE(given)) ? adopt_bare(thread, given, record) : adopt_any(thread, given);
}

}  // namespace krait::cpython
