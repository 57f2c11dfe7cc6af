// Frames coming in from the driver, and going back to their callers.
#include "machine/frames.h"

#include "machine/displacement.h"
#include "machine/hand_over.h"
#include "operations/operations.h"
#include "settings.h"

namespace krait::quicken {
namespace {

// Most code runs only a few times, and is not worth the time and the memory of a translation. A
// frame that comes in the middle of its code has been going round a loop.
bool is_cold(Code& code) {
  return frame->position == 0 && code.cold_runs++ < settings.warm_up &&
         code.pinned_backend == nullptr && can_lend();
}

// Null if the frame is to be lent, for as many back edges as its `backend_word` then says.
Operation* find_entry(Code& code) {
  frame->backend_word = settings.warm_up;
  try {
    Translation* known = find_translation(code);
    if (known == nullptr && settings.indexes_globals && code.cold_runs == 0) {
      note_bound_names();
    }
    if (known == nullptr && is_cold(code)) {
      return nullptr;
    }
    Translation& translation = known != nullptr ? *known : translate(code);
    open_to_calls(translation);
    frame->backend_word = translation.operations.empty() ? 0 : 1;
    return translation.entry_at(frame->position);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

// False if the frame has gone to another backend.
[[gnu::noinline]] bool enter_or_pass_on(Value previous) {
  if (should_leave()) {
    pass_on(previous);
    return false;
  }
  ip = find_entry(current_code());
  if (ip == nullptr) {
    lend(previous);
    return false;
  }
  return true;
}

void deliver_to_operator(Value value) {
  const Value left = operand_a();
  const Value right = operand_b();
  const bool jumps = (ip->form & kAnyJump) != 0;
  Ref result = Ref::adopt(value);
  if (result == NotImplemented) {
    const Translation& translation = *find_translation(*frame->code);
    result = resume_refused_operator(
        (ip->form & kConstantA) != 0 ? left : deferred_value(translation, ip->a),
        (ip->form & kConstantB) != 0 ? right : deferred_value(translation, ip->b));
  }
  const Site& site = current_site();
  if (result && !result.is_bool() && site.opcode == KR_COMPARE_OP && wants_bool(site.argument)) {
    Result<bool> truth = is_true(*thread, result);
    result = truth.ok() ? Value::from_bool(truth.value()) : Value();
  }
  if (!result) {
    return deliver_exception();
  }
  if (!jumps) {
    store_result(result.leak());
  }
  release_operands(left, right);
  jump_if(jumps && (result == True) == ((ip->form & kJumpIfTrue) != 0));
}

}  // namespace

Operation halt{[] {}};

void start_running(Value previous) {
  frame = thread->frame;
  ip = static_cast<Operation*>(current_code().first_operation);
  const bool is_ready = ip != nullptr && frame->position == 0 && !thread->is_traced;
  if (!is_ready && !enter_or_pass_on(previous)) [[unlikely]] {
    return;
  }
  frame->backend = &backend;
  if (is_interrupted(*thread)) [[unlikely]] {
    serve_interrupts();
  }
}

void wait_for_pushed_frame(Waiting reason) {
  wait_here(reason);
  thread->frame->flags |= kCalledInline;
  start_running();
}

void deliver(Value value) {
  if (frame->backend_word == kForResult) {
    store_result(value);
  } else if (frame->backend_word == kForEffect) {
    drop(value);
  } else if (frame->backend_word == kForOperator) {
    return deliver_to_operator(value);
  } else if (value.is_none()) {
    store_result(slot(ip->a));
  } else {
    raise(*thread, TypeError, "__init__() should return None, not '{!t}'", Ref::adopt(value));
    return deliver_exception();
  }
  ++ip;
}

void release_kept_operands() {
  if (frame->backend_word == kForInitializer) {
    drop(slot(ip->a));
  } else if (frame->backend_word == kForOperator) {
    release_operands(operand_a(), operand_b());
  }
}

void deliver_exception() {
  release_kept_operands();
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
