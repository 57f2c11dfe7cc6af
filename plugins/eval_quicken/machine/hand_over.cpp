// No handler checks whether its frame should leave, so that costs nothing until it happens. Then
// every operation of the frame's code gets a trap for its handler. The first frame to spring one
// without cause removes them all, unless they are there for another frame: one whose thread is
// traced, or whose variables were displaced.
#include "machine/hand_over.h"

#include <unordered_set>

#include "machine/displacement.h"
#include "machine/frames.h"

namespace krait::quicken {
namespace {

// Never destroyed, since code objects may be freed as the process exits.
std::unordered_set<Code*>& open_codes = *new std::unordered_set<Code*>;

// It is loaded at the first need. Null if that fails.
const KrBackend* reference_backend() {
  static const KrBackend* const loaded = [] {
    Ref pending = take_exception(*thread);
    const KrBackend* found = load_backend(*thread, "switch");
    restore_exception(*thread, std::move(pending));
    return found;
  }();
  return loaded;
}

bool is_call(KrOpcode opcode) {
  return opcode == KR_CALL || opcode == KR_CALL_KW || opcode == KR_CALL_FUNCTION_EX;
}

// Whether the last operation was a call whose result it dropped, such as `breakpoint()`.
bool has_just_discarded(Translation& translation) {
  return ip != translation.operations.data() && ip[-1].position == frame->position &&
         (ip[-1].form & kDiscard) != 0 && is_call(translation.site_of(ip[-1]).opcode);
}

// The result of the current operation, which has ended, as its instruction alone would push it. An
// absorbed store then runs again, to no effect, and an absorbed POP_TOP drops a None.
Value recover_result() {
  if ((ip->form & kToLocal) != 0) {
    return Ref(slot(ip->result)).leak();
  }
  return (ip->form & kDiscard) != 0 ? None : Value(slot(ip->result));
}

// Leaves just after the instruction of the operation before the current one, which does not jump.
void leave_after_previous_operation() {
  --ip;
  const Site& site = current_site();
  const Value result = site.has_result ? recover_result() : Value();
  make_portable(site.floor);
  KrValue* const results = frame->slots + frame->code->variable_count + site.floor;
  if (site.has_result) {
    results[0] = result;
  } else if (site.opcode == KR_UNPACK_SEQUENCE && (ip->form & kToLocal) != 0) {
    for (size_t i = 0; i < site.argument; ++i) {
      results[i] = Ref(slot(ip->variables[site.argument - 1 - i])).leak();
    }
  }
  frame->stack_depth += pushed_by(site.opcode, site.argument);
  frame->position = Instruction{site.opcode, site.argument, ip->position}.next();
  frame->backend_word = 1;
  lend(Value::from_small_int(ip->position));
}

[[gnu::noinline]] Handler spring_trap() {
  Translation& translation = *find_translation(*frame->code);
  const Site& site = translation.site_of(*ip);
  // A debugger expects to stop on the line of a call, even if the operation dropped its result.
  if (was_just_displaced(translation) || (thread->is_traced && has_just_discarded(translation))) {
    leave_after_previous_operation();
    return ip->handler;
  }
  forget_displacements(translation);  // by an interrupt's handler, before the operands were named
  if (should_leave()) {
    if (!site.is_boundary) {
      return handler_of(*ip, site);
    }
    const Value previous = Value::from_small_int(frame->position);
    make_portable(site.depth);
    pass_on(previous);
    return ip->handler;
  }
  const Thread* const traced = translation.trapped_for;
  if (!translation.displacements.empty() ||
      (traced != nullptr && (traced != thread || thread->is_in_tracer))) {
    return handler_of(*ip, site);
  }
  translation.trapped_for = nullptr;
  set_trapped(translation, false);
  return ip->handler;
}

// Where an instruction starts, if it has EXTENDED_ARG prefixes. A cache unit is never one.
uint32_t with_prefixes(uint32_t position) {
  while (position > 0 && frame->code->bytecode[2 * position - 2] == KR_EXTENDED_ARG) {
    --position;
  }
  return position;
}

void hand_to(const KrBackend* owner, Value previous) {
  frame->backend = owner;
  frame->position = with_prefixes(frame->position);
  stop(KR_EVENT_START, previous);
}

}  // namespace

void set_trapped(Translation& translation, bool is_trapped) {
  if (std::exchange(translation.is_trapped, is_trapped) != is_trapped) {
    for (Operation& operation : translation.operations) {
      refresh_handler(translation, operation);
    }
  }
}

void trap() {
  spring_trap()();
}

bool can_lend() {
  return reference_backend() != nullptr;
}

// A traced frame comes back at the first back edge after tracing has ended.
void pass_on(Value previous) {
  frame->backend_word = thread->is_traced ? 1 : 0;
  return thread->is_traced ? lend(previous) : hand_to(nullptr, previous);
}

void lend(Value previous) {
  if (const KrBackend* borrower = reference_backend()) {
    return hand_to(borrower, previous);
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
  pass_on(Value::from_small_int(ip->position));
}

void open_to_calls(Translation& translation) {
  Code& code = *translation.code;
  if (code.first_operation == nullptr && !translation.operations.empty()) {
    open_codes.insert(&code);
    code.first_operation = translation.operations.data();
  }
}

void close_to_calls(Code& code) {
  code.first_operation = nullptr;
  open_codes.erase(&code);
}

void reconsider(KrThread* given) {
  for (auto next = open_codes.begin(); next != open_codes.end();) {
    if (Code& code = **next++; chosen_backend(code) != &backend) {
      close_to_calls(code);
    }
  }
  for (const KrFrame* each = given->frame; each != nullptr; each = each->caller) {
    Translation* translation = each->backend == &backend ? find_translation(*each->code) : nullptr;
    if (translation != nullptr && (given->is_traced || chosen_backend(*each->code) != &backend)) {
      translation->trapped_for = given->is_traced ? given : translation->trapped_for;
      set_trapped(*translation, true);
    }
  }
}

void reconsider_resumed_frame() {
  Translation& translation = *find_translation(*frame->code);
  if (chosen_backend(*frame->code) == &backend) {
    open_to_calls(translation);
  } else {
    set_trapped(translation, true);
  }
}

}  // namespace krait::quicken
