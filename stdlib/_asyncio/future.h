// What the parts of `_asyncio` share.
#pragma once

#include <krait/module.h>

#include <vector>

namespace krait::asyncio {

// A member that is null reads as None.
struct Future : ObjectWithDict {
  enum State : uint8_t { kPending, kCancelled, kFinished };

  struct Callback {
    Ref function;
    Ref context;
  };

  Ref loop;       // null until `__init__`
  Ref outcome;    // the result or, if `has_failed`, the exception
  Ref traceback;  // the exception's, when it was set
  Ref cancel_message;
  Ref cancellation;   // the CancelledError that ended a task, for the first that asks
  Ref origin;         // in debug mode, the stack that made it
  Ref first_waiter;   // a future that awaits it
  Ref other_waiters;  // a set of any others
  std::vector<Callback, ReferenceAllocator<Callback>> callbacks;
  State state = kPending;
  bool has_failed = false;
  bool is_failure_unseen = false;
  bool is_blocking = false;  // it was yielded by an `await`

  void traverse(Visitor& visit) {
    visit(loop, outcome, traceback, cancel_message, cancellation, origin, first_waiter,
          other_waiters);
    for (Callback& callback : callbacks) {
      visit(callback.function, callback.context);
    }
  }
};

inline Value or_none(Value value) {
  return value ? value : None;
}

// `module.name`, from the library. It is looked up at each use, since `asyncio` imports this module
// before it is complete itself.
Ref library(Thread& thread, std::string_view module, Value name);
Ref call_library(Thread& thread, std::string_view module, Value name, Items arguments);
// `target.name(*arguments[1:-1], keyword=arguments[-1])`, where `target` is the first argument.
Ref call_with_keyword(Thread& thread, Value name, Items arguments, Value keyword);
Error raise_invalid_state(Thread& thread, Ref message);

// Whether it is exactly a Future or a Task, and so overrides nothing.
bool is_plain_future(Value value);

Ref event_loop(Thread& thread);
Ref loop_of(Thread& thread, Value future);

Status initialize_future(Thread& thread, Future& self, Value loop);
Status check_initialized(Thread& thread, const Future& self);
Status finish(Thread& thread, Future& self, Value result);
Status fail(Thread& thread, Future& self, Value exception);
Result<bool> cancel(Thread& thread, Future& self, Value message);
Ref result_of(Thread& thread, Future& self);
// `context` may be Absent, for a copy of the current one.
Status add_callback(Thread& thread, Future& self, Value function, Value context);
Ref make_cancellation(Thread& thread, Future& self);
// Passes a message about the future to its loop's exception handler.
Status complain(Thread& thread, Future& self, Value message, Value role, Value exception = {});
Status report_if_unseen(Thread& thread, Future& self);
Status note_waiter(Thread& thread, Value future, Value waiter, bool is_waiting);

// The tasks that exist, and the one that each loop is running.
Ref list_native_tasks(Thread& thread);
Status enter_task(Thread& thread, Value loop, Value task);
Status leave_task(Thread& thread, Value loop, Value task);
Ref swap_current_task(Thread& thread, Value loop, Value task);

void define_future(const ModuleBuilder& module);
void define_task(const ModuleBuilder& module);

}  // namespace krait::asyncio
