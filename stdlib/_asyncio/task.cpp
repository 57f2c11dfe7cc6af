// A future that drives a coroutine. Each step runs it to its next `await`, and arranges the step
// after that: at once, or when the awaited future is done.
#include <unordered_set>

#include "future.h"

namespace krait::asyncio {
namespace {

struct TaskState {
  Ref coroutine;
  Ref context;
  Ref name;       // a str; or, until someone asks, the number in its default name
  Ref awaited;    // the future that it is waiting for
  Ref weak_self;  // tells whether a task in `all_native_tasks` is still alive
  int64_t cancel_requests = 0;
  bool is_cancel_due = false;  // the next step throws CancelledError in
  bool warns_if_pending = false;
};

struct Task : Future {
  TaskState own;
};

int64_t last_number = 0;

// By address, since a subclass may have any hash. Never destroyed, since tasks outlive statics.
auto& all_native_tasks = *new std::unordered_set<Task*>;

// One of Task's own private methods, bound. A subclass may use the same name for something else.
Ref own_method(Thread& thread, Task& self, Value name) {
  const Ref method = KR_TRY(get_attribute(thread, native_type<Task>, name));
  return call_method(thread, "__get__"_name, {method, Value(self)});
}

Status step_soon(Thread& thread, Task& self, Value exception = {}) {
  const Ref step = KR_TRY(own_method(thread, self, "_step"_name));
  const Ref loop = or_none(self.loop);
  const Ref context = or_none(self.own.context);
  KR_TRY(exception
             ? call_with_keyword(thread, "call_soon"_name, {loop, step, exception, context},
                                 "context"_name)
             : call_with_keyword(thread, "call_soon"_name, {loop, step, context}, "context"_name));
  return Ok;
}

Result<bool> cancel_awaited(Thread& thread, Task& self, Value message) {
  const Ref answer = KR_TRY(call_method(thread, "cancel"_name, {Ref(self.own.awaited), message}));
  return is_true(thread, answer);
}

// Why the task cannot wait for what its coroutine has yielded; or None.
Ref objection_to(Thread& thread, Task& self, Value yielded) {
  const Ref is_blocking = KR_TRY(find_attribute(thread, yielded, "_asyncio_future_blocking"_name));
  if (is_blocking.is_absent_or_none()) {
    return yielded.has_kind(KR_KIND_GENERATOR)
               ? format(thread,
                        "yield was used instead of yield from for generator in task {!r} with {!r}",
                        Value(self), yielded)
               : format(thread, "Task got bad yield: {!r}", yielded);
  }
  if (KR_TRY(loop_of(thread, yielded)) != self.loop) {
    return format(thread, "Task {!r} got Future {!r} attached to a different loop", Value(self),
                  yielded);
  }
  if (!KR_TRY(is_true(thread, is_blocking))) {
    return format(thread, "yield was used instead of yield from in task {!r} with {!r}",
                  Value(self), yielded);
  }
  return yielded == Value(self) ? format(thread, "Task cannot await on itself: {!r}", yielded)
                                : Ref(None);
}

Status wait_for(Thread& thread, Task& self, Value future) {
  if (const Ref objection = KR_TRY(objection_to(thread, self, future)); !objection.is_none()) {
    return step_soon(thread, self,
                     KR_TRY(call(thread, builtin_exception(RuntimeError), {objection})));
  }
  KR_TRY(note_waiter(thread, future, self, true));
  KR_TRY(set_attribute(thread, future, "_asyncio_future_blocking"_name, False));
  const Ref wake = KR_TRY(own_method(thread, self, "task_wakeup"_name));
  const Ref context = or_none(self.own.context);
  if (is_plain_future(future)) {
    KR_TRY(add_callback(thread, future.as<Future>(), wake, context));
  } else {
    KR_TRY(call_with_keyword(thread, "add_done_callback"_name, {future, wake, context},
                             "context"_name));
  }
  self.own.awaited = future;
  if (self.own.is_cancel_due &&
      KR_TRY(cancel_awaited(thread, self, Ref(or_none(self.cancel_message))))) {
    self.own.is_cancel_due = false;
  }
  return Ok;
}

Result<bool> is_cancellation(Thread& thread, Value exception) {
  return has_type(exception, KR_TRY(library(thread, "asyncio.exceptions", "CancelledError"_name)));
}

// The coroutine has returned or raised, which both come as an exception.
Status conclude(Thread& thread, Task& self, Ref ending) {
  if (has_type(ending, builtin_exception(StopIteration))) {
    if (!std::exchange(self.own.is_cancel_due, false)) {
      return finish(thread, self, KR_TRY(get_attribute(thread, ending, "value"_name)));
    }
    return Status(cancel(thread, self, Ref(or_none(self.cancel_message))).ok());
  }
  if (KR_TRY(is_cancellation(thread, ending))) {
    self.cancellation = ending;
    return Status(cancel(thread, self, None).ok());
  }
  KR_TRY(fail(thread, self, ending));
  const bool stops_loop = has_type(ending, builtin_exception(KeyboardInterrupt)) ||
                          has_type(ending, builtin_exception(SystemExit));
  return stops_loop ? restore_exception(thread, std::move(ending)) : Ok;
}

// A coroutine that is also an iterator is resumed as one.
Ref resume(Thread& thread, Value coroutine) {
  if (!coroutine.has_kind(KR_KIND_COROUTINE)) {
    const Ref next = KR_TRY(find_special_method(thread, coroutine, "__next__"_name));
    if (!next.is_absent()) {
      return call(thread, next, {});
    }
  }
  return call_method(thread, "send"_name, {coroutine, None});
}

Status advance(Thread& thread, Task& self, Value exception) {
  const Ref coroutine = or_none(self.own.coroutine);
  const Ref yielded = exception.is_absent_or_none()
                          ? resume(thread, coroutine)
                          : call_method(thread, "throw"_name, {coroutine, exception});
  if (!yielded) {
    return conclude(thread, self, take_exception(thread));
  }
  return yielded.is_none() ? step_soon(thread, self) : wait_for(thread, self, yielded);
}

// Runs `cleanup` whether or not `status` is a failure, as a `finally` does.
template <class Cleanup>
Status then(Thread& thread, Status status, Cleanup cleanup) {
  Ref pending = take_exception(thread);
  KR_TRY(cleanup());
  restore_exception(thread, std::move(pending));
  return status;
}

Status step(Thread& thread, Task& self, Value given) {
  KR_TRY(check_initialized(thread, self));
  if (self.state != Future::kPending) {
    return raise_invalid_state(thread, format(thread, "__step(): already done: {!r} {!r}",
                                              Value(self), given.or_else(None)));
  }
  Ref exception = given;
  if (std::exchange(self.own.is_cancel_due, false) && !KR_TRY(is_cancellation(thread, given))) {
    exception = KR_TRY(make_cancellation(thread, self));
  }
  self.own.awaited.reset();
  const Ref loop = self.loop;
  KR_TRY(enter_task(thread, loop, self));
  return then(thread, advance(thread, self, exception),
              [&] { return leave_task(thread, loop, self); });
}

Status wake(Thread& thread, Task& self, Value future) {
  KR_TRY(note_waiter(thread, future, self, false));
  if (is_plain_future(future)) {
    result_of(thread, future.as<Future>());
  } else {
    call_method(thread, "result"_name, {future});
  }
  const Ref failure = take_exception(thread);
  return step(thread, self, or_none(failure));
}

// The first step runs now, inside whichever task is making this one.
Status start_eagerly(Thread& thread, Task& self) {
  const Ref loop = self.loop;
  const Ref first_step = KR_TRY(own_method(thread, self, "_advance"_name));
  const Ref outer = KR_TRY(swap_current_task(thread, loop, self));
  const Status status(
      static_cast<bool>(call_method(thread, "run"_name, {Ref(self.own.context), first_step})));
  if (self.state != Future::kPending) {
    self.own.coroutine.reset();
  }
  return then(thread, status,
              [&] { return Status(static_cast<bool>(swap_current_task(thread, loop, outer))); });
}

Status initialize(Thread& thread, Task& self, Value coroutine, Value loop, Value name,
                  Value context, std::optional<bool> is_eager) {
  KR_TRY(initialize_future(thread, self, loop));
  if (!coroutine.has_kind(KR_KIND_COROUTINE) &&
      KR_TRY(call_library(thread, "asyncio.coroutines", "iscoroutine"_name, {coroutine})) != True) {
    return raise(thread, TypeError, "a coroutine was expected, got {!r}", coroutine);
  }
  TaskState fresh{coroutine, context, name};
  fresh.name = name.is_absent_or_none() ? Ref(Value::from_small_int(++last_number))
                                        : KR_TRY(str_of(thread, name));
  if (context.is_absent_or_none()) {
    fresh.context = KR_TRY(call_library(thread, "_contextvars", "copy_context"_name, {}));
  }
  fresh.warns_if_pending = true;
  fresh.weak_self = KR_TRY(call_library(thread, "_weakref", "ref"_name, {Value(self)}));
  std::swap(self.own, fresh);
  all_native_tasks.insert(&self);
  if (is_eager.value_or(false) &&
      KR_TRY(call_method(thread, "is_running"_name, {Ref(self.loop)})) == True) {
    return start_eagerly(thread, self);
  }
  return step_soon(thread, self);
}

// What it awaits is cancelled in its place, and then wakes it with the error.
Result<bool> request_cancel(Thread& thread, Task& self, Value given) {
  const Value message = given.or_else(None);
  self.is_failure_unseen = false;
  if (self.state != Future::kPending) {
    return false;
  }
  ++self.own.cancel_requests;
  if (!self.own.awaited || !KR_TRY(cancel_awaited(thread, self, message))) {
    self.own.is_cancel_due = true;
    self.cancel_message = message;
  }
  return true;
}

int64_t withdraw_cancel(Task& self) {
  if (self.own.cancel_requests > 0 && --self.own.cancel_requests == 0) {
    self.own.is_cancel_due = false;
  }
  return self.own.cancel_requests;
}

Status finalize(Thread& thread, Task& self) {
  if (self.state == Future::kPending && self.own.warns_if_pending) {
    KR_TRY(complain(thread, self, "Task was destroyed but it is pending!"_name, "task"_name));
  }
  return report_if_unseen(thread, self);
}

// The base's part of an instance is traversed and destroyed by the base.
TypeBuilder make_task_type(Thread& thread) {
  KrTypeSpec spec{sizeof spec,         KR_TYPE_SUBCLASSABLE,
                  "_asyncio.Task",     "A coroutine that an event loop runs.",
                  native_type<Future>, sizeof(Task) - sizeof(Future)};
  spec.traverse = [](KrObject* self, KrVisitor* visitor) {
    TaskState& own = static_cast<Task*>(self)->own;
    (*static_cast<Visitor*>(visitor))(own.coroutine, own.context, own.name, own.awaited,
                                      own.weak_self);
  };
  spec.destroy = [](KrObject* self) {
    all_native_tasks.erase(static_cast<Task*>(self));
    static_cast<Task*>(self)->own.~TaskState();
  };
  native_type<Task> = is_raising(thread) ? Value() : make_type(thread, &spec);
  return {thread, native_type<Task>};
}

void define_private_members(const TypeBuilder& type) {
  type.method("_step(self, exception=None, /)", nullptr, named<step>);
  type.method("_advance(self, exception=None, /)", nullptr, named<advance>);
  type.method("task_wakeup(self, future, /)", nullptr, named<wake>);
  type.property("_coro", nullptr, [](Task& self) { return or_none(self.own.coroutine); });
  type.property("_fut_waiter", nullptr, [](Task& self) { return or_none(self.own.awaited); });
  type.property("_must_cancel", nullptr, [](Task& self) { return self.own.is_cancel_due; });
  type.property(
      "_log_destroy_pending", nullptr, [](Task& self) { return self.own.warns_if_pending; },
      [](Thread& thread, Task& self, Value value) -> Status {
        if (value.is_absent()) {
          return raise(thread, AttributeError, "cannot delete attribute");
        }
        self.own.warns_if_pending = KR_TRY(is_true(thread, value));
        return Ok;
      });
}

}  // namespace

bool is_plain_future(Value value) {
  return type_of(value) == native_type<Future> || type_of(value) == native_type<Task>;
}

Ref list_native_tasks(Thread& thread) {
  RefVector references;
  for (const Task* task : all_native_tasks) {
    if (task->own.weak_self && task->state == Future::kPending) {
      references.push_back(task->own.weak_self);
    }
  }
  Ref tasks = KR_TRY(make_list(thread, {}));
  for (const Value reference : references) {
    const Ref task = KR_TRY(call(thread, reference, {}));
    KR_TRY(task.is_none() ? Ok : list_append(thread, tasks, task));
  }
  return tasks;
}

void define_task(const ModuleBuilder& module) {
  const TypeBuilder type = make_task_type(module.thread());
  module.attribute("Task", type.owner());
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Task>(thread, cls); });
  type.special("__init__(self, /, coro, *, loop=None, name=None, context=None, eager_start=False)",
               named<initialize>);
  type.special("__del__(self, /)", named<finalize>);
  type.special("__repr__(self, /)", [](Thread& thread, Task& self) -> Ref {
    KR_TRY(check_initialized(thread, self));
    return call_library(thread, "asyncio.base_tasks", "_task_repr"_name, {Value(self)});
  });
  type.method("cancel(self, /, msg=None)", "Have CancelledError thrown into the coroutine.",
              named<request_cancel>);
  type.method("cancelling(self, /)", "Return how many requests to cancel stand.",
              [](Task& self) { return self.own.cancel_requests; });
  type.method("uncancel(self, /)", "Withdraw one request, and return how many are left.",
              named<withdraw_cancel>);
  type.method("get_coro(self, /)", "Return the coroutine.",
              [](Task& self) { return or_none(self.own.coroutine); });
  type.method("get_context(self, /)", "Return the context that it runs in.",
              [](Task& self) { return or_none(self.own.context); });
  type.method("get_name(self, /)", "Return the name.", [](Thread& thread, Task& self) {
    return self.own.name.is_small_int() ? format(thread, "Task-{}", self.own.name)
                                        : Ref(or_none(self.own.name));
  });
  type.method("set_name(self, value, /)", "Set the name to str(value).",
              [](Thread& thread, Task& self, Value name) -> Status {
                self.own.name = KR_TRY(str_of(thread, name));
                return Ok;
              });
  type.method("get_stack(self, /, *, limit=None)",
              "Return the frames where it waits, or where it failed.",
              [](Thread& thread, Value self, Value limit) {
                return call_library(thread, "asyncio.base_tasks", "_task_get_stack"_name,
                                    {self, limit.or_else(None)});
              });
  type.method("print_stack(self, /, *, limit=None, file=None)", "Print those frames.",
              [](Thread& thread, Value self, Value limit, Value file) {
                return call_library(thread, "asyncio.base_tasks", "_task_print_stack"_name,
                                    {self, limit.or_else(None), file.or_else(None)});
              });
  type.method("set_result(self, result, /)", nullptr, [](Thread& thread) -> Status {
    return raise(thread, RuntimeError, "Task does not support set_result operation");
  });
  type.method("set_exception(self, exception, /)", nullptr, [](Thread& thread) -> Status {
    return raise(thread, RuntimeError, "Task does not support set_exception operation");
  });
  define_private_members(type);
}

}  // namespace krait::asyncio
