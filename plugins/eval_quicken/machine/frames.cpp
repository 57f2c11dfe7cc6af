// Frames coming in from the driver, and going back to their callers.
#include "machine/frames.h"

#include "machine/displacement.h"
#include "machine/hand_over.h"
#include "machine/tracing.h"
#include "operations/operations.h"
#include "settings.h"

namespace krait::quicken {
namespace {

// Null if the frame is to be lent on, for as many back edges as its `backend_word` then says.
Operation* find_entry(Machine& machine, Loan loan) {
  Code& code = machine.code();
  machine.frame->backend_word = settings.warm_up;
  try {
    if (settings.indexes_globals) {
      note_bound_names(code);
    }
    const Translation* known = find_translation(code);
    const bool is_too_early = (known == nullptr || !known->is_made) && is_cold(machine, code);
    if (machine.frame->position == 0) {
      code.add_heat();
    }
    if (is_too_early) {
      return nullptr;
    }
    Translation& translation = ensure_translation(code);
    if (!translation.is_made) {
      translate(translation);
    }
    take_on(translation, loan);
    machine.frame->backend_word = translation.operations.empty() ? 0 : 1;
    return translation.entry_at(machine.frame->position);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

// Stops, if the frame is to go to another backend.
[[gnu::noinline]] void enter_or_pass_on(Machine& machine, Value previous) {
  const KrBackend* const chosen = chosen_backend(machine.code());
  const bool is_lent = chosen != &backend && machine.frame->backend == &backend;
  if (chosen != &backend && !is_lent) {
    return pass_on(machine, previous);
  }
  machine.ip = find_entry(machine, is_lent ? Loan{chosen, machine.frame->backend_word} : Loan{});
  if (machine.ip == nullptr) {
    lend(machine, previous);
  }
}

void deliver_to_operator(Machine& machine, Value value) {
  const Value left = machine.operand_a();
  const Value right = machine.operand_b();
  const bool jumps = (machine.ip->form & kAnyJump) != 0;
  Ref result = Ref::adopt(value);
  const Site& site = machine.site();
  if (result == NotImplemented) {
    const Translation& translation = machine.translation();
    result = resume_refused_operator(
        *machine.thread, {site.opcode, site.argument},
        (machine.ip->form & kConstantA) != 0 ? left
                                             : deferred_value(machine, translation, machine.ip->a),
        (machine.ip->form & kConstantB) != 0 ? right
                                             : deferred_value(machine, translation, machine.ip->b));
  }
  if (result && !result.is_bool() && site.opcode == KR_COMPARE_OP && wants_bool(site.argument)) {
    Result<bool> truth = is_true(*machine.thread, result);
    result = truth.ok() ? Value::from_bool(truth.value()) : Value();
  }
  if (!result) {
    return deliver_exception(machine);
  }
  if (!jumps) {
    machine.store_result(result.leak());
  }
  machine.release_operands(left, right);
  machine.jump_if(jumps && (result == True) == ((machine.ip->form & kJumpIfTrue) != 0));
}

// Most such calls simply return, so the driver is spared. It is given any other event.
Handler run_abroad(Machine& machine) {
  KrFrame* const callee = machine.frame;
  const KrBackend* const chosen = chosen_backend(machine.code());
  callee->backend = nullptr;
  if (machine.thread->is_traced) [[unlikely]] {
    start_traced(machine, Value());
    return machine.ip->handler;
  }
  KrEvent event{Value(), KR_EVENT_START};
  if (chosen == machine.code().entrance.owner && world().checked_driver == nullptr) {
    event = chosen->run(machine.thread, event);
  }
  if (event.kind == KR_EVENT_RETURNED && machine.thread->frame == callee) {
    leave_frame(*machine.thread, callee, KR_EVENT_RETURNED);
    receive(machine, event);
  } else {
    machine.stop(event.kind, event.value);
  }
  return machine.ip->handler;
}

KR_CONVENTION Operation* stay_halted(KR_STATE_PARAMETERS) {
  const State state{KR_STATE_RECEIVED};
  return state.ip;
}

}  // namespace

Operation halt{stay_halted};
Operation call_abroad{interpose<run_abroad>};

bool is_cold(Machine& machine, const Code& code) {
  return machine.frame->position == 0 && code.heat < settings.warm_up &&
         code.pinned_backend == nullptr && !code.wants_feedback() &&
         fallback_backend(*machine.thread) != nullptr;
}

void receive(Machine& machine, KrEvent event) {
  if (event.kind == KR_EVENT_START) {
    KrFrame& arrived = *machine.thread->frame;
    if ((arrived.flags & kCalledInline) != 0 &&
        arrived.caller->backend != (machine.thread->is_traced ? &traced_backend : &backend))
        [[unlikely]] {
      arrived.flags &= ~kCalledInline;
    }
    return start_running(machine, event.value);
  }
  switch_to_waiting(machine, machine.thread->frame);
  if (!is_open(machine.code())) [[unlikely]] {
    reconsider_resumed_frame(machine);
  }
  if (event.kind == KR_EVENT_RAISED) {
    if (machine.is_in_traced_frame()) {
      report_if_thrown(machine);
    }
    deliver_exception(machine);
  } else if (event.kind == KR_EVENT_RETURNED && machine.thread->is_traced &&
             !machine.is_in_traced_frame()) {
    hand_over_with_result(machine, event.value);
  } else if (event.kind == KR_EVENT_RETURNED) {
    deliver_quickly(machine, event.value);
  } else {
    machine.store_result(event.value);
    machine.ip = machine.ip->target();
  }
}

void start_running(Machine& machine, Value previous) {
  machine.frame = machine.thread->frame;
  if (machine.thread->is_traced) [[unlikely]] {
    return start_traced(machine, previous);
  }
  if (is_open(machine.code()) && machine.frame->position == 0) [[likely]] {
    machine.ip = first_operation(machine.code());
  } else {
    enter_or_pass_on(machine, previous);
    if (machine.ip == &halt) {
      return;
    }
  }
  machine.frame->backend = &backend;
  if (is_interrupted(*machine.thread)) [[unlikely]] {
    serve_interrupts(machine);
  }
}

void wait_for_pushed_frame(Machine& machine, Waiting reason) {
  wait_here(machine, reason);
  machine.thread->frame->flags |= kCalledInline;
  start_running(machine);
}

void deliver(Machine& machine, Value value) {
  if (machine.frame->backend_word == kForResult) {
    machine.store_result(value);
  } else if (machine.frame->backend_word == kForEffect) {
    machine.drop(value);
  } else if (machine.frame->backend_word == kForOperator) {
    return deliver_to_operator(machine, value);
  } else if (check_initializer_result(*machine.thread, Ref::adopt(value)).ok()) {
    machine.store_result(machine.slot(machine.ip->a));
  } else {
    return deliver_exception(machine);
  }
  ++machine.ip;
}

void release_kept_operands(Machine& machine) {
  if (machine.frame->backend_word == kForInitializer) {
    machine.drop(machine.slot(machine.ip->a));
  } else if (machine.frame->backend_word == kForOperator) {
    machine.release_operands(machine.operand_a(), machine.operand_b());
  }
}

void deliver_exception(Machine& machine) {
  release_kept_operands(machine);
  raise_here(machine);
}

void return_from_frame(Machine& machine, Value result) {
  machine.frame->position = machine.ip->position;
  machine.frame->stack_depth = 0;
  if ((machine.frame->flags & kCalledInline) == 0) {
    return machine.stop(KR_EVENT_RETURNED, result);
  }
  leave_frame(*machine.thread, machine.frame, KR_EVENT_RETURNED);
  switch_to_waiting(machine, machine.thread->frame);
  deliver(machine, result);
}

}  // namespace krait::quicken
