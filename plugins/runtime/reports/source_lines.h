// Finding the line of source that a message is about.
#pragma once

#include "runtime.h"

namespace krait {

// Without its line ending, or a byte order mark. Null data if there is no such line.
std::string_view line_of(std::string_view source, int64_t number);
// Reads the file again. Empty if that fails.
std::string line_of_file(Thread& thread, Value filename, int64_t number);
// How many characters of a UTF-8 line come before a byte offset, which may lie past its end.
int64_t characters_before(std::string_view line, int64_t offset);

inline constexpr std::string_view kIndentation = " \t\f";

}  // namespace krait
