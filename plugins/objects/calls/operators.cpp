// The binary, unary and comparison operators: which special methods each tries, and in what order.
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

constexpr const char* kBinarySymbols[] = {
    "+",  "&",  "//",  "<<",  "@",  "*",  "%",  "|",  "** or pow()", ">>",  "-",  "/",  "^",
    "+=", "&=", "//=", "<<=", "@=", "*=", "%=", "|=", "**=",         ">>=", "-=", "/=", "^="};
constexpr const char* kComparisonSymbols[] = {"<", "<=", "==", "!=", ">", ">="};
constexpr KrComparison kMirrored[] = {KR_GREATER,   KR_GREATER_EQUAL, KR_EQUAL,
                                      KR_NOT_EQUAL, KR_LESS,          KR_LESS_EQUAL};

bool is_sequence_operator(const Type& type, Special which) {
  return (type.sequence_operators & sequence_operator_bit(which)) != 0;
}

bool has_numeric(const Type& type, Special which) {
  return type.special(which) != nullptr && !is_sequence_operator(type, which);
}

// A method of one operand may have changed the class of the other, so each call checks anew.
Ref try_special(Thread& thread, Special which, Value self, Value other) {
  return has_special(self, which) ? call_special(thread, which, self, other) : Ref(NotImplemented);
}

Ref try_sequence_operators(Thread& thread, int operation, Value left, Value right) {
  const int plain = operation % KR_IN_PLACE;
  for (const Special which : {Special::Add + operation, Special::Add + plain}) {
    if (is_sequence_operator(class_of(left), which)) {
      return call_special(thread, which, left, right);
    }
  }
  if (is_sequence_operator(class_of(right), Special::RAdd + plain)) {
    return call_special(thread, Special::RAdd + plain, right, left);
  }
  return NotImplemented;
}

// True if the answer is known without calling anything.
bool compare_directly(KrComparison comparison, Value left, Value right, bool& result) {
  if (left.is_small_int() && right.is_small_int()) {
    result = holds(comparison, left.small_int(), right.small_int());
  } else if (left.is_immediate_float() && right.is_immediate_float()) {
    result = holds(comparison, left.immediate_float(), right.immediate_float());
  } else if (comparison == KR_EQUAL && left.is_exact<Str>() && right.is_exact<Str>()) {
    result = left.as<Str>().has_same_text(right.as<Str>());
  } else {
    return false;
  }
  return true;
}

// A named tuple does too.
bool equals_as_tuple(Value value) {
  return value.is_tuple() &&
         class_of(value).special(Special::Eq) == builtin<Tuple>().special(Special::Eq);
}

// Neither operand has an answer.
Ref compare_by_default(Thread& thread, KrComparison comparison, Value left, Value right) {
  if (comparison == KR_EQUAL || comparison == KR_NOT_EQUAL) {
    return Value::from_bool((left == right) == (comparison == KR_EQUAL));
  }
  return raise(thread, TypeError, "'{}' not supported between instances of '{!t}' and '{!t}'",
               kComparisonSymbols[comparison], left, right);
}

}  // namespace

Ref try_binary_specials(Thread& thread, Special forward, Special reflected, Value left,
                        Value right) {
  Type& left_type = class_of(left);
  Type& right_type = class_of(right);
  const bool has_forward = has_numeric(left_type, forward);
  bool has_reflected = &left_type != &right_type && has_numeric(right_type, reflected);

  // A subclass that overrides the reflected method gets the first say.
  if (has_forward && has_reflected && is_subtype(right_type, left_type) &&
      find_in_type(right_type, name_of(reflected)) != find_in_type(left_type, name_of(reflected))) {
    if (Ref result = call_special(thread, reflected, right, left); result != NotImplemented) {
      return result;
    }
    has_reflected = false;
  }
  if (has_forward) {
    if (Ref result = try_special(thread, forward, left, right); result != NotImplemented) {
      return result;
    }
  }
  return has_reflected ? try_special(thread, reflected, right, left) : Ref(NotImplemented);
}

Ref binary_operation(Thread& thread, int operation, Value left, Value right) {
  if (operation == KR_SUBSCRIPT) {
    return get_item(thread, left, right);
  }
  if (operation >= KR_IN_PLACE && has_numeric(class_of(left), Special::Add + operation)) {
    if (Ref result = call_special(thread, Special::Add + operation, left, right);
        result != NotImplemented) {
      return result;
    }
  }
  return resume_operation(thread, operation, Special::Count, left, right);
}

Ref resume_operation(Thread& thread, int operation, Special refused, Value left, Value right) {
  const int plain = operation % KR_IN_PLACE;
  Ref result = NotImplemented;
  if (refused != Special::Add + plain) {
    result = try_binary_specials(thread, Special::Add + plain, Special::RAdd + plain, left, right);
  } else if (&class_of(left) != &class_of(right) &&
             has_numeric(class_of(right), Special::RAdd + plain)) {
    result = call_special(thread, Special::RAdd + plain, right, left);
  }
  if (result == NotImplemented) {
    result = try_sequence_operators(thread, operation, left, right);
  }
  if (result == NotImplemented) {
    return raise(thread, TypeError, "unsupported operand type(s) for {}: '{!t}' and '{!t}'",
                 kBinarySymbols[operation], left, right);
  }
  return result;
}

Ref unary_operation(Thread& thread, KrUnaryOperator operation, Value operand) {
  constexpr const char* kSymbols[] = {"-", "+", "~"};
  if (!has_special(operand, Special::Neg + operation)) {
    return raise(thread, TypeError, "bad operand type for unary {}: '{!t}'", kSymbols[operation],
                 operand);
  }
  return call_special(thread, Special::Neg + operation, operand);
}

Ref compare(Thread& thread, KrComparison comparison, Value left, Value right) {
  KR_TRY(check_stack(thread, " in comparison"));
  const bool right_goes_first =
      &class_of(left) != &class_of(right) && is_subtype(class_of(right), class_of(left));
  if (right_goes_first) {
    Ref result = try_special(thread, Special::Lt + kMirrored[comparison], right, left);
    if (result != NotImplemented) {
      return result;
    }
  }
  Ref result = try_special(thread, Special::Lt + comparison, left, right);
  if (result != NotImplemented) [[likely]] {
    return result;
  }
  return right_goes_first ? compare_by_default(thread, comparison, left, right)
                          : resume_comparison(thread, comparison, left, right);
}

Ref resume_comparison(Thread& thread, KrComparison comparison, Value left, Value right) {
  Ref result = try_special(thread, Special::Lt + kMirrored[comparison], right, left);
  return result != NotImplemented ? std::move(result)
                                  : compare_by_default(thread, comparison, left, right);
}

Result<bool> compare_as_bool(Thread& thread, KrComparison comparison, Value left, Value right) {
  if (bool result = false; compare_directly(comparison, left, right, result)) {
    return result;
  }
  if (comparison == KR_EQUAL && equals_as_tuple(left) && equals_as_tuple(right)) {
    return tuples_equal(thread, left.as<Tuple>(), right.as<Tuple>());
  }
  const Ref result = KR_TRY(compare(thread, comparison, left, right));
  return result.is_bool() ? result == True : is_true(thread, result);
}

Result<bool> equals(Thread& thread, Value left, Value right) {
  if (left == right) {
    return true;
  }
  return compare_as_bool(thread, KR_EQUAL, left, right);
}

}  // namespace krait
