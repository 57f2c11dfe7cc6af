// The way back to portable form, for instructions that are not specialized and for exceptions. The
// site's table of deferred values is all that it takes.
#include <span>

#include "machine/displacement.h"
#include "machine/frames.h"
#include "machine/hand_over.h"
#include "machine/tracing.h"

namespace krait::quicken {
namespace {

using semantics::Activation;
using semantics::Flow;

// Writes each deferred entry of the stack below `last` to its slot. Those from `first` on become
// owned references, and the others are only there to be looked at.
void settle(Machine& machine, const Translation& translation, const Site& site, size_t first,
            size_t last) {
  const size_t bottom = machine.frame->code->variable_count;
  for (const Deferred& entry :
       std::span(translation.deferred).subspan(site.first_deferred, site.deferred_count)) {
    if (entry.slot < bottom + last) {
      machine.slot(entry.slot) =
          entry.is_constant ? entry.constant : deferred_value(machine, translation, entry.variable);
      kr_retain(entry.slot >= bottom + first ? machine.slot(entry.slot) : Value());
    }
  }
}

// True if the current frame, which is in portable form, has a handler for the exception.
bool catch_plainly(Machine& machine, uint32_t depth) {
  Activation now(*machine.thread, *machine.frame, depth);
  const std::optional<uint32_t> handler = semantics::unwind(now, machine.ip->position);
  if (handler) {
    machine.ip = machine.translation().entry_at(*handler);
  }
  return handler.has_value();
}

// Passes the exception up through the frames that wait in this backend, to the first handler.
// The current frame is in portable form.
void unwind(Machine& machine, uint32_t depth, bool adds_traceback) {
  while (true) {
    if (machine.thread->is_traced && adds_traceback && !machine.is_in_traced_frame()) [[unlikely]] {
      machine.frame->stack_depth = depth;
      return pass_on(machine);
    }
    if (adds_traceback) {
      add_traceback(*machine.thread, machine.frame);
    }
    if (machine.is_in_traced_frame() ? catch_traced(machine, depth, adds_traceback)
                                     : catch_plainly(machine, depth)) {
      return;
    }
    machine.frame->stack_depth = 0;
    if ((machine.frame->flags & kCalledInline) == 0) {
      return machine.stop(KR_EVENT_RAISED);
    }
    leave_frame(*machine.thread, machine.frame, KR_EVENT_RAISED);
    switch_to_waiting(machine, machine.thread->frame);
    release_kept_operands(machine);
    depth = machine.site().floor;
    make_portable(machine, depth);
    adds_traceback = true;
  }
}

void raise_at_depth(Machine& machine, uint32_t depth) {
  make_portable(machine, depth);
  unwind(machine, depth, true);
}

// Does the part of the operation that came from the instructions after its own.
KR_ALWAYS_INLINE void complete(Machine& machine, Activation& now, const Site& site) {
  if ((machine.ip->form & kAnyJump) != 0) {
    return machine.jump_if((now.peek() == True) == ((machine.ip->form & kJumpIfTrue) != 0));
  }
  if (site.has_result) {
    machine.store_result(now.pop().leak());
  } else if (site.opcode == KR_UNPACK_SEQUENCE && (machine.ip->form & kToLocal) != 0) {
    for (const Slot variable : std::span(machine.ip->variables(), site.argument)) {
      machine.overwrite(machine.slot(variable), now.pop().leak());
    }
  }
  // FOR_ITER and SEND are turned around: they jump for as long as the iterator goes on.
  machine.jump_if(has_trait(site.opcode, KR_JUMPS_FORWARD));
}

}  // namespace

Items portable_operands(Machine& machine) {
  const Site& site = machine.site();
  settle(machine, machine.translation(), site, site.depth, site.depth);
  const size_t count = popped_by(site.opcode, site.argument);
  return {machine.slots_from(machine.frame->code->variable_count + site.depth - count), count};
}

void make_portable(Machine& machine, uint32_t depth) {
  assert(depth <= machine.frame->code->stack_size);
  machine.calling_out();
  Translation& translation = machine.translation();
  settle(machine, translation, machine.site(), 0, depth);
  forget_displacements(machine, translation);
  machine.frame->stack_depth = depth;
}

void run_generically(Machine& machine) {
  Translation& translation = machine.translation();
  const Site& site = translation.site_of(*machine.ip);
  if (site.deferred_count != 0) {
    settle(machine, translation, site, site.depth - popped_by(site.opcode, site.argument),
           site.depth);
  }

  Activation now(machine.calling_out(), *machine.frame, size_t{site.depth});
  const Flow flow = semantics::execute(now, site.opcode, site.argument);
  if (flow.kind == Flow::kNext) {
    assert(now.depth() + popped_by(site.opcode, site.argument) ==
           site.depth + pushed_by(site.opcode, site.argument));
    return complete(machine, now, site);
  }
  follow(machine, flow, now.top);
}

void conclude(Machine& machine, Activation& now, Flow flow) {
  return flow.kind == Flow::kNext ? complete(machine, now, machine.site())
                                  : follow(machine, flow, now.top);
}

void follow(Machine& machine, Flow flow, const KrValue* top) {
  if (flow.kind == Flow::kJump) {
    ++machine.ip;
  } else if (flow.kind == Flow::kCall) {
    wait_for_pushed_frame(machine, kForResult);
  } else {
    const Site& site = machine.site();
    const uint32_t untouched = site.depth - popped_by(site.opcode, site.argument);
    const uint32_t position = machine.frame->position;  // RERAISE may have put an earlier one back
    make_portable(machine, untouched);
    machine.frame->position = position;
    unwind(machine, top - (machine.frame->slots + machine.frame->code->variable_count),
           flow.kind == Flow::kRaise);
  }
}

void raise_here(Machine& machine) {
  raise_at_depth(machine, machine.site().floor);
}

void serve_interrupts(Machine& machine) {
  if (!handle_interrupts(machine.calling_out()).ok()) {
    raise_at_depth(machine, machine.site().depth);
  }
}

}  // namespace krait::quicken
