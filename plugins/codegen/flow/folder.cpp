#include "flow/folder.h"

#include <algorithm>

namespace krait::codegen {
namespace {

constexpr int kSmallestConstantDisplay = 3;

// `x is None` and a branch on it are one instruction. `position` loads the None.
void fuse_none_test(Block& block, int position) {
  int branch = position + 2;
  if (block.opcode_at(branch) == KR_TO_BOOL) {
    block.instructions[branch++].become(KR_NOP);
  }
  Opcode opcode = block.opcode_at(branch);
  if (opcode != KR_POP_JUMP_IF_FALSE && opcode != KR_POP_JUMP_IF_TRUE) {
    return;
  }
  bool is_negated = block.instructions[position + 1].argument != 0;
  bool jumps_if_none = is_negated == (opcode == KR_POP_JUMP_IF_FALSE);
  block.instructions[position].become(KR_NOP);
  block.instructions[position + 1].become(KR_NOP);
  block.instructions[branch].opcode = jumps_if_none ? KR_POP_JUMP_IF_NONE : KR_POP_JUMP_IF_NOT_NONE;
}

}  // namespace

KrConstant Folder::value_of(const Instruction& load) const {
  return load.opcode == KR_LOAD_CONST ? pool_[load.argument] : host_.integer(load.argument);
}

bool Folder::use_small_int(Instruction& load, KrConstant value) const {
  int64_t number = 0;
  if (host_.kind_of(value) != KR_CONSTANT_INT ||
      !host_.ask<&KrCompileHost::int_value>(value, &number) || number < 0 || number > UINT8_MAX) {
    return false;
  }
  load.become(KR_LOAD_SMALL_INT, static_cast<int>(number));
  return true;
}

void Folder::make_load(Instruction& instruction, KrConstant value) {
  if (!use_small_int(instruction, value)) {
    instruction.become(KR_LOAD_CONST, pool_.add(value));
  }
}

void Folder::fold_tests(Block& block) {
  KrConstant value = 0;  // on top of the stack
  for (int position = 0; position < block.size(); ++position) {
    Instruction& load = block.instructions[position];
    if (load.opcode == KR_LOAD_CONST) {
      value = pool_[load.argument];
      use_small_int(load, value);
    } else if (!load.is(KR_COPY, 1)) {
      value = 0;
    }
    if (value == 0) {
      continue;
    }

    switch (Opcode next = block.opcode_at(position + 1)) {
      case KR_POP_JUMP_IF_FALSE:
      case KR_POP_JUMP_IF_TRUE:
        load.become(KR_NOP);
        [[fallthrough]];
      case kJumpIfFalse:
      case kJumpIfTrue:
        if (host_.is_true(value) == (next == KR_POP_JUMP_IF_TRUE || next == kJumpIfTrue)) {
          block.last().opcode = kJump;
        } else {
          block.last().become(KR_NOP);
        }
        break;
      case KR_IS_OP:
        if (host_.kind_of(value) == KR_CONSTANT_NONE) {
          fuse_none_test(block, position);
        }
        break;
      case KR_TO_BOOL:
        load.become(KR_NOP);
        make_load(block.instructions[position + 1], host_.boolean(host_.is_true(value)));
        break;
      default:
        break;
    }
  }
}

// Fills `operands_`, if the `count` values before `position` are all constants.
bool Folder::find_operands(Block& block, int position, size_t count) {
  first_operand_ = position;
  for (size_t found = 0; found < count;) {
    Opcode opcode = block.opcode_at(--first_operand_);
    if (loads_constant(opcode)) {
      ++found;
    } else if (opcode != KR_NOP) {
      return false;
    }
  }
  operands_.clear();
  for (int each = first_operand_; each < position; ++each) {
    if (block.opcode_at(each) != KR_NOP) {
      operands_.push_back(value_of(block.instructions[each]));
    }
  }
  return true;
}

void Folder::erase_operands(Block& block, int position) const {
  for (int each = first_operand_; each < position; ++each) {
    Instruction& operand = block.instructions[each];
    if (operand.opcode != KR_NOP) {
      operand.become(KR_NOP);
      operand.span = kNoSpan;
    }
  }
}

void Folder::fold_tuple(Block& block, int position) {
  size_t count = block.instructions[position].argument;
  if (count <= kStackItemLimit && find_operands(block, position, count)) {
    erase_operands(block, position);
    make_load(block.instructions[position], host_.tuple(operands_));
  }
}

// A long display is an empty list or set, and a load and an append for each item. `position` is the
// last append, or the conversion to a tuple that follows it.
void Folder::fold_collected(Block& block, int position) {
  bool is_set = block.opcode_at(position) == KR_SET_ADD;
  Opcode build = is_set ? KR_BUILD_SET : KR_BUILD_LIST;
  Opcode append = is_set ? KR_SET_ADD : KR_LIST_APPEND;
  operands_.clear();
  bool expects_append = block.opcode_at(position) != append;
  for (first_operand_ = position - 1; first_operand_ >= 0; --first_operand_) {
    const Instruction& instruction = block.instructions[first_operand_];
    if (instruction.opcode == KR_NOP) {
      continue;
    }
    if (expects_append && instruction.is(build, 0)) {
      std::reverse(operands_.begin(), operands_.end());
      erase_operands(block, position);
      make_load(block.instructions[position],
                host_.collection(is_set ? KR_CONSTANT_FROZENSET : KR_CONSTANT_TUPLE, operands_));
      return;
    }
    if (expects_append ? !instruction.is(append, 1) : !loads_constant(instruction.opcode)) {
      return;
    }
    if (!expects_append) {
      operands_.push_back(value_of(instruction));
    }
    expects_append = !expects_append;
  }
}

// A display that is only searched or iterated over need not be mutable. Any other is filled from
// one constant.
void Folder::fold_list_or_set(Block& block, int position) {
  Instruction& build = block.instructions[position];
  bool is_list = build.opcode == KR_BUILD_LIST;
  size_t count = build.argument;
  Opcode next = block.opcode_at(position + 1);
  bool is_only_read = next == KR_GET_ITER || next == KR_CONTAINS_OP;
  if (count > kStackItemLimit || (count < kSmallestConstantDisplay && !is_only_read)) {
    return;
  }
  if (!find_operands(block, position, count)) {
    if (is_only_read && is_list) {
      build.opcode = KR_BUILD_TUPLE;
    }
    return;
  }

  KrConstant items =
      host_.collection(is_list ? KR_CONSTANT_TUPLE : KR_CONSTANT_FROZENSET, operands_);
  erase_operands(block, position);
  if (is_only_read) {
    make_load(build, items);
    return;
  }
  block.instructions[position - 2].become(build.opcode, 0);
  block.instructions[position - 2].span = build.span;
  make_load(block.instructions[position - 1], items);
  build.become(is_list ? KR_LIST_EXTEND : KR_SET_UPDATE, 1);
}

void Folder::fold_unary(Block& block, int position) {
  if (!find_operands(block, position, 1)) {
    return;
  }
  Instruction& instruction = block.instructions[position];
  KrConstant result = 0;
  if (instruction.opcode == KR_UNARY_NOT) {
    result = host_.boolean(!host_.is_true(operands_[0]));
  } else if (instruction.opcode == KR_UNARY_INVERT) {
    // Inverting a bool warns, which has to wait until it runs.
    if (host_.kind_of(operands_[0]) == KR_CONSTANT_INT) {
      result = host_.ask<&KrCompileHost::fold_unary>(KR_INVERT, operands_[0]);
    }
  } else {
    KrUnaryOperator sign = instruction.opcode == KR_UNARY_NEGATIVE ? KR_NEGATIVE : KR_POSITIVE;
    result = host_.ask<&KrCompileHost::fold_unary>(sign, operands_[0]);
  }
  if (result != 0) {
    erase_operands(block, position);
    make_load(instruction, result);
  }
}

void Folder::fold_binary(Block& block, int position) {
  if (!find_operands(block, position, 2)) {
    return;
  }
  Instruction& instruction = block.instructions[position];
  KrConstant result =
      host_.ask<&KrCompileHost::fold_binary>(instruction.argument, operands_[0], operands_[1]);
  if (result != 0) {
    erase_operands(block, position);
    make_load(instruction, result);
  }
}

}  // namespace krait::codegen
