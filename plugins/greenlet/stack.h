// Native stacks for greenlets. Only the pages that one has touched take memory. The GIL guards all.
#pragma once

#include <cstddef>
#include <memory>

namespace krait::greenlet {

struct Stack {
  // A sanitizer's frames are several times as large.
#ifdef KRAIT_SANITIZE
  static constexpr size_t kSize = size_t{16} << 20;
#else
  static constexpr size_t kSize = size_t{4} << 20;
#endif
  static constexpr size_t kGuardSize = size_t{64} << 10;
  static constexpr size_t kReserve = kSize / 16;  // for native code, between two checks

  char* top() const {
    return bottom + kSize;
  }
  char* limit() const {
    return bottom + kGuardSize + kReserve;
  }

  char* bottom = nullptr;  // where the guard is
  bool is_guarded = false;
  Stack* next_free = nullptr;
};

struct GiveBack {
  void operator()(Stack* stack) const;
};

using OwnedStack = std::unique_ptr<Stack, GiveBack>;

// Null if memory runs out.
OwnedStack take_stack();
// Makes the lowest pages fault. Call it each time before running on the stack.
void guard(Stack& stack);

}  // namespace krait::greenlet
