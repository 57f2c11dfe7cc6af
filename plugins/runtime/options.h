// What Python's own command-line options and environment variables ask for.
#pragma once

#include <krait/abi/launch.h>

#include <array>
#include <optional>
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
  bool is_interactive = false;  // -i
  bool inspects = false;        // a prompt follows the program
  bool skips_first_line = false;
  bool is_in_development_mode = false;
  bool is_in_utf8_mode = true;
  bool coerces_c_locale = true;
  bool warns_of_c_locale = false;
  bool warns_of_default_encoding = false;
  bool threads_inherit_context = false;
  bool takes_remote_requests = true;
  bool is_drop_in = false;                     // -X drop_in, which `python3.14` adds
  bool checks_modules = false;                 // -X checked
  bool collects_eagerly = false;               // -X stress=collect
  std::optional<int64_t> reference_megabytes;  // -X reference_memory
  bool swaps_backends = false;                 // -X stress=swap
  std::optional<int64_t> hash_seed;
  int64_t import_timing = 0;  // 2 also lists the modules that were loaded already
  int debug = 0;
  int64_t most_int_digits = 4300;
  int64_t processor_count = -1;
  bool omits_columns = false;         // from the positions of what it compiles
  std::vector<std::string> warnings;  // `sys.warnoptions`
  std::vector<std::string> search_path;
  std::string cache_prefix;
};

// Throws std::invalid_argument for a value that makes no sense.
Options read_options(const KrLaunch& launch);

struct Flag {
  std::string_view name;
  int64_t level;
  bool is_bool = false;
};

// The fields of `sys.flags`, in order.
inline constexpr size_t kFlagCount = 21;
std::array<Flag, kFlagCount> flags_of(const Options& options);

// Takes LC_CTYPE from the environment. The C locale gives way to one in UTF-8 (PEP 538).
void adopt_locale(const Options& options);

}  // namespace krait
