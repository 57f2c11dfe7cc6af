// The second pass: decides where each name lives.
#pragma once

#include "block.h"

namespace krait::symtable {

// Gives a binding to every symbol of `module` and of the blocks in it.
void resolve(Host host, Block& module);

}  // namespace krait::symtable
