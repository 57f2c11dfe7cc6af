// Resuming a frame that lies inside an object: send, throw and close.
#include "generators/resumable.h"

#include <krait/instructions.h>

#include "exceptions/stop_iteration.h"
#include "frames/frames.h"
#include "model.h"

namespace krait {
namespace {

const char* noun_for(const Resumable& self) {
  if (self.kind == KR_KIND_GENERATOR) {
    return "generator";
  }
  return self.kind == KR_KIND_COROUTINE ? "coroutine" : "async generator";
}

KR_ALWAYS_INLINE Step run(Thread& thread, Resumable& self, KrEvent event) {
  if (state_of(thread).calls_left <= 0 || !check_stack(thread).ok()) [[unlikely]] {
    kr_release(event.value);
    take_exception(thread);
    return raise(thread, RecursionError, "maximum recursion depth exceeded");
  }
  self.enter(state_of(thread));
  const KrEvent outcome = drive(thread, event);
  return {Ref::adopt(outcome.value), outcome.kind == KR_EVENT_RETURNED};
}

Error raise_running(Thread& thread, const Resumable& self) {
  return raise(thread, ValueError, "{} already executing", noun_for(self));
}

Error raise_reused(Thread& thread) {
  return raise(thread, RuntimeError, "cannot reuse already awaited coroutine");
}

// Raises the thread's exception where the frame is suspended.
Step raise_inside(Thread& thread, Resumable& self) {
  if (self.state == Resumable::kFinished) {
    return Error{};
  }
  // Raising it anew gives it the context of the `except` block that the frame is in.
  if (const Value handled = self.handled.exception; handled && !handled.is_none()) {
    self.handled.outer = std::exchange(thread.handled, &self.handled);
    raise_exception(thread, take_exception(thread));
    thread.handled = self.handled.outer;
  }
  return run(thread, self, {Value(), KR_EVENT_RAISED});
}

// Runs `action` with the generator marked as running, as it is while its delegate works.
template <class Action>
auto while_running(Thread& thread, Resumable& self, Action action) {
  self.state = Resumable::kRunning;
  self.frame().caller = std::exchange(thread.frame, &self.frame());
  auto result = action();
  thread.frame = std::exchange(self.frame().caller, nullptr);
  self.state = Resumable::kSuspended;
  return result;
}

Status close_delegate(Thread& thread, Resumable& self, Value delegate) {
  KR_TRY(check_stack(thread));
  return while_running(thread, self, [&]() -> Status {
    const Ref method = find_attribute(thread, delegate, "close"_name);
    if (!method) {
      report_ignored(thread, "Exception ignored while closing generator {!r}", delegate);
    } else if (!method.is_absent()) {
      KR_TRY(call(thread, method, {}));
    }
    return Ok;
  });
}

// What the delegate yields; or Absent if it has no `throw`.
Ref throw_into_delegate(Thread& thread, Value delegate, Value exception, bool closes_delegate) {
  KR_TRY(check_stack(thread));
  if (delegate.is<Generator>() || delegate.is<Coroutine>()) {
    return result_of(thread,
                     throw_into(thread, delegate.as<Resumable>(), exception, closes_delegate));
  }
  Ref method = KR_TRY(find_attribute(thread, delegate, "throw"_name));
  return method.is_absent() ? method : call(thread, method, {exception});
}

// Whether it has not started, or waits at a plain `yield` that no `try` or `with` encloses. The
// RESUME after that says so.
bool cannot_notice_closing(const Thread& thread, Resumable& self) {
  constexpr uint32_t kAfterUnguardedYield = 1 | 4;
  if (self.state != Resumable::kSuspended || thread.is_traced) {
    return self.state == Resumable::kCreated;
  }
  const KrFrame& frame = self.frame();
  const Instruction next = decode_instruction(frame.code->bytecode, frame.position + 1);
  return next.opcode == KR_RESUME && next.argument == kAfterUnguardedYield;
}

template <class T>
Ref adopt_frame(Thread& thread, KrFrame& source) {
  const size_t size = static_cast<Code*>(source.code)->frame_words * sizeof(Value);
  RefTo<T> generator = KR_TRY(allocate<T>(thread, size));
  generator->adopt(source);
  kr_retain(source.function);
  kr_retain(source.locals);
  std::fill_n(source.slots, source.code->variable_count, Value());
  return generator;
}

// (file, line, function) for the innermost frames that led to a new coroutine.
Ref record_origin(Thread& thread, const KrFrame* frame) {
  RefVector entries;
  for (int64_t left = state_of(thread).origin_depth; left > 0 && frame != nullptr; --left) {
    const auto& code = static_cast<const Code&>(*frame->code);
    const Value line = Value::from_small_int(span_at(code, frame->position).line);
    entries.push_back(KR_TRY(make_tuple(thread, {code.parts.filename, line, code.parts.name})));
    frame = frame->caller;
  }
  return make_tuple(thread, entries);
}

template <Ref Resumable::*kMember>
Status set_name(Thread& thread, Resumable& self, Value name) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "{} must be set to a string object",
                 kMember == &Resumable::name ? "__name__" : "__qualname__");
  }
  self.*kMember = name;
  return Ok;
}

