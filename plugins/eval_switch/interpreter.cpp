// A frame's `backend_state` is the backend that was chosen for it when it came. That need not be
// its owner, which may only have been lent it. If the choice changes, the state becomes null, and
// the frame leaves before its next instruction.
#include "interpreter.h"

#include <semantics/semantics.h>
#include <semantics/tracer.h>

#include <cassert>

namespace krait {
namespace {

using semantics::Activation;
using semantics::Flow;

struct Notes : KrCodeExtra {
  semantics::TraceNotes trace;
};

semantics::TraceNotes& notes_of(KrCode& code) {
  for (KrCodeExtra* extra = code.extras; extra != nullptr; extra = extra->next) {
    if (extra->owner == &switch_backend) {
      return static_cast<Notes*>(extra)->trace;
    }
  }
  const auto destroy = [](KrCodeExtra* self) { delete static_cast<Notes*>(self); };
  auto* notes = new Notes{{code.extras, &switch_backend, destroy}, semantics::TraceNotes(code)};
  code.extras = notes;
  return notes->trace;
}

void reconsider(KrFrame& frame) {
  if (frame.backend_state != backend_for(&frame)) {
    frame.backend_state = nullptr;
  }
}

class Interpreter {
 public:
  Interpreter(Thread& thread, KrInstructionHook hook)
      : thread_(thread),
        frame_(*thread.frame),
        hook_(hook),
        now_(thread, frame_, frame_.stack_depth),
        instruction_(decode(frame_.position)) {}

  KR_ALWAYS_INLINE KrEvent run(KrEvent event) {
    Flow flow = event.kind == KR_EVENT_START ? start(event.value) : resume(event);
    while (true) {
      assert(now_.depth() <= frame_.code->stack_size);
      assert(is_raising(thread_) == (flow.kind == Flow::kRaise || flow.kind == Flow::kReraise));
      uint32_t next = 0;
      switch (flow.kind) {
        case Flow::kNext:
          next = instruction_.next();
          break;
        case Flow::kJump:
          next = instruction_.target();
          count_down_loan();
          break;
        case Flow::kRaise:
        case Flow::kReraise:
          if (const std::optional<uint32_t> handler = unwind(flow.kind == Flow::kRaise)) {
            next = *handler;
            break;
          }
          return stop(KR_EVENT_RAISED);
        case Flow::kCall:
          return stop(KR_EVENT_START);
        case Flow::kReturn:
          return stop(KR_EVENT_RETURNED, now_.pop());
        case Flow::kYield:
          return stop(KR_EVENT_YIELDED, now_.pop());
      }
      if (frame_.backend_state == nullptr) [[unlikely]] {
        return hand_over(next);
      }
      flow = step_to(next);
    }
  }

 private:
  Instruction decode(uint32_t position) const {
    return decode_instruction(frame_.code->bytecode, position);
  }

  semantics::Tracer tracer() {
    notes_ = notes_ != nullptr ? notes_ : &notes_of(*frame_.code);
    return {now_, instruction_, *notes_};
  }

  Flow start(Value previous) {
    frame_.backend_state = const_cast<KrBackend*>(backend_for(&frame_));
    if (previous) {
      instruction_ = decode(previous.small_int());
    }
    return step_to(frame_.position);
  }

  // Turns the event into the outcome of the instruction that the frame has waited in.
  Flow resume(KrEvent event) {
    const bool was_suspended =
        instruction_.opcode == KR_YIELD_VALUE || instruction_.opcode == KR_RETURN_GENERATOR;
    if (was_suspended) {
      reconsider(frame_);  // it was on no thread, so it has not been told
    }
    if (event.kind != KR_EVENT_RAISED) {
      return now_.push(Ref::adopt(event.value));
    }
    if (was_suspended) {
      note_exception(KR_TRACE_THROW);
    }
    return Flow::kRaise;
  }

  KR_ALWAYS_INLINE Flow step_to(uint32_t position) {
    if (hook_ != nullptr) [[unlikely]] {
      KR_TRY(call_hook(decode(position)));
    }
    if (thread_.is_traced) [[unlikely]] {
      return tracer().step_to(position);
    }
    instruction_ = decode(position);
    frame_.position = instruction_.position;
    return semantics::execute(now_, instruction_.opcode, instruction_.argument);
  }

  Status call_hook(Instruction coming) {
    frame_.position = coming.position;
    frame_.stack_depth = now_.depth();
    if (hook_(&thread_, &frame_)) {
      return Ok;
    }
    instruction_ = coming;
    return Error{};
  }

  // A frame that another backend has only lent goes back after so many back edges. A traced one
  // goes an edge early, or not at all: a loan of one is how a backend waits for tracing to end.
  void count_down_loan() {
    uint32_t& edges_left = frame_.backend_word;
    const uint32_t last = thread_.is_traced ? 1 : 0;
    if (instruction_.opcode == KR_JUMP_BACKWARD && edges_left > last && --edges_left == last) {
      frame_.backend_state = nullptr;
    }
  }

  // Where the handler starts, if this frame has one.
  std::optional<uint32_t> unwind(bool is_new) {
    if (is_new) {
      add_traceback(thread_, &frame_);
    }
    note_exception(is_new ? KR_TRACE_RAISE : KR_TRACE_RERAISE);
    const std::optional<uint32_t> handler = semantics::unwind(now_, instruction_.position);
    if (!handler) {
      note_exception(KR_TRACE_UNWIND);
    } else if (thread_.is_traced) {
      tracer().note_handler(*handler);
    }
    return handler;
  }

  void note_exception(KrTraceEvent event) {
    if (thread_.is_traced) [[unlikely]] {
      tracer().note_exception(event);
    }
  }

  KrEvent hand_over(uint32_t position) {
    frame_.backend = nullptr;
    frame_.backend_word = 0;
    frame_.position = position;
    return stop(KR_EVENT_START, Value::from_small_int(instruction_.position));
  }

  KrEvent stop(KrEventKind kind, Ref value = {}) {
    frame_.stack_depth = now_.depth();
    return {value.leak(), kind};
  }

  Thread& thread_;
  KrFrame& frame_;
  const KrInstructionHook hook_;
  Activation now_;
  Instruction instruction_;  // the one in progress
  semantics::TraceNotes* notes_ = nullptr;
};

}  // namespace

KrEvent interpret(KrThread* thread, KrEvent event, const KrBackend* owner, KrInstructionHook hook) {
  thread->frame->backend = owner;
  return Interpreter(*thread, hook).run(event);
}

void reconsider_frames(KrThread* thread, const KrBackend* owner) {
  for (KrFrame* frame = thread->frame; frame != nullptr; frame = frame->caller) {
    if (frame->backend == owner) {
      reconsider(*frame);
    }
  }
}

}  // namespace krait
