#include "runtime/operators.h"

#include <layouts/arithmetic.h>
#include <layouts/shortcuts.h>

namespace krait::jit {
namespace {

template <uint32_t kOperation>
KR_ALWAYS_INLINE bool operate_on_immediates(Value left, Value right, Value& result) {
  using namespace arithmetic;
  using Operators = std::tuple<Add, And, FloorDivide, LeftShift, void, Multiply, Remainder, Or,
                               Power, RightShift, Subtract, TrueDivide, Xor>;
  using Chosen = std::tuple_element_t<kOperation % KR_IN_PLACE, Operators>;
  if constexpr (!std::is_void_v<Chosen>) {
    if (are_small_ints(left, right)) {
      return Chosen::ints(left, right, result);
    }
  }
  if constexpr (requires { Chosen::floats(0, 0); }) {
    double first = 0;
    double second = 0;
    return read_number(left, first) && read_number(right, second) &&
           kr_float_to_immediate(Chosen::floats(first, second), &result);
  }
  return false;
}

// If both operands are of one built-in type, nothing but that type's method is asked.
[[gnu::noinline]] Value operate_on_objects(Thread& thread, Value left, Value right, int operation) {
  const Type& type = class_of(left);
  if (&class_of(right) == &type && !type.has(kHeapType | kForeign)) {
    KrNativeBody body = type.special(Special::Add + operation);
    body = body != nullptr ? body : type.special(Special::Add + operation % KR_IN_PLACE);
    const Value operands[] = {left, right};
    if (const Value result =
            body != nullptr ? Value(body(&thread, operands, 2, Value())) : NotImplemented;
        result != NotImplemented) {
      return result;
    }
  }
  return binary_operation(thread, operation, left, right).leak();
}

template <uint32_t kOperation>
Value operate(Thread& thread, Value left, Value right) {
  Value result;
  return operate_on_immediates<kOperation>(left, right, result)
             ? result
             : operate_on_objects(thread, left, right, kOperation);
}

template <uint32_t... kOperations>
constexpr auto list_operators(std::integer_sequence<uint32_t, kOperations...> /*unused*/) {
  return std::array<Operator, sizeof...(kOperations)>{operate<kOperations>...};
}

Value to_bool(Result<bool> truth) {
  return truth.ok() ? Value::from_bool(truth.value()) : Value();
}

}  // namespace

Operator operator_for(uint32_t operation) {
  static constexpr auto kOperators =
      list_operators(std::make_integer_sequence<uint32_t, KR_SUBSCRIPT>());
  return kOperators[operation];
}

Value add_before_store(Thread& thread, const Value* stack, size_t count, uint32_t operation) {
  const Value left = stack[count - 2];
  const Value right = stack[count - 1];
  if (left.is_exact<Str>() && right.is_exact<Str>()) {
    return add_strs(thread, thread.frame, {stack, count}).leak();
  }
  return operation == KR_ADD ? operate<KR_ADD>(thread, left, right)
                             : operate<KR_ADD + KR_IN_PLACE>(thread, left, right);
}

Value compare_values(Thread& thread, Value left, Value right, KrComparison comparison) {
  return compare(thread, comparison, left, right).leak();
}

Value compare_to_bool(Thread& thread, Value left, Value right, KrComparison comparison) {
  if ((comparison == KR_EQUAL || comparison == KR_NOT_EQUAL) && is_compared_by_identity(left) &&
      is_compared_by_identity(right)) {
    return Value::from_bool((left == right) == (comparison == KR_EQUAL));
  }
  return to_bool(compare_as_bool(thread, comparison, left, right));
}

Value truth_of_value(Thread& thread, Value value) {
  if (value.is_bool() || value.is_none()) {
    return Value::from_bool(value == True);
  }
  const Value known = value.is_heap() ? plain_truth_of_object(value) : Value();
  return known ? known : to_bool(is_true(thread, value));
}

Value format_plainly(Thread& thread, Value value) {
  return value.is_exact<Str>() ? Ref(value).leak() : format_value(thread, value, {}).leak();
}

Value power_of_ints(Value base, Value exponent) {
  Value power;
  return arithmetic::Power::ints(base, exponent, power) ? power : Value();
}

double power_of_floats(double base, double exponent) {
  return std::pow(base, exponent);
}

// It has the sign of the divisor.
double remainder_of_floats(double dividend, double divisor) {
  const double rest = std::fmod(dividend, divisor);
  if (rest == 0) {
    return std::copysign(0.0, divisor);
  }
  return (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

Value have_same_text(const Str& left, const Str& right) {
  return Value::from_bool(are_equal_strs(left, right));
}

Value join_two(Thread& thread, Value left, Value right) {
  const Value operands[] = {left, right};
  return heap_type_of(*left.object()).special(Special::Add)(&thread, operands, 2, Value());
}

Value join_pieces(Thread& thread, const Value* pieces, size_t count) {
  return concatenate_strs(thread, {pieces, count}).leak();
}

Value extend_text(Thread& thread, Value left, Value right) {
  Ref text = Ref::adopt(left);
  if (!append_to_str(thread, text, right).ok()) {
    take_exception(thread);
    text.leak();
    return {};
  }
  return text.leak();
}

Value class_of_value(Value value) {
  return class_of(value);
}

Value is_instance_of_one(Value value, Value cls) {
  return check_instance_plainly(class_of(value), cls);
}

Value is_instance_of_any(Value value, const Value* classes, size_t count) {
  return check_instance_of_any_plainly(class_of(value), {classes, count});
}

}  // namespace krait::jit
