// The compiler as the runtime sees it: source in, a code object out.
#pragma once

#include <krait/abi/codegen.h>
#include <krait/abi/parser.h>
#include <krait/abi/symtable.h>

#include "runtime.h"

namespace krait {

struct Stages {
  const KrParserService* parser = nullptr;
  const KrSymtableService* symtable = nullptr;
  const KrCodegenService* codegen = nullptr;
};

inline Stages stages;

struct Source {
  std::string_view text;
  bool is_bytes;  // as in a file, so it may declare its encoding
  Value filename;
};

Ref compile_source(Thread& thread, const Source& source, KrCompileMode mode = KR_MODE_EXEC,
                   uint32_t flags = 0, int32_t optimize = 0);

// Runs the code of a module or an expression. `globals` gets a `__builtins__` if it has none.
Ref evaluate(Thread& thread, Value code, Value globals, Value locals, Value closure = {});

// Adds `compile`, `exec`, `eval`, `globals`, `locals` and `vars`.
void define_evaluation(const Builder& builtins);

}  // namespace krait
