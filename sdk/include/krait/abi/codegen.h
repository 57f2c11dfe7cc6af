/* The code generator: a tree and its scopes in, a code object out. */
#ifndef KRAIT_ABI_CODEGEN_H
#define KRAIT_ABI_CODEGEN_H

#include <krait/abi/bytecode.h>
#include <krait/abi/compilation.h>

struct KrAstMod;
struct KrScopeTable;

/* A code object as plain data. Every format is CPython 3.14's. The host copies what it keeps. */
struct KrCodeDescription {
  uint32_t size;
  uint32_t flags; /* KrCodeFlag */
  uint32_t argument_count;
  uint32_t positional_only_count;
  uint32_t keyword_only_count;
  uint32_t stack_size;
  int32_t first_line;
  KrText name;
  KrText qualified_name;
  KrText filename;
  KrText bytecode;
  KrText location_table;
  KrText exception_table;
  const KrConstant* constants;
  size_t constant_count;
  const KrText* names;
  size_t name_count;
  const KrText* variable_names;  /* locals, then cells that are no locals, then free variables */
  const uint8_t* variable_kinds; /* KrVariableKind */
  size_t variable_count;
};

typedef struct KrCodegenService {
  KrService service;
  /* The code of the whole unit, from `host->make_code`, or zero. It may rewrite `tree`. */
  KrConstant (*generate)(KrCompileHost* host, const KrCompileOptions* options,
                         struct KrAstMod* tree, const struct KrScopeTable* scopes);
  /* For a tree that is given out and not compiled. Checks its `__future__` imports, drops
   * docstrings as `generate` would, and with KR_OPTIMIZE_TREE makes its other rewrites. False on
   * failure. */
  bool (*optimize)(KrCompileHost* host, const KrCompileOptions* options, struct KrAstMod* tree);
} KrCodegenService;

#define KR_CODEGEN_SERVICE \
  { "codegen", 1, sizeof(KrCodegenService) }

#endif
