// Control passes from Krait to C in an Excursion, and from C to Krait in a Reentry. Each side has
// its own pending exception and its own chain of handled ones, and these two carry them across.
#pragma once

#include "bridge/crossing.h"

namespace krait::cpython {

// It lasts as long as the C call that was in progress when it was made: see forms/lists.h.
struct Visit {
  uint32_t depth;
  std::shared_ptr<Visit> outer;
  bool has_lent_base = false;  // the call has made the base of C's chain stand for Krait's
};

struct CThread : PyThreadState {
  ThreadState* thread = nullptr;  // null until a state that C has made first takes the GIL
  bool is_adopted = false;        // C took the thread on, and must give it up
  void* outer = nullptr;          // the state that the thread had before it took this one
  uint32_t depth = 0;             // how many Excursions are under way
  uint32_t depth_of_visit = 0;
  std::shared_ptr<Visit> visit;                 // the innermost; null until one is needed
  _PyErr_StackItem* copy_of_handled = nullptr;  // the innermost that stands for one of Krait's
  uint32_t destruction_depth = 0;
  std::vector<PyObject*> postponed;
};

// That of the C call in progress. It may throw std::bad_alloc.
const std::shared_ptr<Visit>& present_visit(CThread& state);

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

// Sets an exception that is pending on Krait's thread aside, for code that runs regardless of it.
class ExceptionAside {
 public:
  explicit ExceptionAside(Thread& thread) : thread_(thread), pending_(take_exception(thread)) {}
  ExceptionAside(const ExceptionAside&) = delete;
  ~ExceptionAside() { restore_exception(thread_, std::move(pending_)); }

 private:
  Thread& thread_;
  Ref pending_;
};

// Nearly always neither side has an exception, pending or handled, and there is nothing to carry.
class Excursion {
 public:
  KR_ALWAYS_INLINE explicit Excursion(Thread& thread) : thread_(thread), state_(c_thread(thread)) {
    ++state_.depth;
    if (state_.current_exception != nullptr || Value(thread.handled->exception).is_heap())
        [[unlikely]] {
      pack_luggage();
    }
  }
  Excursion(const Excursion&) = delete;
  KR_ALWAYS_INLINE ~Excursion() {
    if (has_luggage_ || has_error() || state_.depth == state_.depth_of_visit) [[unlikely]] {
      clean_up();
    }
    --state_.depth;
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
  struct Luggage {
    PyObject* outer_exception;
    _PyErr_StackItem* outer_copy;
    _PyErr_StackItem handled;  // on C's chain if it has a `previous_item`
  };

  void pack_luggage();
  void clean_up();
  Error refuse_result(PyObject* object, const char* callee);

  Thread& thread_;
  CThread& state_;
  bool has_luggage_ = false;
  Luggage luggage_;  // unwritten until then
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

}  // namespace krait::cpython
