// Finding the line of source that a message is about.
#pragma once

#include <support/lines.h>

#include "runtime.h"

namespace krait {

// Reads the file again. Empty if that fails.
std::string line_of_file(Thread& thread, Value filename, int64_t number);

inline constexpr std::string_view kIndentation = " \t\f";

}  // namespace krait
