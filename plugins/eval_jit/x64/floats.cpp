// Arithmetic on unboxed floats, and the ways to and from their boxed forms: see abi/value.h.
#include "runtime/making.h"
#include "x64/emitter.h"

namespace krait::jit {
namespace {

using namespace Xbyak::util;

constexpr uint64_t kSignBit = uint64_t{1} << 63;
constexpr int kTagRotation = 4;

void copy(Assembler& a, const Xbyak::Xmm& target, const Xbyak::Xmm& source) {
  if (target.getIdx() != source.getIdx()) {
    a.movaps(target, source);
  }
}

void lower_arithmetic(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  const Xbyak::Xmm left = e.registers.read_float(*node.inputs[0], xmm15);
  const Xbyak::Xmm right = e.registers.read_float(*node.inputs[1], xmm14);
  const Xbyak::Xmm result = e.registers.define_float(node.inputs[0]);
  const bool would_overwrite = result.getIdx() == right.getIdx() && left.getIdx() != right.getIdx();
  const Xbyak::Xmm target = would_overwrite ? xmm15 : result;
  copy(a, target, left);
  if (node.op == Op::kFloatAdd) {
    a.addsd(target, right);
  } else if (node.op == Op::kFloatSubtract) {
    a.subsd(target, right);
  } else if (node.op == Op::kFloatMultiply) {
    a.mulsd(target, right);
  } else {
    a.divsd(target, right);
  }
  copy(a, result, target);
}

void lower_unary(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  const Xbyak::Xmm operand = e.registers.read_float(*node.inputs[0], xmm15);
  const Xbyak::Xmm result = e.registers.define_float(node.inputs[0]);
  copy(a, result, operand);
  if (node.op == Op::kFloatRoot) {
    return a.sqrtsd(result, result);
  }
  a.movsd(xmm14, a.literal(node.op == Op::kFloatNegate ? kSignBit : ~kSignBit));
  a.end_literal();
  node.op == Op::kFloatNegate ? a.xorps(result, xmm14) : a.andps(result, xmm14);
}

// These two leave their bits in rax.

void decode_immediate(Assembler& a, const Xbyak::Reg64& value) {
  a.mov(rax, value);
  a.ror(rax, kTagRotation);
  a.sub(rax, a.literal(KR_FLOAT_BIAS));
  a.end_literal();
}

void encode_immediate(Assembler& a, const Xbyak::Xmm& number, Label if_impossible) {
  a.movq(rax, number);
  a.add(rax, a.literal(KR_FLOAT_BIAS));
  a.end_literal();
  a.rol(rax, kTagRotation);
  a.lea(ecx, ptr[rax - 2]);
  a.test(cl, 3);
  a.jump_if(Flags::kNotEqual, if_impossible);
  a.ucomisd(number, number);
  a.jump_if(Flags::kParity, if_impossible);
}

// It gives the bits in rax.
void write_other_numbers(Assembler& a, const Xbyak::Reg64& value, bool takes_ints, Label done,
                         Label exit) {
  constexpr int kExactBits = 53;
  a.test(value.cvt8(), 7);
  const uint32_t is_no_object = a.skip_if(Flags::kNotEqual);
  a.cmp(byte[value + offsetof(KrObject, kind)], KR_KIND_FLOAT);
  a.jump_if(Flags::kNotEqual, exit);
  a.mov(rax, qword[value + offsetof(Float, value)]);
  a.jump(done);
  a.land(is_no_object);
  if (!takes_ints) {
    return a.jump(exit);
  }
  a.test(value.cvt8(), 1);
  a.jump_if(Flags::kEqual, exit);
  a.mov(rax, value);
  a.sar(rax, kExactBits + 1);
  a.inc(rax);
  a.cmp(rax, 1);
  a.jump_if(Flags::kAbove, exit);
  a.mov(rax, value);
  a.sar(rax, 1);
  a.xorps(xmm15, xmm15);
  a.cvtsi2sd(xmm15, rax);
  a.movq(rax, xmm15);
  a.jump(done);
}

void lower_to_float(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  const Xbyak::Reg64 value = e.registers.read(*node.inputs[0], rcx);
  const Label done = a.make_label();
  const Label exit = e.exit_for(node);
  const bool takes_ints = node.number != 0;
  a.lea(eax, ptr[value - 2]);
  a.test(al, 3);
  a.jump_if(Flags::kNotEqual,
            e.later([=, &a] { write_other_numbers(a, value, takes_ints, done, exit); }));
  decode_immediate(a, value);
  a.bind(done);
  a.movq(e.registers.define_float(), rax);
}

void lower_box(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  const Xbyak::Xmm number = e.registers.read_float(*node.inputs[0], xmm15);
  const Label exit = e.exit_for(node);
  if (node.op == Op::kBox) {
    encode_immediate(a, number, exit);
  } else {
    const Label done = a.make_label();
    encode_immediate(a, number, e.later([=, &a, detour = e.registers.plan_detour(false)] {
      write_moves(a, detour.before);
      copy(a, xmm0, number);
      a.mov(rdi, r15);
      a.call_function(reinterpret_cast<const void*>(&make_boxed_float));
      write_moves(a, detour.after);
      a.test(rax, rax);
      a.jump_if(Flags::kEqual, exit);
      a.jump(done);
    }));
    a.bind(done);
  }
  a.mov(e.registers.define(), rax);
}

}  // namespace

void lower_float_operation(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  switch (node.op) {
    case Op::kFloatRoot:
    case Op::kFloatNegate:
    case Op::kFloatMagnitude:
      return lower_unary(e, node);
    case Op::kIntToFloat: {
      const Xbyak::Reg64 number = e.registers.read(*node.inputs[0], rax);
      const Xbyak::Xmm result = e.registers.define_float();
      a.xorps(result, result);  // or it would wait for the register's old value
      return a.cvtsi2sd(result, number);
    }
    case Op::kFloatToInt: {
      const Xbyak::Xmm number = e.registers.read_float(*node.inputs[0], xmm15);
      return a.cvttsd2si(e.registers.define(), number);
    }
    case Op::kUnbox:
      decode_immediate(a, e.registers.read(*node.inputs[0], rax));
      return a.movq(e.registers.define_float(), rax);
    case Op::kToFloat:
      return lower_to_float(e, node);
    case Op::kBox:
    case Op::kAllocateBox:
      return lower_box(e, node);
    default:
      return lower_arithmetic(e, node);
  }
}

}  // namespace krait::jit
