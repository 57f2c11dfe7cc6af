// The loop's state. Every use of it is inlined, so it lives in the processor's registers.
#pragma once

#include "sites.h"

namespace cached {

struct Machine {
  ThreadState& thread;
  KrFrame* frame;
  Site* site = nullptr;
  Value* top = nullptr;
  bool has_destroyed = false;  // so a finalizer may have started a debugger, say

  KR_ALWAYS_INLINE Value* bottom() const {
    return static_cast<Value*>(frame->slots + frame->code->variable_count);
  }
  KR_ALWAYS_INLINE void push(Value borrowed) { *top++ = Ref(borrowed).leak(); }

  // Only here can a quick path run other code, so the paths need not keep `position` true.
  KR_ALWAYS_INLINE void release(Value value) {
    if (value.is_heap() && --value.object()->reference_count == 0) [[unlikely]] {
      frame->position = site->position;
      value.object()->type->destroy(value.object());
      has_destroyed = true;
    }
  }
  KR_ALWAYS_INLINE void store(KrValue& slot, Value owned) { release(std::exchange(slot, owned)); }

  // These give true, so that a quick path can end in one.
  KR_ALWAYS_INLINE bool proceed() {
    ++site;
    return true;
  }
  KR_ALWAYS_INLINE bool jump_if(bool condition) {
    site = condition ? site->target : site + 1;
    return true;
  }

  KR_ALWAYS_INLINE semantics::Flow execute_generally() {
    frame->position = site->position;
    semantics::Activation now(thread, *frame, top);
    const semantics::Flow flow = site->meaning(now, site->argument);
    top = static_cast<Value*>(now.top);
    return flow;
  }

  KR_ALWAYS_INLINE bool may_run(const KrCode& code) const {
    return !thread.is_traced && chosen_backend(code) == &backend;
  }

  // Leaves the frame in portable form. Its `backend_state` is the site at which it waits.
  KR_ALWAYS_INLINE void wait() const {
    frame->position = site->position;
    frame->stack_depth = top - bottom();
    frame->backend_state = site;
  }
  KR_ALWAYS_INLINE void switch_to(KrFrame& other, void* its_site) {
    frame = &other;
    site = static_cast<Site*>(its_site);
    top = bottom() + other.stack_depth;
  }
};

}  // namespace cached
