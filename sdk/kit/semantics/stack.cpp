// Instructions that only move values, and those that only steer.
#include "support.h"

namespace krait::semantics {

Flow NOP(Activation& /*now*/, uint32_t /*arg*/) {
  return Flow::kNext;
}
Flow NOT_TAKEN(Activation& /*now*/, uint32_t /*arg*/) {
  return Flow::kNext;
}
// The decoder takes these two as part of another instruction.
Flow CACHE(Activation& /*now*/, uint32_t /*arg*/) {
  return Flow::kNext;
}
Flow EXTENDED_ARG(Activation& /*now*/, uint32_t /*arg*/) {
  return Flow::kNext;
}

Flow POP_TOP(Activation& now, uint32_t /*arg*/) {
  now.pop();
  return Flow::kNext;
}

Flow PUSH_NULL(Activation& now, uint32_t /*arg*/) {
  now.place({});
  return Flow::kNext;
}

Flow COPY(Activation& now, uint32_t arg) {
  now.place(now.peek(arg));
  return Flow::kNext;
}

Flow SWAP(Activation& now, uint32_t arg) {
  std::swap(*(now.top - 1), *(now.top - arg));
  return Flow::kNext;
}

Flow LOAD_CONST(Activation& now, uint32_t arg) {
  return now.push(now.frame.code->constants[arg]);
}
Flow LOAD_SMALL_INT(Activation& now, uint32_t arg) {
  return now.push(Value::from_small_int(arg));
}
Flow LOAD_COMMON_CONSTANT(Activation& now, uint32_t arg) {
  return now.push(common_constant(arg));
}

Flow RESUME(Activation& now, uint32_t arg) {
  constexpr uint32_t kAfterYieldFrom = 2;
  return (arg & 3) < kAfterYieldFrom ? poll_interrupts(now.thread) : Ok;
}

Flow JUMP_FORWARD(Activation& /*now*/, uint32_t /*arg*/) {
  return Flow::kJump;
}
Flow JUMP_BACKWARD_NO_INTERRUPT(Activation& /*now*/, uint32_t /*arg*/) {
  return Flow::kJump;
}

Flow JUMP_BACKWARD(Activation& now, uint32_t /*arg*/) {
  KR_TRY(poll_interrupts(now.thread));
  return Flow::kJump;
}

Flow POP_JUMP_IF_TRUE(Activation& now, uint32_t /*arg*/) {
  return now.pop() == True ? Flow::kJump : Flow::kNext;
}

Flow POP_JUMP_IF_FALSE(Activation& now, uint32_t /*arg*/) {
  return now.pop() == False ? Flow::kJump : Flow::kNext;
}

Flow POP_JUMP_IF_NONE(Activation& now, uint32_t /*arg*/) {
  return now.pop().is_none() ? Flow::kJump : Flow::kNext;
}

Flow POP_JUMP_IF_NOT_NONE(Activation& now, uint32_t /*arg*/) {
  return now.pop().is_none() ? Flow::kNext : Flow::kJump;
}

Flow RETURN_VALUE(Activation& /*now*/, uint32_t /*arg*/) {
  return Flow::kReturn;
}

}  // namespace krait::semantics
