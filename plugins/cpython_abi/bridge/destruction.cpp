#include "bridge/destruction.h"

namespace krait::cpython {
namespace {

// Past this depth, destruction waits until the outermost one has finished.
constexpr uint32_t kDeepestDestruction = 48;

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

KR_ALWAYS_INLINE void destroy_on(CThread& thread, PyObject* object) {
  if (thread.destruction_depth >= kDeepestDestruction && postpone(thread, object)) [[unlikely]] {
    return;
  }
  ++thread.destruction_depth;
  Py_TYPE(object)->tp_dealloc(object);
  if (--thread.destruction_depth == 0 && !thread.postponed.empty()) [[unlikely]] {
    destroy_postponed(thread);
  }
}

[[gnu::noinline]] void destroy_in_excursion(Thread& thread, PyObject* object) {
  const ExceptionAside aside(thread);
  const Excursion excursion(thread);
  destroy_object(object);
}

}  // namespace

[[gnu::noinline]] void destroy_object(PyObject* object) {
  destroy_on(c_thread(), object);
}

// Unless an exception is pending, there is nothing for an Excursion to carry to a destructor.
void destroy_from_krait(PyObject* object) {
  announce_other_code();
  ThreadState& thread = running_thread();
  auto* const state = static_cast<CThread*>(thread.foreign_state);
  if (state == nullptr || state->current_exception != nullptr || is_raising(thread)) [[unlikely]] {
    return destroy_in_excursion(thread, object);
  }
  destroy_on(*state, object);
  ++c_turn;
  Py_CLEAR(state->current_exception);  // it has nobody to go to
}

}  // namespace krait::cpython
