#include "verifier/outline.h"

#include <bit>

namespace krait::verifier {
namespace {

// Small enough that no stack effect overflows.
constexpr uint32_t kLargestArgument = INT32_MAX / 2;

bool is_in_range(const Code& code, const Instruction& instruction) {
  const uint32_t argument = instruction.argument;
  const auto is_between = [&](uint32_t least, uint32_t most) {
    return least <= argument && argument <= most;
  };
  const size_t name_count = code.parts.names.as<Tuple>().size;
  switch (instruction.opcode) {
    case KR_LOAD_CONST:
      return argument < code.parts.constants.as<Tuple>().size;
    case KR_LOAD_GLOBAL:
    case KR_LOAD_ATTR:
      return argument >> 1 < name_count;
    case KR_LOAD_SUPER_ATTR:
      return argument >> 2 < name_count;
    case KR_LOAD_FAST_LOAD_FAST:
    case KR_LOAD_FAST_BORROW_LOAD_FAST_BORROW:
    case KR_STORE_FAST_LOAD_FAST:
    case KR_STORE_FAST_STORE_FAST:
      return std::max(argument >> 4, argument & 15) < code.variable_count;
    case KR_COPY_FREE_VARS:
      return argument == code.free_count && argument != 0;
    case KR_BINARY_OP:
      return argument <= KR_SUBSCRIPT;
    case KR_COMPARE_OP:
      return argument >> 5 <= KR_GREATER_EQUAL;
    case KR_CALL_INTRINSIC_1:
      return is_between(KR_INTRINSIC_PRINT, KR_INTRINSIC_TYPE_ALIAS);
    case KR_CALL_INTRINSIC_2:
      return is_between(1, KR_INTRINSIC_SET_TYPE_PARAMETER_DEFAULT - KR_BINARY_INTRINSICS);
    case KR_SET_FUNCTION_ATTRIBUTE:
      return std::has_single_bit(argument) && argument <= 16;
    case KR_LOAD_COMMON_CONSTANT:
      return argument <= 4;
    case KR_LOAD_SPECIAL:
      return argument <= 3;
    case KR_RAISE_VARARGS:
    case KR_GET_AWAITABLE:
      return argument <= 2;
    case KR_CONVERT_VALUE:
      return is_between(1, 3);
    case KR_BUILD_SLICE:
      return is_between(2, 3);
    case KR_END_ASYNC_FOR:
      return is_between(1, instruction.next());
    case KR_SWAP:
      return is_between(2, kLargestArgument);
    case KR_COPY:
    case KR_LIST_APPEND:
    case KR_LIST_EXTEND:
    case KR_SET_ADD:
    case KR_SET_UPDATE:
    case KR_MAP_ADD:
    case KR_DICT_UPDATE:
    case KR_DICT_MERGE:
      return is_between(1, kLargestArgument);
    default:
      if (has_trait(instruction.opcode, KR_USES_LOCAL | KR_USES_CELL)) {
        return argument < code.variable_count;
      }
      return has_trait(instruction.opcode, KR_USES_NAME) ? argument < name_count
                                                         : argument <= kLargestArgument;
  }
}

void check_alone(const Code& code, const Instruction& instruction) {
  const uint32_t position = instruction.position;
  if (instruction.opcode == KR_CACHE || opcode_name(instruction.opcode) == nullptr) {
    throw Fault{position, nullptr};
  }
  if (instruction.next() > code.unit_count) {
    throw Fault{position, "lacks its caches"};
  }
  for (uint32_t unit = position + 1; unit < instruction.next(); ++unit) {
    if (code.bytecode[2 * unit] != KR_CACHE) {
      throw Fault{position, "lacks its caches"};
    }
  }
  if (!is_in_range(code, instruction)) {
    throw Fault{position, "has an argument that is out of range"};
  }
}

}  // namespace

Outline::Outline(const Code& code) : label_at(code.unit_count + 1, kInside) {
  std::vector<Instruction> jumps;
  for (uint32_t position = 0; position < code.unit_count;) {
    const Instruction instruction = decode_instruction(code.bytecode, position);
    check_alone(code, instruction);
    if (has_trait(instruction.opcode, KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD)) {
      jumps.push_back(instruction);
    }
    label_at[position] = kUnlabelled;
    position = instruction.next();
  }
  label_at.back() = kUnlabelled;
  label_positions.reserve(jumps.size() + 1);
  add_label(0, 0);
  for (const Instruction& jump : jumps) {
    add_label(jump.target(), jump.position);
  }
  read_handlers(code);
}

int32_t Outline::add_label(uint32_t target, uint32_t source) {
  if (target >= label_at.size() - 1 || label_at[target] == kInside) {
    throw Fault{source, "leads to no instruction"};
  }
  if (label_at[target] == kUnlabelled) {
    label_at[target] = static_cast<int32_t>(label_positions.size());
    label_positions.push_back(target);
  }
  return label_at[target];
}

void Outline::read_handlers(const Code& code) {
  ExceptionTableReader table(code.exception_table, code.exception_table_size);
  uint32_t covered = 0;
  while (const std::optional<ExceptionHandler> handler = table.read()) {
    if (handler->start < covered || handler->start >= handler->end ||
        handler->end > code.unit_count || label_at[handler->start] == kInside ||
        label_at[handler->end] == kInside) {
      throw Fault{covered, "is followed by a wrong range in the exception table"};
    }
    add_label(handler->target, handler->start);
    handlers.push_back(*handler);
    covered = handler->end;
  }
}

}  // namespace krait::verifier
