#pragma once

#include <string>

#include "krait/abi/plugin.h"

namespace krait::core {

// Throws LoadError unless this core can use the descriptor, which is that of the file `path`.
void check_descriptor(const std::string& path, const KrPlugin& plugin);

}  // namespace krait::core
