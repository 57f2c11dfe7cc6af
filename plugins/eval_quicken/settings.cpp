#include "settings.h"

#include <semantics/options.h>

#include <charconv>
#include <string>

namespace krait::quicken {

Status read_settings(Thread& thread) {
  const std::string globals = KR_TRY(semantics::x_option(thread, "globals"_name));
  settings.indexes_globals = globals == "indexed";
  if (!globals.empty() && globals != "indexed" && globals != "versioned") {
    return raise(thread, ValueError, "-X globals must be 'indexed' or 'versioned', not '{}'",
                 globals);
  }
  const std::string warm_up = KR_TRY(semantics::x_option(thread, "warmup"_name));
  const char* end = warm_up.data() + warm_up.size();
  const auto [stop, error] = std::from_chars(warm_up.data(), end, settings.warm_up);
  if (!warm_up.empty() && (error != std::errc() || stop != end)) {
    return raise(thread, ValueError, "-X warmup must be a count, not '{}'", warm_up);
  }
  settings.records_sites = !KR_TRY(semantics::x_option(thread, "sites"_name)).empty();
  settings.fails_guards = KR_TRY(semantics::is_stressed(thread, "guards"));
  settings.swaps_backends = KR_TRY(semantics::is_stressed(thread, "swap"));
  if (KR_TRY(semantics::is_stressed(thread, "specialize"))) {
    settings.warm_up = 0;
    settings.first_countdown = 1;
  }
  return Ok;
}

}  // namespace krait::quicken
