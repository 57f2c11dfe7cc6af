#include "tiers/walker.h"

#include <layouts/shortcuts.h>
#include <semantics/semantics.h>

#include "ir/snapshot.h"
#include "tiers/profile.h"

namespace krait::jit {
namespace {

using semantics::Flow;

class Walker {
 public:
  explicit Walker(ThreadState& thread)
      : thread_(thread),
        frame_(*thread.frame),
        code_(static_cast<Code&>(*frame_.code)),
        now_(thread, frame_, size_t{frame_.stack_depth}),
        instruction_(decode_instruction(code_.bytecode, frame_.position)) {
    frame_.backend = &backend;
  }

  KrEvent start(Value previous) {
    return must_leave() ? hand_over(frame_.position, previous) : run(execute());
  }

  KrEvent resume(Ref result) { return run(result ? complete(std::move(result)) : Flow::kRaise); }

 private:
  bool must_leave() const { return thread_.is_traced || chosen_backend(code_) != &backend; }

  KrEvent run(Flow flow) {
    while (true) {
      switch (flow.kind) {
        case Flow::kNext:
        case Flow::kJump:
          break;
        case Flow::kRaise:
        case Flow::kReraise:
          return unwind(flow.kind == Flow::kRaise);
        case Flow::kCall:
          frame_.backend_word = static_cast<uint32_t>(Waiting::kForResult);
          return stop(KR_EVENT_START);
        case Flow::kReturn:
          return stop(KR_EVENT_RETURNED, now_.pop().leak());
        case Flow::kYield:
          return stop(KR_EVENT_YIELDED, now_.pop().leak());
      }
      const uint32_t next = flow.kind == Flow::kJump ? instruction_.target() : instruction_.next();
      if (instruction_.opcode == KR_JUMP_BACKWARD || must_leave()) {
        return hand_over(next, Value::from_small_int(instruction_.position));
      }
      instruction_ = decode_instruction(code_.bytecode, next);
      flow = execute();
    }
  }

  Flow execute() {
    const auto [opcode, argument, position] = instruction_;
    frame_.position = position;
    if (opcode == KR_YIELD_VALUE || opcode == KR_RETURN_GENERATOR) {
      frame_.backend_word = static_cast<uint32_t>(Waiting::kSuspended);
      frame_.backend_state = opcode == KR_YIELD_VALUE ? entry_after_yield() : nullptr;
    } else if (feedback_source(opcode).kind != FeedbackSource::kNone) {
      record_feedback(thread_, code_, instruction_, now_.topmost(popped_by(opcode, argument)));
    }
    return semantics::execute(now_, opcode, argument);
  }

  EntryPoint* entry_after_yield() {
    try {
      return &ensure_profile(code_).entry_after(instruction_);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  Flow complete(Ref result) {
    switch (static_cast<Waiting>(frame_.backend_word)) {
      case Waiting::kForEffect:
        result.reset();
        now_.drop(1);
        return Flow::kNext;
      case Waiting::kForInitializer:
        return check_initializer_result(thread_, result);
      case Waiting::kForOperator:
        return complete_operator(std::move(result));
      default:
        now_.place(std::move(result));
        if (instruction_.opcode == KR_LOAD_ATTR && (instruction_.argument & 1) != 0) {
          now_.place({});
        }
        return Flow::kNext;
    }
  }

  Flow complete_operator(Ref result) {
    if (result == NotImplemented) {
      result = KR_TRY(resume_refused_operator(thread_, instruction_, now_.peek(2), now_.peek(1)));
    }
    const bool needs_bool =
        instruction_.opcode == KR_COMPARE_OP && wants_bool(instruction_.argument);
    const Flow flow = now_.replace_top(2, std::move(result));
    return needs_bool ? semantics::TO_BOOL(now_, 0) : flow;
  }

  // A traced thread's exceptions are the fallback's to report.
  KrEvent unwind(bool is_new) {
    const KrBackend* const fallback = thread_.is_traced ? fallback_backend(thread_) : nullptr;
    if (is_new && fallback != nullptr) {
      frame_.backend = fallback;
      frame_.backend_word = 1;
      return stop(KR_EVENT_START);
    }
    if (is_new) {
      add_traceback(thread_, &frame_);
    }
    const std::optional<uint32_t> handler = semantics::unwind(now_, instruction_.position);
    return handler ? hand_over(*handler, Value::from_small_int(instruction_.position))
                   : stop(KR_EVENT_RAISED);
  }

  // Through the driver even to this backend, or the native stack would grow with each exit.
  KrEvent hand_over(uint32_t position, Value previous) {
    frame_.backend = nullptr;
    frame_.backend_word = 0;
    frame_.position = position;
    return stop(KR_EVENT_START, previous);
  }

  KrEvent stop(KrEventKind kind, Value value = {}) {
    frame_.stack_depth = now_.depth();
    return {value, kind};
  }

  ThreadState& thread_;
  KrFrame& frame_;
  Code& code_;
  semantics::Activation now_;
  Instruction instruction_;  // the one in progress
};

}  // namespace

KrEvent walk(ThreadState& thread, Value previous) {
  return Walker(thread).start(previous);
}

KrEvent walk_after_waiting(ThreadState& thread, Value result) {
  return Walker(thread).resume(Ref::adopt(result));
}

}  // namespace krait::jit
