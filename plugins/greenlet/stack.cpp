// Stacks are cut from slabs, which are never unmapped.
//
// Each guard splits a slab's mapping, and Linux allows a process some 65,000 mappings. But only a
// stack that is running can overflow. So there is a fixed number of guards, and when all are in use
// the oldest moves to the stack that is about to run.
#include "stack.h"

#include <sys/mman.h>

#include <array>
#include <new>
#include <utility>

#ifdef KRAIT_SANITIZE
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#endif

namespace krait::greenlet {
namespace {

constexpr size_t kStacksInSlab = 16;
constexpr size_t kMostWarmStacks = 32;
constexpr size_t kMostGuards = 16384;

struct Slab {
  std::array<Stack, kStacksInSlab> stacks;
  Slab* next;
};

Slab* slabs = nullptr;
Stack* warm_stacks = nullptr;  // free, and still with their pages
size_t warm_count = 0;
Stack* cold_stacks = nullptr;
std::array<Stack*, kMostGuards> guarded_stacks;
size_t next_guard = 0;

void push(Stack*& list, Stack& stack) {
  stack.next_free = std::exchange(list, &stack);
}

OwnedStack pop(Stack*& list) {
  return OwnedStack(std::exchange(list, list->next_free));
}

bool add_slab() {
  constexpr size_t kSize = kStacksInSlab * Stack::kSize;
  std::unique_ptr<Slab> slab(new (std::nothrow) Slab{.next = slabs});
  void* const memory = slab ? mmap(nullptr, kSize, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)
                            : MAP_FAILED;
  if (memory == MAP_FAILED) {
    return false;
  }
  madvise(memory, kSize, MADV_NOHUGEPAGE);
  // The kernel can join the parts of a mapping again only if it was written to before it was split.
  static_cast<volatile char*>(memory)[kSize - 1] = 0;
#ifdef KRAIT_SANITIZE
  __lsan_register_root_region(memory, kSize);
#endif
  char* bottom = static_cast<char*>(memory);
  for (Stack& stack : slab->stacks) {
    stack.bottom = std::exchange(bottom, bottom + Stack::kSize);
    push(cold_stacks, stack);
  }
  slabs = slab.release();
  return true;
}

bool protect(const Stack& stack, int access) {
  return mprotect(stack.bottom, Stack::kGuardSize, access) == 0;
}

}  // namespace

OwnedStack take_stack() {
  if (warm_stacks != nullptr) {
    --warm_count;
    return pop(warm_stacks);
  }
  return cold_stacks != nullptr || add_slab() ? pop(cold_stacks) : nullptr;
}

void GiveBack::operator()(Stack* stack) const {
#ifdef KRAIT_SANITIZE
  // The outermost calls never returned.
  constexpr size_t kAbandoned = size_t{64} << 10;
  ASAN_UNPOISON_MEMORY_REGION(stack->top() - kAbandoned, kAbandoned);
#endif
  if (warm_count < kMostWarmStacks) {
    ++warm_count;
    push(warm_stacks, *stack);
  } else {
    madvise(stack->bottom, Stack::kSize, MADV_DONTNEED);
    push(cold_stacks, *stack);
  }
}

// If the process has no mapping left for it, `check_stack` still stops recursion in time.
void guard(Stack& stack) {
  if (stack.is_guarded) [[likely]] {
    return;
  }
  Stack* const oldest = std::exchange(guarded_stacks[next_guard], &stack);
  next_guard = (next_guard + 1) % kMostGuards;
  if (oldest != nullptr) {
    protect(*oldest, PROT_READ | PROT_WRITE);
    oldest->is_guarded = false;
  }
  stack.is_guarded = protect(stack, PROT_NONE);
}

}  // namespace krait::greenlet
