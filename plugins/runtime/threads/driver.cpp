// The driver passes frames from one backend to the next. It is a loop, so a chain of calls takes no
// native stack, whichever backends its frames belong to.
#include "runtime.h"

namespace krait {

KrEvent run_frame(Thread& thread, KrEvent event) {
  const KrFrame* const first = thread.frame;
  while (true) {
    const KrBackend* owner = thread.frame->backend;
    event = (owner != nullptr ? owner : runtime.backend)->run(&thread, event);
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
