// Comparing, for a bool, a guard or a branch.
#include "x64/emitter.h"

namespace krait::jit {
namespace {

using namespace Xbyak::util;

// Floats are compared the other way round, so that "above" is false for a NaN.
Flags flags_for(Condition condition) {
  using enum Flags;
  constexpr Flags kByCondition[] = {
      kEqual, kNotEqual, kLess,  kGreaterEqual, kLessEqual, kGreater,    kBelow,      kAboveEqual,
      kEqual, kNotEqual, kEqual, kNotEqual,     kAbove,     kBelowEqual, kAboveEqual, kBelow};
  return kByCondition[static_cast<size_t>(condition)];
}

void compare_words(Emitter& e, const Node& node, const Xbyak::Operand& left) {
  const Node& right = *node.inputs[1];
  const bool tests_bits =
      node.condition == Condition::kNoBits || node.condition == Condition::kAnyBits;
  if (!is_small_constant(right)) {
    const Xbyak::Reg64 other = e.registers.read(right, rax);
    return tests_bits ? e.a.test(left, other) : e.a.cmp(left, other);
  }
  const auto number = static_cast<uint32_t>(right.number);
  if (tests_bits) {
    const bool fits_byte = left.isREG() && right.number >= 0 && right.number <= INT8_MAX;
    return fits_byte ? e.a.test(left.getReg().cvt8(), number) : e.a.test(left, number);
  }
  return left.isREG() && number == 0 ? e.a.test(left, left.getReg()) : e.a.cmp(left, number);
}

void set_flags(Emitter& e, const Node& node) {
  if (node.condition >= Condition::kFloatEqual) {
    const Xbyak::Xmm left = e.registers.read_float(*node.inputs[0], xmm15);
    return e.a.ucomisd(e.registers.read_float(*node.inputs[1], xmm14), left);
  }
  const Xbyak::Reg64 left = e.registers.read(*node.inputs[0], rcx);
  if (node.width != 0) {
    compare_words(e, node, sized_address(left + node.number, node.width));
  } else {
    compare_words(e, node, left);
  }
}

void jump_if(Assembler& a, Condition condition, Label target) {
  if (condition == Condition::kFloatEqual) {
    const uint32_t is_unordered = a.skip_if(Flags::kParity);
    a.jump_if(Flags::kEqual, target);
    return a.land(is_unordered);
  }
  if (condition == Condition::kFloatNotEqual) {
    a.jump_if(Flags::kParity, target);
  }
  a.jump_if(flags_for(condition), target);
}

}  // namespace

void lower_test(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  set_flags(e, node);
  a.db(0x0f);  // setcc al
  a.db(0x90 | static_cast<int>(flags_for(node.condition)));
  a.db(0xc0);
  if (node.condition == Condition::kFloatEqual) {
    a.setnp(cl);
    a.and_(al, cl);
  } else if (node.condition == Condition::kFloatNotEqual) {
    a.setp(cl);
    a.or_(al, cl);
  }
  a.movzx(eax, al);
  a.lea(e.registers.define(), ptr[rax * (KR_TRUE_BITS - KR_FALSE_BITS) + KR_FALSE_BITS]);
}

void lower_guard(Emitter& e, const Node& node) {
  set_flags(e, node);
  jump_if(e.a, opposite(node.condition), e.exit_for(node));
}

// The jump to the first successor is taken back if that comes next, as it mostly does.
void lower_branch(Emitter& e, const Node& node) {
  set_flags(e, node);
  for (const Block* successor : e.block->successors()) {
    e.registers.branch_to(*successor);
  }
  jump_if(e.a, opposite(node.condition), e.label_of(*e.block->next[1]));
  e.a.jump(e.label_of(*e.block->next[0]));
}

}  // namespace krait::jit
