// How the machine's state gets from one handler to the next. It is three pointers, which should
// never leave the processor's registers, and each compiler has its own way to that:
//
// - Clang passes them as arguments, and guarantees that each handler jumps to the next.
// - An optimizing GCC makes those jumps too, but would save the arguments around every call. So it
//   is given three registers to keep them in (KRAIT_PINS_REGISTERS), and `State` is empty.
// - Any other build passes them as arguments, and each handler returns to a loop.
#pragma once

#include <layouts/frames.h>

namespace krait::quicken {

struct Operation;

#ifdef KRAIT_PINS_REGISTERS

register Operation* pinned_operation asm("r12");
register KrFrame* pinned_frame asm("r13");
register ThreadState* pinned_thread asm("r14");

// Behaves as the pointer that lies in T's register.
template <class T>
struct Register {
  KR_ALWAYS_INLINE operator T*() const {
    if constexpr (std::is_same_v<T, Operation>) {
      return pinned_operation;
    } else if constexpr (std::is_same_v<T, KrFrame>) {
      return pinned_frame;
    } else {
      return pinned_thread;
    }
  }

  KR_ALWAYS_INLINE void operator=(T* pointer) {
    if constexpr (std::is_same_v<T, Operation>) {
      pinned_operation = pointer;
    } else if constexpr (std::is_same_v<T, KrFrame>) {
      pinned_frame = pointer;
    } else {
      pinned_thread = pointer;
    }
  }

  KR_ALWAYS_INLINE T* operator->() const { return *this; }
  KR_ALWAYS_INLINE void operator++() { *this = *this + 1; }
};

#define KR_STATE_PARAMETERS
#define KR_STATE_RECEIVED
#define KR_STATE_OF(state)

#else

template <class T>
using Register = T*;

#define KR_STATE_PARAMETERS Operation *ip, KrFrame *frame, ThreadState *thread
#define KR_STATE_RECEIVED ip, frame, thread
#define KR_STATE_OF(state) (state).ip, (state).frame, (state).thread

#endif

struct State {
  Register<Operation> ip;  // the current operation
  Register<KrFrame> frame;
  Register<ThreadState> thread;
};

// With this convention a handler saves no register, and its arguments survive the calls it makes.
#if __has_attribute(preserve_none) && defined(__clang__) && !defined(KRAIT_SANITIZE)
#define KR_CONVENTION __attribute__((preserve_none))
#else
#define KR_CONVENTION
#endif

// Runs the current operation, and perhaps those after it. Returns the first that it has not run.
using Handler = Operation*(KR_CONVENTION*)(KR_STATE_PARAMETERS);

// Ends a handler: it leaves the current operation to another one.
#ifdef __clang__
#define KR_GO_TO(handler, state) [[clang::musttail]] return (handler)(KR_STATE_OF(state))
#else
#define KR_GO_TO(handler, state) return (handler)(KR_STATE_OF(state))
#endif

// Ends a handler that has done its operation.
#if defined(__clang__) || defined(KRAIT_PINS_REGISTERS)
#define KR_GO_ON(state) KR_GO_TO((state).ip->handler, state)
#else
#define KR_GO_ON(state) return (state).ip
#endif

}  // namespace krait::quicken
