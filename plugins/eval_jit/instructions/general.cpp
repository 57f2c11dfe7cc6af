// The ways of running an instruction that suit any operands.
#include "instructions/instructions.h"
#include "runtime/calls.h"

namespace krait::jit {

std::vector<Node*> topmost_values(Builder& b, size_t count) {
  std::vector<Node*> values;
  for (size_t distance = count; distance != 0; --distance) {
    values.push_back(b.value_at(distance));
  }
  return values;
}

Entry call_body(Builder& b, KrNativeBody body, std::span<Node* const> arguments) {
  b.prepare_for_other_code();  // which may need the scratch words itself
  return b.call_out(body, {b.graph.thread, b.put_in_scratch(arguments), b.word(arguments.size()),
                           b.constant(Value())});
}

Node* store_operands(Builder& b, size_t count) {
  topmost_values(b, count);
  b.prepare_for_other_code();
  Frame& frame = b.frame();
  const size_t floor = frame.stack.size() - count;
  const size_t bottom = frame.variables.size();
  for (size_t i = floor; i < frame.stack.size(); ++i) {
    b.store_entry(frame, bottom + i, frame.stack[i]);
  }
  for (size_t i = floor; i < frame.stack.size(); ++i) {
    b.detach(frame.stack[i]);
  }
  return b.address_in_frame(frame, field::slot(bottom + floor).offset);
}

void take_results(Builder& b, size_t consumed, size_t count) {
  Frame& frame = b.frame();
  frame.stack.resize(frame.stack.size() - consumed);
  while (count-- > 0) {
    const Field slot = field::slot(frame.variables.size() + frame.stack.size());
    b.push({b.load_from_frame(frame, slot, Fact::value_or_null()), Hold::kOwned});
    b.peek().is_stored = true;
  }
}

void run_in_place(Builder& b) {
  const auto [opcode, argument, position] = b.instruction();
  const size_t count = popped_by(opcode, argument);
  Node* const operands = store_operands(b, count);
  Node* const meaning = b.word(reinterpret_cast<intptr_t>(semantics::meaning_of(opcode)));
  b.call_out(run_meaning, {b.graph.thread, operands, b.word(count), meaning, b.word(argument)});
  take_results(b, count, pushed_by(opcode, argument));
}

}  // namespace krait::jit
