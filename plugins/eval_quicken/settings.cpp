#include "settings.h"

#include <semantics/stress.h>

#include <charconv>
#include <string_view>

namespace krait::quicken {

Status read_settings(Thread& thread) {
  if (const char* given = find_x_option("globals")) {
    const std::string_view globals = given;
    settings.indexes_globals = globals == "indexed";
    if (globals != "indexed" && globals != "versioned") {
      return raise(thread, ValueError, "-X globals must be 'indexed' or 'versioned', not '{}'",
                   globals);
    }
  }
  if (const char* given = find_x_option("warmup")) {
    const std::string_view warm_up = given;
    const auto [stop, error] = std::from_chars(warm_up.begin(), warm_up.end(), settings.warm_up);
    if (error != std::errc() || stop != warm_up.end()) {
      return raise(thread, ValueError, "-X warmup must be a count, not '{}'", warm_up);
    }
  }
  settings.records_sites = find_x_option("sites") != nullptr;
  settings.fails_guards = semantics::is_stressed("guards");
  settings.swaps_backends = semantics::is_stressed("swap");
  if (semantics::is_stressed("specialize")) {
    settings.warm_up = 0;
    settings.first_countdown = 1;
  }
  return Ok;
}

}  // namespace krait::quicken
