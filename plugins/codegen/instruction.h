// Instructions as the code generator holds them: unencoded, with a few that never reach bytecode.
#pragma once

#include "krait/compiler/host.h"
#include "krait/instructions.h"

namespace krait::codegen {

using namespace compiler;

using Opcode = int;  // a KrOpcode or a PseudoOpcode

enum PseudoOpcode {
  kLabel = 256,
  kJump,  // in either direction
  kJumpNoInterrupt,
  kJumpIfFalse,  // leaves the value on the stack
  kJumpIfTrue,
  // A setup starts the range that its target handles, and kPopBlock ends the innermost range.
  kSetupFinally,
  kSetupCleanup,  // the handler also receives the position of the raise
  kSetupWith,     // likewise, and it does not receive the top of the stack
  kPopBlock,
  kLoadClosure,  // a cell itself
  kStoreFastMaybeNull,
};

// A position is a KrSpan. With kNoSpan, an instruction takes that of the one that runs before it;
// with kNextSpan, that of the one after it.
inline constexpr KrSpan kNextSpan = {-2, -2, -2, -2};

struct Block;

struct Instruction {
  Instruction(Opcode opcode, int argument, KrSpan span, Block* target = nullptr,
              Block* handler = nullptr)
      : opcode(static_cast<int16_t>(opcode)),
        argument(argument),
        span(span),
        target(target),
        handler(handler) {}

  int16_t opcode;
  bool is_unlisted = false;  // CPython leaves it out of the exception table
  int argument;              // of a jump or a setup: its label, until there are blocks
  KrSpan span;
  Block* target;
  Block* handler;

  int line() const { return span.line; }
  bool is(Opcode wanted, int wanted_argument) const {
    return opcode == wanted && argument == wanted_argument;
  }
  void become(Opcode new_opcode, int new_argument = 0) {
    opcode = static_cast<int16_t>(new_opcode);
    argument = new_argument;
    target = nullptr;
  }
};

constexpr bool is_setup(Opcode opcode) {
  return opcode >= kSetupFinally && opcode <= kSetupWith;
}

constexpr bool is_unconditional_jump(Opcode opcode) {
  return opcode == kJump || opcode == kJumpNoInterrupt;
}

constexpr bool is_conditional_jump(Opcode opcode) {
  return opcode >= KR_POP_JUMP_IF_FALSE && opcode <= KR_POP_JUMP_IF_TRUE;
}

// END_ASYNC_FOR never jumps, but its argument is the distance to its loop.
constexpr bool is_jump(Opcode opcode) {
  return (opcode >= kJump && opcode <= kJumpIfTrue) || is_conditional_jump(opcode) ||
         opcode == KR_FOR_ITER || opcode == KR_SEND || opcode == KR_END_ASYNC_FOR;
}

constexpr bool is_exit(Opcode opcode) {
  return opcode == KR_RETURN_VALUE || opcode == KR_RAISE_VARARGS || opcode == KR_RERAISE;
}

constexpr bool ends_block(Opcode opcode) {
  return is_jump(opcode) || is_exit(opcode);
}

constexpr bool loads_constant(Opcode opcode) {
  return opcode == KR_LOAD_CONST || opcode == KR_LOAD_SMALL_INT;
}

// Displays and calls with more items than this collect them one by one, to keep frames small.
inline constexpr size_t kStackItemLimit = 30;

inline constexpr int kCompareAsBool = 16;

}  // namespace krait::codegen
