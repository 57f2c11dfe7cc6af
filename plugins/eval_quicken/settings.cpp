#include "settings.h"

#include <semantics/stress.h>

#include <charconv>
#include <string_view>

namespace krait::quicken {
namespace {

// Leaves the count as it is if the option is not given.
Status read_count(Thread& thread, std::string_view option, uint32_t& count) {
  if (const char* given = find_x_option(option)) {
    const std::string_view text = given;
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), count);
    if (error != std::errc() || stop != text.end()) {
      return raise(thread, ValueError, "-X {} must be a count, not '{}'", option, text);
    }
  }
  return Ok;
}

}  // namespace

Status read_settings(Thread& thread) {
  if (const char* given = find_x_option("globals")) {
    const std::string_view globals = given;
    settings.indexes_globals = globals == "indexed";
    if (globals != "indexed" && globals != "versioned") {
      return raise(thread, ValueError, "-X globals must be 'indexed' or 'versioned', not '{}'",
                   globals);
    }
  }
  KR_TRY(read_count(thread, "warmup", settings.warm_up));
  KR_TRY(read_count(thread, "steady_runs", settings.steady_runs));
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
