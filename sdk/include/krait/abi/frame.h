/* Code objects, frames and threads: what the object model and the eval backends share. */
#ifndef KRAIT_ABI_FRAME_H
#define KRAIT_ABI_FRAME_H

#include <krait/abi/plugin.h>
#include <krait/abi/value.h>

typedef struct KrBackend KrBackend;
typedef struct KrCodeExtra KrCodeExtra;
typedef struct KrFrame KrFrame;
typedef struct KrHandledException KrHandledException;

/* The head of a backend's private data about one code object. It is destroyed with the code. */
struct KrCodeExtra {
  KrCodeExtra* next;
  const KrBackend* owner;
  void (*destroy)(KrCodeExtra* extra);
};

/* Immutable, apart from `extras`. The formats are CPython 3.14's: see bytecode.h. */
typedef struct KrCode {
  KrObject header;
  KrCodeExtra* extras; /* a list, to which each backend may add one entry */
  const uint8_t* bytecode;
  const uint8_t* exception_table;
  const KrValue* constants;
  const KrValue* names;          /* interned */
  const KrValue* variable_names; /* interned */
  const uint8_t* variable_kinds; /* KrVariableKind */
  uint32_t unit_count;
  uint32_t exception_table_size;
  uint32_t flags; /* KrCodeFlag */
  uint32_t argument_count;
  uint32_t positional_only_count;
  uint32_t keyword_only_count;
  uint32_t variable_count; /* locals, cells and free variables */
  uint32_t stack_size;
} KrCode;

typedef struct KrCell {
  KrObject header;
  KrValue value; /* owned; null if the cell is empty */
} KrCell;

typedef struct KrMethod {
  KrObject header;
  KrValue function;
  KrValue self;
} KrMethod;

/* One call in progress. It lies on its thread's frame stack, or inside a generator.
 *
 *   slots: [ variables: code->variable_count | value stack: up to code->stack_size ]
 *
 * A frame that no backend owns is in *portable form*: every variable, and the first `stack_depth`
 * values of the stack, are owned references or null. While a backend owns a frame, it must keep the
 * variables so, and `position` true whenever other code may run; the stack is its own affair.
 * A suspended generator's frame is in portable form, but still names the backend that ran it. */
struct KrFrame {
  KrFrame* caller;
  const KrBackend* backend; /* the owner, or null */
  void* backend_state;      /* the owner's own */
  KrValue function;
  KrCode* code;
  KrValue globals;   /* a dict, borrowed from the function */
  KrValue locals;    /* the mapping of a module or class body; else null */
  KrValue object;    /* the frame object, if one was asked for; else null */
  uint32_t position; /* the code unit of the instruction in progress, after any EXTENDED_ARG */
  uint32_t stack_depth;
  uint32_t flags;        /* the object model's own */
  uint32_t backend_word; /* the owner's own */
  KrValue slots[];
};

/* What `sys.exception()` gives. Each running generator adds a level. */
struct KrHandledException {
  KrValue exception; /* owned; null or None if there is none at this level */
  KrHandledException* outer;
};

/* The public head of a thread's state. */
typedef struct KrThread {
  KrValue exception; /* the one being raised, owned; else null */
  KrFrame* frame;    /* the innermost */
  KrHandledException* handled;
  uintptr_t stack_limit; /* the lowest address that the native stack may reach */

  /* Not zero when the thread should call `handle_interrupts`. Signal handlers and other threads
   * write it, so read it atomically: at RESUME, at back edges and in long native loops. */
  uint32_t interrupts;

  /* Something watches the thread. A backend then reports to `trace`, or hands frames over. */
  bool is_traced;
  /* Changes whenever an event that nobody heard may have found a listener: see `trace`. */
  uint64_t trace_epoch;

  /* Native code adds one to this while it has data in hand that the program has already written to
   * a stream. At exit, a daemon thread is given time to bring it back to zero. */
  uint32_t unfinished_writes;
} KrThread;

/* What a traced thread reports, numbered as in `sys.monitoring`, and the values that go with it.
 * A report may change the frame's `position` and its stack: that is a debugger's jump. */
typedef enum KrTraceEvent {
  KR_TRACE_START,
  KR_TRACE_RESUME,
  KR_TRACE_RETURN, /* the result */
  KR_TRACE_YIELD,  /* the value */
  KR_TRACE_CALL,   /* the callable, and its first argument or Absent */
  KR_TRACE_LINE,   /* the line's number */
  KR_TRACE_INSTRUCTION,
  KR_TRACE_JUMP,        /* for these three, the destination in bytes */
  KR_TRACE_BRANCH_LEFT, /* not taken */
  KR_TRACE_BRANCH_RIGHT,
  KR_TRACE_STOP_ITERATION, /* for these six, the exception, taken off the thread */
  KR_TRACE_RAISE,
  KR_TRACE_HANDLE,
  KR_TRACE_UNWIND,
  KR_TRACE_THROW,
  KR_TRACE_RERAISE,
  KR_TRACE_NATIVE_RETURN, /* for these two, as for KR_TRACE_CALL */
  KR_TRACE_NATIVE_RAISE
} KrTraceEvent;

#endif
