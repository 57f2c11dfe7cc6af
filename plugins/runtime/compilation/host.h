// The table through which the compiler's stages reach the runtime, for one compilation.
#pragma once

#include <memory_resource>

#include "compilation/compile.h"
#include "compilation/constant_pool.h"

namespace krait {

inline KrText text_from(std::string_view text) {
  return {text.data(), text.size()};
}

inline std::string_view view_of(KrText text) {
  return {text.data, text.size};
}

struct Compilation : KrCompileHost {
  Compilation(Thread& thread, const Source& source, const CompileRequest& request = {});

  // The first two stages. Null on failure.
  KrAstMod* parse();
  const KrScopeTable* analyze(KrAstMod& tree);

  // The text of a str that stays alive until the end; or none, if `str` is null.
  KrText keep_text(Ref str);

  Thread& thread;
  Source source;  // once decoded, the decoded text
  KrCompileOptions options;
  bool is_parsed = false;
  ConstantPool constants;
  std::pmr::monotonic_buffer_resource arena;
};

// Raises the exception for a diagnostic.
void raise_diagnostic(const Compilation& host, KrDiagnostic kind, std::string_view message,
                      KrSpan span);

// Null, with no exception, if the operation fails or its result is too large for a constant.
Ref fold_binary(Thread& thread, int operation, Value left, Value right);
Ref fold_unary(Thread& thread, KrUnaryOperator operation, Value operand);

}  // namespace krait
