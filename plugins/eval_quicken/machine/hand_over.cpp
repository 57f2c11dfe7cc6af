// No handler checks whether its frame should leave, so that costs nothing until it happens. Then
// every operation of the frame's code gets a trap for its handler, until tracing has ended.
#include "machine/hand_over.h"

#include "machine/frames.h"

namespace krait::quicken {
namespace {

// It is loaded at the first need. Null if that fails.
const KrBackend* reference_backend() {
  static const KrBackend* const started = [] {
    const KrService wanted = KR_EVAL_SERVICE;
    const auto* found = static_cast<const KrBackend*>(host->find_service("eval_switch", &wanted));
    Ref pending = take_exception(*thread);
    const bool has_started = found != nullptr && found->start(thread);
    restore_exception(*thread, std::move(pending));
    return has_started ? found : nullptr;
  }();
  return started;
}

void remove_traps(Translation& translation) {
  translation.trapped_for = nullptr;
  for (Operation& operation : translation.operations) {
    operation.handler = handler_of(operation, translation.site_of(operation));
  }
}

[[gnu::noinline]] Handler spring_trap() {
  Translation& translation = *find_translation(*frame->code);
  const Site& site = translation.site_of(*ip);
  if (thread->is_traced && site.is_boundary) {
    const Value previous = Value::from_small_int(frame->position);
    make_portable(site.depth);
    hand_over_for_tracing(previous);
    return ip->handler;
  }
  if (!thread->is_traced && !thread->is_in_tracer && translation.trapped_for == thread) {
    remove_traps(translation);
  }
  return handler_of(*ip, site);
}

void trap() {
  spring_trap()();
}

// Where an instruction starts, if it has EXTENDED_ARG prefixes. A cache unit is never one.
uint32_t with_prefixes(uint32_t position) {
  while (position > 0 && frame->code->bytecode[2 * position - 2] == KR_EXTENDED_ARG) {
    --position;
  }
  return position;
}

}  // namespace

bool can_hand_over() {
  return reference_backend() != nullptr;
}

void hand_over_for_tracing(Value previous) {
  frame->backend_word = 1;
  hand_over(previous);
}

void hand_over(Value previous) {
  frame->backend = reference_backend();
  if (frame->backend != nullptr) {
    frame->position = with_prefixes(frame->position);
    return stop(KR_EVENT_START, previous);
  }
  raise(*thread, SystemError, "this needs the backend 'switch', which cannot be loaded");
  semantics::Activation(*thread, *frame, size_t{frame->stack_depth}).drop(frame->stack_depth);
  frame->stack_depth = 0;
  stop(KR_EVENT_RAISED);
}

// If the portable instruction simply pushes the result, the frame can leave right after it.
void hand_over_with_result(Value result) {
  const Site& site = current_site();
  if (frame->backend_word != kForResult || site.opcode == KR_SEND) {
    return deliver(result);
  }
  make_portable(site.floor);
  slot(frame->code->variable_count + frame->stack_depth++) = result;
  frame->position = Instruction{site.opcode, site.argument, ip->position}.next();
  hand_over_for_tracing(Value::from_small_int(ip->position));
}

void trap_frames(KrThread* traced) {
  for (const KrFrame* each = traced->frame; each != nullptr; each = each->caller) {
    Translation* translation = each->backend == &backend ? find_translation(*each->code) : nullptr;
    if (translation != nullptr && std::exchange(translation->trapped_for, traced) == nullptr) {
      for (Operation& operation : translation->operations) {
        operation.handler = trap;
      }
    }
  }
}

}  // namespace krait::quicken