// `suffix` is what follows "gi", "cr" or "ag" in the attribute's name.
Ref audited_attribute(Thread& thread, Value self, const char* suffix, Ref value) {
  if (!is_audited()) [[likely]] {
    return value;
  }
  const std::string prefix = self.is<Generator>() ? "gi" : self.is<Coroutine>() ? "cr" : "ag";
  return audited_read(thread, self, (prefix + suffix).c_str(), std::move(value));
}

}  // namespace

Resumable::~Resumable() {
  clear_references();
}

// A running frame's stack is its backend's affair, and all that it holds is alive anyway.
void Resumable::traverse(Visitor& visit) {
  visit(origin_or_finalizer);
  if (state == kCreated || state == kSuspended) {
    KrFrame& own = frame();
    traverse_frame(own, visit);
    visit(own.object, handled.exception);
    for (size_t i = 0; i < own.stack_depth; ++i) {
      visit(own.slots[own.code->variable_count + i]);
    }
  }
}

void Resumable::clear_references() {
  if (state == kCreated || state == kSuspended) {
    finish(*this);
  }
}

void finish(Resumable& generator) {
  generator.state = Resumable::kFinished;
  KrFrame& frame = generator.frame();
  while (frame.stack_depth != 0) {
    kr_release(frame.slots[frame.code->variable_count + --frame.stack_depth]);
  }
  release_frame(frame);
  replace(generator.handled.exception, {});
}

Ref make_generator(Thread& thread, KrFrame* frame) {
  if ((frame->code->flags & KR_CODE_COROUTINE) != 0) {
    Ref origin =
        state_of(thread).origin_depth > 0 ? KR_TRY(record_origin(thread, frame->caller)) : Ref();
    Ref coroutine = KR_TRY(adopt_frame<Coroutine>(thread, *frame));
    coroutine.as<Resumable>().origin_or_finalizer = std::move(origin);
    return coroutine;
  }
  if ((frame->code->flags & KR_CODE_ASYNC_GENERATOR) != 0) {
    return adopt_frame<AsyncGenerator>(thread, *frame);
  }
  return adopt_frame<Generator>(thread, *frame);
}

Value delegate_of(Resumable& self) {
  if (self.state != Resumable::kSuspended) {
    return {};
  }
  const KrFrame& frame = self.frame();
  const bool is_delegating = decode_instruction(frame.code->bytecode, frame.position).argument != 0;
  return is_delegating ? Value(frame.slots[frame.code->variable_count + frame.stack_depth - 1])
                       : Value();
}

Step send_into(Thread& thread, Resumable& self, Value value) {
  if (self.state == Resumable::kRunning) {
    return raise_running(thread, self);
  }
  if (self.state == Resumable::kFinished) {
    return self.kind == KR_KIND_COROUTINE ? Step(raise_reused(thread)) : Step(None, true);
  }
  if (self.state == Resumable::kCreated && !value.is_none()) {
    return raise(thread, TypeError, "can't send non-None value to a just-started {}",
                 noun_for(self));
  }
  return run(thread, self, {Ref(value).leak(), KR_EVENT_RETURNED});
}

Step throw_into(Thread& thread, Resumable& self, Value exception, bool closes_delegate) {
  if (self.state == Resumable::kRunning) {
    return raise_running(thread, self);
  }
  if (self.state == Resumable::kFinished && self.kind == KR_KIND_COROUTINE) {
    return raise_reused(thread);
  }
  if (const Ref delegate = delegate_of(self)) {
    if (closes_delegate && exception_matches(exception, builtin_exception(GeneratorExit))) {
      if (!close_delegate(thread, self, delegate).ok()) {
        return raise_inside(thread, self);
      }
    } else {
      Ref yielded = while_running(thread, self, [&] {
        return throw_into_delegate(thread, delegate, exception, closes_delegate);
      });
      // The handler around the `yield from` turns a StopIteration into its result.
      if (!yielded.is_absent()) {
        return yielded ? Step(std::move(yielded), false) : raise_inside(thread, self);
      }
    }
  }
  restore_exception(thread, exception);
  return raise_inside(thread, self);
}

