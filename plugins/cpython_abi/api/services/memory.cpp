// Raw memory, the collector's switches, and weak references.
#include "api/services/services.h"

using namespace krait;
using namespace krait::cpython;

namespace {

constexpr int kNotTracing = -2;

Result<bool> is_collecting(Thread& thread) {
  return KR_TRY(call_in_module(thread, "gc", "isenabled"_name, {})) == True;
}

// Returns the former state.
int switch_collector(Value action) {
  return api([&](Thread& thread) -> Result<bool> {
    const bool was_collecting = KR_TRY(is_collecting(thread));
    KR_TRY(call_in_module(thread, "gc", action, {}));
    return was_collecting;
  });
}

// `ref()`, whatever a subclass overrides.
Ref dereference(Thread& thread, Value type, Value reference) {
  return call(thread, find_in_type(type.as<Type>(), "__call__"_name), {reference});
}

}  // namespace

// ---- Raw memory ----

void* PyMem_RawMalloc(size_t size) {
  return size <= PY_SSIZE_T_MAX ? std::malloc(std::max<size_t>(size, 1)) : nullptr;
}

void* PyMem_RawCalloc(size_t count, size_t size) {
  return count != 0 && size != 0 ? std::calloc(count, size) : std::calloc(1, 1);
}

void* PyMem_RawRealloc(void* memory, size_t size) {
  return size <= PY_SSIZE_T_MAX ? std::realloc(memory, std::max<size_t>(size, 1)) : nullptr;
}

void PyMem_RawFree(void* memory) {
  std::free(memory);
}

void* PyMem_Malloc(size_t size) {
  return PyMem_RawMalloc(size);
}

void* PyMem_Calloc(size_t count, size_t size) {
  return PyMem_RawCalloc(count, size);
}

// In CPython this family and PyObject_Malloc's share a heap, and some extensions mix them.
void* PyMem_Realloc(void* memory, size_t size) {
  return (world().arenas.has(memory) ? PyObject_Realloc : PyMem_RawRealloc)(memory, size);
}

void PyMem_Free(void* memory) {
  (world().arenas.has(memory) ? PyObject_Free : PyMem_RawFree)(memory);
}

int PyTraceMalloc_Track(unsigned /*domain*/, uintptr_t /*address*/, size_t /*size*/) {
  return kNotTracing;
}

int PyTraceMalloc_Untrack(unsigned /*domain*/, uintptr_t /*address*/) {
  return kNotTracing;
}

// ---- The collector ----

int PyGC_IsEnabled() {
  return api(is_collecting);
}

int PyGC_Enable() {
  return switch_collector("enable"_name);
}

int PyGC_Disable() {
  return switch_collector("disable"_name);
}

Py_ssize_t PyGC_Collect() {
  return api([](Thread& thread) -> Result<Py_ssize_t> {
    return KR_TRY(is_collecting(thread)) ? static_cast<Py_ssize_t>(collect_garbage(thread, true))
                                         : 0;
  });
}

// ---- Weak references ----

PyObject* PyWeakref_NewRef(PyObject* object, PyObject* callback) {
  return api(
      [](Thread& thread, Value type, Value referent, Value function) {
        return call(thread, type, {referent, function.or_else(None)});
      },
      &_PyWeakref_RefType, object, Optional{callback});
}

PyObject* PyWeakref_NewProxy(PyObject* object, PyObject* callback) {
  return api(
      [](Thread& thread, Value referent, Value function) {
        return call_in_module(thread, "_weakref", "proxy"_name, {referent, function.or_else(None)});
      },
      object, Optional{callback});
}

int PyWeakref_GetRef(PyObject* reference, PyObject** result) {
  *result = nullptr;
  if (reference == nullptr) {
    return fail_bad_call();
  }
  if (!PyWeakref_Check(reference)) {
    return fail(TypeError, "expected a weakref, got {}", type_name_of(reference));
  }
  // Python code cannot ask a proxy for its referent.
  PyObject* const referent = PyWeakref_CheckProxy(reference)
                                 ? Py_NewRef(as<PyWeakReference>(reference).wr_object)
                                 : api(dereference, &_PyWeakref_RefType, reference);
  if (referent == nullptr || referent == Py_None) {
    return referent == nullptr ? -1 : 0;
  }
  *result = referent;
  return 1;
}

PyObject* PyWeakref_GetObject(PyObject* reference) {
  if (reference == nullptr || !PyWeakref_Check(reference)) {
    return fail_bad_call();
  }
  PyObject* referent = nullptr;
  const int outcome = PyWeakref_GetRef(reference, &referent);
  Py_XDECREF(referent);
  return outcome == 0 ? Py_None : referent;
}

int PyWeakref_IsDead(PyObject* reference) {
  PyObject* referent = nullptr;
  const int outcome = PyWeakref_GetRef(reference, &referent);
  Py_XDECREF(referent);
  return outcome < 0 ? -1 : 1 - outcome;
}
