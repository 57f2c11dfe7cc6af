// What generators, coroutines and asynchronous generators have in common.
#pragma once

#include <layouts/internals.h>

namespace krait {

// How far one resumption got.
struct Step {
  Step(Error /*unused*/) {}
  Step(Ref value, bool has_returned) : value(std::move(value)), has_returned(has_returned) {}

  Ref value;  // yielded or returned; null if an exception was raised
  bool has_returned = false;
};

Step send_into(Thread& thread, Resumable& self, Value value);
Step throw_into(Thread& thread, Resumable& self, Value exception, bool closes_delegate = true);
// Returns what the generator returned, or None.
Ref close(Thread& thread, Resumable& self);

// The yielded value; or StopIteration, for a return.
Ref result_of(Thread& thread, Step step);
// The exception that the arguments of `throw` describe.
Ref exception_to_throw(Thread& thread, Value type, Value value, Value traceback);
// Warns if `throw` was given a separate value.
Status check_throw_signature(Thread& thread, Value value, const char* method = "throw");
// The iterator that a suspended `yield from` or `await` is waiting for. Borrowed; else null.
Value delegate_of(Resumable& self);

// Adds `__name__`, `__repr__` and the like, and the five attributes that start with a prefix.
struct AttributeNames {
  const char* frame;
  const char* code;
  const char* running;
  const char* suspended;
  const char* delegate;
};
void define_resumable_attributes(const TypeBuilder& type, const AttributeNames& names);
// The `__del__` of a generator or an asynchronous generator.
Status finalize(Thread& thread, Resumable& self);

// `raise ... from cause`, for the exception that is on the thread.
inline Error with_cause(Thread& thread, Value cause) {
  auto& raised = Value(thread.exception).as<ExceptionObject>();
  raised.cause = cause;
  raised.context = cause;
  raised.suppress_context = true;
  return {};
}

// Marks a value that an asynchronous generator yields, as against one that it awaits.
Ref wrap_async_yield(Thread& thread, Value value);
// The awaitable of `asend` or `__anext__` can be driven without making a StopIteration.
bool is_async_request(Value value);
Step send_to_request(Thread& thread, Value request, Value value);

}  // namespace krait
