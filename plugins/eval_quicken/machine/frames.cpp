// Frames coming in from the driver, and going back to their callers.
#include "machine/frames.h"

#include "machine/hand_over.h"

namespace krait::quicken {
namespace {

KrEvent last_event;

// Null if this backend cannot run the frame from where it is.
Operation* find_entry() {
  try {
    Translation* known = find_translation(*frame->code);
    return (known != nullptr ? *known : translate(*frame->code)).entry_at(frame->position);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace

Operation halt{[] {}};

void stop(KrEventKind kind, Value value) {
  last_event = {value, kind};
  ip = &halt;
}

KrEvent run_operations() {
  while (ip != &halt) {
    ip->handler();
  }
  return last_event;
}

void start_running() {
  frame = thread->frame;
  ip = thread->is_traced ? nullptr : find_entry();
  if (ip == nullptr) [[unlikely]] {
    return hand_over();
  }
  frame->backend = &backend;
  if (is_interrupted(*thread)) [[unlikely]] {
    serve_interrupts();
  }
}

void deliver(Value value) {
  if (frame->backend_word == kForResult) {
    store_result(value);
  } else if (frame->backend_word == kForEffect) {
    drop(value);
  } else if (value.is_none()) {
    store_result(slot(ip->a));
  } else {
    raise(*thread, TypeError, "__init__() should return None, not '{!t}'", Ref::adopt(value));
    return deliver_exception();
  }
  ++ip;
}

void deliver_exception() {
  if (frame->backend_word == kForInitializer) {
    drop(slot(ip->a));
  }
  raise_here();
}

void return_from_frame(Value result) {
  frame->position = ip->position;
  frame->stack_depth = 0;
  if ((frame->flags & kCalledInline) == 0) {
    return stop(KR_EVENT_RETURNED, result);
  }
  leave_frame(*thread, frame, KR_EVENT_RETURNED);
  switch_to_waiting(thread->frame);
  deliver(result);
}

}  // namespace krait::quicken
