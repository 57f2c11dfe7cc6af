// Raw memory. It comes from mimalloc, except where a sanitizer must watch each block.
#include <malloc.h>
#include <mimalloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "model.h"

namespace krait {

#ifdef KRAIT_SANITIZE

namespace {

bool is_due_to_fail() {
  int64_t& left = world().allocations_until_failure;
  return left != 0 && --left == 0;
}

}  // namespace

void* allocate_memory(size_t size) {
  return is_due_to_fail() ? nullptr : std::malloc(size);
}
void* reallocate_memory(void* memory, size_t size) {
  return is_due_to_fail() ? nullptr : std::realloc(memory, size);
}
void free_memory(void* memory) {
  std::free(memory);
}
size_t usable_size(void* memory) {
  return malloc_usable_size(memory);
}

#else

namespace {

// mimalloc reserves address space without committing it, so it grants sizes that could never be
// filled. The system's allocator does not, so it is asked first about a large block.
bool is_plausible(size_t size) {
  constexpr size_t kLarge = size_t{1} << 28;
  if (size < kLarge) [[likely]] {
    return true;
  }
  void* volatile probe = std::malloc(size);
  const bool granted = probe != nullptr;
  std::free(probe);
  return granted;
}

}  // namespace

void* allocate_memory(size_t size) {
  return is_plausible(size) ? mi_malloc(size) : nullptr;
}

void* reallocate_memory(void* memory, size_t size) {
  return is_plausible(size) ? mi_realloc(memory, size) : nullptr;
}

void free_memory(void* memory) {
  mi_free(memory);
}
size_t usable_size(void* memory) {
  return mi_usable_size(memory);
}

#endif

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
