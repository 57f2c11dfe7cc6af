// The state of the running backend, and the moves that operations make with it.
#pragma once

#include "operation.h"

namespace krait::quicken {

// ---- Values. These take no null one, which saves a test ----

KR_ALWAYS_INLINE bool is_object(Value value) {
  assert(value);
  return (value.bits & 7) == 0;
}

template <class T>
KR_ALWAYS_INLINE bool is_exactly(Value value) {
  return is_object(value) && value.object()->kind == T::kKind;
}

KR_ALWAYS_INLINE Value retained(Value value) {
  if (is_object(value)) {
    assert(value.object()->reference_count != 0);
    ++value.object()->reference_count;
  }
  return value;
}

// Its handler is the only one that does not pass control on.
extern Operation halt;
// What `run` returns once it gets there.
inline KrEvent last_event;

// Between two operations, `frame` is the thread's innermost.
struct Machine : State {
  // ---- The current frame and operation ----

  KR_ALWAYS_INLINE Value* slots_from(size_t index) const {
    assert(index <= code().variable_count + code().stack_size);
    return static_cast<Value*>(frame->slots + index);
  }
  KR_ALWAYS_INLINE Value& slot(size_t index) const { return *slots_from(index); }

  KR_ALWAYS_INLINE Code& code() const { return static_cast<Code&>(*frame->code); }
  KR_ALWAYS_INLINE Translation& translation() const {
    return *find_translation(code(), *frame->backend);
  }
  KR_ALWAYS_INLINE bool is_in_traced_frame() const { return frame->backend == &traced_backend; }
  KR_ALWAYS_INLINE Site& site() const { return translation().site_of(*ip); }

  // The operands, when the form is not known at compile time.
  KR_ALWAYS_INLINE Value operand_a() const { return operand(kConstantA, ip->a); }
  KR_ALWAYS_INLINE Value operand_b() const { return operand(kConstantB, ip->b); }
  KR_ALWAYS_INLINE Value operand_c() const { return operand(kConstantC, ip->c); }
  KR_ALWAYS_INLINE Value operand(Form is_constant, Slot index) const {
    return (ip->form & is_constant) != 0 ? ip->constant() : slot(index);
  }

  // The frame's position is written only when other code, which might read it, is about to run.
  KR_ALWAYS_INLINE ThreadState& calling_out() const {
    frame->position = ip->position;
    return *thread;
  }

  // ---- Reference counts. Each may run a finalizer ----

  KR_ALWAYS_INLINE void drop(Value value) const {
    assert(!is_object(value) || value.object()->reference_count != 0);
    if (is_object(value) && --value.object()->reference_count == 0) [[unlikely]] {
      calling_out();
      value.object()->type->destroy(value.object());
    }
  }

  KR_ALWAYS_INLINE void drop_if_any(Value value) const {
    if (value.is_heap()) {
      drop(value);
    }
  }

  // Stores an owned value in a place that may hold another.
  KR_ALWAYS_INLINE void overwrite(KrValue& place, Value value) const {
    drop_if_any(std::exchange(place, value));
  }

  // Stores the current operation's result, when its form is not known at compile time.
  KR_ALWAYS_INLINE void store_result(Value value) const {
    if ((ip->form & kAnyResult) == 0) {
      slot(ip->result) = value;
    } else if ((ip->form & kToLocal) != 0) {
      overwrite(slot(ip->result), value);
    } else {
      drop_if_any(value);
    }
  }

  // Consumes the owned operands, likewise.
  KR_ALWAYS_INLINE void release_operands(Value a, Value b) const {
    drop((ip->form & kOwnedB) != 0 ? b : None);
    drop((ip->form & kOwnedA) != 0 ? a : None);
  }

  // ---- Control ----

  // A real branch. As a conditional move, it would make the next operation's loads wait for the
  // test.
  KR_ALWAYS_INLINE void jump_if(bool condition) {
    if (condition) {
      ip = ip->target();
      asm volatile("");
    } else {
      ++ip;
    }
  }

  // Ends `run`, which returns the event to the driver.
  KR_ALWAYS_INLINE void stop(KrEventKind kind, Value value = {}) {
    last_event = {value, kind};
    ip = &halt;
  }

  // How a handler calls a function that is not inlined. That gets a copy, since a machine whose
  // address were known would have to live in memory on the quick path too.
  template <class... Parameters>
  KR_ALWAYS_INLINE void aside(void (*function)(Machine&, Parameters...),
                              std::type_identity_t<Parameters>... arguments) {
    Machine copy = *this;
    function(copy, arguments...);
    ip = copy.ip;
    frame = copy.frame;
  }
};

// Writes the operands that the current operation has deferred to their slots, to be looked at, and
// returns all that its instruction pops.
Items portable_operands(Machine& machine);
// Puts the frame into portable form at the current operation, with the lowest `depth` stack
// entries.
void make_portable(Machine& machine, uint32_t depth);

// ---- The slow ways on. Each leaves `ip` at whatever is to run next ----

// Puts the frame into portable form, and does what the portable instruction does.
void run_generically(Machine& machine);
// The thread's exception is raised by the current operation, which has consumed its operands.
[[gnu::cold]] void raise_here(Machine& machine);
// Serves the thread's interrupts. Unless that raises, the current operation runs again.
[[gnu::cold]] void serve_interrupts(Machine& machine);
// Goes on from the generic meaning of the current instruction, which has just run.
void conclude(Machine& machine, semantics::Activation& now, semantics::Flow flow);
// The meaning of the current instruction, whose operands were in a row, has not ended in kNext.
void follow(Machine& machine, semantics::Flow flow, const KrValue* top);

}  // namespace krait::quicken
