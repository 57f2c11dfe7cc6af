// `from __future__ import ...`, and the other bits of KrCompileOptions::flags.
#pragma once

#include <algorithm>

#include "krait/abi/ast.h"
#include "krait/abi/bytecode.h"
#include "krait/compiler/host.h"

namespace krait::compiler {

inline constexpr uint32_t kFutureFlags = 0x1fe0000;  // those that code objects inherit

struct Future {
  uint32_t flags = 0;     // the caller's and the module's own
  KrSpan last = kNoSpan;  // the last future import at the head of the module

  bool has_string_annotations() const { return (flags & KR_CODE_FUTURE_ANNOTATIONS) != 0; }
  bool allows_top_level_await() const { return (flags & KR_ALLOW_TOP_LEVEL_AWAIT) != 0; }
};

// The string that opens `body`, or null.
inline KrAstExpr* find_docstring(Host host, const KrAstStmtList& body) {
  if (body.count == 0 || body.items[0]->kind != KR_AST_EXPR) {
    return nullptr;
  }
  KrAstExpr* value = body.items[0]->expr.value;
  bool is_string =
      value->kind == KR_AST_CONSTANT && host.kind_of(value->constant.value) == KR_CONSTANT_STR;
  return is_string ? value : nullptr;
}

inline bool is_future_import(const KrAstStmt& statement) {
  return statement.kind == KR_AST_IMPORT_FROM && statement.import_from.level == 0 &&
         view(statement.import_from.module) == "__future__";
}

inline uint32_t future_flag(Host host, const KrAstAlias& feature) {
  constexpr std::string_view kAlwaysOn[] = {"nested_scopes",    "generators",     "division",
                                            "absolute_import",  "with_statement", "print_function",
                                            "unicode_literals", "generator_stop"};
  std::string_view name = view(feature.name);
  if (name == "annotations") {
    return KR_CODE_FUTURE_ANNOTATIONS;
  }
  if (name == "barry_as_FLUFL") {
    return KR_CODE_FUTURE_BARRY_AS_BDFL;
  }
  if (name == "braces") {
    host.syntax_error(feature.span, {"not a chance"});
  }
  if (std::find(std::begin(kAlwaysOn), std::end(kAlwaysOn), name) == std::end(kAlwaysOn)) {
    host.syntax_error(feature.span, {"future feature ", name, " is not defined"});
  }
  return 0;
}

inline Future scan_future(Host host, const KrCompileOptions& options, const KrAstMod& tree) {
  Future future{.flags = options.flags};
  if (tree.kind != KR_AST_MODULE && tree.kind != KR_AST_INTERACTIVE) {
    return future;
  }
  const KrAstStmtList& body = tree.kind == KR_AST_MODULE ? tree.module.body : tree.interactive.body;
  for (const KrAstStmt* statement : each(body).subspan(find_docstring(host, body) ? 1 : 0)) {
    if (!is_future_import(*statement)) {
      break;
    }
    for (const KrAstAlias* feature : each(statement->import_from.names)) {
      future.flags |= future_flag(host, *feature);
    }
    future.last = statement->span;
  }
  return future;
}

}  // namespace krait::compiler
