/* An eval backend runs frames. The runtime's driver passes each frame to one, and passes it on
 * when the backend stops, so neither a call nor a change of backend recurses on the native stack.
 */
#ifndef KRAIT_ABI_BACKEND_H
#define KRAIT_ABI_BACKEND_H

#include <krait/abi/frame.h>

typedef enum KrEventKind {
  /* From a backend: `thread->frame` is in portable form, and is to run from its `position`. It is
   * a callee that was just pushed, or a frame that is handed over: its `backend` names the next
   * owner, or is null for the default. If the thread has an exception, that owner gets
   * KR_EVENT_RAISED instead. `value` may be an int, the position of the instruction that ran last.
   * A `backend_word` other than zero makes it a loan: after that many back edges, the owner should
   * hand the frame over to the default, at the loop's header. To a backend: run it so. */
  KR_EVENT_START,
  /* From a backend: the frame returned `value`, and its stack is empty. To a backend: the
   * instruction at `position`, a call or a yield, has the result `value`. */
  KR_EVENT_RETURNED,
  /* From a backend: the frame is in portable form, suspended at `position`. To a backend: a
   * generator that the backend itself resumed has yielded `value`. */
  KR_EVENT_YIELDED,
  /* From a backend: the thread's exception has left the frame, whose stack is empty. To a backend:
   * the instruction at `position` raises it. */
  KR_EVENT_RAISED
} KrEventKind;

typedef struct KrEvent {
  KrValue value; /* owned by whoever receives the event */
  KrEventKind kind;
} KrEvent;

/* The service "eval". */
struct KrBackend {
  KrService service;
  const char* name;

  /* Called once, before the first `run`. False, with an exception, on failure. */
  bool (*start)(KrThread* thread);

  /* Runs `thread->frame`, which is in portable form or was left waiting for a callee by this
   * backend. The event returned is about whichever frame is `thread->frame` by then: a backend may
   * push frames by itself, and may leave those that it pushed. */
  KrEvent (*run)(KrThread* thread, KrEvent event);

  /* Optional. `start_statistics` comes before the first `run`; the report goes to stderr. */
  void (*start_statistics)(void);
  void (*report_statistics)(void);

  /* Optional. The thread has become traced, so frames that are under way should be handed over at
   * their next instruction. */
  void (*notice_tracing)(KrThread* thread);
};

#define KR_EVAL_SERVICE \
  { "eval", 1, sizeof(KrBackend) }

#endif
