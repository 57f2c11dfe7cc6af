// A small int is the word 2n + 1, so most operators work on the words as they are, and overflow
// just when the result needs more than 63 bits.
#include "instructions/numbers.h"

#include <cfloat>

#include "runtime/operators.h"

namespace krait::jit {
namespace {

constexpr int64_t kLargestExact = int64_t{1} << 53;

Node* doubled(Builder& b, Node* small_int) {
  return b.add(small_int, -1);
}

Node* exact_float_of(Builder& b, Node* small_int) {
  Node* const number = b.untag(small_int);
  b.guard({Condition::kBelow, b.add(number, kLargestExact), b.word(2 * kLargestExact + 1)},
          Reason::kOperand);
  return number->is_constant() ? b.graph.float_constant(static_cast<double>(number->number))
                               : b.compute_float(Op::kIntToFloat, {number});
}

Node* multiply(Builder& b, Node* number, Node* small_int) {
  return b.add(b.compute(Op::kCheckedMultiply, number, doubled(b, small_int)), 1);
}

Node* divide(Builder& b, uint32_t operation, Node* left, Node* right) {
  Node* const divisor = b.untag(right);
  const int64_t known = divisor->is_constant() ? divisor->number : 0;
  if (known > 0 && std::has_single_bit(static_cast<uint64_t>(known))) {
    if (operation == KR_REMAINDER) {
      return b.compute(Op::kAnd, left, b.word(2 * known - 1));
    }
    Node* const distance = b.word(std::countr_zero(static_cast<uint64_t>(known)));
    return b.compute(Op::kOr, b.compute(Op::kShiftRight, left, distance), b.word(1));
  }
  b.guard(!b.equals(divisor, 0), Reason::kOperand);
  if (operation == KR_REMAINDER) {
    return b.tag(b.compute(Op::kRemainder, b.untag(left), divisor));
  }
  Node* const quotient = b.compute(Op::kFloorDivide, b.untag(left), divisor);
  return known > 0 ? b.tag(quotient) : tag_checked(b, quotient);
}

Node* shift(Builder& b, uint32_t operation, Node* left, Node* right) {
  constexpr int64_t kFarthest = 62;
  Node* const distance = b.untag(right);
  b.guard({Condition::kBelow, distance, b.word(kFarthest)}, Reason::kOperand);
  return operation == KR_LEFT_SHIFT
             ? multiply(b, b.compute(Op::kShiftLeft, b.word(1), distance), left)
             : b.compute(Op::kOr, b.compute(Op::kShiftRight, left, distance), b.word(1));
}

Node* raise_to_power(Builder& b, Node* left, Node* right) {
  if (right->is_constant() && right->value() == Value::from_small_int(2)) {
    return multiply(b, b.untag(left), left);
  }
  Node* const power = b.call(power_of_ints, {left, right}, Fact::small_int());
  b.guard(!b.is(power, Value()), Reason::kOverflow);
  return power;
}

Node* tagged_result(Builder& b, uint32_t operation, Node* left, Node* right) {
  switch (operation) {
    case KR_ADD:
      return left->is_constant() ? b.compute(Op::kCheckedAdd, right, doubled(b, left))
                                 : b.compute(Op::kCheckedAdd, left, doubled(b, right));
    case KR_SUBTRACT:
      return b.compute(Op::kCheckedSubtract, left, doubled(b, right));
    case KR_MULTIPLY:
      return left->is_constant() ? multiply(b, b.untag(right), left)
                                 : multiply(b, b.untag(left), right);
    case KR_AND:
      return b.compute(Op::kAnd, left, right);
    case KR_OR:
      return b.compute(Op::kOr, left, right);
    case KR_XOR:
      return b.compute(Op::kXor, left, doubled(b, right));
    case KR_LEFT_SHIFT:
    case KR_RIGHT_SHIFT:
      return shift(b, operation, left, right);
    case KR_POWER:
      return raise_to_power(b, left, right);
    default:
      return divide(b, operation, left, right);
  }
}

void check_not_zero(Builder& b, Node* divisor) {
  if (!divisor->is_constant() || std::bit_cast<double>(divisor->number) == 0) {
    b.guard({Condition::kFloatNotEqual, divisor, b.graph.float_constant(0)}, Reason::kOperand);
  }
}

}  // namespace

Node* small_int_of(Builder& b, Entry& entry) {
  Node* const value = b.value(entry);
  narrow_to_small_int(b, value);
  return value;
}

Node* float_of(Builder& b, Entry& entry, uint8_t forms) {
  if (entry.node != nullptr && entry.node->is_float) {
    return entry.node;
  }
  if (forms == OperandFeedback::kSmallInt) {
    return exact_float_of(b, small_int_of(b, entry));
  }
  Node* const value = b.value(entry);
  if (value->is_constant() && value->value().is_exact_float()) {
    return b.graph.float_constant(float_value(value->value()));
  }
  if (forms == OperandFeedback::kImmediateFloat && !b.compilation.has_boxed_floats) {
    narrow_to_immediate_float(b, value);
  }
  return b.fact(value).is(Fact::kImmediateFloat)
             ? b.unbox(value)
             : b.to_float(value, (forms & OperandFeedback::kSmallInt) != 0);
}

Node* tag_checked(Builder& b, Node* number) {
  return b.as_small_int(b.add(b.compute(Op::kCheckedAdd, number, number), 1));
}

Node* check_finite(Builder& b, Node* number) {
  b.guard({Condition::kFloatLessEqual, b.compute_float(Op::kFloatMagnitude, {number}),
           b.graph.float_constant(DBL_MAX)},
          Reason::kOperand);
  return number;
}

bool works_on_ints(uint32_t operation) {
  return operation != KR_MATRIX_MULTIPLY;
}

bool works_on_floats(uint32_t operation) {
  return operation == KR_ADD || operation == KR_SUBTRACT || operation == KR_MULTIPLY ||
         operation == KR_TRUE_DIVIDE || operation == KR_POWER || operation == KR_REMAINDER;
}

Node* operate_on_ints(Builder& b, uint32_t operation, Node* left, Node* right) {
  if (operation == KR_TRUE_DIVIDE) {
    Node* const dividend = exact_float_of(b, left);
    return operate_on_floats(b, operation, dividend, exact_float_of(b, right));
  }
  return b.as_small_int(tagged_result(b, operation, left, right));
}

Node* operate_on_floats(Builder& b, uint32_t operation, Node* left, Node* right) {
  switch (operation) {
    case KR_ADD:
      return b.compute_float(Op::kFloatAdd, {left, right});
    case KR_SUBTRACT:
      return b.compute_float(Op::kFloatSubtract, {left, right});
    case KR_MULTIPLY:
      return b.compute_float(Op::kFloatMultiply, {left, right});
    case KR_TRUE_DIVIDE:
      check_not_zero(b, right);
      return b.compute_float(Op::kFloatDivide, {left, right});
    case KR_POWER:
      return check_finite(b, b.call(power_of_floats, {left, right}));
    default:
      return check_finite(b, b.call(remainder_of_floats, {left, right}));
  }
}

Test compare_numbers(KrComparison comparison, Node* left, Node* right) {
  using enum Condition;
  constexpr Condition kOfInts[] = {kLess, kLessEqual, kEqual, kNotEqual, kGreater, kGreaterEqual};
  constexpr Condition kOfFloats[] = {kFloatLess,     kFloatLessEqual, kFloatEqual,
                                     kFloatNotEqual, kFloatLess,      kFloatLessEqual};
  if (!left->is_float) {
    return {kOfInts[comparison], left, right};
  }
  return comparison >= KR_GREATER ? Test{kOfFloats[comparison], right, left}
                                  : Test{kOfFloats[comparison], left, right};
}

}  // namespace krait::jit
