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
  bool is_script = false;  // the file that the command line names
};

// What `compile` can be told.
struct CompileRequest {
  KrCompileMode mode = KR_MODE_EXEC;
  uint32_t flags = 0;
  int32_t optimize = -1;  // as the command line says
  int32_t feature_version = 0;
};

// A code object; or, with KR_ONLY_TREE, a tree.
Ref compile_source(Thread& thread, const Source& source, const CompileRequest& request = {});
// Likewise, from an instance of `ast.AST`.
Ref compile_tree(Thread& thread, Value tree, Value filename, const CompileRequest& request);

// These read the arguments of `compile` and its like. The text is a copy, since a warning's handler
// could change a bytearray while it is being compiled.
Result<std::string> text_of_source(Thread& thread, Value source, const char* complaint);
Ref filename_from(Thread& thread, Value path);
std::optional<KrCompileMode> mode_named(std::string_view name);

// Runs the code of a module or an expression. `globals` gets a `__builtins__` if it has none.
Ref evaluate(Thread& thread, Value code, Value globals, Value locals, Value closure = {});

// Adds `compile`, `exec`, `eval`, `globals`, `locals` and `vars`.
void define_evaluation(const Builder& builtins);

}  // namespace krait
