// Control passes from Krait to C in an Excursion, and from C to Krait in a Reentry. Each side has
// its own pending exception and its own chain of handled ones, and these two carry them across.
#pragma once

#include "bridge/crossing.h"

namespace krait::cpython {

// It lasts as long as the C call that is in progress: see forms/lists.h.
struct Visit {};

struct CThread : PyThreadState {
  ThreadState* thread = nullptr;  // null until a state that C has made first takes the GIL
  bool is_adopted = false;        // C took the thread on, and must give it up
  void* outer = nullptr;          // the state that the thread had before it took this one
  std::shared_ptr<Visit> visit;   // null until it is needed
  uint32_t destruction_depth = 0;
  std::vector<PyObject*> postponed;
};

CThread& make_c_thread(ThreadState& thread);
void end_c_thread(ThreadState& thread);

KR_ALWAYS_INLINE CThread& c_thread(Thread& thread = running_thread()) {
  void* const known = state_of(thread).foreign_state;
  return known != nullptr ? *static_cast<CThread*>(known) : make_c_thread(state_of(thread));
}

// It changes whenever C code may have run.
inline uint64_t c_turn = 1;

// Moves the exception from Krait's thread to C's, and back.
void pass_error_to_c(Thread& thread);
Error pass_error_to_krait(Thread& thread);

class Excursion {
 public:
  KR_ALWAYS_INLINE explicit Excursion(Thread& thread)
      : thread_(thread),
        state_(c_thread(thread)),
        outer_exception_(std::exchange(state_.current_exception, nullptr)),
        outer_visit_(std::move(state_.visit)) {
    if (Value(thread.handled->exception).is_heap()) [[unlikely]] {
      share_handled();
    }
  }
  Excursion(const Excursion&) = delete;
  KR_ALWAYS_INLINE ~Excursion() {
    if (handled_.exc_value != nullptr || handled_.previous_item != nullptr ||
        state_.current_exception != nullptr) [[unlikely]] {
      clean_up();
    }
    state_.current_exception = outer_exception_;
    state_.visit = std::move(outer_visit_);
    ++c_turn;
  }

  bool has_error() const { return state_.current_exception != nullptr; }

  // These take what a C function has returned. `callee` is for the SystemError, if it has broken
  // the rules, and may be null.
  KR_ALWAYS_INLINE Ref result(PyObject* object, const char* callee = nullptr) {
    if (object == nullptr || has_error()) [[unlikely]] {
      return object == nullptr ? fail(callee) : refuse_result(object, callee);
    }
    return adopt(thread_, object);
  }
  Status status(Py_ssize_t code) { return code < 0 || has_error() ? fail() : Ok; }
  Error fail(const char* callee = nullptr);

 private:
  void share_handled();
  void clean_up();
  Error refuse_result(PyObject* object, const char* callee);

  Thread& thread_;
  CThread& state_;
  PyObject* outer_exception_;
  std::shared_ptr<Visit> outer_visit_;
  _PyErr_StackItem handled_{};
};

class Reentry {
 public:
  KR_ALWAYS_INLINE Reentry() : thread(running_thread()) {
    ++c_turn;
    const _PyErr_StackItem& innermost = *c_thread(thread).exc_info;
    if (innermost.exc_value != nullptr || innermost.previous_item != nullptr) [[unlikely]] {
      share_handled();
    }
  }
  Reentry(const Reentry&) = delete;
  KR_ALWAYS_INLINE ~Reentry() {
    if (handled_.outer != nullptr) [[unlikely]] {
      thread.handled = handled_.outer;
      kr_release(handled_.exception);
    }
  }

  Thread& thread;

 private:
  void share_handled();

  KrHandledException handled_{};
};

// A value as an argument of a C function. Only a box is owned.
class Argument {
 public:
  Argument() = default;
  Argument(const Argument&) = delete;
  KR_ALWAYS_INLINE ~Argument() {
    if (is_box_) {
      Py_DECREF(object_);
    }
  }

  KR_ALWAYS_INLINE Status take(Thread& thread, Value value) {
    const bool is_heap = (value.bits & 7) == 0;
    object_ = KR_TRY(is_heap ? borrow_twin(thread, value) : box_immediate(thread, value));
    is_box_ = !is_heap;
    return Ok;
  }
  operator PyObject*() const { return object_; }

 private:
  PyObject* object_ = nullptr;
  bool is_box_ = false;
};

}  // namespace krait::cpython
