// Calls and returns that stay inside the backend: a callee's operations simply come next.
#pragma once

#include "machine/specialization.h"

namespace krait::quicken {

// What a waiting frame does with the value that its callee returns. It is in `backend_word`.
enum Waiting : uint32_t {
  kForResult,
  kForInitializer,  // checks for None; the result is the instance, which lies in slot `a`
  kForEffect,       // drops it, as a store does, or a loop whose generator has ended
  kForOperator      // keeps its operands, in case the method gives NotImplemented
};

// Gives a frame that has just become the current one the value that it was waiting for.
void deliver(Machine& machine, Value value);
// Likewise, but it has been waiting for a callee that raised.
void deliver_exception(Machine& machine);
// Releases what the current frame kept while it waited.
void release_kept_operands(Machine& machine);
// Most code runs only a few times, and is not worth the time and the memory of a translation. A
// frame that comes in the middle of its code has been going round a loop.
bool is_cold(Machine& machine, const Code& code);
// Takes on `thread->frame`, which is in portable form; or stops, to pass it to another backend.
// `previous` is as in KR_EVENT_START.
void start_running(Machine& machine, Value previous = {});
// The current operation has pushed that frame, and consumed its operands.
void wait_for_pushed_frame(Machine& machine, Waiting reason);
// Ends the current frame in any case that the quick path of RETURN_VALUE leaves.
void return_from_frame(Machine& machine, Value result);

// Goes on from an event about `thread->frame`.
void receive(Machine& machine, KrEvent event);

// It stands for the first operation of a callee whose entrance another backend has claimed.
extern Operation call_abroad;

KR_ALWAYS_INLINE void deliver_quickly(Machine& machine, Value value) {
  if (machine.frame->backend_word != kForResult) [[unlikely]] {
    return machine.aside(deliver, value);
  }
  machine.store_result(value);
  ++machine.ip;
}

KR_ALWAYS_INLINE void wait_here(Machine& machine, Waiting reason) {
  machine.frame->position = machine.ip->position;
  machine.frame->backend_state = machine.ip;
  machine.frame->backend_word = reason;
}

KR_ALWAYS_INLINE void switch_to_waiting(Machine& machine, KrFrame* waiting) {
  machine.frame = waiting;
  machine.ip = static_cast<Operation*>(waiting->backend_state);
}

// Part of a call site's cache. It is only ever compared, so it may dangle.
struct LastCallee {
  Operation* first_operation = nullptr;
};

// A Python function that is about to be called. Nothing changes until `enter`, and no Python code
// may run in between.
class Callee {
 public:
  KR_ALWAYS_INLINE explicit Callee(Machine& machine) : machine_(machine) {}

  // False if the call needs the general path. The caller is to fill in every parameter.
  KR_ALWAYS_INLINE bool prepare_for_any_call(Value function) {
    return find(function) && has_room();
  }

  // Likewise, for `count` positional arguments.
  KR_ALWAYS_INLINE bool prepare(Value function, size_t count) {
    return find(function) && code_->plain_argument_count == count && has_room();
  }

  // Likewise, but the last parameters may take their defaults.
  KR_ALWAYS_INLINE bool prepare_with_defaults(Value function, size_t count) {
    if (!find(function) || code_->plain_argument_count < count || !has_room()) {
      return false;
    }
    const size_t missing = code_->plain_argument_count - count;
    if (missing != 0) {
      const Value defaults = function_->defaults;
      if (!defaults || defaults.as<Tuple>().size < missing) {
        return false;
      }
      const Items items = defaults.as<Tuple>().items();
      defaults_ = items.from(items.size() - missing);
    }
    return true;
  }

  // All that follows a call waits for the callee's first operation, which is several loads away.
  // With the site's last callee in its place, the processor goes on while it checks the guess.
  KR_ALWAYS_INLINE void expect(LastCallee& last) {
    if (first_ != last.first_operation) [[unlikely]] {
      last.first_operation = first_;
    }
    first_ = *static_cast<Operation* volatile*>(&last.first_operation);
  }

  // Where the caller puts the arguments, as owned values.
  KR_ALWAYS_INLINE KrValue* parameters() const { return new_frame().slots; }

  // The frame takes over one reference to the function.
  KR_ALWAYS_INLINE Outcome enter(size_t count, Waiting reason = kForResult) const {
    KrFrame& callee = new_frame();
    for (const Value value : defaults_) {
      callee.slots[count++] = retained(value);
    }
    clear_variables_from(callee, *code_, count);
    callee.caller = machine_.frame;
    callee.backend = owner_;
    callee.function = Value(*function_);
    callee.code = code_;
    callee.globals = function_->globals;
    callee.locals = Value();
    callee.object = Value();
    callee.position = 0;
    callee.stack_depth = 0;
    callee.flags = kCalledInline;
    wait_here(machine_, reason);
    machine_.thread->frame_top = reinterpret_cast<KrValue*>(&callee) + code_->frame_words;
    --machine_.thread->calls_left;
    machine_.thread->frame = &callee;
    machine_.frame = &callee;
    machine_.ip = first_;
    return kDone;
  }

 private:
  KR_ALWAYS_INLINE KrFrame& new_frame() const { return *reinterpret_cast<KrFrame*>(top_); }

  KR_ALWAYS_INLINE bool find(Value function) {
    function_ = &function.as<Function>();
    code_ = &function_->code.as<Code>();
    first_ = first_operation(*code_);
    top_ = machine_.thread->frame_top;
    owner_ = machine_.frame->backend;
    if (!is_open_to(*code_, owner_)) [[unlikely]] {
      first_ = &call_abroad;
      return code_->entrance.owner != nullptr;
    }
    return true;
  }

  // An interrupt is served on the general path, so that recursion polls as loops do.
  KR_ALWAYS_INLINE bool has_room() const {
    return top_ + code_->frame_words <= machine_.thread->frame_limit &&
           machine_.thread->calls_left > 0 && !is_interrupted(*machine_.thread);
  }

  Machine& machine_;
  const KrBackend* owner_ = nullptr;
  Function* function_ = nullptr;
  Code* code_ = nullptr;
  Operation* first_ = nullptr;
  KrValue* top_ = nullptr;
  Items defaults_;
};

// Whether a site could call the function through `Callee`, once it has been translated.
inline bool is_plain_function(Value value, size_t argument_count) {
  return value.is_exact<Function>() &&
         value.as<Function>().code.as<Code>().plain_argument_count == argument_count;
}

}  // namespace krait::quicken
