#pragma once

#include "krait/abi/ast.h"
#include "krait/compiler/host.h"

namespace krait::codegen {

// The f-string that does the same as `"%s and %r" % (a, b)`, or null for any other operation.
const KrAstExpr* rewrite_percent_format(compiler::Host host, const KrAstExpr* operation);

}  // namespace krait::codegen
