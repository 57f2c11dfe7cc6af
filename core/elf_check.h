#pragma once

#include <string>

namespace krait::core {

// Throws LoadError unless `file` is a whole ELF file. The dynamic loader maps segments without
// comparing them with the file's size, so a truncated plugin would kill the process with SIGBUS.
void check_whole_elf_file(const std::string& file);

}  // namespace krait::core
