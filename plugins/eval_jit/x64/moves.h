// Moving several values at once, so that none is overwritten before it has been read.
#pragma once

#include "ir/graph.h"
#include "x64/assembler.h"

namespace krait::jit {

// The general registers have their usual numbers, and those for floats follow.
inline constexpr int kFirstFloatRegister = 16;
inline constexpr int kRegisterCount = 32;

struct Location {
  enum Kind : uint8_t { kRegister, kSpillSlot, kConstant };

  Kind kind;
  int64_t number;  // of the register; of the word above the stack pointer; or the bits

  bool operator==(const Location& other) const = default;
};

struct Move {
  Location target;
  Location source;
};

// It may overwrite rax.
void write_move(Assembler& a, Move move);
// And xmm14. Neither changes the flags.
void write_moves(Assembler& a, std::vector<Move> moves);

}  // namespace krait::jit
