/* The portable bytecode, which is CPython 3.14's generic instruction set.
 *
 * A code unit is an opcode byte and an argument byte. EXTENDED_ARG prefixes widen the argument,
 * and some instructions are followed by unused cache units. Jumps count units from the end of the
 * instruction's caches. */
#ifndef KRAIT_ABI_BYTECODE_H
#define KRAIT_ABI_BYTECODE_H

typedef enum KrOpcode {
#define KR_INSTRUCTION(name, number, caches, popped, pushed, traits) KR_##name = number,
#include <krait/abi/instructions.def>
#undef KR_INSTRUCTION
} KrOpcode;

typedef enum KrInstructionTrait {
  KR_HAS_ARGUMENT = 1 << 0,
  KR_USES_CONSTANT = 1 << 1,
  KR_USES_NAME = 1 << 2,
  KR_USES_LOCAL = 1 << 3,
  KR_USES_CELL = 1 << 4,
  KR_JUMPS_FORWARD = 1 << 5,
  KR_JUMPS_BACKWARD = 1 << 6,
  KR_ENDS_BLOCK = 1 << 7 /* the next instruction does not follow */
} KrInstructionTrait;

typedef enum KrCodeFlag {
  KR_CODE_OPTIMIZED = 0x1,
  KR_CODE_NEW_LOCALS = 0x2,
  KR_CODE_VARARGS = 0x4,
  KR_CODE_VARKEYWORDS = 0x8,
  KR_CODE_NESTED = 0x10,
  KR_CODE_GENERATOR = 0x20,
  KR_CODE_COROUTINE = 0x80,
  KR_CODE_ITERABLE_COROUTINE = 0x100,
  KR_CODE_ASYNC_GENERATOR = 0x200,
  KR_CODE_FUTURE_BARRY_AS_BDFL = 0x400000,
  KR_CODE_FUTURE_ANNOTATIONS = 0x1000000,
  KR_CODE_HAS_DOCSTRING = 0x4000000,
  KR_CODE_METHOD = 0x8000000
} KrCodeFlag;

typedef enum KrVariableKind {
  KR_VARIABLE_POSITIONAL = 0x02,
  KR_VARIABLE_KEYWORD = 0x04,
  KR_VARIABLE_VARIADIC = 0x08,
  KR_VARIABLE_HIDDEN = 0x10, /* of a comprehension that is inlined in a module or a class */
  KR_VARIABLE_LOCAL = 0x20,
  KR_VARIABLE_CELL = 0x40,
  KR_VARIABLE_FREE = 0x80
} KrVariableKind;

/* BINARY_OP's argument. Adding KR_IN_PLACE to one of the first thirteen gives its `+=` form. */
typedef enum KrBinaryOperator {
  KR_ADD,
  KR_AND,
  KR_FLOOR_DIVIDE,
  KR_LEFT_SHIFT,
  KR_MATRIX_MULTIPLY,
  KR_MULTIPLY,
  KR_REMAINDER,
  KR_OR,
  KR_POWER,
  KR_RIGHT_SHIFT,
  KR_SUBTRACT,
  KR_TRUE_DIVIDE,
  KR_XOR,
  KR_IN_PLACE,
  KR_SUBSCRIPT = 26
} KrBinaryOperator;

/* COMPARE_OP's argument is one of these shifted left by five. Bit 4 asks for a bool. */
typedef enum KrComparison {
  KR_LESS,
  KR_LESS_EQUAL,
  KR_EQUAL,
  KR_NOT_EQUAL,
  KR_GREATER,
  KR_GREATER_EQUAL
} KrComparison;

/* CALL_INTRINSIC_1's argument, or CALL_INTRINSIC_2's plus KR_BINARY_INTRINSICS. */
typedef enum KrIntrinsic {
  KR_INTRINSIC_PRINT = 1,
  KR_INTRINSIC_IMPORT_STAR,
  KR_INTRINSIC_STOP_ITERATION_ERROR,
  KR_INTRINSIC_WRAP_ASYNC_YIELD,
  KR_INTRINSIC_UNARY_POSITIVE,
  KR_INTRINSIC_LIST_TO_TUPLE,
  KR_INTRINSIC_TYPE_VARIABLE,
  KR_INTRINSIC_PARAMETER_SPECIFICATION,
  KR_INTRINSIC_TYPE_VARIABLE_TUPLE,
  KR_INTRINSIC_SUBSCRIPT_GENERIC,
  KR_INTRINSIC_TYPE_ALIAS,
  KR_BINARY_INTRINSICS = 32,
  KR_INTRINSIC_PREPARE_RERAISE_STAR,
  KR_INTRINSIC_TYPE_VARIABLE_WITH_BOUND,
  KR_INTRINSIC_TYPE_VARIABLE_WITH_CONSTRAINTS,
  KR_INTRINSIC_SET_FUNCTION_TYPE_PARAMETERS,
  KR_INTRINSIC_SET_TYPE_PARAMETER_DEFAULT
} KrIntrinsic;

#endif
