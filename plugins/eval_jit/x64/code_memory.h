// Where machine code lies. No page is ever writable and executable at once, and the mapping is
// private, so the child of a fork has code of its own.
//
//   [ flags: one byte for each 64 of code ][ code ]
#pragma once

#include <cstdint>
#include <span>

namespace krait::jit {

inline constexpr size_t kMostCodeBytes = size_t{64} << 20;

// Four bytes of code that hold a distance from the end of their instruction.
struct Relocation {
  uint32_t offset;
  uint32_t instruction_end;
  const void* target;  // null for the code's own flag
};

// False if the system refuses the addresses.
bool reserve_code_memory();
// Empty if there is no room, or the system refuses executable memory.
std::span<uint8_t> install_code(std::span<const uint8_t> bytes,
                                std::span<const Relocation> relocations);
void free_code(std::span<uint8_t> code);

// Zero until the code that starts here is discarded.
uint8_t& discard_flag(const uint8_t* start);
// A signal handler may ask.
bool is_in_code_memory(const void* address);
// Whether a distance of 32 bits reaches it from any code.
bool is_within_reach(const void* target);
size_t code_bytes_in_use();

}  // namespace krait::jit
