// Small blocks. All threads share one heap, which the GIL guards, so memory that one has freed
// serves any other.
//
//   arena, 4 MB:  [ descriptors | pool | pool | ... ]      pool, 32 KB:  [ block | block | ... ]
//
// A pool holds blocks of one size, and an empty one can serve any size. Arenas are aligned, so a
// block's address leads to its pool's descriptor. Empty pools go back to the system once they
// exceed an Allowance.
#pragma once

#include "model.h"

namespace krait::pools {

inline constexpr size_t kLargestBlock = 1024;
inline constexpr int kPoolBits = 15;
inline constexpr int kArenaBits = ArenaMap::kArenaBits;
inline constexpr size_t kPoolSize = size_t{1} << kPoolBits;
inline constexpr size_t kArenaSize = size_t{1} << kArenaBits;

struct FreeBlock {
  FreeBlock* next;
};

struct Pool {
  FreeBlock* free_blocks;
  Pool* next;  // a pool that is full is on no list
  Pool* previous;
  uint16_t block_size;
  uint16_t used;    // how many blocks are handed out
  uint16_t carved;  // how many bytes have been cut into blocks; the rest is untouched
  bool is_full;
};

struct PoolList {
  Pool* first;
  Pool* last;
};

// It takes the place of the first pool.
struct Arena {
  Pool pools[kArenaSize / kPoolSize];
  size_t resident;  // how many of them have pages
};

// For each size, the pools that are in use and may have room.
inline PoolList open_pools[kLargestBlock / kSizeClassStep + 1];

inline bool* regions[ArenaMap::kRegionCount];

KR_ALWAYS_INLINE bool owns(const void* block) {
  return ArenaMap{regions}.has(block);
}

KR_ALWAYS_INLINE Arena& arena_of(const void* address) {
  return *reinterpret_cast<Arena*>(reinterpret_cast<uintptr_t>(address) & -kArenaSize);
}

KR_ALWAYS_INLINE Pool& pool_of(const void* block) {
  return arena_of(block).pools[reinterpret_cast<uintptr_t>(block) % kArenaSize >> kPoolBits];
}

// The slow paths of the next two.
Pool* find_room(size_t steps);
void refile(Pool& pool);

// Null if the system has no more memory.
KR_ALWAYS_INLINE void* allocate(size_t size) {
  const size_t steps = round_up_to_step(size) / kSizeClassStep;
  Pool* pool = open_pools[steps].first;
  if (pool == nullptr || pool->free_blocks == nullptr) [[unlikely]] {
    pool = find_room(steps);
    if (pool == nullptr) {
      return nullptr;
    }
  }
  ++pool->used;
  return std::exchange(pool->free_blocks, pool->free_blocks->next);
}

KR_ALWAYS_INLINE void free(void* block) {
  Pool& pool = pool_of(block);
  pool.free_blocks = new (block) FreeBlock{pool.free_blocks};
  if (--pool.used == 0 || pool.is_full) [[unlikely]] {
    refile(pool);
  }
}

// Gives back all but the least allowance.
void shrink();

}  // namespace krait::pools
