// A code object as text, for comparing with what a test expects.
#pragma once

#include "krait/instructions.h"
#include "support/fake_constants.h"

namespace krait::test {

inline std::vector<Instruction> instructions_of(const FakeCode& code) {
  std::vector<Instruction> instructions;
  for (size_t position = 0; 2 * position < code.bytecode.size();
       position = instructions.back().next()) {
    instructions.push_back(decode_instruction(code.bytecode.data(), position));
  }
  return instructions;
}

// A constant, a name, a variable or a target stands in place of its number.
inline std::string operand_of(const FakeConstants& constants, const FakeCode& code,
                              const Instruction& instruction) {
  auto [opcode, argument, position] = instruction;
  if (has_trait(opcode, KR_USES_CONSTANT)) {
    return constants[code.constants.at(argument)].repr;
  }
  if (opcode == KR_LOAD_GLOBAL || opcode == KR_LOAD_ATTR || opcode == KR_LOAD_SUPER_ATTR) {
    // The plus says that it also pushes the receiver for a call.
    return code.names.at(argument >> (opcode == KR_LOAD_SUPER_ATTR ? 2 : 1)) +
           ((argument & 1) != 0 ? "+" : "");
  }
  if (has_trait(opcode, KR_USES_NAME)) {
    return code.names.at(argument);
  }
  if (opcode == KR_LOAD_FAST_LOAD_FAST || opcode == KR_STORE_FAST_LOAD_FAST ||
      opcode == KR_STORE_FAST_STORE_FAST) {
    return code.variable_names.at(argument >> 4) + " " + code.variable_names.at(argument & 15);
  }
  if (has_trait(opcode, KR_USES_LOCAL | KR_USES_CELL)) {
    return code.variable_names.at(argument);
  }
  if (has_trait(opcode, KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD)) {
    return "@" + std::to_string(instruction.target());
  }
  return has_trait(opcode, KR_HAS_ARGUMENT) ? std::to_string(argument) : "";
}

// Such as "RESUME 0; LOAD_CONST None; RETURN_VALUE".
inline std::string listing(const FakeConstants& constants, const FakeCode& code) {
  std::string text;
  for (const Instruction& instruction : instructions_of(code)) {
    std::string operand = operand_of(constants, code, instruction);
    text += compiler::join({text.empty() ? "" : "; ", opcode_name(instruction.opcode),
                            operand.empty() ? "" : " ", operand});
  }
  return text;
}

inline std::string hexadecimal(const std::vector<uint8_t>& bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (uint8_t byte : bytes) {
    text += {kDigits[byte >> 4], kDigits[byte & 15]};
  }
  return text;
}

}  // namespace krait::test
