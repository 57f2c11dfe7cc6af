#include "settings.h"

#include <krait/conveniences.h>

#include <charconv>
#include <string>

namespace krait::quicken {
namespace {

// Empty if the option is not given.
Result<std::string> option(Thread& thread, Value name) {
  const Ref options = KR_TRY(sys_attribute(thread, "_xoptions"));
  const Ref value = options.is_dict() ? KR_TRY(dict_get(thread, options, name)) : Ref(Absent);
  if (value.is_absent()) {
    return std::string();
  }
  const Ref text = KR_TRY(str_of(thread, value));
  return std::string(KR_TRY(str_text(thread, text)));
}

}  // namespace

Status read_settings(Thread& thread) {
  const std::string globals = KR_TRY(option(thread, "globals"_name));
  settings.indexes_globals = globals == "indexed";
  if (!globals.empty() && globals != "indexed" && globals != "versioned") {
    return raise(thread, ValueError, "-X globals must be 'indexed' or 'versioned', not '{}'",
                 globals);
  }
  const std::string warm_up = KR_TRY(option(thread, "warmup"_name));
  const char* end = warm_up.data() + warm_up.size();
  const auto [stop, error] = std::from_chars(warm_up.data(), end, settings.warm_up);
  if (!warm_up.empty() && (error != std::errc() || stop != end)) {
    return raise(thread, ValueError, "-X warmup must be a count, not '{}'", warm_up);
  }
  return Ok;
}

}  // namespace krait::quicken
