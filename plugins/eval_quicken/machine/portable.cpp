// The way back to portable form, for instructions that are not specialized and for exceptions. The
// site's table of deferred values is all that it takes.
#include <span>

#include "machine/displacement.h"
#include "machine/frames.h"
#include "machine/hand_over.h"

namespace krait::quicken {
namespace {

using semantics::Activation;
using semantics::Flow;

// Writes each deferred entry of the stack below `last` to its slot. Those from `first` on become
// owned references, and the others are only there to be looked at.
void settle(const Translation& translation, const Site& site, size_t first, size_t last) {
  const size_t bottom = frame->code->variable_count;
  for (const Deferred& entry :
       std::span(translation.deferred).subspan(site.first_deferred, site.deferred_count)) {
    if (entry.slot < bottom + last) {
      slot(entry.slot) =
          entry.is_constant ? entry.constant : deferred_value(translation, entry.variable);
      kr_retain(entry.slot >= bottom + first ? slot(entry.slot) : Value());
    }
  }
}

// Passes the exception up through the frames that wait in this backend, to the first handler.
// The current frame is in portable form.
void unwind(uint32_t depth, bool adds_traceback) {
  while (true) {
    if (thread->is_traced && adds_traceback) [[unlikely]] {
      frame->stack_depth = depth;
      return pass_on();
    }
    if (adds_traceback) {
      add_traceback(*thread, frame);
    }
    Activation now(*thread, *frame, depth);
    if (const std::optional<uint32_t> handler = semantics::unwind(now, ip->position)) {
      ip = find_translation(*frame->code)->entry_at(*handler);
      return;
    }
    frame->stack_depth = 0;
    if ((frame->flags & kCalledInline) == 0) {
      return stop(KR_EVENT_RAISED);
    }
    leave_frame(*thread, frame, KR_EVENT_RAISED);
    switch_to_waiting(thread->frame);
    release_kept_operands();
    depth = current_site().floor;
    make_portable(depth);
    adds_traceback = true;
  }
}

void raise_at_depth(uint32_t depth) {
  make_portable(depth);
  unwind(depth, true);
}

// Does the part of the operation that came from the instructions after its own.
void complete(Activation& now, const Site& site) {
  if ((ip->form & kAnyJump) != 0) {
    return jump_if((now.peek() == True) == ((ip->form & kJumpIfTrue) != 0));
  }
  if (site.has_result) {
    store_result(now.pop().leak());
  } else if (site.opcode == KR_UNPACK_SEQUENCE && (ip->form & kToLocal) != 0) {
    for (const Slot variable : std::span(ip->variables, site.argument)) {
      overwrite(slot(variable), now.pop().leak());
    }
  }
  // FOR_ITER and SEND are turned around: they jump for as long as the iterator goes on.
  jump_if(has_trait(site.opcode, KR_JUMPS_FORWARD));
}

}  // namespace

void make_portable(uint32_t depth) {
  calling_out();
  Translation& translation = *find_translation(*frame->code);
  settle(translation, current_site(), 0, depth);
  forget_displacements(translation);
  frame->stack_depth = depth;
}

void run_generically() {
  Translation& translation = *find_translation(*frame->code);
  const Site& site = translation.site_of(*ip);
  if (site.deferred_count != 0) {
    settle(translation, site, site.depth - popped_by(site.opcode, site.argument), site.depth);
  }

  Activation now(calling_out(), *frame, size_t{site.depth});
  const Flow flow = semantics::execute(now, site.opcode, site.argument);
  if (flow.kind == Flow::kNext) {
    return complete(now, site);
  }
  follow(flow, now.top);
}

void follow(Flow flow, const KrValue* top) {
  if (flow.kind == Flow::kJump) {
    ++ip;
  } else if (flow.kind == Flow::kCall) {
    wait_for_pushed_frame(kForResult);
  } else {
    const Site& site = current_site();
    const uint32_t untouched = site.depth - popped_by(site.opcode, site.argument);
    make_portable(untouched);
    unwind(top - (frame->slots + frame->code->variable_count), flow.kind == Flow::kRaise);
  }
}

void raise_here() {
  raise_at_depth(current_site().floor);
}

void serve_interrupts() {
  if (!handle_interrupts(calling_out()).ok()) {
    raise_at_depth(current_site().depth);
  }
}

}  // namespace krait::quicken
