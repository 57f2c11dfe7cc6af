// A native stack and the registers that go with it. It knows nothing of Python.
#pragma once

#include "stack.h"

namespace krait::greenlet {

class Fiber {
 public:
  using Body = void (*)();

  // Stands for the stack that the calling thread was born with.
  Fiber() = default;
  // The first jump here calls `body`, which never returns.
  Fiber(OwnedStack stack, Body body);
  Fiber(const Fiber&) = delete;

  // This one is running. It returns when another jumps back; with `is_last`, none may.
  void jump_to(Fiber& target, bool is_last);

 private:
  // What the C++ runtime keeps for each thread, as the Itanium ABI lays it out.
  struct Exceptions {
    void* caught = nullptr;
    unsigned int uncaught = 0;
  };

  static void arrive(void* registers);

  OwnedStack stack_;
  Body body_ = nullptr;
  void* registers_ = nullptr;  // while it is not running
  Exceptions exceptions_;
#ifdef KRAIT_SANITIZE
  void* fake_stack_ = nullptr;
  const void* bottom_ = nullptr;
  size_t size_ = 0;
#endif
};

}  // namespace krait::greenlet
