// Loads and stores.
#include "x64/emitter.h"

namespace krait::jit {
namespace {

using namespace Xbyak::util;

// Only a load may have constants for both.
Xbyak::Address address_of(Emitter& e, const Node& node) {
  const Node& base = *node.inputs[0];
  Xbyak::RegExp place = e.registers.read(base, rcx) + node.number;
  if (node.scale != 0) {
    place =
        place + e.registers.read(*node.inputs.back(), base.is_constant() ? rax : rcx) * node.scale;
  }
  return sized_address(place, node.width);
}

}  // namespace

Xbyak::Address sized_address(const Xbyak::RegExp& place, uint8_t width) {
  return Xbyak::AddressFrame(width * 8)[place];
}

void lower_load(Emitter& e, const Node& node) {
  const Xbyak::Address source = address_of(e, node);
  if (node.is_float) {
    return e.a.movsd(e.registers.define_float(), source);
  }
  const Xbyak::Reg64 result = e.registers.define();
  if (node.width == 1) {
    e.a.movzx(result.cvt32(), source);
  } else if (node.width == 4) {
    e.a.movsxd(result, source);
  } else {
    e.a.mov(result, source);
  }
}

void lower_store(Emitter& e, const Node& node) {
  const Xbyak::Address target = address_of(e, node);
  const Node& value = *node.inputs[1];
  if (value.is_float) {
    e.a.movsd(target, e.registers.read_float(value, xmm15));
  } else if (is_small_constant(value)) {
    e.a.mov(target, value.number);
  } else {
    e.a.mov(target, e.registers.read(value, rax).changeBit(node.width * 8));
  }
}

}  // namespace krait::jit
