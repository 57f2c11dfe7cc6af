#include "runtime/generators.h"

#include <layouts/shortcuts.h>

#include "ir/snapshot.h"
#include "runtime/calls.h"
#include "tiers/arrival.h"
#include "x64/routines.h"

namespace krait::jit {
namespace {

Resumable* allocate_generator(ThreadState& thread, const Code& code) {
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

// Null if it takes the general way, which has the errors too.
KR_ALWAYS_INLINE const void* find_resumption(ThreadState& thread, Resumable& generator, Value sent) {
  const bool is_waiting = generator.state == Resumable::kSuspended ||
                          (generator.state == Resumable::kCreated && sent.is_none());
  const KrFrame& frame = generator.frame();
  return is_waiting && frame.backend == &backend && thread.calls_left > 0 && !thread.is_traced
             ? address_after_yield(frame)
             : nullptr;
}

KR_ALWAYS_INLINE KrEvent resume(ThreadState& thread, Resumable& generator, const void* address, Value sent) {
  KrFrame& frame = generator.frame();
  generator.enter(thread);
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

}  // namespace

Value make_generator_of(ThreadState& thread, Function& function, EntryPoint& body, const Value* variables) {
  Code& code = body.profile->code;
  Resumable* const generator = allocate_generator(thread, code);
  if (generator == nullptr) {
    return {};
  }
  generator->name = function.name;
  generator->qualified_name = function.qualified_name;
  generator->code = code;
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
  const void* const address = find_resumption(thread, generator.as<Resumable>(), None);
  if (address == nullptr) {
    return next_item(thread, generator).leak();
  }
  const KrEvent event = resume(thread, generator.as<Resumable>(), address, None);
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
  if (const void* address = takes_sends ? find_resumption(thread, receiver.as<Resumable>(), sent) : nullptr) {
    const KrEvent event = resume(thread, receiver.as<Resumable>(), address, sent);
    has_finished = event.kind == KR_EVENT_RETURNED;
    return event.value;
  }
  bool is_result = false;
  const Value value = send_value(thread, receiver, sent, &is_result).leak();
  has_finished = is_result;
  return value;
}

Value awaitable_of(ThreadState& thread, Value value, uint32_t context) {
  const bool is_fresh = value.is_exact<Coroutine>() && value.as<Resumable>().state == Resumable::kCreated;
  return is_fresh ? Ref(value).leak() : get_awaitable(thread, value, context).leak();
}

}  // namespace krait::jit
