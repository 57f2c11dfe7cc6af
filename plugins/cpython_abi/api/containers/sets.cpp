// Sets and frozensets, which stay Krait's.
#include "api/containers/containers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// A method of `set` or `frozenset`, whatever a subclass overrides.
Ref call_own(Thread& thread, Value name, Arguments arguments) {
  const KrKind kind = arguments[0].has_kind(KR_KIND_SET) ? KR_KIND_SET : KR_KIND_FROZENSET;
  return call_builtin(thread, kind, name, arguments);
}

Result<bool> has_element(Thread& thread, Value set, Value key) {
  if (key.has_kind(KR_KIND_SET)) {  // Python's `in` would take it for a frozenset
    KR_TRY(hash_of(thread, key));
  }
  if ((set.object()->kind & KR_KIND_SUBCLASS) == 0) [[likely]] {
    return contains(thread, set, key);
  }
  return KR_TRY(call_own(thread, "__contains__"_name, {set, key})) == True;
}

// Never the iterable itself, since C may add to a new frozenset.
PyObject* make_any_set(KrKind kind, PyObject* iterable) {
  return api(
      [&](Thread& thread, Value items) -> Ref {
        Ref set =
            KR_TRY(kind == KR_KIND_SET ? make_set(thread) : call(thread, builtin_type(kind), {}));
        KR_TRY(items.is_absent() ? Ok : set_update(thread, set, items));
        return set;
      },
      Optional{iterable});
}

}  // namespace

PyObject* PySet_New(PyObject* iterable) {
  return make_any_set(KR_KIND_SET, iterable);
}

PyObject* PyFrozenSet_New(PyObject* iterable) {
  return make_any_set(KR_KIND_FROZENSET, iterable);
}

Py_ssize_t PySet_Size(PyObject* set) {
  const auto measure = [](Thread& thread, Value self) -> Result<Py_ssize_t> {
    return KR_TRY(call_own(thread, "__len__"_name, {self})).small_int();
  };
  if (!PyAnySet_Check(set)) {
    return fail_bad_call();
  }
  return PyAnySet_CheckExact(set) ? api(length_of, set) : api(measure, set);
}

int PySet_Contains(PyObject* set, PyObject* key) {
  return PyAnySet_Check(set) ? api(has_element, set, key) : fail_bad_call();
}

int _PySet_Contains(PySetObject* set, PyObject* key) {
  const auto ask = [](Thread& thread, Value self, Value wanted) -> Result<bool> {
    return KR_TRY(call_own(thread, "__contains__"_name, {self, wanted})) == True;
  };
  return api(ask, as_object(set), key);
}

int PySet_Add(PyObject* set, PyObject* key) {
  const bool may_change =
      PySet_Check(set) || (PyFrozenSet_Check(set) && count_references(set) == 1);
  return may_change ? api(set_add, set, key) : fail_bad_call();
}

int _PySet_Update(PyObject* set, PyObject* iterable) {
  return PyAnySet_Check(set) ? api(set_update, set, iterable) : fail_bad_call();
}

int PySet_Discard(PyObject* set, PyObject* key) {
  const auto discard = [](Thread& thread, Value self, Value unwanted) -> Result<bool> {
    if (!KR_TRY(has_element(thread, self, unwanted))) {
      return false;
    }
    KR_TRY(call_own(thread, "discard"_name, {self, unwanted}));
    return true;
  };
  return PySet_Check(set) ? api(discard, set, key) : fail_bad_call();
}

PyObject* PySet_Pop(PyObject* set) {
  const auto pop = [](Thread& thread, Value self) { return call_own(thread, "pop"_name, {self}); };
  return PySet_Check(set) ? api(pop, set) : fail_bad_call();
}

int PySet_Clear(PyObject* set) {
  const auto clear = [](Thread& thread, Value self) -> Status {
    KR_TRY(call_own(thread, "clear"_name, {self}));
    return Ok;
  };
  return PySet_Check(set) ? api(clear, set) : fail_bad_call();
}
