// A result that will come later, and the callbacks that wait for it.
#include "future.h"

#include <array>

namespace krait::asyncio {
namespace {

// What `await future` iterates over. It yields the future itself once, to its task.
struct Awaiter : Object {
  Ref future;

  void traverse(Visitor& visit) { visit(future); }
};

Status schedule(Thread& thread, Future& self, const Future::Callback& callback) {
  KR_TRY(call_with_keyword(
      thread, "call_soon"_name,
      {Ref(or_none(self.loop)), callback.function, Value(self), callback.context}, "context"_name));
  return Ok;
}

Status settle(Thread& thread, Future& self, Future::State state) {
  self.state = state;
  for (const Future::Callback& callback : std::exchange(self.callbacks, {})) {
    KR_TRY(schedule(thread, self, callback));
  }
  return Ok;
}

Status check_pending(Thread& thread, const Future& self) {
  KR_TRY(check_initialized(thread, self));
  return self.state == Future::kPending ? Ok : raise_invalid_state(thread, "invalid state"_name);
}

// `what` starts the message for a future that is still pending.
Status check_finished(Thread& thread, Future& self, const char* what) {
  if (self.state == Future::kCancelled) {
    raise_exception(thread, KR_TRY(make_cancellation(thread, self)));
    return Error{};
  }
  if (self.state == Future::kPending) {
    return raise_invalid_state(thread, format(thread, "{} is not set.", what));
  }
  self.is_failure_unseen = false;
  return Ok;
}

// A comparison may change the callbacks, so it works on a copy.
Result<size_t> remove_callback(Thread& thread, Future& self, Value function) {
  KR_TRY(check_initialized(thread, self));
  size_t removed = 0;
  for (const Future::Callback& each : std::vector(self.callbacks)) {
    if (KR_TRY(equals(thread, or_none(each.function), function))) {
      const std::vector keep_alive = self.callbacks;
      removed += std::erase_if(self.callbacks,
                               [&](const auto& other) { return other.function == each.function; });
    }
  }
  return removed;
}

Ref list_callbacks(Thread& thread, Future& self) {
  KR_TRY(check_initialized(thread, self));
  Ref list = self.callbacks.empty() ? Ref(None) : KR_TRY(make_list(thread, {}));
  for (const auto& [function, context] : self.callbacks) {
    KR_TRY(list_append(thread, list,
                       KR_TRY(make_tuple(thread, {or_none(function), or_none(context)}))));
  }
  return list;
}

Ref list_waiters(Thread& thread, Future& self) {
  if (!self.first_waiter && !self.other_waiters) {
    return None;
  }
  const Ref all = KR_TRY(make_set(thread));
  KR_TRY(self.first_waiter ? set_add(thread, all, Ref(self.first_waiter)) : Ok);
  KR_TRY(self.other_waiters ? set_update(thread, all, Ref(self.other_waiters)) : Ok);
  return call(thread, builtin_type(KR_KIND_FROZENSET), {all});
}

Ref start_awaiting(Thread& thread, Future& self) {
  KR_TRY(check_initialized(thread, self));
  RefTo<Awaiter> awaiter = KR_TRY(create<Awaiter>(thread));
  awaiter->future = self;
  return awaiter;
}

Ref resume(Thread& thread, Awaiter& self) {
  const Ref held = self.future;
  if (!held) {
    return Absent;
  }
  Future& future = held.as<Future>();
  if (future.state == Future::kPending) {
    return std::exchange(future.is_blocking, true)
               ? raise(thread, RuntimeError, "await wasn't used with future")
               : held;
  }
  self.future.reset();
  const Ref result = KR_TRY(result_of(thread, future));
  return result.is_none() ? Ref(Absent) : raise_with(thread, StopIteration, result);
}

Ref throw_in(Thread& thread, Awaiter& self, Value given, Value value, Value traceback) {
  if (!traceback.is_absent_or_none() &&
      std::string_view(type_name(type_of(traceback))) != "traceback") {
    return raise(thread, TypeError, "throw() third argument must be a traceback");
  }
  if (!value.is_absent()) {
    KR_TRY(warn(
        thread, builtin_exception(DeprecationWarning),
        "the (type, exc, tb) signature of throw() is deprecated, use the single-arg signature instead."_name));
  }
  Ref exception = given;
  if (given.is_type() && is_subtype(given, builtin_exception(BaseException))) {
    const bool is_made = has_type(value, given);
    exception = is_made
                    ? Ref(value)
                    : KR_TRY(call(thread, given, Items(&value, value.is_absent_or_none() ? 0 : 1)));
  } else if (!value.is_absent_or_none()) {
    return raise(thread, TypeError, "instance exception may not have a separate value");
  }
  if (!exception.has_kind(KR_KIND_EXCEPTION)) {
    return raise(thread, TypeError,
                 "exceptions must be classes or instances deriving from BaseException");
  }
  self.future.reset();
  return restore_exception(thread, exception);
}

void define_awaiter(Thread& thread) {
  const TypeBuilder type = define_native_type<Awaiter>(thread, "_asyncio.FutureIter", nullptr);
  type.iterator(named<resume>);
  type.method("send(self, value, /)", nullptr, [](Thread& thread, Awaiter& self) -> Ref {
    Ref yielded = resume(thread, self);
    return yielded.is_absent() ? raise_with(thread, StopIteration, None) : std::move(yielded);
  });
  type.method("throw(self, type, value=None, traceback=None, /)", nullptr, named<throw_in>);
  type.method("close(self, /)", nullptr, [](Awaiter& self) { self.future.reset(); });
}

Status check_not_deleted(Thread& thread, Value value) {
  return value.is_absent() ? raise(thread, AttributeError, "cannot delete attribute") : Ok;
}

// The attributes that the library's Python code reads.
void define_private_attributes(const TypeBuilder& type) {
  type.property("_state", nullptr, [](Thread& thread, Future& self) -> Ref {
    KR_TRY(check_initialized(thread, self));
    return std::array{"PENDING"_name, "CANCELLED"_name, "FINISHED"_name}[self.state];
  });
  type.property("_loop", nullptr, [](Future& self) { return or_none(self.loop); });
  type.property("_callbacks", nullptr, named<list_callbacks>);
  type.property("_result", nullptr,
                [](Future& self) { return self.has_failed ? None : or_none(self.outcome); });
  type.property("_exception", nullptr,
                [](Future& self) { return self.has_failed ? or_none(self.outcome) : None; });
  type.property("_source_traceback", nullptr, [](Future& self) { return or_none(self.origin); });
  type.property("_asyncio_awaited_by", nullptr, named<list_waiters>);
  type.property(
      "_cancel_message", nullptr, [](Future& self) { return or_none(self.cancel_message); },
      [](Thread& thread, Future& self, Value message) -> Status {
        KR_TRY(check_not_deleted(thread, message));
        self.cancel_message = message;
        return Ok;
      });
  type.property(
      "_asyncio_future_blocking", nullptr, [](Future& self) { return self.is_blocking; },
      [](Thread& thread, Future& self, Value value) -> Status {
        KR_TRY(check_not_deleted(thread, value));
        self.is_blocking = KR_TRY(is_true(thread, value));
        return Ok;
      });
  type.property(
      "_log_traceback", nullptr, [](Future& self) { return self.is_failure_unseen; },
      [](Thread& thread, Future& self, Value value) -> Status {
        KR_TRY(check_not_deleted(thread, value));
        if (KR_TRY(is_true(thread, value))) {
          return raise(thread, ValueError, "_log_traceback can only be set to False");
        }
        self.is_failure_unseen = false;
        return Ok;
      });
  type.method("_make_cancelled_error(self, /)", nullptr, named<make_cancellation>);
}

}  // namespace

Status check_initialized(Thread& thread, const Future& self) {
  return self.loop ? Ok : raise(thread, RuntimeError, "Future object is not initialized.");
}

Status initialize_future(Thread& thread, Future& self, Value loop) {
  self.state = Future::kPending;
  self.has_failed = self.is_failure_unseen = self.is_blocking = false;
  std::exchange(self.callbacks, {});
  for (Ref* former : {&self.outcome, &self.traceback, &self.cancel_message, &self.cancellation}) {
    former->reset();
  }
  self.loop = loop.is_absent_or_none() ? KR_TRY(event_loop(thread)) : Ref(loop);
  if (KR_TRY(is_true(thread, KR_TRY(call_method(thread, "get_debug"_name, {Ref(self.loop)}))))) {
    self.origin = KR_TRY(call_library(thread, "traceback", "extract_stack"_name, {}));
  }
  return Ok;
}

Status finish(Thread& thread, Future& self, Value result) {
  KR_TRY(check_pending(thread, self));
  self.outcome = result;
  return settle(thread, self, Future::kFinished);
}

Status fail(Thread& thread, Future& self, Value given) {
  KR_TRY(check_pending(thread, self));
  const bool is_class = given.is_type() && is_subtype(given, builtin_exception(BaseException));
  Ref exception = is_class ? KR_TRY(call(thread, given, {})) : Ref(given);
  if (!exception.has_kind(KR_KIND_EXCEPTION)) {
    return raise(thread, TypeError, "invalid exception object");
  }
  // Raised from an `await`, it would look like a result.
  if (has_type(exception, builtin_exception(StopIteration))) {
    const Value message =
        "StopIteration interacts badly with generators and cannot be raised into a Future"_name;
    const Ref cause =
        std::exchange(exception, KR_TRY(call(thread, builtin_exception(RuntimeError), {message})));
    KR_TRY(set_attribute(thread, exception, "__cause__"_name, cause));
    KR_TRY(set_attribute(thread, exception, "__context__"_name, cause));
  }
  self.traceback = KR_TRY(get_attribute(thread, exception, "__traceback__"_name));
  KR_TRY(check_pending(thread, self));
  self.outcome = exception;
  self.has_failed = self.is_failure_unseen = true;
  return settle(thread, self, Future::kFinished);
}

Result<bool> cancel(Thread& thread, Future& self, Value message) {
  KR_TRY(check_initialized(thread, self));
  self.is_failure_unseen = false;
  if (self.state != Future::kPending) {
    return false;
  }
  self.cancel_message = message.or_else({});
  KR_TRY(settle(thread, self, Future::kCancelled));
  return true;
}

// Each raise starts from the same traceback, or it would grow with every awaiter.
Ref result_of(Thread& thread, Future& self) {
  KR_TRY(check_finished(thread, self, "Result"));
  const Ref outcome = or_none(self.outcome);
  if (!self.has_failed || outcome.is_none()) {
    return outcome;
  }
  KR_TRY(set_attribute(thread, outcome, "__traceback__"_name, or_none(self.traceback)));
  raise_exception(thread, outcome);
  return Error{};
}

Status add_callback(Thread& thread, Future& self, Value function, Value context) {
  KR_TRY(check_initialized(thread, self));
  Future::Callback callback{function, context};
  if (context.is_absent()) {
    callback.context = KR_TRY(call_library(thread, "_contextvars", "copy_context"_name, {}));
  }
  if (self.state != Future::kPending) {
    return schedule(thread, self, callback);
  }
  self.callbacks.push_back(std::move(callback));
  return Ok;
}

Ref make_cancellation(Thread& thread, Future& self) {
  if (self.cancellation) {
    return std::move(self.cancellation);
  }
  const Ref message = or_none(self.cancel_message);
  return call_library(thread, "asyncio.exceptions", "CancelledError"_name,
                      {&message, message.is_none() ? 0U : 1U});
}

Status complain(Thread& thread, Future& self, Value message, Value role, Value exception) {
  const Ref details = KR_TRY(make_dict(thread));
  const std::pair<Value, Value> entries[] = {{"message"_name, message},
                                             {"exception"_name, exception},
                                             {role, self},
                                             {"source_traceback"_name, self.origin}};
  for (const auto& [key, value] : entries) {
    KR_TRY(value ? dict_set(thread, details, key, value) : Ok);
  }
  KR_TRY(call_method(thread, "call_exception_handler"_name, {Ref(or_none(self.loop)), details}));
  return Ok;
}

Status report_if_unseen(Thread& thread, Future& self) {
  if (!std::exchange(self.is_failure_unseen, false)) {
    return Ok;
  }
  const Ref name = KR_TRY(get_attribute(thread, type_of(self), "__name__"_name));
  const Ref message = KR_TRY(format(thread, "{} exception was never retrieved", name));
  return complain(thread, self, message, "future"_name, self.outcome);
}

Status note_waiter(Thread& thread, Value future, Value waiter, bool is_waiting) {
  if (!is_native<Future>(future) || !is_native<Future>(waiter)) {
    return Ok;
  }
  Future& self = future.as<Future>();
  if (is_waiting && !self.first_waiter) {
    self.first_waiter = waiter;
  } else if (!is_waiting && self.first_waiter == waiter) {
    self.first_waiter.reset();
  } else if (is_waiting || self.other_waiters) {
    self.other_waiters = self.other_waiters ? self.other_waiters : KR_TRY(make_set(thread));
    KR_TRY(call_method(thread, is_waiting ? "add"_name : "discard"_name,
                       {Ref(self.other_waiters), waiter}));
  }
  return Ok;
}

void define_future(const ModuleBuilder& module) {
  define_awaiter(module.thread());
  const TypeBuilder type = module.type<Future>("_asyncio.Future", "A result that will come later.",
                                               KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Future>(thread, cls); });
  type.special("__init__(self, /, *, loop=None)", named<initialize_future>);
  type.special("__del__(self, /)", named<report_if_unseen>);
  type.special("__await__(self, /)", named<start_awaiting>);
  type.special("__iter__(self, /)", named<start_awaiting>);
  type.special("__repr__(self, /)", [](Thread& thread, Future& self) -> Ref {
    KR_TRY(check_initialized(thread, self));
    return call_library(thread, "asyncio.base_futures", "_future_repr"_name, {Value(self)});
  });
  type.class_method("__class_getitem__(cls, item, /)", nullptr, named<make_generic_alias>);
  type.method("result(self, /)", "Return the result, or raise the exception.", named<result_of>);
  type.method("exception(self, /)", "Return the exception, or None.",
              [](Thread& thread, Future& self) -> Ref {
                KR_TRY(check_finished(thread, self, "Exception"));
                return self.has_failed ? or_none(self.outcome) : None;
              });
  type.method("set_result(self, result, /)", "Finish with a result.", named<finish>);
  type.method("set_exception(self, exception, /)", "Finish with an exception.", named<fail>);
  type.method("cancel(self, /, msg=None)", "Cancel, and return whether it was still pending.",
              named<cancel>);
  type.method("cancelled(self, /)", "Return whether it was cancelled.",
              [](Future& self) { return self.state == Future::kCancelled; });
  type.method("done(self, /)", "Return whether it is no longer pending.",
              [](Future& self) { return self.state != Future::kPending; });
  type.method("get_loop(self, /)", "Return the event loop.",
              [](Thread& thread, Future& self) -> Ref {
                KR_TRY(check_initialized(thread, self));
                return self.loop;
              });
  type.method("add_done_callback(self, fn, /, *, context=None)",
              "Have fn called with the future once it is done.", named<add_callback>);
  type.method("remove_done_callback(self, fn, /)",
              "Remove a callback, and return how often it was there.", named<remove_callback>);
  define_private_attributes(type);
}

}  // namespace krait::asyncio
