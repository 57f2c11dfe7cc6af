/* The symbol table: a tree in, and out what each name means in each scope. */
#ifndef KRAIT_ABI_SYMTABLE_H
#define KRAIT_ABI_SYMTABLE_H

#include <krait/abi/compilation.h>

struct KrAstMod;

/* What a scope does with a name. The values are those of the `_symtable` module. */
typedef enum KrSymbolFlag {
  KR_DEF_GLOBAL = 0x1,
  KR_DEF_LOCAL = 0x2,
  KR_DEF_PARAM = 0x4,
  KR_DEF_NONLOCAL = 0x8,
  KR_USE = 0x10,
  KR_DEF_FREE_CLASS = 0x40, /* a class binds it, and also passes an outer one on to a method */
  KR_DEF_IMPORT = 0x80,
  KR_DEF_ANNOT = 0x100,
  KR_DEF_COMP_ITER = 0x200,
  KR_DEF_TYPE_PARAM = 0x400,
  KR_DEF_COMP_CELL = 0x800, /* a cell of an inlined comprehension */
  KR_DEF_BOUND = KR_DEF_LOCAL | KR_DEF_PARAM | KR_DEF_IMPORT
} KrSymbolFlag;

/* Where a name lives. */
typedef enum KrBinding {
  KR_BINDING_UNKNOWN,
  KR_BINDING_LOCAL,
  KR_BINDING_GLOBAL_EXPLICIT,
  KR_BINDING_GLOBAL_IMPLICIT,
  KR_BINDING_FREE,
  KR_BINDING_CELL
} KrBinding;

typedef struct KrSymbol {
  KrText name;    /* mangled */
  uint32_t flags; /* KrSymbolFlag */
  KrBinding binding;
} KrSymbol;

/* A scope is known by its kind and its node. Only an annotation scope has two possible nodes. */
typedef enum KrScopeKind {
  KR_SCOPE_FUNCTION,        /* the definition, the lambda or the comprehension */
  KR_SCOPE_CLASS,           /* the definition */
  KR_SCOPE_MODULE,          /* the root */
  KR_SCOPE_ANNOTATIONS,     /* a function's `arguments`, or the node of a class or a module */
  KR_SCOPE_TYPE_ALIAS,      /* the statement */
  KR_SCOPE_TYPE_PARAMETERS, /* the generic definition */
  KR_SCOPE_TYPE_VARIABLE    /* the expression that is a bound or a default */
} KrScopeKind;

typedef enum KrScopeTrait {
  KR_SCOPE_IS_NESTED = 1 << 0, /* in a function, at any depth */
  KR_SCOPE_IS_GENERATOR = 1 << 1,
  KR_SCOPE_IS_COROUTINE = 1 << 2,
  KR_SCOPE_IS_METHOD = 1 << 3,
  KR_SCOPE_IS_COMPREHENSION = 1 << 4,
  KR_SCOPE_IS_INLINED = 1 << 5, /* a comprehension that runs in its parent's frame */
  KR_SCOPE_HAS_VARARGS = 1 << 6,
  KR_SCOPE_HAS_VARKEYWORDS = 1 << 7,
  KR_SCOPE_HAS_ANNOTATIONS = 1 << 8,
  KR_SCOPE_HAS_CONDITIONAL_ANNOTATIONS = 1 << 9, /* it keeps `__conditional_annotations__` */
  KR_SCOPE_NEEDS_CLASS_CELL = 1 << 10,           /* `__class__` */
  KR_SCOPE_NEEDS_CLASS_DICT = 1 << 11,           /* `__classdict__` */
  KR_SCOPE_SEES_CLASS = 1 << 12                  /* it looks names up in `__classdict__` first */
} KrScopeTrait;

typedef struct KrScope KrScope;

struct KrScope {
  KrScopeKind kind;
  uint32_t traits; /* KrScopeTrait */
  const void* node;
  const KrScope* parent;
  KrText name;
  KrSpan span;
  /* In the order of first mention, with those of inlined comprehensions added. */
  const KrSymbol* symbols;
  size_t symbol_count;
  const KrText* parameters; /* in the order of the frame */
  size_t parameter_count;
  /* Around and inside the type parameters of a class, only these names are mangled. */
  const KrText* mangled_names;
  size_t mangled_name_count;
};

typedef struct KrScopeTable {
  uint32_t size;
  /* Every scope, each before those inside it. The first is the module. */
  const KrScope* const* scopes;
  size_t scope_count;
} KrScopeTable;

typedef struct KrSymtableService {
  KrService service;
  /* The scopes, or null. */
  const KrScopeTable* (*analyze)(KrCompileHost* host, const KrCompileOptions* options,
                                 struct KrAstMod* tree);
} KrSymtableService;

#define KR_SYMTABLE_SERVICE \
  { "symtable", 1, sizeof(KrSymtableService) }

#endif
