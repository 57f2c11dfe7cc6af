// Raw memory, the collector's switches, and weak references.
#include "api/services/services.h"

using namespace krait;
using namespace krait::cpython;

namespace {

constexpr int kNotTracing = -2;

// Tracing may stop while this waits for the GIL.
template <class Action>
[[gnu::cold, gnu::noinline]] int with_gil_and_tracer(Action action) {
  const PyGILState_STATE before = PyGILState_Ensure();
  MemoryTracer* const tracer = world().memory_tracer;
  const int outcome = tracer != nullptr ? action(*tracer) : kNotTracing;
  PyGILState_Release(before);
  return outcome;
}

// The caller need not hold the GIL.
template <class Action>
KR_ALWAYS_INLINE int with_tracer(Action action) {
  const bool is_tracing = __atomic_load_n(&world().memory_tracer, __ATOMIC_RELAXED) != nullptr;
  return is_tracing ? with_gil_and_tracer(action) : kNotTracing;
}

KR_ALWAYS_INLINE void* traced(void* memory, size_t size) {
  if (memory != nullptr) {
    PyTraceMalloc_Track(0, reinterpret_cast<uintptr_t>(memory), size);
  }
  return memory;
}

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

// This family is the C library's too, which `array.array` relies on. Unlike the raw one, it is
// traced.
void* PyMem_Malloc(size_t size) {
  return traced(PyMem_RawMalloc(size), size);
}

void* PyMem_Calloc(size_t count, size_t size) {
  return traced(PyMem_RawCalloc(count, size), count * size);
}

// In CPython it shares a heap with PyObject_Malloc's, and some extensions mix them.
void* PyMem_Realloc(void* memory, size_t size) {
  if (world().arenas.has(memory)) {
    return PyObject_Realloc(memory, size);
  }
  const auto former = reinterpret_cast<uintptr_t>(memory);
  void* const moved = PyMem_RawRealloc(memory, size);
  if (moved != nullptr) {
    PyTraceMalloc_Untrack(0, former);
  }
  return traced(moved, size);
}

void PyMem_Free(void* memory) {
  if (world().arenas.has(memory)) {
    return PyObject_Free(memory);
  }
  PyTraceMalloc_Untrack(0, reinterpret_cast<uintptr_t>(memory));
  PyMem_RawFree(memory);
}

int PyTraceMalloc_Track(unsigned domain, uintptr_t address, size_t size) {
  return with_tracer(
      [=](MemoryTracer& tracer) { return tracer.note_taken(domain, address, size) ? 0 : -1; });
}

int PyTraceMalloc_Untrack(unsigned domain, uintptr_t address) {
  return with_tracer([=](MemoryTracer& tracer) {
    tracer.note_freed(domain, address);
    return 0;
  });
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
