#pragma once

#include "compiler_support/future.h"

namespace krait::codegen {

// Makes in the tree itself the rewrites that the generator makes as it goes: see KrCodegenService.
void optimize_tree(compiler::Host host, const KrCompileOptions& options, KrAstMod& tree);

}  // namespace krait::codegen
