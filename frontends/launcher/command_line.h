#pragma once

#include <optional>
#include <string>
#include <vector>

#include "krait/abi/launch.h"

namespace krait::launcher {

struct Program {
  KrProgramKind kind = KR_PROGRAM_STDIN;
  std::string text;                        // the path, the source or the module's name
  std::vector<std::string> arguments{""};  // sys.argv
};

struct CommandLine {
  bool help = false;
  bool version = false;
  bool list_plugins = false;
  bool stats = false;
  std::optional<std::string> backend;
  std::optional<std::string> log_level;
  std::vector<std::string> plugin_folders;
  std::vector<std::string> providers;  // each is SERVICE=PLUGIN
  std::vector<std::string> x_options;
  std::vector<std::string> warn_options;
  std::string flags;  // the letters of Python's own options that take no value
  Program program;
};

// `words` is argv without its first item. Throws UsageError.
CommandLine parse_command_line(std::vector<std::string> words);

std::string help_text();

}  // namespace krait::launcher
