// What Python's own command-line options and environment variables ask for.
#pragma once

#include <krait/abi/launch.h>

#include <string>
#include <vector>

namespace krait {

struct Options {
  int optimize = 0;
  int verbose = 0;
  int bytes_warning = 0;
  bool writes_no_bytecode = false;
  bool ignores_environment = false;
  bool is_isolated = false;
  bool has_safe_path = false;
  bool skips_user_site = false;
  bool skips_site = false;
  bool is_unbuffered = false;
  bool is_quiet = false;
  bool omits_columns = false;         // from the positions of what it compiles
  std::vector<std::string> warnings;  // `sys.warnoptions`
  std::vector<std::string> search_path;
  std::string cache_prefix;
};

Options read_options(const KrLaunch& launch);

}  // namespace krait
