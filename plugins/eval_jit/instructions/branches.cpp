// Jumps, and the tests that lead to them.
#include "instructions/guessing.h"
#include "instructions/instructions.h"
#include "instructions/subscripts.h"
#include "runtime/containers.h"
#include "runtime/operators.h"

namespace krait::jit {
namespace {

Test never(Builder& b) {
  return b.equals(b.word(0), 1);
}

// Neither is made or boxed if their facts show that they differ.
Test are_identical(Builder& b, Entry& left, Entry& right) {
  const Fact other = b.fact(right);
  if (other.is(Fact::kNone | Fact::kBool) && !b.fact(left).may_be(other.forms)) {
    return never(b);
  }
  Node* const first = b.value(left);
  return {Condition::kEqual, first, b.value(right)};
}

bool has_plain_truth(const Type& type) {
  const bool is_always_true =
      type.special(Special::Bool) == nullptr && type.special(Special::Len) == nullptr;
  return is_always_true || (has_size_field(type) && type.special(Special::Bool) == nullptr) ||
         &type == &class_of(None) || &type == &class_of(True) ||
         &type == &type_of_kind(KR_KIND_INT);
}

Node* truth_by_class(Builder& b, const Type& type) {
  if (&type == &class_of(None)) {
    return b.constant(False);
  }
  if (&type == &class_of(True)) {
    return b.value_at(1);
  }
  if (&type == &type_of_kind(KR_KIND_INT)) {
    return b.truth_of(!b.is(b.value_at(1), Value::from_small_int(0)));
  }
  return has_size_field(type) ? b.truth_of(!b.equals(load_size(b, b.value_at(1), type), 0))
                              : b.constant(True);
}

void replace_by_truth(Builder& b, size_t count, Test test) {
  b.replace_top(count, {b.truth_of(test), Hold::kFree});
}

}  // namespace

void test_truth(Builder& b) {
  if (b.fact(b.peek()).is(Fact::kBool)) {
    return;
  }
  if (Node* const number = b.peek().node; number != nullptr && number->is_float) {
    return replace_by_truth(b, 1, {Condition::kFloatNotEqual, number, b.graph.float_constant(0)});
  }
  Guess guess = guess_subject(b, b.peek());
  guess.keep_only(has_plain_truth);
  by_class(
      b, b.peek(), guess,
      [&](const Type& type) {
        b.replace_top(1, {truth_by_class(b, type), Hold::kFree});
      },
      [&] {
        b.replace_top(1,
                      b.call_out(truth_of_value, {b.graph.thread, b.value_at(1)}, Fact::boolean()));
      });
}

void negate_truth(Builder& b) {
  replace_by_truth(b, 1, !b.holds(b.value_at(1)));
}

void test_identity(Builder& b) {
  const Test test = are_identical(b, b.peek(2), b.peek(1));
  replace_by_truth(b, 2, b.argument() == 0 ? test : !test);
}

void test_membership(Builder& b) {
  const Guess container = guess_class(b, b.peek(1), seen_on_right(b));
  const bool is_quick = container.only_class() == &type_of_kind(KR_KIND_DICT) &&
                        is_plain_key(b, b.peek(2), seen_on_left(b));
  const std::vector<Node*> operands = topmost_values(b, 2);
  Node* is_inside = nullptr;
  if (is_quick) {
    narrow_to_kind(b, operands[1], KR_KIND_DICT);
    is_inside = b.call(has_plain_key, {operands[1], operands[0]}, Fact::boolean());
    b.guard(!b.is(is_inside, Value()), Reason::kKey);
  } else {
    is_inside =
        b.call_out(contains_item, {b.graph.thread, operands[1], operands[0]}, Fact::boolean()).node;
  }
  replace_by_truth(b, 2, b.is(is_inside, b.argument() == 0 ? True : False));
}

void jump_if(Builder& b) {
  const Instruction instruction = b.instruction();
  const KrOpcode opcode = instruction.opcode;
  Entry none = b.watched(None);
  const bool tests_bool = opcode == KR_POP_JUMP_IF_TRUE || opcode == KR_POP_JUMP_IF_FALSE;
  const Test test = tests_bool ? b.holds(b.value_at(1)) : are_identical(b, b.peek(), none);
  const bool jumps_if_it_holds = opcode == KR_POP_JUMP_IF_TRUE || opcode == KR_POP_JUMP_IF_NONE;
  b.drop_top(1);
  Builder::divert(b.branch(jumps_if_it_holds ? !test : test), instruction.target());
}

// The walker serves the interrupt, as it runs this instruction.
void poll(Builder& b) {
  b.guard(b.equals(b.load(b.graph.thread, field::kInterrupts), 0), Reason::kInterrupt);
}

}  // namespace krait::jit
