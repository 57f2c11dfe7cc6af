// The generic meaning of each instruction, written once for every backend.
//
// An instruction is a function of its own name. It works on a frame in portable form, and says
// where control goes next; moving there is the backend's job. Whatever the outcome, each value
// that is left on the stack is owned or null. Call `intern_static_names` before the first.
#pragma once

#include <krait/conveniences.h>
#include <krait/instructions.h>

namespace krait::semantics {

struct [[nodiscard]] Flow {
  enum Kind : uint8_t {
    kNext,
    kJump,
    kRaise,
    kReraise,  // the traceback has this frame already
    kCall,     // a callee's frame has been pushed, and its result is this instruction's
    kReturn,   // the value is on the stack, for this and the next
    kYield
  };

  constexpr Flow(Kind kind) : kind(kind) {}
  constexpr Flow(Error /*unused*/) : kind(kRaise) {}
  constexpr Flow(Status status) : kind(status.ok() ? kNext : kRaise) {}

  Kind kind;
};

// A frame and the top of its stack.
struct Activation {
  Activation(Thread& thread, KrFrame& frame, size_t depth)
      : thread(thread), frame(frame), top(bottom() + depth) {}
  Activation(Thread& thread, KrFrame& frame, KrValue* top)
      : thread(thread), frame(frame), top(top) {}

  KrValue* bottom() const { return frame.slots + frame.code->variable_count; }
  uint32_t depth() const { return static_cast<uint32_t>(top - bottom()); }

  // One is the top.
  Value peek(size_t distance = 1) const { return *(top - distance); }
  Items topmost(size_t count) const { return {top - count, count}; }
  Ref pop() { return Ref::adopt(*--top); }
  void drop(size_t count) {
    while (count-- > 0) {
      pop();
    }
  }

  // Pushes a value that may be null.
  void place(Ref value) { *top++ = value.leak(); }
  // Pushes the result of an operation, or passes its failure on.
  Flow push(Ref result) {
    place(KR_TRY(std::move(result)));
    return Flow::kNext;
  }
  // Likewise, in place of its operands.
  Flow replace_top(size_t count, Ref result) {
    drop(count);
    return push(std::move(result));
  }

  KrValue& variable(uint32_t index) const { return frame.slots[index]; }
  Value name(uint32_t index) const { return frame.code->names[index]; }

  Thread& thread;
  KrFrame& frame;
  KrValue* top;
};

#define KR_INSTRUCTION(name, number, caches, popped, pushed, traits) \
  Flow name(Activation& now, uint32_t arg);
#include <krait/abi/instructions.def>
#undef KR_INSTRUCTION

using Meaning = Flow (*)(Activation& now, uint32_t arg);

// The meaning of a number that is no instruction.
inline Flow unknown_instruction(Activation& now, uint32_t /*arg*/) {
  const int opcode = now.frame.code->bytecode[2 * now.frame.position];
  return raise(now.thread, SystemError, "unknown opcode {}", opcode);
}

constexpr Meaning meaning_of(KrOpcode opcode) {
  switch (opcode) {
#define KR_INSTRUCTION(name, number, caches, popped, pushed, traits) \
  case KR_##name:                                                    \
    return name;
#include <krait/abi/instructions.def>
#undef KR_INSTRUCTION
  }
  return unknown_instruction;
}

inline Flow execute(Activation& now, KrOpcode opcode, uint32_t arg) {
  switch (opcode) {
#define KR_INSTRUCTION(name, number, caches, popped, pushed, traits) \
  case KR_##name:                                                    \
    return name(now, arg);
#include <krait/abi/instructions.def>
#undef KR_INSTRUCTION
  }
  return unknown_instruction(now, arg);
}

// Takes the thread's exception to the handler that covers `position`, and returns where that
// starts. If there is none, the stack is emptied and the exception stays on the thread.
std::optional<uint32_t> unwind(Activation& now, uint32_t position);

}  // namespace krait::semantics
