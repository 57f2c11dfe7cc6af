#include "settings.h"

#include <semantics/options.h>
#include <semantics/stress.h>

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
  KR_TRY(semantics::read_count_option(thread, "warmup", settings.warm_up));
  KR_TRY(semantics::read_count_option(thread, "steady_runs", settings.steady_runs));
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
