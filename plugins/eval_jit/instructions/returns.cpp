// The end of a frame: of an inlined call, of the function that was entered, or of a generator.
#include "instructions/inlining.h"
#include "instructions/instructions.h"
#include "runtime/outcome.h"

namespace krait::jit {
namespace {

void load_variables(Builder& b) {
  for (uint32_t i = 0; i < b.frame().variables.size(); ++i) {
    b.load_variable(b.frame(), i);
  }
}

void drop_all(Builder& b, std::vector<Entry> entries) {
  for (; !entries.empty(); entries.pop_back()) {
    b.drop(std::move(entries.back()));
  }
}

// The releases come once the caller is the innermost frame again, as they do in an interpreter.
void return_to_caller(Builder& b) {
  Scope& scope = b.scope();
  if (b.frame().is_pushed) {
    load_variables(b);
    b.pop_real_frame();
  }
  Entry result = b.pop();
  Frame ended = std::move(b.frame());
  b.state.frames.pop_back();
  b.push(std::move(result));
  if (scope.function == nullptr) {
    b.secure(Hold::kWatched);  // its globals may go with the function
  }
  drop_all(b, std::move(ended.stack));
  drop_all(b, std::move(ended.variables));
  b.drop(std::move(ended.function));
  deliver_result(b);
  scope.returns.push_back(finish_path(b));
}

// Finalizers push frames of their own, so this one's memory is given up last.
void leave_compiled_code(Builder& b) {
  Node* const result = b.value_at(1);
  load_variables(b);
  Frame& frame = b.frame();
  std::vector<Entry> variables = std::exchange(frame.variables, {});
  std::vector<Entry> beneath(frame.stack.begin(), frame.stack.end() - 1);
  frame.stack.erase(frame.stack.begin(), frame.stack.end() - 1);
  drop_all(b, std::move(beneath));
  drop_all(b, std::move(variables));
  b.own(b.peek());
  b.store(b.graph.thread, field::kInnermostFrame, b.load_from_frame(frame, field::kCaller));
  b.change_calls_left(1);
  for (const Doomed& doomed : std::exchange(b.state.doomed, {})) {
    b.release(doomed.node, Readiness::kNeedsNone);
  }
  b.store(b.graph.thread, field::kFrameTop, b.graph.frame);
  b.end_with(Op::kReturn, result, Outcome::kEnded);
}

// For a generator, or a frame that is more than its variables.
void leave_frame_to_driver(Builder& b) {
  Frame& frame = b.frame();
  if (frame.stack.size() != 1) {
    return b.exit(Reason::kReturn);
  }
  b.value_at(1);
  b.store_variables(frame);
  b.show_position(frame);
  Node* const result = b.take(b.peek());
  b.store_in_frame(frame, field::kStackDepth, b.word(0));
  b.end_with(Op::kReturn, result, Outcome::kFinished);
}

Test can_end(Builder& b) {
  return {Condition::kNoBits, b.load_from_frame(b.frame(), field::kFrameFlags),
          b.word(kHasFrameObject | kFirstInChunk)};
}

}  // namespace

void check_frame_can_end(Builder& b) {
  if (b.frame().is_pushed) {
    b.guard(can_end(b), b.scope().caller != nullptr ? Reason::kInspected : Reason::kReturn);
  }
}

void end_frame(Builder& b) {
  if (b.is_reachable()) {
    b.scope().caller != nullptr ? return_to_caller(b) : leave_compiled_code(b);
  }
}

void return_value(Builder& b) {
  constexpr uint32_t kSuspends = KR_CODE_GENERATOR | KR_CODE_COROUTINE | KR_CODE_ASYNC_GENERATOR;
  if ((b.scope().code.flags & kSuspends) != 0) {
    // Hand-written bytecode may return without having made the generator.
    if (b.scope().caller != nullptr) {
      return b.exit(Reason::kReturn);
    }
    return leave_frame_to_driver(b);
  }
  if (b.scope().caller == nullptr && b.misses() != 0) {
    Edge seen = b.branch(can_end(b));
    end_frame(b);
    b.resume(std::move(seen));
    return b.is_reachable() ? leave_frame_to_driver(b) : void();
  }
  check_frame_can_end(b);
  end_frame(b);
}

}  // namespace krait::jit
