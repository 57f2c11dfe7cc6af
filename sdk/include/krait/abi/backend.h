/* An eval backend runs frames. The runtime's driver passes each frame to one, and passes it on
 * when the backend stops, so neither a call nor a change of backend recurses on the native stack.
 */
#ifndef KRAIT_ABI_BACKEND_H
#define KRAIT_ABI_BACKEND_H

#include <krait/abi/frame.h>

typedef enum KrEventKind {
  /* From a backend: `thread->frame` is in portable form, and is to run from its `position`. It is
   * a callee that was just pushed, or a frame that is handed over: its `backend` names the next
   * owner, or is null for the one that `backend_for` gives. `value` may be an int, the position of
   * the instruction that ran last. A `backend_word` other than zero makes it a loan: after that
   * many back edges, the owner should hand the frame over again, at the loop's header. Only the
   * `fallback_backend` may be handed a frame while the thread has an exception.
   *
   * To a backend: run it so. One that cannot start at this instruction lends it to the fallback. A
   * frame that names this backend is to be run although `backend_for` gives another. */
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

/* The service "eval". Every function is called with the GIL. */
struct KrBackend {
  KrService service;
  const char* name;

  /* Called once, before any other. False, with an exception, on failure. */
  bool (*start)(KrThread* thread);

  /* Runs `thread->frame`, which is in portable form or was left waiting for a callee by this
   * backend. The event returned is about whichever frame is `thread->frame` by then: a backend may
   * push frames by itself, and may leave those that it pushed. */
  KrEvent (*run)(KrThread* thread, KrEvent event);

  /* The rest are optional: each may be null, or lie past the table's size. */

  /* This thread, which may not be the calling one, has become traced, or `backend_for` has changed
   * its answer. Frames that should not stay leave at their next instruction. It cannot fail. */
  void (*reconsider)(KrThread* thread);

  /* For `--stats` and `krait.stats()`: a new dict of tables. A table is a list of rows, each a dict
   * with the same keys. Null, with an exception, on failure. */
  KrValue (*statistics)(KrThread* thread);

  /* For `krait.operations()`: a new table of what the backend has made of this code, or None. A row
   * may have any keys: docs/backends.md lists those that `krait.disassemble` lays out. Null, with
   * an exception, on failure. */
  KrValue (*describe)(KrThread* thread, KrCode* code);

  /* `f_locals` is about to overwrite a variable of a frame that this backend owns. The old value
   * stays alive for as long as the frame. It cannot fail, and must run no Python code. */
  void (*before_variable_write)(const KrFrame* frame, uint32_t variable);
};

#define KR_EVAL_SERVICE \
  { "eval", 1, sizeof(KrBackend) }

/* The service "fallback" names the backend that the others lend frames to. That one can start at
 * any instruction, runs at least one before it hands a frame back, takes frames that are raising,
 * and reports the events of traced threads. */
typedef struct KrFallbackService {
  KrService service;
  const KrBackend* backend;
} KrFallbackService;

#define KR_FALLBACK_SERVICE \
  { "fallback", 1, sizeof(KrFallbackService) }

/* Called before each instruction. The frame is in portable form, with a true `position` and
 * `stack_depth`, and must stay as it is. False, with an exception, makes the instruction raise. */
typedef bool (*KrInstructionHook)(KrThread* thread, KrFrame* frame);

/* The service "interpreter", from the plugin `eval_switch`: its loop, for another backend to build
 * on. Each function does the work of the KrBackend entry of its name, on behalf of `owner`. */
typedef struct KrInterpreterService {
  KrService service;
  bool (*start)(KrThread* thread);
  /* `hook` may be null. */
  KrEvent (*run)(KrThread* thread, KrEvent event, const KrBackend* owner, KrInstructionHook hook);
  void (*reconsider)(KrThread* thread, const KrBackend* owner);
} KrInterpreterService;

#define KR_INTERPRETER_SERVICE \
  { "interpreter", 1, sizeof(KrInterpreterService) }

#endif
