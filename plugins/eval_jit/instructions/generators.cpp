// Generators and coroutines. A suspended frame is portable, and names the entry point after its
// yield, so each stretch between two yields is compiled by itself.
#include "runtime/generators.h"

#include "instructions/guessing.h"
#include "instructions/instructions.h"
#include "runtime/outcome.h"

namespace krait::jit {
namespace {

Node* entry_after(Builder& b) {
  return b.graph.address(&b.scope().profile.entry_after(b.instruction()));
}

}  // namespace

// The variables go straight to the generator, so an inlined call needs no frame.
void return_generator(Builder& b) {
  Frame& frame = b.frame();
  if (!b.may_guess() || !frame.stack.empty()) {
    return b.exit(Reason::kReturn);
  }
  check_frame_can_end(b);
  if (b.scope().caller == nullptr) {
    b.guard(b.equals(b.load_from_frame(frame, field::kFrameLocals), 0), Reason::kReturn);
  }
  for (uint32_t i = 0; i < frame.variables.size(); ++i) {
    b.value(b.load_variable(frame, i));
  }
  std::vector<Node*> values;
  for (Entry& variable : frame.variables) {
    b.detach(variable);
    values.push_back(b.value(variable));
  }
  const uint8_t kind = generator_kind_of(b.scope().code);
  Node* const generator = b.call(
      make_generator_of, {b.graph.thread, b.function(), entry_after(b), b.put_in_scratch(values)},
      Fact::object(kind));
  b.guard(!b.is(generator, Value()), Reason::kOperand);
  b.remember(generator, field::kResumableState, b.word(Resumable::kCreated));
  std::ranges::fill(frame.variables, b.watched(Value()));
  b.push({generator, Hold::kOwned});
  end_frame(b);
}

void yield_value(Builder& b) {
  Frame& frame = b.frame();
  const size_t depth = frame.stack.size() - 1;
  b.value_at(1);
  b.store_variables(frame);
  for (size_t i = 0; i < depth; ++i) {
    b.store_entry(frame, frame.variables.size() + i, frame.stack[i]);
  }
  Node* const value = b.take(b.peek());
  b.show_position(frame);
  b.store_in_frame(frame, field::kStackDepth, b.word(depth));
  b.store_in_frame(frame, field::kBackendState, entry_after(b));
  b.store_in_frame(frame, field::kBackendWord, b.word(static_cast<int>(Waiting::kSuspended)));
  b.end_with(Op::kReturn, value, Outcome::kYielded);
}

// A coroutine that has not started is its own awaitable.
void get_awaitable(Builder& b) {
  Node* const value = b.value_at(1);
  if (b.fact(value).has_kind(KR_KIND_COROUTINE) && b.may_guess()) {
    return b.guard(b.equals(b.load(value, field::kResumableState), Resumable::kCreated),
                   Reason::kOperand);
  }
  b.replace_top(1, b.call_out(awaitable_of, {b.graph.thread, value, b.word(b.argument())}));
}

// [ receiver | value ]
void send(Builder& b) {
  const std::vector<Node*> operands = topmost_values(b, 2);
  b.graph.scratch_words = std::max<size_t>(b.graph.scratch_words, 1);
  b.replace_top(1,
                b.call_out(send_to, {b.graph.thread, operands[0], operands[1], b.graph.scratch}));
  Node* const has_finished = b.load(b.graph.scratch, field::scratch_word(0));
  Builder::divert(b.branch(b.equals(has_finished, 0)), b.instruction().target());
}

}  // namespace krait::jit
