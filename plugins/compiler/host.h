// The table through which the compiler's stages reach Python, for one compilation.
#pragma once

#include <memory_resource>

#include "compiler.h"
#include "constant_pool.h"

namespace krait {

struct Host final : Compilation {
  Host(Thread& thread, const Source& source, const CompileRequest& request);

  KrAstMod* parse() override;
  const KrScopeTable* analyze(KrAstMod& tree) override;
  KrText keep_text(Ref str) override;
  Value keep_constant(Ref value) override { return constants.keep(thread, std::move(value)); }

  bool is_parsed = false;
  ConstantPool constants;
  std::pmr::monotonic_buffer_resource arena;
};

// Raises the exception for a diagnostic.
void raise_diagnostic(const Host& host, KrDiagnostic kind, std::string_view message, KrSpan span);

// Null, with no exception, if the operation fails or its result is too large for a constant.
Ref fold_binary(Thread& thread, int operation, Value left, Value right);
Ref fold_unary(Thread& thread, KrUnaryOperator operation, Value operand);

}  // namespace krait
