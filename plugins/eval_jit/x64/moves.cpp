#include "x64/moves.h"

#include <algorithm>

namespace krait::jit {
namespace {

using namespace Xbyak::util;

constexpr Location kRax{Location::kRegister, 0};
constexpr Location kAside{Location::kRegister, kFirstFloatRegister + 14};

bool is_float_register(Location location) {
  return location.kind == Location::kRegister && location.number >= kFirstFloatRegister;
}

Xbyak::Reg64 general(Location location) {
  return Xbyak::Reg64(static_cast<int>(location.number));
}

Xbyak::Xmm floating(Location location) {
  return Xbyak::Xmm(static_cast<int>(location.number) - kFirstFloatRegister);
}

Xbyak::Address slot(Location location) {
  return qword[rsp + location.number * sizeof(uint64_t)];
}

void move_to_float_register(Assembler& a, const Xbyak::Xmm& target, Location source) {
  if (source.kind == Location::kConstant) {
    a.movsd(target, a.literal(source.number));
    a.end_literal();
  } else if (source.kind == Location::kSpillSlot) {
    a.movsd(target, slot(source));
  } else if (is_float_register(source)) {
    a.movaps(target, floating(source));
  } else {
    a.movq(target, general(source));
  }
}

void move_to_general_register(Assembler& a, const Xbyak::Reg64& target, Location source) {
  if (source.kind == Location::kConstant) {
    a.load_number(target, source.number);
  } else if (source.kind == Location::kSpillSlot) {
    a.mov(target, slot(source));
  } else if (is_float_register(source)) {
    a.movq(target, floating(source));
  } else {
    a.mov(target, general(source));
  }
}

void move_to_slot(Assembler& a, const Xbyak::Address& target, Location source) {
  if (is_float_register(source)) {
    a.movsd(target, floating(source));
  } else if (source.kind == Location::kRegister) {
    a.mov(target, general(source));
  } else if (source.kind == Location::kConstant &&
             source.number == static_cast<int32_t>(source.number)) {
    a.mov(target, source.number);
  } else {
    write_move(a, {kRax, source});
    a.mov(target, rax);
  }
}

}  // namespace

void write_move(Assembler& a, Move move) {
  if (move.target == move.source) {
    return;
  }
  if (move.target.kind == Location::kSpillSlot) {
    move_to_slot(a, slot(move.target), move.source);
  } else if (is_float_register(move.target)) {
    move_to_float_register(a, floating(move.target), move.source);
  } else {
    move_to_general_register(a, general(move.target), move.source);
  }
}

// When only cycles are left, one is broken by putting a target's value aside.
void write_moves(Assembler& a, std::vector<Move> moves) {
  std::erase_if(moves, [](const Move& move) { return move.target == move.source; });
  const auto is_ready = [&](const Move& move) {
    return std::ranges::count(moves, move.target, &Move::source) == 0;
  };
  while (!moves.empty()) {
    if (const auto ready = std::ranges::find_if(moves, is_ready); ready != moves.end()) {
      write_move(a, *ready);
      moves.erase(ready);
      continue;
    }
    const Location blocked = moves.front().target;
    write_move(a, {kAside, blocked});
    for (Move& move : moves) {
      move.source = move.source == blocked ? kAside : move.source;
    }
  }
}

}  // namespace krait::jit
