#pragma once

#include <string>

#include "krait/abi/ast.h"
#include "krait/compiler/host.h"

namespace krait::codegen {

// Source text for `expression`: an annotation under `from __future__ import annotations`.
std::string unparse(compiler::Host host, const KrAstExpr* expression);

}  // namespace krait::codegen
