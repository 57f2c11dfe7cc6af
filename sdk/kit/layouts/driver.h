// The driver passes frames from one backend to the next. It is a loop, so a chain of calls takes no
// native stack, whichever backends its frames belong to.
#pragma once

#include <layouts/internals.h>

#include <cassert>

namespace krait {

// Runs the thread's innermost frame until it has returned, yielded or raised, and leaves it.
// `run(backend, event)` gives a backend its turn.
KR_ALWAYS_INLINE KrEvent drive_with(Thread& thread, KrEvent event, auto run) {
  const KrFrame* const first = thread.frame;
  while (true) {
    const KrBackend* owner = thread.frame->backend;
    event = run(owner != nullptr ? *owner : *chosen_backend(*thread.frame->code), event);
    assert(find_fault_in_event(thread, event, false) == nullptr);
    if (event.kind == KR_EVENT_START) {
      event.kind = is_raising(thread) ? KR_EVENT_RAISED : KR_EVENT_START;
      continue;
    }
    KrFrame* ended = thread.frame;
    leave_frame(thread, ended, event.kind);
    if (ended == first) {
      return event;
    }
  }
}

KR_ALWAYS_INLINE KrEvent drive(Thread& thread, KrEvent event) {
  if (world().checked_driver != nullptr) [[unlikely]] {
    return world().checked_driver(thread, event);
  }
  return drive_with(thread, event, [&](const KrBackend& backend, KrEvent given) {
    return backend.run(&thread, given);
  });
}

}  // namespace krait
