#include "runtime/generators.h"

#include <layouts/shortcuts.h>

#include "ir/snapshot.h"
#include "runtime/calls.h"
#include "tiers/arrival.h"
#include "tiers/walker.h"
#include "x64/routines.h"

namespace krait::jit {
namespace {

KR_ALWAYS_INLINE Resumable* allocate_generator(ThreadState& thread, const Code& code) {
  const size_t size = code.frame_words * sizeof(Value);
  switch (generator_kind_of(code)) {
    case KR_KIND_COROUTINE:
      return thread.origin_depth == 0 ? allocate_quickly<Coroutine>(thread, size) : nullptr;
    case KR_KIND_GENERATOR:
      return allocate_quickly<Generator>(thread, size);
    default:
      return allocate_quickly<AsyncGenerator>(thread, size);
  }
}

// The general way has the errors, and serves other backends' frames.
KR_ALWAYS_INLINE bool can_resume(ThreadState& thread, Resumable& generator, Value sent) {
  const bool is_waiting = generator.state == Resumable::kSuspended ||
                          (generator.state == Resumable::kCreated && sent.is_none());
  const KrFrame& frame = generator.frame();
  return is_waiting && frame.backend == &backend && thread.calls_left > 0 && !thread.is_traced;
}

// Null if it is not to go on in compiled code.
KR_ALWAYS_INLINE const void* address_after_yield(const KrFrame& frame) {
  const auto* const entry = static_cast<const EntryPoint*>(frame.backend_state);
  return entry != nullptr ? entry->address : nullptr;
}

KR_ALWAYS_INLINE const EntryPoint& entry_after_yield(const KrFrame& frame) {
  return *static_cast<const EntryPoint*>(frame.backend_state);
}

KR_ALWAYS_INLINE KrEvent resume_alone(ThreadState& thread, Resumable& generator, Value sent) {
  KrFrame& frame = generator.frame();
  generator.enter(thread);
  const void* const address = address_after_yield(frame);
  if (address == nullptr) [[unlikely]] {
    return drive_until_left(thread, frame, resume_entered(thread, Ref(sent)));
  }
  frame.slots[frame.code->variable_count + frame.stack_depth] = Ref(sent).leak();
  const Outcome outcome = routines.enter(&thread, &frame, address);
  if (outcome.kind == Outcome::kYielded) [[likely]] {
    generator.suspend(thread);
    return {outcome.value, KR_EVENT_YIELDED};
  }
  if (outcome.kind == Outcome::kFinished && (frame.flags & kHasFrameObject) == 0) {
    generator.suspend(thread);
    generator.state = Resumable::kFinished;
    for (size_t i = frame.code->variable_count; i-- > 0;) {
      kr_release(frame.slots[i]);
    }
    kr_release(frame.locals);
    kr_release(frame.function);
    replace(generator.handled.exception, {});
    return {outcome.value, KR_EVENT_RETURNED};
  }
  return drive_until_left(thread, frame, carry_on(thread, outcome));
}

// Null unless it waits in a `yield from` or an `await`, for one that can be resumed quickly too.
KR_ALWAYS_INLINE Resumable* find_delegate(ThreadState& thread, Resumable& generator, Value sent) {
  const KrFrame& frame = generator.frame();
  if (frame.backend_state == nullptr || entry_after_yield(frame).send_position == 0 ||
      thread.calls_left <= 1) {
    return nullptr;
  }
  const Value delegate = frame.slots[frame.code->variable_count + frame.stack_depth - 1];
  const bool takes_sends = delegate.is_exact<Generator>() || delegate.is_exact<Coroutine>();
  return takes_sends && can_resume(thread, delegate.as<Resumable>(), sent)
             ? &delegate.as<Resumable>()
             : nullptr;
}

// The innermost frame stands at its SEND, whose delegate has ended in `event`.
[[gnu::noinline]] KrEvent go_on_after_delegate(ThreadState& thread, KrEvent event) {
  KrFrame& frame = *thread.frame;
  if (event.kind == KR_EVENT_RAISED) {
    return walk_after_waiting(thread, Value());
  }
  const Instruction send = decode_instruction(frame.code->bytecode, frame.position);
  frame.slots[frame.code->variable_count + frame.stack_depth++] = event.value;
  frame.position = event.kind == KR_EVENT_RETURNED ? send.target() : send.next();
  frame.backend = nullptr;
  return arrive(thread, Value::from_small_int(send.position));
}

// Each generator in a chain of delegation would only pass the value down, and the answer up. So
// their frames are entered and left in a loop, and none of their code runs until its delegate has
// ended.
[[gnu::noinline]] KrEvent resume_chain(ThreadState& thread, Resumable& outermost, Value sent) {
  const KrFrame* const resumer = thread.frame;
  Resumable* generator = &outermost;
  while (Resumable* const delegate = find_delegate(thread, *generator, sent)) {
    KrFrame& frame = generator->frame();
    frame.position = entry_after_yield(frame).send_position;
    generator->enter(thread);
    generator = delegate;
  }
  KrEvent event = resume_alone(thread, *generator, sent);
  while (thread.frame != resumer) {
    KrFrame& frame = *thread.frame;
    if (event.kind == KR_EVENT_YIELDED && !thread.is_traced) [[likely]] {
      frame.position = entry_after_yield(frame).position - 1;
      Resumable::holding(frame).suspend(thread);
    } else {
      event = drive_until_left(thread, frame, go_on_after_delegate(thread, event));
    }
  }
  return event;
}

KR_ALWAYS_INLINE KrEvent resume(ThreadState& thread, Resumable& generator, Value sent) {
  return find_delegate(thread, generator, sent) != nullptr ? resume_chain(thread, generator, sent)
                                                           : resume_alone(thread, generator, sent);
}

}  // namespace

// An interpreter's SEND would take native stack for each link of a chain, so it is not left to one.
KrEvent resume_entered(ThreadState& thread, Ref sent) {
  KrFrame& frame = *thread.frame;
  const void* const address = thread.is_traced ? nullptr : address_after_yield(frame);
  Resumable* const delegate =
      address == nullptr ? find_delegate(thread, Resumable::holding(frame), sent) : nullptr;
  if (delegate != nullptr) {
    const uint32_t at_yield = std::exchange(frame.position, entry_after_yield(frame).send_position);
    const KrEvent event = resume(thread, *delegate, sent);
    if (event.kind != KR_EVENT_YIELDED || thread.is_traced) {
      return go_on_after_delegate(thread, event);
    }
    frame.position = at_yield;
    return event;
  }
  frame.slots[frame.code->variable_count + frame.stack_depth++] = sent.leak();
  if (address != nullptr) [[likely]] {
    return run_compiled(thread, address);
  }
  frame.backend = nullptr;
  return arrive(thread, Value::from_small_int(frame.position++));
}

Value make_generator_of(ThreadState& thread, Function& function, EntryPoint& body,
                        const Value* variables) {
  Code& code = body.profile->code;
  Resumable* const generator = allocate_generator(thread, code);
  if (generator == nullptr) {
    return {};
  }
  generator->name.bits = Ref(function.name).leak().bits;
  generator->qualified_name.bits = Ref(function.qualified_name).leak().bits;
  generator->code.bits = Ref(code).leak().bits;
  generator->state = Resumable::kCreated;
  KrFrame& frame = generator->frame();
  start_frame(frame, nullptr, function, code, kInGenerator);
  frame.backend = &backend;
  frame.backend_state = &body;
  frame.backend_word = static_cast<uint32_t>(Waiting::kSuspended);
  frame.position = body.position - 1;
  move_values({variables, code.variable_count}, frame.slots);
  return *generator;
}

Value next_of(ThreadState& thread, Value iterator) {
  if (iterator.is_exact<Generator>()) {
    return next_of_generator(thread, iterator);
  }
  const KrNativeBody next = class_of(iterator).special(Special::Next);
  if (next == nullptr) [[unlikely]] {
    return next_item(thread, iterator).leak();
  }
  const Value item = next(&thread, &iterator, 1, Value());
  return item || !catch_exception(thread, StopIteration) ? item : Absent;
}

Value next_of_generator(ThreadState& thread, Value generator) {
  if (!can_resume(thread, generator.as<Resumable>(), None)) {
    return next_item(thread, generator).leak();
  }
  const KrEvent event = resume(thread, generator.as<Resumable>(), None);
  if (event.kind != KR_EVENT_RETURNED) [[likely]] {
    return event.value;
  }
  kr_release(event.value);
  return Absent;
}

Value next_pair_of(ThreadState& thread, Value iterator, Value* pair) {
  Result<bool> has_pair = class_of(iterator).layout.next_pair(thread, *iterator.object(), pair);
  if (!has_pair.ok()) {
    return {};
  }
  return has_pair.value() ? None : Absent;
}

Value send_to(ThreadState& thread, Value receiver, Value sent, uint64_t& has_finished) {
  const bool takes_sends = receiver.is_exact<Coroutine>() || receiver.is_exact<Generator>();
  if (takes_sends && can_resume(thread, receiver.as<Resumable>(), sent)) {
    const KrEvent event = resume(thread, receiver.as<Resumable>(), sent);
    has_finished = event.kind == KR_EVENT_RETURNED;
    return event.value;
  }
  bool is_result = false;
  const Value value = send_value(thread, receiver, sent, &is_result).leak();
  has_finished = is_result;
  return value;
}

Value awaitable_of(ThreadState& thread, Value value, uint32_t context) {
  const bool is_fresh =
      value.is_exact<Coroutine>() && value.as<Resumable>().state == Resumable::kCreated;
  return is_fresh ? Ref(value).leak() : get_awaitable(thread, value, context).leak();
}

}  // namespace krait::jit
