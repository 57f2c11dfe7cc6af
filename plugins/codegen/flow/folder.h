// Constant folding. It works on instructions, so it sees what the tree spells in different ways.
#pragma once

#include "flow/graph.h"

namespace krait::codegen {

// Each `fold_` function looks at the instruction at `position`, and replaces it and its operands if
// those are constants.
class Folder {
 public:
  Folder(Host host, ConstantPool& pool) : host_(host), pool_(pool) {}

  // Decides the branches and tests that a constant feeds.
  void fold_tests(Block& block);

  void fold_tuple(Block& block, int position);
  void fold_collected(Block& block, int position);
  void fold_list_or_set(Block& block, int position);
  void fold_unary(Block& block, int position);
  void fold_binary(Block& block, int position);

 private:
  KrConstant value_of(const Instruction& load) const;
  bool use_small_int(Instruction& load, KrConstant value) const;
  void make_load(Instruction& instruction, KrConstant value);
  bool find_operands(Block& block, int position, size_t count);
  void erase_operands(Block& block, int position) const;

  Host host_;
  ConstantPool& pool_;
  std::vector<KrConstant> operands_;
  int first_operand_ = 0;
};

}  // namespace krait::codegen
