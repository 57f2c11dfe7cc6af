// BINARY_OP, COMPARE_OP and the unary operators: choosing a way from what the operands have been.
#include "runtime/operators.h"

#include <layouts/shortcuts.h>

#include "instructions/inlining.h"
#include "instructions/instructions.h"
#include "instructions/numbers.h"

namespace krait::jit {
namespace {

// True is 1 to arithmetic, as in `count += x > 0`.
void count_bool_as_int(Builder& b, Entry& entry) {
  static_assert((KR_FALSE_BITS >> 2) - 2 == 1 && (KR_TRUE_BITS >> 2) - 2 == 3);
  entry = {b.as_small_int(b.add(b.compute(Op::kShiftRight, entry.node, b.word(2)), -2)),
           Hold::kFree};
}

uint8_t forms_at(Builder& b, size_t distance) {
  const OperandFeedback* const seen = distance == 2 ? seen_on_left(b) : seen_on_right(b);
  return number_forms(b, b.peek(distance), seen != nullptr ? seen->forms : 0);
}

// Finishes the instruction with `operate(left, right)`, on two small ints or two unboxed floats.
// False if the operands have been anything else.
bool operate_on_numbers(Builder& b, bool takes_ints, bool takes_floats, auto operate) {
  const uint8_t left = forms_at(b, 2);
  const uint8_t right = forms_at(b, 1);
  const bool has_ints = (left & right & OperandFeedback::kSmallInt) != 0;
  const bool has_floats = ((left | right) & kFloatForms) != 0;
  if (!b.may_guess() || !are_within(left | right, kPlainNumberForms) || (has_ints && !takes_ints) ||
      (has_floats && !takes_floats)) {
    return false;
  }
  // A float's methods take an int, but two ints must not be taken for floats.
  Edges others;
  Join join(b);
  if (has_ints) {
    const std::vector<Node*> operands = topmost_values(b, 2);
    narrow_to_small_int(b, operands[0], has_floats ? &others : nullptr);
    narrow_to_small_int(b, operands[1], has_floats ? &others : nullptr);
    join.add(b.park(), [&] { b.replace_top(2, {operate(operands[0], operands[1]), Hold::kFree}); });
    merge(b, std::move(others));
  }
  join.add(b.park(), [&] {
    Node* const first = float_of(b, b.peek(2), left);
    Node* const second = float_of(b, b.peek(1), right);
    b.replace_top(2, {operate(first, second), Hold::kFree});
  });
  join.end();
  return true;
}

bool narrow_to_strs(Builder& b) {
  Type* const str = &type_of_kind(KR_KIND_STR);
  if (guess_class(b, b.peek(2), seen_on_left(b)).only_class() != str ||
      guess_class(b, b.peek(1), seen_on_right(b)).only_class() != str) {
    return false;
  }
  for (Node* const operand : topmost_values(b, 2)) {
    narrow_to_kind(b, operand, KR_KIND_STR);
  }
  return true;
}

// The left operand's method, if it is written in Python and has the first say. The operands stay on
// the stack until it has given something other than NotImplemented.
bool call_method_of_left(Builder& b) {
  const Guess left = guess_class(b, b.peek(2), seen_on_left(b));
  Type* const type = left.only_class();
  if (type == nullptr || !type->has(kHeapType)) {
    return false;
  }
  const Guess right = guess_class(b, b.peek(1), seen_on_right(b));
  const auto may_go_first = [&](Type* other) { return other != type && is_subtype(*other, *type); };
  if (right.is_open || std::ranges::any_of(right.classes, may_go_first)) {
    return false;
  }
  const Value method = find_in_type(*type, name_of(first_method_for(*type, b.instruction())));
  const std::optional<CallPlan> plan = plan_call(b, method, 2);
  if (!plan) {
    return false;
  }
  narrow_to_guess(b, b.peek(2), left);
  if (b.is_reachable()) {
    narrow_to_guess(b, b.peek(1), right);
  }
  if (b.is_reachable()) {
    std::vector<Entry> arguments{b.share(b.peek(2)), b.share(b.peek(1))};
    call_function(b, *plan, b.watched(method), std::move(arguments), Waiting::kForOperator);
  }
  return true;
}

}  // namespace

void binary_operation(Builder& b) {
  const uint32_t operation = b.argument() % KR_IN_PLACE;
  if (operation == KR_ADD && b.may_guess() && forms_at(b, 2) == OperandFeedback::kSmallInt &&
      b.fact(b.peek()).is(Fact::kBool)) {
    small_int_of(b, b.peek(2));
    count_bool_as_int(b, b.peek());
  }
  const auto operate = [&](Node* left, Node* right) {
    return left->is_float ? operate_on_floats(b, operation, left, right)
                          : operate_on_ints(b, operation, left, right);
  };
  if (operate_on_numbers(b, works_on_ints(operation), works_on_floats(operation), operate) ||
      call_method_of_left(b)) {
    return;
  }
  if (operation == KR_ADD) {
    return narrow_to_strs(b) ? add_strs(b) : add_anything(b);
  }
  const std::vector<Node*> operands = topmost_values(b, 2);
  b.replace_top(2,
                b.call_out(operator_for(b.argument()), {b.graph.thread, operands[0], operands[1]}));
}

void unary_operation(Builder& b) {
  const bool negates = b.instruction().opcode == KR_UNARY_NEGATIVE;
  const auto* record = b.feedback<SubjectFeedback>();
  const uint8_t forms = number_forms(b, b.peek(), record != nullptr ? record->subject.forms : 0);
  if (b.may_guess() && forms == OperandFeedback::kSmallInt) {
    Node* const left = b.constant(Value::from_small_int(negates ? 0 : -1));
    return b.replace_top(
        1, {operate_on_ints(b, KR_SUBTRACT, left, small_int_of(b, b.peek())), Hold::kFree});
  }
  if (b.may_guess() && negates && are_within(forms, kFloatForms)) {
    return b.replace_top(
        1, {b.compute_float(Op::kFloatNegate, {float_of(b, b.peek(), forms)}), Hold::kFree});
  }
  run_in_place(b);
}

void compare(Builder& b) {
  const KrComparison comparison = comparison_in(b.argument());
  const auto operate = [&](Node* left, Node* right) {
    return b.truth_of(compare_numbers(comparison, left, right));
  };
  if (operate_on_numbers(b, true, true, operate) || call_method_of_left(b)) {
    return;
  }
  if ((comparison == KR_EQUAL || comparison == KR_NOT_EQUAL) && narrow_to_strs(b)) {
    return compare_strs_for_equality(b, comparison == KR_EQUAL);
  }
  const std::vector<Node*> operands = topmost_values(b, 2);
  const bool gives_bool = wants_bool(b.argument());
  b.replace_top(2, b.call_out(gives_bool ? compare_to_bool : compare_values,
                              {b.graph.thread, operands[0], operands[1], b.word(comparison)},
                              gives_bool ? Fact::boolean() : Fact::any_value()));
}

}  // namespace krait::jit
