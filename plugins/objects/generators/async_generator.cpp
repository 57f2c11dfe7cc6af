// Asynchronous generators, and the awaitables that drive them.
#include "exceptions/stop_iteration.h"
#include "generators/resumable.h"
#include "model.h"

namespace krait {
namespace {

struct YieldedValue : Object {
  Ref value;

  void traverse(Visitor& visit) { visit(value); }
};

// One call of `asend`, `athrow` or `aclose`. Awaiting it runs the generator to its next `yield`.
struct Request : Object {
  enum Action : uint8_t { kSend, kThrow, kClose };
  enum Progress : uint8_t { kNew, kStarted, kDone };

  Ref generator;
  Ref argument;  // the value to send; or the arguments of `athrow`, as a tuple of three
  Action action = kSend;
  Progress progress = kNew;

  Resumable& target() const { return generator.as<Resumable>(); }
  bool needs_finalizing() const { return progress == kNew && generator; }
  void traverse(Visitor& visit) { visit(generator, argument); }
};

struct SendRequest : Request {};
struct ThrowRequest : Request {};

// An event loop learns of a generator at its first use, and may ask to be the one that closes it.
Status apply_hooks(Thread& thread, Resumable& generator) {
  if (!generator.origin_or_finalizer) {
    generator.origin_or_finalizer = state_of(thread).finalizer_hook;
    if (const Ref hook = state_of(thread).first_iteration_hook; !hook.is_none()) {
      KR_TRY(call(thread, hook, {generator}));
    }
  }
  return Ok;
}

Status finalize_generator(Thread& thread, Resumable& self) {
  const Ref hook = or_none(self.origin_or_finalizer);
  if (hook.is_none() || self.was_closed || self.state == Resumable::kFinished) {
    return finalize(thread, self);
  }
  return Status(static_cast<bool>(call(thread, hook, {self})));
}

Status warn_if_unawaited(Thread& thread, Request& self) {
  constexpr const char* kMethods[] = {"asend", "athrow", "aclose"};
  if (!self.needs_finalizing()) {
    return Ok;
  }
  return warn(thread, builtin_exception(RuntimeWarning),
              KR_TRY(format(thread, "coroutine method '{}' of {!r} was never awaited",
                            kMethods[self.action], self.target().qualified_name)));
}

template <class T>
Ref make_request(Thread& thread, Value generator, Request::Action action, Value argument) {
  KR_TRY(apply_hooks(thread, generator.as<Resumable>()));
  RefTo<T> request = KR_TRY(allocate<T>(thread));
  request->generator = generator;
  request->action = action;
  request->argument = argument;
  return request;
}

Error raise_exhausted(Thread& thread) {
  raise_exception(thread, KR_TRY(call(thread, builtin_exception(StopAsyncIteration), {})));
  return {};
}

// The end of a request as its methods report it. Even a None that was yielded is an argument.
Ref raise_at_end(Thread& thread, const Request& self, Step step) {
  if (!step.has_returned || self.action == Request::kClose) {
    return result_of(thread, std::move(step));
  }
  raise_exception(thread, KR_TRY(call(thread, builtin_exception(StopIteration), {step.value})));
  return Error{};
}

// What the generator awaits passes through. Anything else completes the request.
Step interpret(Thread& thread, Request& self, Step step) {
  const bool has_yielded = step.value && &class_of(step.value) == &builtin<YieldedValue>();
  if (step.value && !step.has_returned && !has_yielded) {
    return step;
  }
  self.progress = Request::kDone;
  self.target().is_awaited = false;
  if (self.action != Request::kClose) {
    if (has_yielded) {
      return {step.value.as<YieldedValue>().value, true};
    }
    return step.value ? raise_exhausted(thread) : Error{};
  }
  if (has_yielded) {
    return raise(thread, RuntimeError, "async generator ignored GeneratorExit");
  }
  const bool has_closed = step.value || catch_exception(thread, GeneratorExit) ||
                          catch_exception(thread, StopAsyncIteration);
  return has_closed ? Step(None, true) : Error{};
}

// Returns whether this is the request's first step.
Result<bool> claim(Thread& thread, Request& self) {
  const bool sends = self.action == Request::kSend;
  if (self.progress == Request::kDone) {
    return raise(thread, RuntimeError, "cannot reuse already awaited {}",
                 sends ? "__anext__()/asend()" : "aclose()/athrow()");
  }
  if (self.progress == Request::kStarted) {
    return false;
  }
  if (self.target().is_awaited) {
    self.progress = Request::kDone;
    const char* prefix = self.action == Request::kClose ? "aclose(): " : "athrow(): ";
    return raise(thread, RuntimeError, "{}asynchronous generator is already running",
                 sends ? "anext(): " : prefix);
  }
  self.progress = Request::kStarted;
  self.target().is_awaited = true;
  return true;
}

Ref requested_exception(Thread& thread, Request& self) {
  const Items given = tuple_items(self.argument);
  return exception_to_throw(thread, given[0], given[1], given[2]);
}

Step advance(Thread& thread, Request& self, Value value) {
  const bool is_first = KR_TRY(claim(thread, self));
  Resumable& target = self.target();
  if (!is_first || self.action == Request::kSend) {
    const Value sent = is_first && value.is_none() ? Value(self.argument) : value;
    return interpret(thread, self, send_into(thread, target, sent));
  }
  if (target.state == Resumable::kFinished) {
    self.action = Request::kClose;
    return interpret(thread, self, {None, true});
  }
  if (target.was_closed) {
    self.action = Request::kThrow;
    return interpret(thread, self, {None, true});
  }
  if (!value.is_none()) {
    self.progress = Request::kNew;
    target.is_awaited = false;
    return raise(thread, RuntimeError, "can't send non-None value to a just-started coroutine");
  }
  target.was_closed = self.action == Request::kClose;
  const Ref exception = target.was_closed ? call(thread, builtin_exception(GeneratorExit), {})
                                          : requested_exception(thread, self);
  return interpret(thread, self,
                   exception ? throw_into(thread, target, exception, false) : Error{});
}

Ref send(Thread& thread, Request& self, Value value) {
  return raise_at_end(thread, self, advance(thread, self, value));
}

Ref throw_exception(Thread& thread, Request& self, Value type, Value value, Value traceback) {
  KR_TRY(check_throw_signature(thread, value));
  const Ref exception = KR_TRY(exception_to_throw(thread, type, value, traceback));
  KR_TRY(claim(thread, self));
  return raise_at_end(thread, self,
                      interpret(thread, self, throw_into(thread, self.target(), exception)));
}

Status close_request(Thread& thread, Request& self) {
  if (self.progress == Request::kDone) {
    return Ok;
  }
  if (throw_exception(thread, self, builtin_exception(GeneratorExit), Absent, Absent)) {
    return raise(thread, RuntimeError, "coroutine ignored GeneratorExit");
  }
  return Status(catch_exception(thread, GeneratorExit) || catch_exception(thread, StopIteration) ||
                catch_exception(thread, StopAsyncIteration));
}

void define_request(const TypeBuilder& type) {
  type.iterator([](Thread& thread, Request& self) { return send(thread, self, None); });
  type.special("__del__(self, /)", named<warn_if_unawaited>);
  type.special("__await__(self, /)", [](Value self) { return self; });
  type.method("send(self, value, /)", "Resume the generator.", named<send>);
  type.method("throw(self, type, value=None, traceback=None, /)",
              "Raise an exception in the generator.", named<throw_exception>);
  type.method("close(self, /)", "Raise GeneratorExit in the generator.", named<close_request>);
}

Ref request_send(Thread& thread, Value self, Value value) {
  return make_request<SendRequest>(thread, self, Request::kSend, value.or_else(None));
}

}  // namespace

Ref wrap_async_yield(Thread& thread, Value value) {
  RefTo<YieldedValue> wrapped = KR_TRY(allocate<YieldedValue>(thread));
  wrapped->value = value;
  return wrapped;
}

bool is_async_request(Value value) {
  return &class_of(value) == &builtin<SendRequest>();
}

Step send_to_request(Thread& thread, Value request, Value value) {
  return advance(thread, request.as<Request>(), value);
}

Ref get_async_iterator(Thread& thread, Value value) {
  if (!has_special(value, Special::AIter)) {
    return raise(thread, TypeError,
                 "'async for' requires an object with __aiter__ method, got {!t}", value);
  }
  Ref iterator = KR_TRY(call_special(thread, Special::AIter, value));
  if (!has_special(iterator, Special::ANext)) {
    return raise(
        thread, TypeError,
        "'async for' received an object from __aiter__ that does not implement __anext__: {!t}",
        iterator);
  }
  return iterator;
}

Ref get_async_next(Thread& thread, Value iterator) {
  if (iterator.is<AsyncGenerator>()) {
    return request_send(thread, iterator, None);
  }
  if (!has_special(iterator, Special::ANext)) {
    return raise(thread, TypeError,
                 "'async for' requires an iterator with __anext__ method, got {!t}", iterator);
  }
  const Ref next = KR_TRY(call_special(thread, Special::ANext, iterator));
  if (Ref awaitable = get_awaitable(thread, next, 0)) {
    return awaitable;
  }
  const Ref cause = take_exception(thread);
  raise(thread, TypeError, "'async for' received an invalid object from __anext__: {!t}", next);
  return with_cause(thread, cause);
}

KR_AT_BOOT(thread) {
  define_type<YieldedValue>(thread, "async_generator_wrapped_value", nullptr);
  define_request(define_type<SendRequest>(thread, "async_generator_asend", nullptr));
  define_request(define_type<ThrowRequest>(thread, "async_generator_athrow", nullptr));

  const TypeBuilder type = define_type<AsyncGenerator>(
      thread, "async_generator", "A generator that can also await.", KR_TYPE_WEAKLY_REFERABLE);
  define_resumable_attributes(type,
                              {"ag_frame", "ag_code", "ag_running", "ag_suspended", "ag_await"});
  type.special("__aiter__(self, /)", [](Value self) { return self; });
  type.special("__anext__(self, /)", named<request_send>);
  type.special("__del__(self, /)", named<finalize_generator>);
  type.method("asend(self, value, /)", "Return an awaitable that resumes with a value.",
              named<request_send>);
  type.method("athrow(self, type, value=None, traceback=None, /)",
              "Return an awaitable that resumes by raising an exception.",
              [](Thread& thread, Value self, Value cls, Value value, Value traceback) -> Ref {
                KR_TRY(check_throw_signature(thread, value, "athrow"));
                const Ref given =
                    KR_TRY(make_tuple(thread, {cls, value.or_else(None), traceback.or_else(None)}));
                return make_request<ThrowRequest>(thread, self, Request::kThrow, given);
              });
  type.method("aclose(self, /)", "Return an awaitable that finishes the generator.",
              [](Thread& thread, Value self) -> Ref {
                return make_request<ThrowRequest>(thread, self, Request::kClose, None);
              });
}

}  // namespace krait
