// Reading portable bytecode: what the instruction table says, instructions, and exception tables.
#pragma once

#include <krait/abi/bytecode.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace krait {

namespace detail {

struct InstructionFacts {
  const char* name;
  uint8_t caches;
  uint8_t traits;
};

inline constexpr auto kInstructionFacts = [] {
  std::array<InstructionFacts, 256> facts{};
#define KR_INSTRUCTION(name, number, caches, popped, pushed, traits) \
  facts[number] = {#name, caches, traits};
#include <krait/abi/instructions.def>
#undef KR_INSTRUCTION
  return facts;
}();

}  // namespace detail

// Null for a number that is no instruction.
constexpr const char* opcode_name(uint8_t opcode) {
  return detail::kInstructionFacts[opcode].name;
}

constexpr uint32_t cache_units(uint8_t opcode) {
  return detail::kInstructionFacts[opcode].caches;
}

// Whether the instruction has any of the KrInstructionTrait bits in `traits`.
constexpr bool has_trait(uint8_t opcode, uint32_t traits) {
  return (detail::kInstructionFacts[opcode].traits & traits) != 0;
}

constexpr uint32_t popped_by(uint8_t opcode, uint32_t arg) {
  switch (opcode) {
#define KR_INSTRUCTION(name, number, caches, popped, pushed, traits) \
  case number:                                                       \
    return popped;
#include <krait/abi/instructions.def>
#undef KR_INSTRUCTION
    default:
      return 0;
  }
}

constexpr uint32_t pushed_by(uint8_t opcode, uint32_t arg) {
  switch (opcode) {
#define KR_INSTRUCTION(name, number, caches, popped, pushed, traits) \
  case number:                                                       \
    return pushed;
#include <krait/abi/instructions.def>
#undef KR_INSTRUCTION
    default:
      return 0;
  }
}

struct Instruction {
  KrOpcode opcode;
  uint32_t argument;
  uint32_t position;  // its own code unit, after any EXTENDED_ARG

  constexpr uint32_t next() const { return position + 1 + cache_units(opcode); }
  constexpr uint32_t target() const {
    return has_trait(opcode, KR_JUMPS_BACKWARD) ? next() - argument : next() + argument;
  }
};

// The instruction that starts at the code unit `position`, with its EXTENDED_ARG prefixes.
inline Instruction decode_instruction(const uint8_t* bytecode, uint32_t position) {
  uint32_t argument = bytecode[2 * position + 1];
  while (bytecode[2 * position] == KR_EXTENDED_ARG) {
    ++position;
    argument = argument << 8 | bytecode[2 * position + 1];
  }
  return {static_cast<KrOpcode>(bytecode[2 * position]), argument, position};
}

// One entry of an exception table. It covers the code units from `start` up to `end`.
struct ExceptionHandler {
  uint32_t start;
  uint32_t end;
  uint32_t target;
  uint32_t depth;        // how many stack values survive
  bool pushes_position;  // the raising position goes on the stack, below the exception
};

// An inlined comprehension may borrow the slot of a cell variable, and an exception can come just
// outside the range that gives it back. So before a handler runs, a backend does MAKE_CELL for each
// cell or free variable that holds no cell. The exceptions are the handlers of `await` and
// `async for`, which go on inside the comprehension.
inline bool expects_cells(const ExceptionHandler& handler, const uint8_t* bytecode) {
  const KrOpcode opcode = decode_instruction(bytecode, handler.target).opcode;
  return opcode != KR_CLEANUP_THROW && opcode != KR_END_ASYNC_FOR;
}

class ExceptionTableReader {
 public:
  ExceptionTableReader(const uint8_t* table, size_t size) : next_(table), end_(table + size) {}

  std::optional<ExceptionHandler> read() {
    if (next_ == end_) {
      return std::nullopt;
    }
    const uint32_t start = read_number();
    const uint32_t end = start + read_number();
    const uint32_t target = read_number();
    const uint32_t depth_and_flag = read_number();
    return ExceptionHandler{start, end, target, depth_and_flag >> 1, (depth_and_flag & 1) != 0};
  }

  std::optional<ExceptionHandler> find(uint32_t position) {
    std::optional<ExceptionHandler> handler = read();
    while (handler && handler->end <= position) {
      handler = read();
    }
    return handler && handler->start <= position ? handler : std::nullopt;
  }

 private:
  // Six bits a byte, most significant first. Bit 6 says that more follow.
  uint32_t read_number() {
    uint32_t number = 0;
    while (next_ != end_) {
      const uint8_t byte = *next_++;
      number = number << 6 | (byte & 63);
      if ((byte & 64) == 0) {
        break;
      }
    }
    return number;
  }

  const uint8_t* next_;
  const uint8_t* end_;
};

}  // namespace krait
