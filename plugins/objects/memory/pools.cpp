#include "memory/pools.h"

#include <sys/mman.h>

#include <cstdlib>
#include <span>

#include "memory/allowance.h"
#include "memory/reference_limit.h"

namespace krait::pools {
namespace {

// A pool is cut up a little at a time, so that a size that is seldom used touches few pages.
constexpr size_t kCarvedAtOnce = 4096;
// In a heap of so many pools, a new one will be filled, and one call is cheaper than its faults.
constexpr size_t kLargeHeap = 256;

PoolList empty_pools;  // they still have their pages; the first was emptied last
PoolList bare_pools;   // they have none
size_t empty_count = 0;
size_t resident_count = 0;
Allowance allowance;

void insert(PoolList& list, Pool& pool, Pool* previous, Pool* next) {
  pool.previous = previous;
  pool.next = next;
  (previous != nullptr ? previous->next : list.first) = &pool;
  (next != nullptr ? next->previous : list.last) = &pool;
}

void prepend(PoolList& list, Pool& pool) {
  insert(list, pool, nullptr, list.first);
}

void append(PoolList& list, Pool& pool) {
  insert(list, pool, list.last, nullptr);
}

void remove(PoolList& list, const Pool& pool) {
  (pool.previous != nullptr ? pool.previous->next : list.first) = pool.next;
  (pool.next != nullptr ? pool.next->previous : list.last) = pool.previous;
}

char* memory_of(const Pool& pool) {
  Arena& arena = arena_of(&pool);
  return reinterpret_cast<char*>(&arena) + (&pool - arena.pools) * kPoolSize;
}

std::span<Pool> usable_pools(Arena& arena) {
  static_assert(sizeof(Arena) <= kPoolSize);
  return std::span(arena.pools).subspan(1);
}

// ---- Arenas ----

// Null if there is no memory for its region's table.
bool* mark_of(const void* arena) {
  const auto address = reinterpret_cast<uintptr_t>(arena);
  bool*& region = regions[(address >> ArenaMap::kRegionBits) % std::size(regions)];
  if (region == nullptr) {
    region = static_cast<bool*>(std::calloc(ArenaMap::kArenasInRegion, sizeof(bool)));
  }
  return region != nullptr ? &region[(address >> kArenaBits) % ArenaMap::kArenasInRegion] : nullptr;
}

// Maps twice the size, and keeps the highest aligned part, which lies next to the last arena.
char* map_aligned() {
  void* const mapped =
      mmap(nullptr, 2 * kArenaSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) {
    return nullptr;
  }
  char* const low = static_cast<char*>(mapped);
  const size_t excess = reinterpret_cast<uintptr_t>(low) % kArenaSize;
  char* const start = low + kArenaSize - excess;
  munmap(low, start - low);
  if (excess != 0) {
    munmap(start + kArenaSize, excess);
  }
  return start;
}

bool add_arena() {
  char* const memory = map_aligned();
  if (memory == nullptr) {
    return false;
  }
  bool* const mark = mark_of(memory);
  if (mark == nullptr) {
    munmap(memory, kArenaSize);
    return false;
  }
  *mark = true;
  for (Pool& pool : usable_pools(arena_of(memory))) {
    append(bare_pools, pool);
  }
  return true;
}

void remove_arena(Arena& arena) {
  for (const Pool& pool : usable_pools(arena)) {
    remove(bare_pools, pool);
  }
  *mark_of(&arena) = false;
  munmap(&arena, kArenaSize);
}

// ---- Pools that are not in use ----

Pool* take_pool() {
  if (Pool* const pool = empty_pools.first) {
    remove(empty_pools, *pool);
    --empty_count;
    return pool;
  }
  if (!reference_limit.has_room_for(kPoolSize) || (bare_pools.first == nullptr && !add_arena())) {
    return nullptr;
  }
  reference_limit.note_taken(kPoolSize);
  Pool& pool = *bare_pools.first;
  remove(bare_pools, pool);
  ++arena_of(&pool).resident;
  if (++resident_count > kLargeHeap) {
    madvise(memory_of(pool), kPoolSize, MADV_POPULATE_WRITE);  // where it fails, faults do the work
  }
  allowance.note_taken(kPoolSize);
  return &pool;
}

// Takes the pool that has been empty longest, and the neighbours that were emptied right after it.
void give_back_a_run() {
  Pool* lowest = empty_pools.last;
  Pool* highest = lowest;
  for (Pool* pool = lowest; pool != nullptr && pool >= lowest - 1 && pool <= highest + 1;
       pool = empty_pools.last) {
    lowest = std::min(lowest, pool);
    highest = std::max(highest, pool);
    remove(empty_pools, *pool);
    prepend(bare_pools, *pool);
  }
  const size_t count = highest - lowest + 1;
  empty_count -= count;
  resident_count -= count;
  allowance.note_given(count * kPoolSize);
  reference_limit.note_freed(count * kPoolSize);
  Arena& arena = arena_of(lowest);
  arena.resident -= count;
  if (arena.resident == 0) {
    remove_arena(arena);
  } else {
    madvise(memory_of(*lowest), count * kPoolSize, MADV_DONTNEED);
  }
}

void give_back_excess() {
  while (empty_count * kPoolSize > allowance.bytes()) {
    give_back_a_run();
  }
}

// False if no whole block is left to cut.
bool carve(Pool& pool) {
  const size_t size = pool.block_size;
  const size_t count = std::min(kCarvedAtOnce, kPoolSize - pool.carved) / size;
  char* const start = memory_of(pool) + pool.carved;
  for (size_t i = count; i-- > 0;) {
    pool.free_blocks = new (start + i * size) FreeBlock{pool.free_blocks};
  }
  pool.carved += count * size;
  return count != 0;
}

}  // namespace

Pool* find_room(size_t steps) {
  steps = std::max<size_t>(steps, 1);
  PoolList& list = open_pools[steps];
  while (Pool* const pool = list.first) {
    if (pool->free_blocks != nullptr || carve(*pool)) {
      return pool;
    }
    remove(list, *pool);
    pool->is_full = true;
  }
  Pool* const pool = take_pool();
  if (pool != nullptr) {
    *pool = {.block_size = static_cast<uint16_t>(steps * kSizeClassStep)};
    prepend(list, *pool);
    carve(*pool);
  }
  return pool;
}

// A pool that was full goes last, and so gathers more free blocks before its turn. A size keeps its
// only pool, or one block that comes and goes would have it cut up again and again.
void refile(Pool& pool) {
  PoolList& list = open_pools[pool.block_size / kSizeClassStep];
  if (std::exchange(pool.is_full, false)) {
    append(list, pool);
  } else if (list.first != list.last) {
    remove(list, pool);
    prepend(empty_pools, pool);
    if (allowance.is_exceeded_by(++empty_count * kPoolSize)) {
      give_back_excess();
    }
  }
}

void shrink() {
  allowance.forget();
  give_back_excess();
}

}  // namespace krait::pools
