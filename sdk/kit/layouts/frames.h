// Threads, and the objects that hold frames.
#pragma once

#include <layouts/callables.h>

namespace krait {

enum Interrupt : uint32_t {
  kCollectionDue = 1 << 0,
  kSignalPending = 1 << 1,
  kGilWanted = 1 << 2,
  kErrorPosted = 1 << 3,
  kStopWanted = 1 << 4,  // the program has ended, and this is a daemon thread
  kValuesDropped = 1 << 5,
  kRollCall = 1 << 6,  // asks for nothing; that it is gone shows that the thread has polled
  kForeignCallPending = 1 << 7
};

enum FrameFlag : uint32_t {
  // Its caller's owner pushed it without leaving `run`, and so may return from it without the
  // driver. Any other backend that looks at this must first clear it, as it takes the frame on.
  kCalledInline = 1 << 0,
  kInGenerator = 1 << 1,
  kFirstInChunk = 1 << 2,
  kHasFrameObject = 1 << 3,
  kHasLocalsMapping = 1 << 4
};

struct ThreadState : Thread {
  int32_t calls_left = 0;     // before the recursion limit
  bool is_in_tracer = false;  // meanwhile `is_traced` is false, but tracing has not ended

  // Frames are bump-allocated from a chain of chunks, so they never move.
  KrValue* frame_top = nullptr;
  KrValue* frame_limit = nullptr;
  struct FrameChunk* chunk = nullptr;

  KrHandledException outermost_handled{};
  std::vector<Value> in_repr;

  Ref first_iteration_hook = None;  // this and the next are for asynchronous generators
  Ref finalizer_hook = None;
  int64_t origin_depth = 0;  // how many frames a new coroutine records

  void* foreign_state = nullptr;  // the foreign heap's own
};

inline ThreadState& state_of(Thread& thread) {
  return static_cast<ThreadState&>(thread);
}

inline void interrupt(Thread& thread, Interrupt reason) {
  __atomic_fetch_or(&thread.interrupts, reason, __ATOMIC_RELAXED);
}

// Beyond `frame_limit` lie so many more words, so that variables can be cleared in one wide sweep.
inline constexpr size_t kFrameSlack = 8;

// Fills in all but the slots. The frame owns the function, and borrows the rest through it.
KR_ALWAYS_INLINE void start_frame(KrFrame& frame, KrFrame* caller, Function& function, Code& code,
                                  uint32_t flags) {
  frame.caller = caller;
  frame.backend = nullptr;
  frame.function = Ref(function).leak();
  frame.code = &code;
  frame.globals = function.globals;
  frame.locals = Value();
  frame.object = Value();
  frame.position = 0;
  frame.stack_depth = 0;
  frame.flags = flags;
  frame.backend_word = 0;
}

// What Python code sees of a frame. If it outlives the call, it takes the frame over.
struct FrameObject : Object {
  static constexpr uint8_t kKind = kFrameKind;

  FrameObject() = default;
  FrameObject(const FrameObject&) = delete;
  ~FrameObject();

  KrFrame* frame = nullptr;
  bool owns_frame = false;
  Ref caller;         // the caller's frame object, once the call has ended
  Ref code;           // kept for as long as `frame` is, even if the collector clears the function
  Ref extra_locals;   // a dict of what was put in `f_locals` under other names than variables'
  Ref former_values;  // a list of what was overwritten there, which a backend may still borrow

  Ref tracer;  // `f_trace`
  bool traces_lines = true;
  bool traces_instructions = false;
  std::optional<KrTraceEvent> event;  // the one being reported

  // The last `f_lineno`, which takes a search of the location table.
  uint32_t known_position = UINT32_MAX;
  int32_t known_line = 0;

  void traverse(Visitor& visit);
  void clear_references();
};

// The common layout of generators, coroutines and asynchronous generators. The frame follows it.
struct Resumable : Object {
  enum State : uint8_t { kCreated, kSuspended, kRunning, kFinished };

  Resumable() = default;
  Resumable(const Resumable&) = delete;
  ~Resumable();

  Ref name;
  Ref qualified_name;
  Ref code;
  Ref origin_or_finalizer;  // a coroutine's `cr_origin`; the hook of a started asynchronous
                            // generator
  KrHandledException handled{};
  State state = kFinished;
  bool is_awaited = false;  // an asynchronous generator is between `asend` and its result
  bool was_closed = false;  // its `aclose` has begun

  KrFrame& frame() { return *reinterpret_cast<KrFrame*>(this + 1); }
  static Resumable& holding(KrFrame& frame) { return reinterpret_cast<Resumable*>(&frame)[-1]; }

  void traverse(Visitor& visit);
  void clear_references();
  bool needs_finalizing() const { return state != kFinished; }

  // Takes over the variables and the function of a frame at RETURN_GENERATOR.
  KR_ALWAYS_INLINE void adopt(const KrFrame& source) {
    const Function& function = Value(source.function).as<Function>();
    name = function.name;
    qualified_name = function.qualified_name;
    code = *source.code;
    state = kCreated;
    KrFrame& own = frame();
    own.caller = nullptr;
    own.backend = source.backend;
    own.backend_state = source.backend_state;
    own.function = source.function;
    own.code = source.code;
    own.globals = source.globals;
    own.locals = source.locals;
    own.object = Value();
    own.position = source.position;
    own.stack_depth = 0;
    own.flags = kInGenerator;
    own.backend_word = source.backend_word;
    for (size_t i = 0; i < source.code->variable_count; ++i) {
      own.slots[i] = source.slots[i];
    }
  }

  // Makes the frame the thread's innermost. The caller has checked `calls_left`.
  void enter(ThreadState& thread) {
    state = kRunning;
    handled.outer = std::exchange(thread.handled, &handled);
    frame().caller = std::exchange(thread.frame, &frame());
    --thread.calls_left;
  }

  void suspend(ThreadState& thread) {
    state = kSuspended;
    thread.handled = handled.outer;
    thread.frame = std::exchange(frame().caller, nullptr);
    frame().flags &= ~kCalledInline;
    ++thread.calls_left;
  }
};

struct Generator : Resumable {
  static constexpr uint8_t kKind = KR_KIND_GENERATOR;
};

struct Coroutine : Resumable {
  static constexpr uint8_t kKind = KR_KIND_COROUTINE;
};

struct AsyncGenerator : Resumable {
  static constexpr uint8_t kKind = KR_KIND_ASYNC_GENERATOR;
};

}  // namespace krait
