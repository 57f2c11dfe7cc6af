// The stack of frames. It is a chain of chunks, so it grows without moving a frame.
#include "frames/frames.h"
#include "model.h"
#include "verifier/verifier.h"

namespace krait {

struct FrameChunk {
  FrameChunk* previous;
  FrameChunk* spare;      // the next one, kept so that calls across the boundary do not allocate
  KrValue* previous_top;  // where the previous chunk had got to
  size_t words;

  KrValue* begin() { return reinterpret_cast<KrValue*>(this + 1); }
  KrValue* end() { return begin() + words; }
};

namespace {

constexpr size_t kChunkWords = 8000;

void free_chain(FrameChunk* chunk) {
  while (chunk != nullptr) {
    free_memory(std::exchange(chunk, chunk->spare));
  }
}

Status enter_next_chunk(ThreadState& thread, size_t words) {
  FrameChunk* current = thread.chunk;
  FrameChunk* next = current != nullptr ? std::exchange(current->spare, nullptr) : nullptr;
  if (next == nullptr || next->words < words) {
    free_chain(next);
    const size_t size = std::max(words, kChunkWords);
    next = static_cast<FrameChunk*>(KR_TRY(
        allocate_uncached(thread, sizeof(FrameChunk) + (size + kFrameSlack) * sizeof(Value))));
    *next = {current, nullptr, nullptr, size};
  }
  next->previous_top = std::exchange(thread.frame_top, next->begin());
  thread.frame_limit = next->end();
  thread.chunk = next;
  return Ok;
}

KR_ALWAYS_INLINE void pop(ThreadState& thread, KrFrame& frame) {
  if ((frame.flags & kFirstInChunk) == 0) [[likely]] {
    thread.frame_top = reinterpret_cast<KrValue*>(&frame);
    return;
  }
  FrameChunk& left = *thread.chunk;
  free_chain(std::exchange(left.spare, nullptr));
  thread.chunk = left.previous;
  thread.chunk->spare = &left;
  thread.frame_top = left.previous_top;
  thread.frame_limit = thread.chunk->end();
}

// A frame whose variables are null. Null on failure.
KR_ALWAYS_INLINE KrFrame* allocate_frame(ThreadState& thread, Function& function) {
  if (thread.calls_left <= 0) [[unlikely]] {
    raise(thread, RecursionError, "maximum recursion depth exceeded");
    return nullptr;
  }
  Code& code = function.code.as<Code>();
  if (!code.is_verified && !verify_code(thread, code).ok()) [[unlikely]] {
    return nullptr;
  }
  const size_t words = code.frame_words;
  uint32_t flags = 0;
  if (static_cast<size_t>(thread.frame_limit - thread.frame_top) < words) [[unlikely]] {
    flags = thread.chunk != nullptr ? uint32_t{kFirstInChunk} : 0;
    if (!enter_next_chunk(thread, words).ok()) {
      return nullptr;
    }
  }
  auto* frame =
      reinterpret_cast<KrFrame*>(std::exchange(thread.frame_top, thread.frame_top + words));
  start_frame(*frame, thread.frame, function, code, flags);
  std::fill_n(frame->slots, kFrameSlack, Value());
  if (code.variable_count > kFrameSlack) {
    std::fill(frame->slots + kFrameSlack, frame->slots + code.variable_count, Value());
  }
  return frame;
}

}  // namespace

KrFrame* push_frame(Thread& thread, Value function, Arguments arguments) {
  ThreadState& state = state_of(thread);
  KrFrame* frame = allocate_frame(state, function.as<Function>());
  if (frame == nullptr) {
    return nullptr;
  }
  if (arguments.size() == static_cast<Code*>(frame->code)->plain_argument_count &&
      !arguments.keywords) [[likely]] {
    KrValue* parameter = frame->slots;
    for (const Value argument : arguments) {
      *parameter++ = Ref(argument).leak();
    }
  } else if (!bind_arguments(thread, *frame, arguments).ok()) {
    release_frame(*frame);
    pop(state, *frame);
    return nullptr;
  }
  --state.calls_left;
  thread.frame = frame;
  return frame;
}

// The frame stays where it is, but is popped as if it were the new chunk's first.
bool extend_frame_stack(ThreadState& thread) {
  KrFrame& frame = *thread.frame;
  if ((frame.flags & (kInGenerator | kFirstInChunk)) != 0) {
    return false;
  }
  if (!enter_next_chunk(thread, 0).ok()) {
    take_exception(thread);
    return false;
  }
  thread.chunk->previous_top = reinterpret_cast<KrValue*>(&frame);
  frame.flags |= kFirstInChunk;
  return true;
}

void release_variables(KrFrame& frame) {
  for (size_t i = frame.code->variable_count; i-- > 0;) {
    replace(frame.slots[i], {});
  }
}

void release_frame(KrFrame& frame) {
  if ((frame.flags & kHasFrameObject) != 0) [[unlikely]] {
    const Ref object = Ref::adopt(std::exchange(frame.object, Value()));
    frame.flags &= ~kHasFrameObject;
    if (object && outlive_call(object.as<FrameObject>(), frame)) {
      return;
    }
  }
  release_variables(frame);
  replace(frame.locals, {});
  replace(frame.function, {});
}

void leave_frame(Thread& thread, KrFrame* frame, KrEventKind how) {
  ThreadState& state = state_of(thread);
  if ((frame->flags & kInGenerator) != 0) {
    Resumable& generator = Resumable::holding(*frame);
    KrFrame* caller = frame->caller;
    generator.suspend(state);
    if (how != KR_EVENT_YIELDED) {
      frame->caller = caller;
      frame->stack_depth = 0;
      finish(generator);
    }
    return;
  }
  thread.frame = frame->caller;
  ++state.calls_left;
  // Finalizers push frames of their own, so this one's memory is given up last.
  release_frame(*frame);
  pop(state, *frame);
}

void traverse_frame(KrFrame& frame, Visitor& visit) {
  visit(frame.function, frame.locals);
  for (size_t i = 0; i < frame.code->variable_count; ++i) {
    visit(frame.slots[i]);
  }
}

void free_frame_stack(ThreadState& thread) {
  free_chain(std::exchange(thread.chunk, nullptr));
  thread.frame_top = nullptr;
  thread.frame_limit = nullptr;
}

const KrBackend* backend_for(const KrFrame* frame) {
  return chosen_backend(*frame->code);
}

Value frame_builtins(const KrFrame* frame) {
  return Value(frame->function).as<Function>().builtins;
}

Value frame_closure(const KrFrame* frame) {
  return Value(frame->function).as<Function>().closure;
}

Ref run_with_locals(Thread& thread, Value function, Value locals) {
  KR_TRY(check_stack(thread));
  KrFrame& frame = *KR_TRY(push_frame(thread, function, {}));
  frame.locals = Ref(locals).leak();
  frame.flags |= kHasLocalsMapping;
  return Ref::adopt(drive(thread, {Value(), KR_EVENT_START}).value);
}

Ref run_code(Thread& thread, Value code, Value globals, Value locals, Value closure) {
  const Ref function = KR_TRY(make_function(thread, code, globals));
  function.as<Function>().closure = closure;
  return run_with_locals(thread, function, locals);
}

}  // namespace krait
