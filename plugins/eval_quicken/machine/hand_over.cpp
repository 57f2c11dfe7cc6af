// No handler checks whether its frame should leave, so that costs nothing until it happens. Then
// every operation of the frame's code gets a trap for its handler. The first frame to spring one
// without cause removes them all, unless they are there for another frame: one whose thread is
// traced, or whose variables were displaced. A traced translation needs traps only for the latter,
// since its marks are places to leave at.
#include "machine/hand_over.h"

#include <unordered_set>

#include "machine/displacement.h"
#include "machine/frames.h"
#include "machine/observer.h"

namespace krait::quicken {
namespace {

// Never destroyed, since code objects may be freed as the process exits.
std::unordered_set<Code*>& open_codes = *new std::unordered_set<Code*>;

// Whether the last operation was a call whose result it dropped, such as `breakpoint()`.
bool has_just_discarded(Machine& machine, Translation& translation) {
  return machine.ip != translation.operations.data() &&
         machine.ip[-1].position == machine.frame->position &&
         (machine.ip[-1].form & kDiscard) != 0 &&
         is_call(translation.site_of(machine.ip[-1]).opcode);
}

// The result of the current operation, which has ended, as its instruction alone would push it. An
// absorbed store then runs again, to no effect, and an absorbed POP_TOP drops a None.
Value recover_result(Machine& machine) {
  if ((machine.ip->form & kToLocal) != 0) {
    return Ref(machine.slot(machine.ip->result)).leak();
  }
  return (machine.ip->form & kDiscard) != 0 ? None : Value(machine.slot(machine.ip->result));
}

// Leaves just after the instruction of the operation before the current one, which does not jump.
void leave_after_previous_operation(Machine& machine) {
  machine.ip = machine.ip - 1;
  const Site& site = machine.site();
  const Value result = site.has_result ? recover_result(machine) : Value();
  make_portable(machine, site.floor);
  KrValue* const results = machine.frame->slots + machine.frame->code->variable_count + site.floor;
  if (site.has_result) {
    results[0] = result;
  } else if (site.opcode == KR_UNPACK_SEQUENCE && (machine.ip->form & kToLocal) != 0) {
    for (size_t i = 0; i < site.argument; ++i) {
      results[i] = Ref(machine.slot(machine.ip->variables()[site.argument - 1 - i])).leak();
    }
  }
  machine.frame->stack_depth += pushed_by(site.opcode, site.argument);
  machine.frame->position = Instruction{site.opcode, site.argument, machine.ip->position}.next();
  lend_for_a_turn(machine, Value::from_small_int(machine.ip->position));
}

// Where an instruction starts, if it has EXTENDED_ARG prefixes. A cache unit is never one.
uint32_t with_prefixes(const KrCode& code, uint32_t position) {
  while (position > 0 && code.bytecode[2 * position - 2] == KR_EXTENDED_ARG) {
    --position;
  }
  return position;
}

void wake_marks_if_unwelcome(const Translation& traced) {
  if (!is_welcome(traced)) {
    start_trace_epoch();
  }
}

void hand_to(Machine& machine, const KrBackend* owner, Value previous) {
  machine.frame->backend = owner;
  machine.frame->position = with_prefixes(*machine.frame->code, machine.frame->position);
  machine.stop(KR_EVENT_START, previous);
}

}  // namespace

void set_trapped(Translation& translation, bool is_trapped) {
  if (std::exchange(translation.is_trapped, is_trapped) != is_trapped) {
    refresh_handlers(translation);
  }
}

Handler spring_trap(Machine& machine) {
  Translation& translation = machine.translation();
  const Site& site = translation.site_of(*machine.ip);
  const bool is_newly_traced = machine.thread->is_traced && !translation.is_traced();
  // A debugger expects to stop on the line of a call, even if the operation dropped its result.
  if (was_just_displaced(machine, translation) ||
      (is_newly_traced && has_just_discarded(machine, translation))) {
    leave_after_previous_operation(machine);
    return machine.ip->handler;
  }
  // Any that are left were made by an interrupt's handler, before the operands were named.
  forget_displacements(machine, translation);
  if (is_newly_traced || (!translation.is_traced() && !is_welcome(translation))) {
    if (!site.is_boundary) {
      return handler_of(*machine.ip, site);
    }
    const Value previous = Value::from_small_int(machine.frame->position);
    make_portable(machine, site.depth);
    pass_on(machine, previous);
    return machine.ip->handler;
  }
  const Thread* const traced = translation.trapped_for;
  if (!translation.displacements.empty() ||
      (traced != nullptr && (traced != machine.thread || machine.thread->is_in_tracer))) {
    return handler_of(*machine.ip, site);
  }
  translation.trapped_for = nullptr;
  set_trapped(translation, false);
  return machine.ip->handler;
}

void hand_to_chosen(Machine& machine, Value previous) {
  machine.frame->backend_word = 0;
  hand_to(machine, nullptr, previous);
}

// The fallback keeps a traced frame for its last turn until tracing has ended.
void lend_for_a_turn(Machine& machine, Value previous) {
  machine.frame->backend_word = machine.thread->is_traced ? 2 : 1;
  lend(machine, previous);
}

void pass_on(Machine& machine, Value previous) {
  return machine.thread->is_traced ? lend_for_a_turn(machine, previous)
                                   : hand_to_chosen(machine, previous);
}

void lend(Machine& machine, Value previous) {
  if (const KrBackend* borrower = fallback_backend(*machine.thread)) {
    return hand_to(machine, borrower, previous);
  }
  raise(*machine.thread, SystemError, "this needs the fallback backend, which cannot be loaded");
  const size_t depth = std::exchange(machine.frame->stack_depth, 0);
  semantics::Activation(*machine.thread, *machine.frame, depth).drop(depth);
  machine.stop(KR_EVENT_RAISED);
}

// The back edge of a `for` loop stands for its header already.
void return_loan(Machine& machine) {
  const Site& site = machine.site();
  make_portable(machine, site.depth);
  if (site.opcode == KR_JUMP_BACKWARD) {
    machine.frame->position =
        Instruction{site.opcode, site.argument, machine.ip->position}.target();
  }
  pass_on(machine);
}

// If the portable instruction simply pushes the result, the frame can leave right after it.
void hand_over_with_result(Machine& machine, Value result) {
  const Site& site = machine.site();
  if (machine.frame->backend_word != kForResult || site.opcode == KR_SEND) {
    return deliver(machine, result);
  }
  make_portable(machine, site.floor);
  machine.slot(machine.frame->code->variable_count + machine.frame->stack_depth++) = result;
  machine.frame->position = Instruction{site.opcode, site.argument, machine.ip->position}.next();
  pass_on(machine, Value::from_small_int(machine.ip->position));
}

void take_on(Translation& translation, Loan loan) {
  translation.loan = loan;
  update_observing(translation);
  open_if_possible(translation);
}

// A lender is to see each call, unless its loan is a standing one, and so is whoever counts them
// for feedback.
void open_if_possible(Translation& translation) {
  Code& code = *translation.code;
  const bool is_own = chosen_backend(code) == &backend || has_standing_loan(translation);
  if (!is_open_to(code, translation.owner) && is_own && !code.wants_feedback() &&
      !translation.operations.empty()) {
    open_codes.insert(&code);
    code.entrance = {translation.owner, translation.operations.data()};
  }
}

void close_to_calls(Code& code) {
  if (is_open(code) || is_open_to(code, &traced_backend)) {
    code.entrance = {};
  }
  open_codes.erase(&code);
}

void reconsider(KrThread* given) {
  for (auto next = open_codes.begin(); next != open_codes.end();) {
    if (Code& code = **next++; chosen_backend(code) != &backend) {
      close_to_calls(code);
    }
  }
  for (const KrFrame* each = given->frame; each != nullptr; each = each->caller) {
    if (each->backend == &traced_backend) {
      wake_marks_if_unwelcome(*find_translation(*each->code, traced_backend));
    }
    Translation* translation = each->backend == &backend ? find_translation(*each->code) : nullptr;
    if (translation != nullptr && (given->is_traced || !is_welcome(*translation))) {
      translation->trapped_for = given->is_traced ? given : translation->trapped_for;
      set_trapped(*translation, true);
    }
  }
}

void reconsider_resumed_frame(Machine& machine) {
  Translation& translation = machine.translation();
  if (translation.is_traced()) {
    wake_marks_if_unwelcome(translation);
  } else if (chosen_backend(*machine.frame->code) == &backend) {
    take_on(translation, {});
  } else if (!is_welcome(translation)) {
    set_trapped(translation, true);
  }
}

}  // namespace krait::quicken
