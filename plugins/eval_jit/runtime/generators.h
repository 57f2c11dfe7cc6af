// Making and resuming generators, and taking the next item of any iterator.
#pragma once

#include "tiers/profile.h"

namespace krait::jit {

inline uint8_t generator_kind_of(const Code& code) {
  if ((code.flags & KR_CODE_COROUTINE) != 0) {
    return KR_KIND_COROUTINE;
  }
  return (code.flags & KR_CODE_ASYNC_GENERATOR) != 0 ? KR_KIND_ASYNC_GENERATOR : KR_KIND_GENERATOR;
}

// Runs `thread.frame`, which was suspended. The event is as from KrBackend's `run`.
KrEvent resume_entered(ThreadState& thread, Ref sent);

// It consumes the variables; or else gives null, with no exception. `body` follows
// RETURN_GENERATOR.
Value make_generator_of(ThreadState& thread, Function& function, EntryPoint& body,
                        const Value* variables);

// ---- These may run any code, and give null for an exception ----

// Absent at the end, as for the next.
Value next_of(ThreadState& thread, Value iterator);
Value next_of_generator(ThreadState& thread, Value generator);
// For a class that has `next_pair`. None, if it has written the two items.
Value next_pair_of(ThreadState& thread, Value iterator, Value* pair);
Value send_to(ThreadState& thread, Value receiver, Value sent, uint64_t& has_finished);
Value awaitable_of(ThreadState& thread, Value value, uint32_t context);

}  // namespace krait::jit
