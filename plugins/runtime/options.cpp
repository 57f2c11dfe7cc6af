#include "options.h"

#include "runtime.h"

namespace krait {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; !text.empty() && start <= text.size(); start += parts.back().size() + 1) {
    parts.emplace_back(text.substr(start, text.find(separator, start) - start));
  }
  return parts;
}

}  // namespace

Options read_options(const KrLaunch& launch) {
  const std::string_view flags = launch.flags != nullptr ? launch.flags : "";
  const auto count = [&](char flag) { return static_cast<int>(std::ranges::count(flags, flag)); };

  Options options;
  options.is_isolated = count('I') != 0;
  options.ignores_environment = options.is_isolated || count('E') != 0;
  const auto variable = [&](const char* name) -> std::string_view {
    const char* value = options.ignores_environment ? nullptr : std::getenv(name);
    return value != nullptr ? value : "";
  };
  // A variable that is set to anything but a number counts as one.
  const auto level = [&](char flag, const char* name) {
    const std::string value(variable(name));
    const bool is_number = value.find_first_not_of("0123456789") == std::string::npos;
    return std::max(count(flag), is_number ? std::atoi(value.c_str()) : 1);
  };

  options.optimize = level('O', "PYTHONOPTIMIZE");
  options.verbose = level('v', "PYTHONVERBOSE");
  options.bytes_warning = count('b');
  options.writes_no_bytecode = level('B', "PYTHONDONTWRITEBYTECODE") != 0;
  options.has_safe_path = options.is_isolated || level('P', "PYTHONSAFEPATH") != 0;
  options.skips_user_site = options.is_isolated || level('s', "PYTHONNOUSERSITE") != 0;
  options.skips_site = count('S') != 0;
  options.is_unbuffered = level('u', "PYTHONUNBUFFERED") != 0;
  options.is_quiet = count('q') != 0;
  options.omits_columns =
      !variable("PYTHONNODEBUGRANGES").empty() ||
      std::ranges::count(strings_of(launch.x_options), std::string_view("no_debug_ranges")) != 0;
  options.search_path = split(variable("PYTHONPATH"), ':');
  options.cache_prefix = variable("PYTHONPYCACHEPREFIX");
  options.warnings = split(variable("PYTHONWARNINGS"), ',');
  for (const char* each : strings_of(launch.warn_options)) {
    options.warnings.emplace_back(each);
  }
  return options;
}

}  // namespace krait
