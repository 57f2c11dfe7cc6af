#pragma once

#include <map>
#include <string>
#include <vector>

#include "command_line.h"
#include "krait/abi/plugin.h"

namespace krait::launcher {

// The choices that both an option and a KRAIT_* variable can make. Paths are absolute.
struct Settings {
  std::string backend;  // a name such as "switch", a file if it has a slash, or empty for the usual
  std::map<std::string, std::string> providers;  // by service
  std::vector<std::string> plugin_folders;
  KrLogLevel log_level;
  bool stats;
};

// Merges the options into the environment, where child processes inherit them, and reads the
// result. Throws UsageError.
Settings settle(const CommandLine& line);

}  // namespace krait::launcher
