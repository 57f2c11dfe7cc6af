// Xbyak, with labels that cost less than its own, and that can stand for each other.
//
//   r15 the thread     rax, rcx, xmm14, xmm15  scratch, within one node
//   r14 the frame      the rest                allocated, and all lost in a compiled call
#pragma once

#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

#include <vector>

#include "x64/code_memory.h"

namespace krait::jit {

// The low bits of a conditional instruction's opcode. The lowest negates.
enum class Flags : uint8_t {
  kOverflow = 0x0,
  kBelow = 0x2,
  kAboveEqual,
  kEqual,
  kNotEqual,
  kBelowEqual,
  kAbove,
  kSign,
  kNoSign,
  kParity,
  kNoParity,
  kLess,
  kGreaterEqual,
  kLessEqual,
  kGreater
};

enum class Label : uint32_t {};

class Assembler : public Xbyak::CodeGenerator {
 public:
  // Writing more throws Xbyak::Error. Only one may exist at a time.
  static constexpr size_t kMostBytes = size_t{1} << 20;

  Assembler();

  uint32_t offset() const { return static_cast<uint32_t>(getSize()); }

  Label make_label();
  // It takes back a jump that would lead just here.
  void bind(Label label);
  void make_alias(Label label, Label target);
  void jump(Label target);
  void jump_if(Flags flags, Label target);

  // A jump over a few bytes, to where `land` is called.
  uint32_t skip_if(Flags flags);
  void land(uint32_t skip);

  // It may overwrite rax.
  void call_function(const void* function);
  void compare_discard_flag_with_zero();
  // For the instruction that is written next, whose last bytes must be this operand.
  Xbyak::Address literal(uint64_t bits);
  void end_literal() { literal_uses_.back().offset = offset() - 4; }
  void load_number(const Xbyak::Reg64& target, int64_t number);

  // Writes four bytes that were left open.
  void patch(uint32_t at, int32_t number);
  // Resolves the labels and appends the literals.
  std::vector<uint8_t> finish();

  std::vector<Relocation> relocations;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct LabelState {
    uint32_t offset = kNone;
    uint32_t alias = kNone;
  };
  struct Use {
    uint32_t offset;  // of four bytes, with which the instruction ends
    uint32_t index;   // of a label, or of a literal
  };

  uint32_t resolve(uint32_t label) const;

  std::vector<LabelState> labels_;
  std::vector<Use> label_uses_;
  std::vector<uint64_t> literals_;
  std::vector<Use> literal_uses_;
  uint32_t end_of_last_jump_ = kNone;
};

}  // namespace krait::jit
