// The state of the running backend, and the moves that operations make with it.
#pragma once

#include "operation.h"

namespace krait::quicken {

// With tail calls, these stay in processor registers from one operation to the next.
#if defined(KRAIT_TAIL_CALLS) && !defined(__clang__)
register Operation* ip asm("r12");
register KrFrame* frame asm("r13");
register ThreadState* thread asm("r14");
#else
inline thread_local Operation* ip = nullptr;
inline thread_local KrFrame* frame = nullptr;
inline thread_local ThreadState* thread = nullptr;
#endif

KR_ALWAYS_INLINE Value* slots_from(size_t index) {
  return static_cast<Value*>(frame->slots + index);
}

KR_ALWAYS_INLINE Value& slot(size_t index) {
  return *slots_from(index);
}

inline Site& current_site() {
  return find_translation(*frame->code)->site_of(*ip);
}

KR_ALWAYS_INLINE Code& current_code() {
  return static_cast<Code&>(*frame->code);
}

// The frame's position is written only when other code, which might read it, is about to run.
KR_ALWAYS_INLINE ThreadState& calling_out() {
  frame->position = ip->position;
  return *thread;
}

// ---- Reference counts. These take no null value, which saves a test ----

KR_ALWAYS_INLINE bool is_object(Value value) {
  return (value.bits & 7) == 0;
}

template <class T>
KR_ALWAYS_INLINE bool is_exactly(Value value) {
  return is_object(value) && value.object()->kind == T::kKind;
}

KR_ALWAYS_INLINE Value retained(Value value) {
  if (is_object(value)) {
    ++value.object()->reference_count;
  }
  return value;
}

// May run a finalizer.
KR_ALWAYS_INLINE void drop(Value value) {
  if (is_object(value) && --value.object()->reference_count == 0) [[unlikely]] {
    calling_out();
    value.object()->type->destroy(value.object());
  }
}

KR_ALWAYS_INLINE void drop_if_any(Value value) {
  if (value.is_heap()) {
    drop(value);
  }
}

// Stores an owned value in a place that may hold another.
KR_ALWAYS_INLINE void overwrite(KrValue& place, Value value) {
  drop_if_any(std::exchange(place, value));
}

// Stores the current operation's result, when its form is not known at compile time.
KR_ALWAYS_INLINE void store_result(Value value) {
  if ((ip->form & kAnyResult) == 0) {
    slot(ip->result) = value;
  } else if ((ip->form & kToLocal) != 0) {
    overwrite(slot(ip->result), value);
  } else {
    drop_if_any(value);
  }
}

// Consumes the owned operands, likewise.
KR_ALWAYS_INLINE void release_operands(Value a, Value b) {
  drop((ip->form & kOwnedB) != 0 ? b : None);
  drop((ip->form & kOwnedA) != 0 ? a : None);
}

// A real branch. As a conditional move, it would make the next operation's loads wait for the test.
KR_ALWAYS_INLINE void jump_if(bool condition) {
  if (condition) {
    ip = ip->target;
    asm volatile("");
  } else {
    ++ip;
  }
}

// Puts the frame into portable form at the current operation, with the lowest `depth` stack
// entries.
void make_portable(uint32_t depth);

// ---- The slow ways on. Each leaves `ip` at whatever is to run next ----

// Puts the frame into portable form, and does what the portable instruction does.
void run_generically();
// The thread's exception is raised by the current operation, which has consumed its operands.
[[gnu::cold]] void raise_here();
// Serves the thread's interrupts. Unless that raises, the current operation runs again.
[[gnu::cold]] void serve_interrupts();
// The meaning of the current instruction, whose operands were in a row, has not ended in kNext.
void follow(semantics::Flow flow, const KrValue* top);

// Its handler is the only one that does not pass control on.
extern Operation halt;
inline Value last_value;
inline KrEventKind last_kind;

// Ends `run`, which returns the event to the driver.
KR_ALWAYS_INLINE void stop(KrEventKind kind, Value value = {}) {
  last_value = value;
  last_kind = kind;
  ip = &halt;
}

// Runs operations from `ip` until one stops, and returns its event.
KR_ALWAYS_INLINE KrEvent run_operations() {
  while (ip != &halt) {
    ip->handler();
  }
  return {last_value, last_kind};
}

}  // namespace krait::quicken
