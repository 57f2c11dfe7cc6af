// Arithmetic and comparisons on ints, which stay tagged, and on floats, which are unboxed.
#pragma once

#include "instructions/guessing.h"

namespace krait::jit {

inline constexpr uint8_t kFloatForms =
    OperandFeedback::kImmediateFloat | OperandFeedback::kBoxedFloat;
inline constexpr uint8_t kPlainNumberForms = OperandFeedback::kSmallInt | kFloatForms;

inline bool are_within(uint8_t forms, uint8_t allowed) {
  return (forms & ~allowed) == 0;
}

// Exits unless the entry is a small int.
Node* small_int_of(Builder& b, Entry& entry);
// Unboxes an entry that has these forms. An int must be one that a float holds exactly.
Node* float_of(Builder& b, Entry& entry, uint8_t forms);
// Exits for an int that needs more than 63 bits.
Node* tag_checked(Builder& b, Node* number);
// Exits unless the float is finite.
Node* check_finite(Builder& b, Node* number);

// `operation` is a plain KrBinaryOperator.
bool works_on_ints(uint32_t operation);
bool works_on_floats(uint32_t operation);
Node* operate_on_ints(Builder& b, uint32_t operation, Node* left, Node* right);
Node* operate_on_floats(Builder& b, uint32_t operation, Node* left, Node* right);
// Both are small ints, or both are unboxed.
Test compare_numbers(KrComparison comparison, Node* left, Node* right);

}  // namespace krait::jit
