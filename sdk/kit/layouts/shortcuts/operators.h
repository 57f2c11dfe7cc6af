// Comparisons, truth, and operators that are written in Python.
#pragma once

#include <layouts/internals.h>

namespace krait {

// Of COMPARE_OP's argument.
constexpr bool wants_bool(uint32_t argument) {
  return (argument & 16) != 0;
}
constexpr KrComparison comparison_in(uint32_t argument) {
  return static_cast<KrComparison>(argument >> 5);
}

KR_ALWAYS_INLINE bool are_equal_strs(const Str& left, const Str& right) {
  return &left == &right || (!(left.is_interned && right.is_interned) && left.has_same_text(right));
}

// Whether `==` and `!=` are `object`'s, as they are for None.
KR_ALWAYS_INLINE bool is_compared_by_identity(Value value) {
  const Type& type = class_of(value);
  const Type& plain = class_of(None);
  return type.special(Special::Eq) == plain.special(Special::Eq) &&
         type.special(Special::Ne) == plain.special(Special::Ne);
}

// True or False; or null, if it takes a call.
KR_ALWAYS_INLINE Value plain_truth_of_object(Value object) {
  switch (object.object()->kind) {
    case KR_KIND_LIST:
      return Value::from_bool(object.as<List>().size != 0);
    case KR_KIND_STR:
      return Value::from_bool(object.as<Str>().length != 0);
    case KR_KIND_TUPLE:
      return Value::from_bool(object.as<Tuple>().size != 0);
    case KR_KIND_DICT:
      return Value::from_bool(object.as<Dict>().size != 0);
    default:
      const Type& type = heap_type_of(*object.object());
      const bool has_say =
          type.special(Special::Bool) != nullptr || type.special(Special::Len) != nullptr;
      return has_say ? Value() : True;
  }
}

// The method of its left operand that BINARY_OP or COMPARE_OP asks first.
inline Special first_method_for(const Type& type, Instruction instruction) {
  if (instruction.opcode == KR_COMPARE_OP) {
    return Special::Lt + comparison_in(instruction.argument);
  }
  const auto operation = static_cast<int>(instruction.argument);
  const bool has_own = type.special(Special::Add + operation) != nullptr;
  return Special::Add + (has_own ? operation : operation % KR_IN_PLACE);
}

// The rest of that instruction, once the method has given NotImplemented.
inline Ref resume_refused_operator(Thread& thread, Instruction instruction, Value left,
                                   Value right) {
  if (instruction.opcode == KR_COMPARE_OP) {
    return resume_comparison(thread, comparison_in(instruction.argument), left, right);
  }
  return resume_operation(thread, static_cast<int>(instruction.argument),
                          first_method_for(class_of(left), instruction), left, right);
}

}  // namespace krait
