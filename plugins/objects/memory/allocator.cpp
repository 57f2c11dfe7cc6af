// Raw memory. It comes from mimalloc, except where a sanitizer must watch each block.
#include <malloc.h>
#include <mimalloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "model.h"

namespace krait {
namespace {

size_t blocks_taken = 0;

#ifdef KRAIT_SANITIZE

constexpr auto system_allocate = std::malloc;
constexpr auto system_reallocate = std::realloc;
constexpr auto system_free = std::free;
constexpr auto system_size = malloc_usable_size;

// A test may have asked for one allocation to fail.
bool may_grant(size_t /*size*/) {
  int64_t& left = world().allocations_until_failure;
  return left == 0 || --left != 0;
}

#else

constexpr auto system_allocate = mi_malloc;
constexpr auto system_reallocate = mi_realloc;
constexpr auto system_free = mi_free;
constexpr auto system_size = mi_usable_size;

// mimalloc reserves address space without committing it, so it grants sizes that could never be
// filled. The C library does not, so it is asked first about a large block.
bool may_grant(size_t size) {
  constexpr size_t kLarge = size_t{1} << 28;
  if (size < kLarge) [[likely]] {
    return true;
  }
  void* volatile probe = std::malloc(size);
  const bool granted = probe != nullptr;
  std::free(probe);
  return granted;
}

#endif

}  // namespace

void* allocate_memory(size_t size) {
  void* block = may_grant(size) ? system_allocate(size) : nullptr;
  blocks_taken += block != nullptr ? 1 : 0;
  return block;
}

void* reallocate_memory(void* memory, size_t size) {
  if (memory == nullptr) {
    return allocate_memory(size);
  }
  return may_grant(size) ? system_reallocate(memory, size) : nullptr;
}

void free_memory(void* memory) {
  blocks_taken -= memory != nullptr ? 1 : 0;
  system_free(memory);
}

size_t usable_size(void* memory) {
  return system_size(memory);
}

size_t count_blocks() {
  size_t count = blocks_taken;
  for (const BlockCache& cache : world().caches) {
    count -= cache.count;
  }
  return count;
}

void zero_memory(char* memory, size_t size) {
  constexpr size_t kWorthACall = 256 * 1024;
  if (size >= kWorthACall) {
    const auto page = static_cast<size_t>(getpagesize());
    const size_t head = -reinterpret_cast<uintptr_t>(memory) % page;
    const size_t whole = (size - head) / page * page;
    if (madvise(memory + head, whole, MADV_DONTNEED) == 0) {
      std::memset(memory, 0, head);
      memory += head + whole;
      size -= head + whole;
    }
  }
  std::memset(memory, 0, size);
}

void* allocate_uncached(Thread& thread, size_t size) {
  void* block = allocate_memory(size);
  if (block == nullptr) [[unlikely]] {
    raise_no_memory(thread);
  }
  return block;
}

}  // namespace krait
