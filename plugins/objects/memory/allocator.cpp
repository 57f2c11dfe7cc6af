// Raw memory. Small blocks come from pools, and large ones from the C library.
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <span>
#include <unordered_set>

#include "memory/allowance.h"
#include "memory/pools.h"
#include "memory/reference_limit.h"
#include "model.h"

namespace krait {
namespace {

size_t blocks_taken = 0;

#ifdef KRAIT_SANITIZE

// The sanitizer must see each block.
constexpr bool kUsesPools = false;

// A test may have asked for one allocation to fail.
bool must_fail() {
  int64_t& left = world().allocations_until_failure;
  return left != 0 && --left == 0;
}

#else

constexpr bool kUsesPools = true;

constexpr bool must_fail() {
  return false;
}

#endif

// The C library gives back only the top of each of its heaps, unless it is asked for more. This
// knows when that is worth asking.
class LargeBlocks {
 public:
  void note_taken(size_t size) {
    const size_t reused = std::min(size, unused_);
    unused_ -= reused;
    in_use_ += size;
    allowance_.note_taken(size - reused);
    if (allowance_.has_grown() && !std::exchange(is_library_patient_, true)) [[unlikely]] {
      make_library_patient();
    }
  }

  // Trimming visits every free block, so it waits until a fair share of the heap is unused.
  void note_freed(size_t size) {
    in_use_ -= size;
    unused_ += size;
    if (allowance_.is_exceeded_by(unused_) && unused_ > in_use_ / 4) {
      trim();
    }
  }

  void shrink() {
    allowance_.forget();
    if (allowance_.is_exceeded_by(unused_)) {
      trim();
    }
  }

 private:
  // By itself it gives back the top of its heap at once, whatever the allowance. These are the
  // values that it would come to after a very large block had been freed.
  static void make_library_patient() {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
  }

  void trim() {
    malloc_trim(0);
    allowance_.note_given(std::exchange(unused_, 0));
  }

  size_t in_use_ = 0;
  size_t unused_ = 0;
  Allowance allowance_;
  bool is_library_patient_ = false;
};

LargeBlocks large_blocks;

// The blocks that are outside the ReferenceLimit. Never destroyed, since objects may die at exit.
std::unordered_set<void*>& plain_blocks = *new std::unordered_set<void*>;

[[gnu::noinline]] void* allocate_large(size_t size) {
  const bool is_refused = must_fail() || !reference_limit.has_room_for(size);
  void* const block = is_refused ? nullptr : std::malloc(size);
  const size_t taken = malloc_usable_size(block);
  large_blocks.note_taken(taken);
  reference_limit.note_taken(taken);
  return block;
}

[[gnu::noinline]] void* allocate_large_plain(size_t size) {
  void* const block = must_fail() ? nullptr : std::malloc(size);
  if (block == nullptr) {
    return nullptr;
  }
  try {
    plain_blocks.insert(block);
  } catch (const std::bad_alloc&) {
    std::free(block);
    return nullptr;
  }
  large_blocks.note_taken(malloc_usable_size(block));
  ++blocks_taken;
  return block;
}

[[gnu::noinline]] void free_large(void* block) {
  const size_t size = malloc_usable_size(block);
  if (size < kLargePlainSize || plain_blocks.erase(block) == 0) {
    reference_limit.note_freed(size);
  }
  std::free(block);
  large_blocks.note_freed(size);
}

void* reallocate_large(void* block, size_t size) {
  const size_t before = malloc_usable_size(block);
  const bool is_refused =
      must_fail() || !reference_limit.has_room_for(size - std::min(size, before));
  void* const moved = is_refused ? nullptr : std::realloc(block, size);
  if (const size_t after = malloc_usable_size(moved); after > before) {
    large_blocks.note_taken(after - before);
    reference_limit.note_taken(after - before);
  } else if (moved != nullptr) {
    large_blocks.note_freed(before - after);
    reference_limit.note_freed(before - after);
  }
  return moved;
}

// Even a block that has shrunk to this size, since a foreign heap knows its own by their address.
constexpr bool belongs_in_pool(size_t size) {
  return kUsesPools && size <= pools::kLargestBlock;
}

[[gnu::noinline]] void* traced(void* block, size_t size) {
  if (block != nullptr && world().memory_tracer != nullptr) {
    world().memory_tracer->note_taken(0, reinterpret_cast<uintptr_t>(block), size);
  }
  return block;
}

KR_ALWAYS_INLINE void free_untraced(void* memory) {
  if (pools::owns(memory)) [[likely]] {
    --blocks_taken;
    pools::free(memory);
  } else if (memory != nullptr) {
    --blocks_taken;
    free_large(memory);
  }
}

// It is apart, so that `free_memory` has no call to save registers for.
[[gnu::noinline]] void free_traced(void* memory) {
  world().memory_tracer->note_freed(0, reinterpret_cast<uintptr_t>(memory));
  free_untraced(memory);
}

void empty_caches() {
  for (BlockCache& cache : world().caches) {
    while (cache.count != 0) {
      free_memory(cache.blocks[--cache.count]);
    }
  }
}

}  // namespace

void* allocate_memory(size_t size) {
  void* const block = belongs_in_pool(size) ? pools::allocate(size) : allocate_large(size);
  blocks_taken += block != nullptr ? 1 : 0;
  return world().memory_tracer == nullptr ? block : traced(block, size);
}

void* allocate_plain_memory(size_t size) {
  return size < kLargePlainSize ? allocate_memory(size) : traced(allocate_large_plain(size), size);
}

void* reallocate_memory(void* memory, size_t size) {
  if (memory == nullptr) {
    return allocate_memory(size);
  }
  if (!pools::owns(memory) && !belongs_in_pool(size)) {
    const auto former = reinterpret_cast<uintptr_t>(memory);
    void* const moved = reallocate_large(memory, size);
    if (moved != nullptr && world().memory_tracer != nullptr) [[unlikely]] {
      world().memory_tracer->note_freed(0, former);
    }
    return traced(moved, size);
  }
  void* const moved = allocate_memory(size);
  if (moved != nullptr) {
    std::memcpy(moved, memory, std::min(size, usable_size(memory)));
    free_memory(memory);
  }
  return moved;
}

void free_memory(void* memory) {
  world().memory_tracer == nullptr ? free_untraced(memory) : free_traced(memory);
}

void set_memory_tracer(MemoryTracer* tracer) {
  empty_caches();
  for (BlockCache& cache : std::span(world().caches).subspan(1)) {
    cache.capacity = tracer == nullptr ? BlockCache::kMostBlocks : 0;
  }
  __atomic_store_n(&world().memory_tracer, tracer, __ATOMIC_RELAXED);
}

size_t usable_size(void* memory) {
  return pools::owns(memory) ? pools::pool_of(memory).block_size : malloc_usable_size(memory);
}

void give_back_unused_memory() {
  empty_caches();
  pools::shrink();
  large_blocks.shrink();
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
