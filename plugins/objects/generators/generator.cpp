// Generators and coroutines, and what `yield from` and `await` do with them.
#include "exceptions/stop_iteration.h"
#include "generators/resumable.h"
#include "model.h"

namespace krait {
namespace {

// What `coroutine.__await__()` gives.
struct CoroutineWrapper : Object {
  Ref coroutine;

  void traverse(Visitor& visit) { visit(coroutine); }
};

Resumable& resumable_in(Resumable& self) {
  return self;
}
Resumable& resumable_in(CoroutineWrapper& self) {
  return self.coroutine.as<Resumable>();
}

template <class T>
Ref next(Thread& thread, T& self) {
  Step step = send_into(thread, resumable_in(self), None);
  return step.has_returned && step.value.is_none() ? Ref(Absent)
                                                   : result_of(thread, std::move(step));
}

template <class T>
void define_control(const TypeBuilder& type) {
  type.method("send(self, value, /)", "Resume with a value, and return the next one yielded.",
              [](Thread& thread, T& self, Value value) {
                return result_of(thread, send_into(thread, resumable_in(self), value));
              });
  type.method("throw(self, type, value=None, traceback=None, /)",
              "Resume by raising an exception, and return the next value yielded.",
              [](Thread& thread, T& self, Value cls, Value value, Value traceback) -> Ref {
                KR_TRY(check_throw_signature(thread, value));
                const Ref exception = KR_TRY(exception_to_throw(thread, cls, value, traceback));
                return result_of(thread, throw_into(thread, resumable_in(self), exception));
              });
  type.method("close(self, /)", "Finish, by raising GeneratorExit inside.",
              [](Thread& thread, T& self) { return close(thread, resumable_in(self)); });
}

Status finalize_coroutine(Thread& thread, Resumable& self) {
  if (self.state != Resumable::kCreated) {
    return finalize(thread, self);
  }
  // The library's version adds where the coroutine was made. If it fails, the warning still stands.
  const Ref warnings = import_module(thread, "warnings");
  if (warnings && call_method(thread, "_warn_unawaited_coroutine"_name, {warnings, self})) {
    return Ok;
  }
  KR_TRY(Status(!is_raising(thread, RuntimeWarning)));
  if (!catch_exception(thread, ImportError)) {
    report_ignored(thread, "Exception ignored while finalizing coroutine {!r}", self);
  }
  return warn(thread, builtin_exception(RuntimeWarning),
              KR_TRY(format(thread, "coroutine '{}' was never awaited", self.qualified_name)));
}

bool is_coroutine(Value value) {
  return value.is<Coroutine>() ||
         (value.is<Generator>() &&
          (value.as<Generator>().code.as<Code>().flags & KR_CODE_ITERABLE_COROUTINE) != 0);
}

Error raise_not_awaitable(Thread& thread, Value value, uint32_t context) {
  if (context == 0) {
    return raise(thread, TypeError, "'{!t}' object can't be awaited", value);
  }
  return raise(thread, TypeError,
               "'async with' received an object from {} that does not implement __await__: {!t}",
               context == 1 ? "__aenter__" : "__aexit__", value);
}

}  // namespace

Ref send_value(Thread& thread, Value receiver, Value value, bool* finished) {
  const bool has_frame = receiver.is<Generator>() || receiver.is<Coroutine>();
  if (has_frame || is_async_request(receiver)) {
    Step step = has_frame ? send_into(thread, receiver.as<Resumable>(), value)
                          : send_to_request(thread, receiver, value);
    *finished = step.has_returned;
    return std::move(step.value);
  }
  Ref result = value.is_none() && has_special(receiver, Special::Next)
                   ? call_special(thread, Special::Next, receiver)
                   : call_method(thread, "send"_name, {receiver, value});
  *finished = result.is_absent() || (!result && is_raising(thread, StopIteration));
  if (!*finished) {
    return result;
  }
  return result ? Ref(None) : stop_iteration_value(take_exception(thread));
}

Ref get_awaitable(Thread& thread, Value value, uint32_t context) {
  if (value.is<Coroutine>() && delegate_of(value.as<Resumable>())) {
    return raise(thread, RuntimeError, "coroutine is being awaited already");
  }
  if (is_coroutine(value)) {
    return value;
  }
  if (!has_special(value, Special::Await)) {
    return raise_not_awaitable(thread, value, context);
  }
  Ref iterator = KR_TRY(call_special(thread, Special::Await, value));
  if (is_coroutine(iterator)) {
    return raise(thread, TypeError, "__await__() returned a coroutine");
  }
  if (!has_special(iterator, Special::Next)) {
    return raise(thread, TypeError, "__await__() returned non-iterator of type '{!t}'", iterator);
  }
  return iterator;
}

Ref get_yield_from_iterator(Thread& thread, Value value, bool in_coroutine) {
  if (!value.is<Coroutine>()) {
    return get_iterator(thread, value);
  }
  if (!in_coroutine) {
    return raise(thread, TypeError,
                 "cannot 'yield from' a coroutine object in a non-coroutine generator");
  }
  return value;
}

KR_AT_BOOT(thread) {
  const TypeBuilder generator = define_type<Generator>(
      thread, "generator", "A function call that can pause.", KR_TYPE_WEAKLY_REFERABLE);
  define_resumable_attributes(
      generator, {"gi_frame", "gi_code", "gi_running", "gi_suspended", "gi_yieldfrom"});
  define_control<Resumable>(generator);
  generator.iterator(named<next<Resumable>>);
  generator.special("__del__(self, /)", named<finalize>);

  const TypeBuilder coroutine = define_type<Coroutine>(
      thread, "coroutine", "A call of an `async def` function.", KR_TYPE_WEAKLY_REFERABLE);
  define_resumable_attributes(coroutine,
                              {"cr_frame", "cr_code", "cr_running", "cr_suspended", "cr_await"});
  define_control<Resumable>(coroutine);
  coroutine.property("cr_origin", "Where it was made, if that is being tracked.",
                     [](Resumable& self) { return or_none(self.origin_or_finalizer); });
  coroutine.special("__del__(self, /)", named<finalize_coroutine>);
  coroutine.special("__await__(self, /)", [](Thread& thread, Value self) -> Ref {
    RefTo<CoroutineWrapper> wrapper = KR_TRY(allocate<CoroutineWrapper>(thread));
    wrapper->coroutine = self;
    return wrapper;
  });

  const TypeBuilder wrapper = define_type<CoroutineWrapper>(thread, "coroutine_wrapper", nullptr);
  define_control<CoroutineWrapper>(wrapper);
  wrapper.iterator(named<next<CoroutineWrapper>>);
}

}  // namespace krait
