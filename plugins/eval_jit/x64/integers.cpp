// Operations on words.
#include "x64/emitter.h"

namespace krait::jit {
namespace {

using namespace Xbyak::util;

template <class Source>
void write_operation(Assembler& a, Op op, const Xbyak::Reg64& target, const Source& source) {
  switch (op) {
    case Op::kAdd:
    case Op::kCheckedAdd:
      return a.add(target, source);
    case Op::kSubtract:
    case Op::kCheckedSubtract:
      return a.sub(target, source);
    case Op::kAnd:
      return a.and_(target, source);
    case Op::kOr:
      return a.or_(target, source);
    case Op::kXor:
      return a.xor_(target, source);
    default:
      if constexpr (std::is_integral_v<Source>) {
        a.imul(target, target, static_cast<int32_t>(source));
      } else {
        a.imul(target, source);
      }
  }
}

void copy(Assembler& a, const Xbyak::Reg64& target, const Xbyak::Reg64& source) {
  if (target.getIdx() != source.getIdx()) {
    a.mov(target, source);
  }
}

// An exit may need the operands, so a checked result is made in a scratch register.
void lower_simple_operation(Emitter& e, const Node& node) {
  const Node& second = *node.inputs[1];
  const bool is_checked = node.snapshot != nullptr;
  const Xbyak::Reg64 left = e.registers.read(*node.inputs[0], rax);
  const Xbyak::Reg64 right = is_small_constant(second) ? rcx : e.registers.read(second, rcx);
  const Xbyak::Reg64 result = is_checked ? rax : e.registers.define(node.inputs[0]);
  if (node.op == Op::kAdd) {
    return e.a.lea(result,
                   is_small_constant(second) ? ptr[left + second.number] : ptr[left + right]);
  }
  const Xbyak::Reg64 target = result.getIdx() == right.getIdx() ? rax : result;
  copy(e.a, target, left);
  if (is_small_constant(second)) {
    write_operation(e.a, node.op, target, static_cast<uint32_t>(second.number));
  } else {
    write_operation(e.a, node.op, target, right);
  }
  if (is_checked) {
    e.a.jump_if(Flags::kOverflow, e.exit_for(node));
  }
  copy(e.a, is_checked ? e.registers.define(node.inputs[0]) : result, target);
}

void lower_shift(Emitter& e, const Node& node) {
  const Node& distance = *node.inputs[1];
  const Xbyak::Reg64 source = e.registers.read(*node.inputs[0], rax);
  if (!distance.is_constant()) {
    e.a.mov(rcx, e.registers.read(distance, rcx));
  }
  const Xbyak::Reg64 result = e.registers.define(node.inputs[0]);
  copy(e.a, result, source);
  const int count = static_cast<int>(distance.number & 63);
  if (node.op == Op::kShiftLeft) {
    distance.is_constant() ? e.a.shl(result, count) : e.a.shl(result, cl);
  } else {
    distance.is_constant() ? e.a.sar(result, count) : e.a.sar(result, cl);
  }
}

// The processor rounds towards zero, and is quicker with 32 bits. Neither operand has more than 63.
void lower_division(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  e.registers.vacate(rdx);
  copy(a, rcx, e.registers.read(*node.inputs[1], rcx));
  copy(a, rax, e.registers.read(*node.inputs[0], rax));
  const Label done = a.make_label();
  const bool wants_quotient = node.op == Op::kFloorDivide;
  const Label wide = e.later([&a, done, wants_quotient] {
    a.cqo();
    a.idiv(rcx);
    a.test(rdx, rdx);
    a.jump_if(Flags::kEqual, done);
    a.xor_(rdx, rcx);
    const uint32_t has_divisors_sign = a.skip_if(Flags::kNoSign);
    a.dec(rax);
    a.xor_(rdx, rcx);
    a.add(rdx, rcx);
    a.jump(done);
    a.land(has_divisors_sign);
    if (!wants_quotient) {
      a.xor_(rdx, rcx);
    }
    a.jump(done);
  });
  a.mov(rdx, rax);
  a.or_(rdx, rcx);
  a.shr(rdx, 32);
  a.jump_if(Flags::kNotEqual, wide);
  a.div(ecx);
  a.bind(done);
  a.mov(e.registers.define(), wants_quotient ? rax : rdx);
}

}  // namespace

void lower_integer_operation(Emitter& e, const Node& node) {
  switch (node.op) {
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return lower_shift(e, node);
    case Op::kFloorDivide:
    case Op::kRemainder:
      return lower_division(e, node);
    case Op::kTag: {
      const Xbyak::Reg64 number = e.registers.read(*node.inputs[0], rax);
      return e.a.lea(e.registers.define(), ptr[number + number + 1]);
    }
    default:
      return lower_simple_operation(e, node);
  }
}

}  // namespace krait::jit
