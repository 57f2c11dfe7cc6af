#pragma once

#include <string_view>

#include "krait/abi/plugin.h"

namespace krait::core {

void set_log_level(KrLogLevel level);

// Writes a line to stderr. Any thread may call it.
void log(KrLogLevel level, std::string_view source, std::string_view message);

}  // namespace krait::core
