#include "bridge/excursion.h"

namespace krait::cpython {
namespace {

// Borrowed; null if there is none.
PyObject* handled_in_c(const CThread& state) {
  for (const _PyErr_StackItem* level = state.exc_info; level != nullptr;
       level = level->previous_item) {
    if (level->exc_value != nullptr && level->exc_value != Py_None) {
      return level->exc_value;
    }
  }
  return nullptr;
}

}  // namespace

const std::shared_ptr<Visit>& present_visit(CThread& state) {
  if (state.visit == nullptr || state.depth_of_visit != state.depth) {
    state.visit = std::make_shared<Visit>(Visit{state.depth, state.visit});
    state.depth_of_visit = state.depth;
  }
  return state.visit;
}

void pass_error_to_c(Thread& thread) {
  assert(is_raising(thread));
  PyObject* exception = to_c(thread, take_exception(thread));
  if (exception == nullptr) {
    exception = to_c(thread, take_exception(thread));
  }
  if (exception == nullptr) {
    Py_FatalError("out of memory while passing an exception to an extension");
  }
  Py_XDECREF(std::exchange(c_thread(thread).current_exception, exception));
}

Error pass_error_to_krait(Thread& thread) {
  PyObject* const pending = std::exchange(c_thread(thread).current_exception, nullptr);
  if (pending == nullptr) {
    return raise(thread, SystemError, "error return without exception set");
  }
  Ref exception = KR_TRY(adopt(thread, pending));
  if (!exception.is<ExceptionObject>()) {
    return raise(thread, SystemError, "an extension raised {!r}, which is no exception", exception);
  }
  return restore_exception(thread, std::move(exception));
}

Error Excursion::fail(const char* callee) {
  if (!has_error() && callee != nullptr) {
    return raise(thread_, SystemError,
                 "<built-in function {}> returned NULL without setting an exception", callee);
  }
  return pass_error_to_krait(thread_);
}

Error Excursion::refuse_result(PyObject* object, const char* callee) {
  pass_error_to_krait(thread_);
  const Ref cause = take_exception(thread_);
  Py_DECREF(object);
  if (callee != nullptr) {
    raise(thread_, SystemError, "<built-in function {}> returned a result with an exception set",
          callee);
  } else {
    raise(thread_, SystemError, "an extension returned a result with an exception set");
  }
  ExceptionObject& error = Value(thread_.exception).as<ExceptionObject>();
  error.cause = cause;
  error.context = cause;
  error.suppress_context = true;
  return {};
}

void Excursion::pack_luggage() {
  has_luggage_ = true;
  luggage_ = {.outer_exception = std::exchange(state_.current_exception, nullptr),
              .outer_copy = state_.copy_of_handled};
  if (const Value handled = thread_.handled->exception; handled.is_heap()) {
    const ExceptionAside aside(thread_);
    luggage_.handled.exc_value = to_c(thread_, handled);
    luggage_.handled.previous_item = std::exchange(state_.exc_info, &luggage_.handled);
    state_.copy_of_handled = &luggage_.handled;
  }
}

// An exception that is left over had nobody to go to, as in a destructor.
void Excursion::clean_up() {
  const ExceptionAside aside(thread_);
  if (has_luggage_ && luggage_.handled.previous_item != nullptr) {
    state_.exc_info = luggage_.handled.previous_item;
    state_.copy_of_handled = luggage_.outer_copy;
    Py_XDECREF(luggage_.handled.exc_value);
  }
  Py_CLEAR(state_.current_exception);
  state_.current_exception = has_luggage_ ? luggage_.outer_exception : nullptr;
  if (state_.depth == state_.depth_of_visit) {
    if (state_.visit->has_lent_base) {
      state_.copy_of_handled = nullptr;
      Py_CLEAR(state_.exc_state.exc_value);
    }
    state_.visit = std::shared_ptr(state_.visit->outer);
    state_.depth_of_visit = state_.visit != nullptr ? state_.visit->depth : 0;
  }
}

void Reentry::share_handled() {
  PyObject* const handled = handled_in_c(c_thread(thread));
  const Value exception = handled != nullptr ? known_value_of(handled) : Value();
  if (exception.is<ExceptionObject>() && exception != handled_exception(thread)) {
    handled_ = {Ref(exception).leak(), thread.handled};
    thread.handled = &handled_;
  }
}

}  // namespace krait::cpython
