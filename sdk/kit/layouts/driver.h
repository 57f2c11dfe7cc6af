// The driver passes frames from one backend to the next. It is a loop, so a chain of calls takes no
// native stack, whichever backends its frames belong to.
#pragma once

#include <layouts/internals.h>

namespace krait {

// Runs the thread's innermost frame until it has returned, yielded or raised, and leaves it.
KR_ALWAYS_INLINE KrEvent drive(Thread& thread, KrEvent event) {
  const KrFrame* const first = thread.frame;
  while (true) {
    const KrBackend* owner = thread.frame->backend;
    event = (owner != nullptr ? owner : chosen_backend(*thread.frame->code))->run(&thread, event);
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

}  // namespace krait
