#include "bridge/crossing.h"

#include "bridge/excursion.h"
#include "forms/form.h"
#include "forms/lists.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

// Containers may nest to any depth, so past this one they are filled later, from a list.
constexpr int kDeepestNesting = 64;

struct Unfilled {
  Ref value;
  PyObject* object;
};

// No Python code runs while these are in use.
int nesting = 0;
std::vector<Unfilled>& unfilled = *new std::vector<Unfilled>;

Status fill_now(Thread& thread, Value value, PyObject* object) {
  const auto fill = form_of(Py_TYPE(object)).fill;
  if (fill == nullptr) {
    return Ok;
  }
  ++nesting;
  Status status = Error{};
  try {
    status = fill(thread, value, object);
  } catch (const std::bad_alloc&) {
    no_memory(thread);
  }
  --nesting;
  return status;
}

Status fill(Thread& thread, Value value, PyObject* object) {
  if (nesting >= kDeepestNesting && form_of(Py_TYPE(object)).nests) [[unlikely]] {
    unfilled.push_back({value, object});
    return Ok;
  }
  const Status status = fill_now(thread, value, object);
  while (nesting == 0 && !unfilled.empty()) {
    const Unfilled next = std::move(unfilled.back());
    unfilled.pop_back();
    if (status.ok() && !fill_now(thread, next.value, next.object).ok()) {
      Py_FatalError("out of memory while passing a deeply nested object to an extension");
    }
  }
  return status;
}

PyObject* allocate_twin(Thread& thread, Value value, PyTypeObject* type) {
  const Form& form = form_of(type);
  if (form.allocate != nullptr) {
    return form.allocate(thread, value, type);
  }
  return allocate_for(thread, type, 0);
}

Status pair_up(Thread& thread, Value value) {
  PyTypeObject* const type = KR_TRY(c_type_of(thread, class_of(value)));
  if (is_paired(value)) {  // it is a class's dict, say
    return Ok;
  }
  Owned object(KR_TRY(allocate_twin(thread, value, type)));
  join(*value.object(), object, Holder::kKrait);
  PyObject* const twin = object.leak();
  if (!fill(thread, value, twin).ok()) {
    Record& record = record_of(twin);
    separate(twin, record);
    tidy_record(twin, record);
    Py_DECREF(twin);
    return Error{};
  }
  return Ok;
}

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
  if (form.nests && nesting >= kDeepestNesting) {
    KR_TRY(check_stack(thread, " while taking an object from an extension"));
  }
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

}  // namespace

PyObject* allocate_for(Thread& thread, PyTypeObject* type, size_t item_count) {
  if (type->tp_alloc == PyType_GenericAlloc) [[likely]] {
    PyObject* const object = allocate_zeroed(type, item_count);
    if (object == nullptr) {
      raise_no_memory(thread);
    }
    return object;
  }
  Excursion excursion(thread);
  PyObject* const object = type->tp_alloc(type, static_cast<Py_ssize_t>(item_count));
  if (object == nullptr) {
    excursion.fail();
  }
  return object;
}

PyObject* box_immediate(Thread& thread, Value value) {
  if ((value.bits & 3) == 0) {
    static PyObject* const kFixed[] = {Py_None, Py_False,          Py_True,
                                       Py_None, Py_NotImplemented, Py_Ellipsis};
    assert(!value.is_absent());
    return kFixed[value.bits >> 3];
  }
  PyObject* const box =
      value.is_small_int() ? int_box(value.small_int()) : float_box(value.immediate_float());
  if (box == nullptr) [[unlikely]] {
    raise_no_memory(thread);
  }
  return box;
}

PyObject* make_twin(Thread& thread, Value value) try {
  if (!is_paired(value)) {
    const Status status =
        value.is_type() ? mirror_type(thread, value.as<Type>()) : pair_up(thread, value);
    return status.ok() ? twin_of(*value.object()) : nullptr;
  }
  PyObject* const twin = twin_of(*value.object());
  return !value.is_list() || fill(thread, value, twin).ok() ? twin : nullptr;
} catch (const std::bad_alloc&) {
  raise_no_memory(thread);
  return nullptr;
}

Value find_value(Thread& thread, PyObject* object) try {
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

Ref adopt(Thread& thread, PyObject* given) {
  Owned object(given);
  if (const Value immediate = immediate_value(given)) {
    return Ref::adopt(immediate);
  }
  Record* const record = find_record(given);
  if (given->ob_refcnt == 1 && (record == nullptr || !record->twin) && !PyType_Check(given)) {
    KR_TRY(ready_type(thread, Py_TYPE(given)));
    const Form& form = form_of(Py_TYPE(given));
    if (form.move != nullptr && form.type == Py_TYPE(given)) {
      KR_TRY(form.nests ? check_stack(thread, " while taking an object from an extension") : Ok);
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

}  // namespace krait::cpython