Ref close(Thread& thread, Resumable& self) {
  if (cannot_notice_closing(thread, self)) {
    finish(self);
  }
  if (self.state == Resumable::kFinished) {
    return None;
  }
  Step step = throw_into(thread, self, KR_TRY(call(thread, builtin_exception(GeneratorExit), {})));
  if (!step.value) {
    return catch_exception(thread, GeneratorExit) ? Ref(None) : Error{};
  }
  if (!step.has_returned) {
    return raise(thread, RuntimeError, "{} ignored GeneratorExit", noun_for(self));
  }
  return std::move(step.value);
}

Status finalize(Thread& thread, Resumable& self) {
  // One that is dying leaves its frame to the destructor, which does not recurse down a long chain.
  if (self.reference_count == 1 && cannot_notice_closing(thread, self)) {
    return Ok;
  }
  KR_TRY(close(thread, self));
  return Ok;
}

Ref result_of(Thread& thread, Step step) {
  return step.has_returned ? raise_stop_iteration(thread, step.value) : std::move(step.value);
}

Status check_throw_signature(Thread& thread, Value value, const char* method) {
  if (value.is_absent()) {
    return Ok;
  }
  return warn(thread, builtin_exception(DeprecationWarning),
              KR_TRY(format(thread,
                            "the (type, exc, tb) signature of {}() is deprecated, use the "
                            "single-arg signature instead.",
                            method)));
}

Ref exception_to_throw(Thread& thread, Value type, Value value, Value traceback) {
  if (!traceback.is_absent_or_none() && !traceback.is<Traceback>()) {
    return raise(thread, TypeError, "throw() third argument must be a traceback object");
  }
  Ref exception = type;
  if (type.is_type() && is_subtype(type, builtin_exception(BaseException))) {
    const Items arguments =
        value.is_tuple() ? tuple_items(value) : Items(&value, value.is_absent_or_none() ? 0 : 1);
    const bool is_instance = !value.is_absent() && has_type(value, type);
    exception = is_instance ? Ref(value) : KR_TRY(call(thread, type, arguments));
    if (!exception.is<ExceptionObject>()) {
      // This takes the place of the exception that was wanted.
      raise(thread, TypeError,
            "calling {!r} should have returned an instance of BaseException, not {!t}", type,
            exception);
      exception = take_exception(thread);
    }
  } else if (type.is<ExceptionObject>() && !value.is_absent_or_none()) {
    return raise(thread, TypeError, "instance exception may not have a separate value");
  }
  if (!exception.is<ExceptionObject>()) {
    return raise(thread, TypeError,
                 "exceptions must be classes or instances deriving from BaseException, not {!t}",
                 exception);
  }
  if (traceback.is<Traceback>()) {
    exception.as<ExceptionObject>().traceback = traceback;
  }
  return exception;
}

void define_resumable_attributes(const TypeBuilder& type, const AttributeNames& names) {
  make_generic(type);
  type.property(
      "__name__", nullptr, [](Resumable& self) { return self.name; },
      named<set_name<&Resumable::name>>);
  type.property(
      "__qualname__", nullptr, [](Resumable& self) { return self.qualified_name; },
      named<set_name<&Resumable::qualified_name>>);
  type.special("__repr__(self, /)", [](Thread& thread, Resumable& self) {
    return format(thread, "<{!t} object {} at {}>", Value(self), self.qualified_name,
                  address_of(self));
  });
  type.property(names.frame, nullptr, [](Thread& thread, Resumable& self) -> Ref {
    Ref frame = KR_TRY(self.state == Resumable::kFinished ? Ref(None)
                                                          : frame_object_of(thread, self.frame()));
    return audited_attribute(thread, self, "_frame", std::move(frame));
  });
  type.property(names.code, nullptr, [](Thread& thread, Resumable& self) {
    return audited_attribute(thread, self, "_code", self.code);
  });
  type.property(names.running, nullptr, [](Resumable& self) {
    return self.state == Resumable::kRunning || self.is_awaited;
  });
  type.property(names.suspended, nullptr,
                [](Resumable& self) { return self.state == Resumable::kSuspended; });
  type.property(names.delegate, nullptr,
                [](Resumable& self) { return or_none(delegate_of(self)); });
}

}  // namespace krait
