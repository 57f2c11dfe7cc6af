// Where control goes after an instruction's general meaning, or after an event from the driver.
#pragma once

#include "machine.h"

namespace cached {

using semantics::Flow;

// Only the fallback reports to a debugger. It gives the frame back at the first back edge after
// tracing has ended.
KR_ALWAYS_INLINE KrEvent hand_over(Machine& vm, Value previous) {
  vm.wait();
  vm.frame->position = vm.site->start;
  vm.frame->flags &= ~kCalledInline;
  vm.frame->backend = vm.thread.is_traced ? fallback_backend(vm.thread) : nullptr;
  vm.frame->backend_word = vm.thread.is_traced ? 1 : 0;
  return {previous, KR_EVENT_START};
}

// Turns an event into the outcome of the instruction at which the frame has waited.
KR_ALWAYS_INLINE Flow receive(Machine& vm, KrEvent event) {
  const bool awaits_initializer = std::exchange(vm.frame->backend_word, 0) != 0;
  if (event.kind == KR_EVENT_RAISED) {
    return Flow::kRaise;
  }
  if (awaits_initializer) {
    return Value(event.value).is_none()
               ? Flow(Flow::kNext)
               : raise(vm.thread, TypeError, "__init__() should return None, not '{!t}'",
                       Ref::adopt(event.value));
  }
  *vm.top++ = event.value;
  // When a generator returns, the loop that has resumed it ends.
  return event.kind == KR_EVENT_RETURNED && vm.site->target != nullptr ? Flow::kJump : Flow::kNext;
}

// Moves to the next site, in whichever frame that is; or gives an event, if that takes the driver.
KR_ALWAYS_INLINE std::optional<KrEvent> go_on(Machine& vm, Flow flow) {
  while (flow.kind == Flow::kReturn || flow.kind == Flow::kYield) {
    const KrEvent end{*--vm.top, flow.kind == Flow::kReturn ? KR_EVENT_RETURNED : KR_EVENT_YIELDED};
    vm.wait();
    if ((vm.frame->flags & kCalledInline) == 0) {
      return end;
    }
    leave_frame(vm.thread, vm.frame, end.kind);
    vm.switch_to(*vm.thread.frame, vm.thread.frame->backend_state);
    flow = receive(vm, end);
  }
  if (flow.kind == Flow::kNext || flow.kind == Flow::kJump) {
    vm.jump_if(flow.kind == Flow::kJump);
    return std::nullopt;
  }
  if (flow.kind == Flow::kCall) {
    vm.wait();
    return KrEvent{Value(), KR_EVENT_START};
  }
  if (flow.kind == Flow::kRaise) {
    if (vm.thread.is_traced) {
      return hand_over(vm, {});
    }
    add_traceback(vm.thread, vm.frame);
  }
  semantics::Activation now(vm.thread, *vm.frame, vm.top);
  const std::optional<uint32_t> handler = semantics::unwind(now, vm.site->position);
  vm.frame->stack_depth = now.depth();
  if (!handler) {
    return KrEvent{Value(), KR_EVENT_RAISED};
  }
  vm.switch_to(*vm.frame, find_decoded(*vm.frame->code)->at[*handler]);
  return std::nullopt;
}

}  // namespace cached
