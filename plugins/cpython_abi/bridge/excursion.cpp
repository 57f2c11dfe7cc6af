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

void Excursion::share_handled() {
  Ref pending = take_exception(thread_);
  handled_.exc_value = to_c(thread_, thread_.handled->exception);
  handled_.previous_item = std::exchange(state_.exc_info, &handled_);
  restore_exception(thread_, std::move(pending));
}

// An exception that is left over had nobody to go to, as in a destructor.
void Excursion::clean_up() {
  if (handled_.previous_item != nullptr) {
    state_.exc_info = handled_.previous_item;
  }
  Ref pending = take_exception(thread_);
  Py_XDECREF(handled_.exc_value);
  Py_CLEAR(state_.current_exception);
  restore_exception(thread_, std::move(pending));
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
