/* What the parser, the symtable and the code generator share.
 *
 * The three stages work on plain data. Whatever only a running Python knows comes through a
 * KrCompileHost, which lives for one compilation. All that a stage returns is allocated from the
 * host, and all constants belong to it, so nothing is freed one by one.
 *
 * A host function that fails returns null or false and keeps the reason; the stage then stops and
 * returns null itself. */
#ifndef KRAIT_ABI_COMPILATION_H
#define KRAIT_ABI_COMPILATION_H

#include <krait/abi/plugin.h>

/* UTF-8, with surrogates passed through one by one. Not terminated. Null `data` means "none". */
typedef struct KrText {
  const char* data;
  size_t size;
} KrText;

/* Lines count from 1. Columns are UTF-8 byte offsets from 0. An unknown part is -1. */
typedef struct KrSpan {
  int32_t line;
  int32_t column;
  int32_t end_line;
  int32_t end_column;
} KrSpan;

/* A Python constant, opaque to the stages. Zero is no constant. */
typedef uint64_t KrConstant;

typedef enum KrConstantKind {
  KR_CONSTANT_NONE,
  KR_CONSTANT_TRUE,
  KR_CONSTANT_FALSE,
  KR_CONSTANT_ELLIPSIS,
  KR_CONSTANT_INT,
  KR_CONSTANT_FLOAT,
  KR_CONSTANT_COMPLEX,
  KR_CONSTANT_STR,
  KR_CONSTANT_BYTES,
  KR_CONSTANT_TUPLE,
  KR_CONSTANT_FROZENSET,
  KR_CONSTANT_SLICE,
  KR_CONSTANT_CODE
} KrConstantKind;

typedef enum KrDiagnostic {
  KR_SYNTAX_ERROR,
  KR_INDENTATION_ERROR,
  KR_TAB_ERROR,
  KR_INCOMPLETE_INPUT,
  KR_TOO_DEEP,      /* RecursionError */
  KR_OUT_OF_MEMORY, /* MemoryError */
  KR_INVALID_TREE   /* ValueError: a tree that no parser would build */
} KrDiagnostic;

typedef enum KrCompileMode {
  KR_MODE_EXEC,
  KR_MODE_EVAL,
  KR_MODE_SINGLE,
  KR_MODE_FUNCTION_TYPE /* a signature, as in a type comment; for the parser alone */
} KrCompileMode;

/* The flags of compile(), other than the `__future__` features. */
typedef enum KrCompileFlag {
  KR_DONT_IMPLY_DEDENT = 0x200,
  KR_ONLY_TREE = 0x400,
  KR_KEEP_TYPE_COMMENTS = 0x1000,
  KR_ALLOW_TOP_LEVEL_AWAIT = 0x2000,
  KR_ALLOW_INCOMPLETE_INPUT = 0x4000,
  KR_OPTIMIZE_TREE = 0x8000
} KrCompileFlag;

typedef enum KrUnaryOperator { KR_NEGATIVE, KR_POSITIVE, KR_INVERT } KrUnaryOperator;

typedef struct KrCompileOptions {
  uint32_t size;
  KrCompileMode mode;
  uint32_t flags;   /* `__future__` features and KrCompileFlag bits */
  int32_t optimize; /* 1 drops assertions, 2 docstrings too */
  KrText filename;
  int32_t feature_version; /* the grammar is that of Python 3.this; zero for the latest */
} KrCompileOptions;

typedef struct KrCodeDescription KrCodeDescription;
typedef struct KrCompileHost KrCompileHost;

struct KrCompileHost {
  uint32_t size;

  /* Zeroed, 8-byte-aligned memory that lasts until the compilation ends. */
  void* (*allocate)(KrCompileHost* host, size_t size);

  /* The lowest address that the native stack may reach. Recursive stages compare with it. */
  uintptr_t stack_limit;

  /* Records why the compilation fails. The host finds the source line and makes the exception. */
  void (*fail)(KrCompileHost* host, KrDiagnostic kind, KrText message, KrSpan span);
  /* A SyntaxWarning. False if warnings are errors. */
  bool (*warn)(KrCompileHost* host, KrText message, KrSpan span);

  /* Source in an encoding other than UTF-8, as UTF-8. */
  KrText (*decode)(KrCompileHost* host, KrText encoding, KrText bytes);
  /* For non-ASCII characters: XID_Start if `first`, else XID_Continue. */
  bool (*is_identifier_character)(KrCompileHost* host, uint32_t character, bool first);
  bool (*is_printable)(KrCompileHost* host, uint32_t character);
  KrText (*normalize_nfkc)(KrCompileHost* host, KrText name);
  /* The character of a `\N{name}` escape, or -1 if there is none. */
  int32_t (*character_named)(KrCompileHost* host, KrText name);

  /* None, True, False or Ellipsis. */
  KrConstant (*make_singleton)(KrCompileHost* host, KrConstantKind kind);
  KrConstant (*make_int)(KrCompileHost* host, int64_t value);
  /* `digits` has no sign, prefix or underscore. Too many digits is a syntax error at `span`. */
  KrConstant (*make_big_int)(KrCompileHost* host, KrText digits, int base, KrSpan span);
  KrConstant (*make_float)(KrCompileHost* host, double value);
  KrConstant (*make_imaginary)(KrCompileHost* host, double value);
  KrConstant (*make_str)(KrCompileHost* host, KrText text);
  KrConstant (*make_bytes)(KrCompileHost* host, KrText bytes);
  /* A tuple, a frozenset, or a slice of three items. */
  KrConstant (*make_collection)(KrCompileHost* host, KrConstantKind kind, const KrConstant* items,
                                size_t count);
  KrConstant (*make_code)(KrCompileHost* host, const KrCodeDescription* description);

  /* Folding never fails: it returns zero if the operation raises or the result would be large.
   * `operation` is BINARY_OP's argument. */
  KrConstant (*fold_binary)(KrCompileHost* host, int operation, KrConstant left, KrConstant right);
  KrConstant (*fold_unary)(KrCompileHost* host, KrUnaryOperator operation, KrConstant operand);

  KrConstantKind (*kind_of)(KrCompileHost* host, KrConstant constant);
  bool (*is_true)(KrCompileHost* host, KrConstant constant);
  /* False if the constant is no int, or does not fit. */
  bool (*int_value)(KrCompileHost* host, KrConstant constant, int64_t* value);
  /* The contents of a str or a bytes. */
  KrText (*text_of)(KrCompileHost* host, KrConstant constant);
  /* The items of a tuple. */
  const KrConstant* (*items_of)(KrCompileHost* host, KrConstant constant, size_t* count);
  KrText (*repr)(KrCompileHost* host, KrConstant constant);

  /* One handle for all constants that may stand for each other: equal, of the same types
   * throughout, and with zeros of the same sign. So stages compare constants by this handle. */
  KrConstant (*canonical)(KrCompileHost* host, KrConstant constant);
  /* Python's `==`. */
  bool (*equal)(KrCompileHost* host, KrConstant left, KrConstant right);

  /* The parser keeps here the last compound statement that it has read in full. After a syntax
   * error, the search for a misspelled keyword starts there. */
  KrSpan last_block;
};

#endif
