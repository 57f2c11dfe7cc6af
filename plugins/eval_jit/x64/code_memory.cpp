#include "x64/code_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

namespace krait::jit {
namespace {

constexpr size_t kAlignment = 64;
constexpr size_t kPageSize = 4096;
constexpr size_t kFlagBytes = kMostCodeBytes / kAlignment;

uint8_t* flags = nullptr;
uint8_t* first_byte = nullptr;
size_t bytes_in_use = 0;

// Sizes by address. Never destroyed, since code objects may be freed as the process exits.
std::map<uint8_t*, size_t>& free_runs() {
  static auto& runs = *new std::map<uint8_t*, size_t>;
  return runs;
}

size_t aligned(size_t size) {
  return (size + kAlignment - 1) / kAlignment * kAlignment;
}

// The last bytes of the first run that fits, so that the run keeps its key.
uint8_t* allocate(size_t size) {
  const auto run =
      std::ranges::find_if(free_runs(), [&](const auto& each) { return each.second >= size; });
  if (run == free_runs().end()) {
    return nullptr;
  }
  run->second -= size;
  uint8_t* const start = run->first + run->second;
  if (run->second == 0) {
    free_runs().erase(run);
  }
  bytes_in_use += size;
  return start;
}

bool protect(std::span<uint8_t> code, int access) {
  const size_t skipped = reinterpret_cast<uintptr_t>(code.data()) % kPageSize;
  return mprotect(code.data() - skipped, skipped + code.size(), access) == 0;
}

}  // namespace

bool reserve_code_memory() {
  void* const start = mmap(nullptr, kFlagBytes + kMostCodeBytes, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED || mprotect(start, kFlagBytes, PROT_READ | PROT_WRITE) != 0) {
    return false;
  }
  flags = static_cast<uint8_t*>(start);
  first_byte = flags + kFlagBytes;
  free_runs().emplace(first_byte, kMostCodeBytes);
  return true;
}

// Only the thread that holds the GIL runs compiled code, so none runs in these pages meanwhile.
std::span<uint8_t> install_code(std::span<const uint8_t> bytes,
                                std::span<const Relocation> relocations) {
  uint8_t* const start = allocate(aligned(bytes.size()));
  if (start == nullptr) {
    return {};
  }
  const std::span<uint8_t> code(start, bytes.size());
  if (!protect(code, PROT_READ | PROT_WRITE)) {
    free_code(code);
    return {};
  }
  std::ranges::copy(bytes, start);
  discard_flag(start) = 0;
  for (const auto& [offset, instruction_end, target] : relocations) {
    const auto address =
        reinterpret_cast<intptr_t>(target != nullptr ? target : &discard_flag(start));
    const auto distance =
        static_cast<int32_t>(address - reinterpret_cast<intptr_t>(start + instruction_end));
    std::memcpy(start + offset, &distance, sizeof distance);
  }
  if (!protect(code, PROT_READ | PROT_EXEC)) {
    free_code(code);
    return {};
  }
  return code;
}

void free_code(std::span<uint8_t> code) {
  size_t size = aligned(code.size());
  bytes_in_use -= size;
  auto& runs = free_runs();
  if (const auto after = runs.find(code.data() + size); after != runs.end()) {
    size += after->second;
    runs.erase(after);
  }
  if (auto before = runs.lower_bound(code.data());
      before != runs.begin() && (--before)->first + before->second == code.data()) {
    before->second += size;
    return;
  }
  try {
    runs.emplace(code.data(), size);
  } catch (const std::bad_alloc&) {
    // Those addresses stay unused.
  }
}

uint8_t& discard_flag(const uint8_t* start) {
  return flags[(start - first_byte) / kAlignment];
}

bool is_in_code_memory(const void* address) {
  return first_byte != nullptr &&
         reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(first_byte) <
             kMostCodeBytes;
}

bool is_within_reach(const void* target) {
  const intptr_t distance =
      reinterpret_cast<intptr_t>(target) - reinterpret_cast<intptr_t>(first_byte);
  return std::abs(distance) < INT32_MAX - static_cast<intptr_t>(2 * kMostCodeBytes);
}

size_t code_bytes_in_use() {
  return bytes_in_use;
}

}  // namespace krait::jit
