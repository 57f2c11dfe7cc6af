// What the parts of the plugin `compiler` share.
#pragma once

#include <krait/abi/codegen.h>
#include <krait/abi/parser.h>
#include <krait/abi/symtable.h>
#include <layouts/allocation.h>
#include <services/syntax.h>
#include <support/system_text.h>

#include <algorithm>

namespace krait {

struct Stages {
  const KrParserService* parser = nullptr;
  const KrSymtableService* symtable = nullptr;
  const KrCodegenService* codegen = nullptr;
};

inline Stages stages;
inline CompilerReports reports;
inline const KrHost* core = nullptr;

// The table of a service whose usual provider has the same name. Null, with an ImportError, if it
// cannot be loaded.
const void* load_service(Thread& thread, const KrService& wanted);

// Whether it is an instance of `ast.AST`. It loads nothing.
Result<bool> is_tree(Thread& thread, Value object);
// As `compile_source`, from such an instance.
Ref compile_tree(Thread& thread, Value tree, Value filename, const CompileRequest& request);

// Adds `compile`, `exec`, `eval`, `globals`, `locals` and `vars`.
void define_evaluation(const Builder& builtins);

}  // namespace krait
