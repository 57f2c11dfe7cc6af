// How compiled code ends. It is returned in two registers.
#pragma once

#include <layouts/frames.h>

namespace krait::jit {

struct Outcome {
  enum Kind : uint32_t {
    // It returned `value`, released its variables and popped its frame. It has not released the
    // function, which a compiled caller only lends to the frame.
    kEnded,
    // These two leave the frame as KR_EVENT_YIELDED and KR_EVENT_RETURNED would.
    kYielded,
    kFinished,
    // For the rest, all frames are in portable form, and the innermost is to go on.
    kLeft,   // from its position; `value` is as in KR_EVENT_START
    kWaits,  // with `value` as the result of its instruction, or null for an exception
    kLacksRoom,
    kNotCompiled
  };

  Value value;
  Kind kind;
};

// Compiled code is not entered with less than this left of the native stack.
inline constexpr size_t kNativeStackMargin = size_t{96} * 1024;
// The most that the frames of one version's inlined calls and callees may take.
inline constexpr size_t kMostFrameWords = 2000;

inline bool is_native_stack_low(const Thread& thread) {
  constexpr size_t kSlack = 4096;  // so that this is true before compiled code finds it so
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) <
         thread.stack_limit + kNativeStackMargin + kSlack;
}

}  // namespace krait::jit
