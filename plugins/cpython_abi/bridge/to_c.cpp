// Giving Krait's values their C halves: see crossing.h.
#include "bridge/excursion.h"
#include "forms/dicts.h"
#include "forms/lists.h"
#include "forms/text.h"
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
  if (PyType_IS_GC(Py_TYPE(twin))) {
    PyObject_GC_Track(twin);
  }
  if (!fill(thread, value, twin).ok()) {
    Record& record = record_of(twin);
    separate(twin, record);
    tidy_record(twin, record);
    Py_DECREF(twin);
    return Error{};
  }
  return Ok;
}

[[gnu::noinline]] PyObject* make_any_twin(Thread& thread, Value value) try {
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

}  // namespace

PyObject* allocate_for(Thread& thread, PyTypeObject* type, size_t item_count) {
  if (type->tp_alloc == PyType_GenericAlloc) [[likely]] {
    PyObject* const object = allocate_untracked(type, item_count);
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
  if (is_paired(value)) {
    if (value.is_list() && value.as<List>().is_away()) {
      return visit_away_list(value.as<List>());
    }
  } else if (value.is_exact<Str>()) {
    return pair_str(thread, value.as<Str>());
  } else if (value.is_exact<Dict>()) {
    return pair_dict(thread, value.as<Dict>());
  } else if (value.is_exact<Tuple>() && (value.object()->flags & kHasLink) == 0) {
    return pair_flat_tuple(thread, value.as<Tuple>());
  }
  return make_any_twin(thread, value);
} catch (const std::bad_alloc&) {
  raise_no_memory(thread);
  return nullptr;
}

}  // namespace krait::cpython
