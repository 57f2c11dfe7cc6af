// The IR as text, for `krait.disassemble`.
#pragma once

#include <string>

#include "ir/graph.h"

namespace krait::jit {

// Such as "v12 = checked_add v9, 2". `block` is the node's own.
std::string print(const Node& node, const Block& block);

}  // namespace krait::jit
