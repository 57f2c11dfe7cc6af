// Operators for compiled code. Operands are borrowed and results owned. Those that take a thread
// give null for an exception.
#pragma once

#include <layouts/internals.h>

namespace krait::jit {

// ---- These may run any code ----

using Operator = Value (*)(Thread& thread, Value left, Value right);
// `operation` is BINARY_OP's argument, but no subscript.
Operator operator_for(uint32_t operation);
// The operands are the last of `stack`, as for `add_strs`.
Value add_before_store(Thread& thread, const Value* stack, size_t count, uint32_t operation);
Value compare_values(Thread& thread, Value left, Value right, KrComparison comparison);
Value compare_to_bool(Thread& thread, Value left, Value right, KrComparison comparison);
Value truth_of_value(Thread& thread, Value value);
Value format_plainly(Thread& thread, Value value);

// ---- These run none ----

// Null unless the result is a small int.
Value power_of_ints(Value base, Value exponent);
// Where Python would raise, these give a NaN.
double power_of_floats(double base, double exponent);
double remainder_of_floats(double dividend, double divisor);

Value have_same_text(const Str& left, const Str& right);
Value join_two(Thread& thread, Value left, Value right);
Value join_pieces(Thread& thread, const Value* pieces, size_t count);
// It consumes `left`; or else gives null, with no exception.
Value extend_text(Thread& thread, Value left, Value right);

// Borrowed.
Value class_of_value(Value value);
// Null if a hook has a say.
Value is_instance_of_one(Value value, Value cls);
Value is_instance_of_any(Value value, const Value* classes, size_t count);

}  // namespace krait::jit
