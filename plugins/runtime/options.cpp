#include "options.h"

#include <charconv>
#include <stdexcept>
#include <utility>

#include "runtime.h"

namespace krait {
namespace {

// The backends read all but the first for themselves.
constexpr std::string_view kStressModes[] = {"collect", "guards", "specialize", "swap"};

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; !text.empty() && start <= text.size(); start += parts.back().size() + 1) {
    parts.emplace_back(text.substr(start, text.find(separator, start) - start));
  }
  return parts;
}

int64_t number_from(std::string_view text, const char* name, bool (*is_valid)(int64_t)) {
  int64_t number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem != std::errc() || end != text.end() || !is_valid(number)) {
    throw std::invalid_argument("invalid value '" + std::string(text) + "' for " + name);
  }
  return number;
}

// The whole of the last -X option with this name, which a zero byte follows; or nothing.
std::string_view last_x_option(std::string_view name) {
  std::string_view found;
  for (const std::string_view each : strings_of(runtime.launch->x_options)) {
    found = each.substr(0, each.find('=')) == name ? each : found;
  }
  return found;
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
      !variable("PYTHONNODEBUGRANGES").empty() || find_x_option("no_debug_ranges") != nullptr;
  options.search_path = split(variable("PYTHONPATH"), ':');
  options.debug = level('d', "PYTHONDEBUG") != 0 ? 1 : 0;
  options.is_interactive = count('i') != 0;
  options.inspects = level('i', "PYTHONINSPECT") != 0;
  options.skips_first_line = count('x') != 0;
  if (const auto seed = variable("PYTHONHASHSEED");
      !seed.empty() && seed != "random" && count('R') == 0) {
    options.hash_seed = number_from(seed, "PYTHONHASHSEED, which is 'random' or fits 32 bits",
                                    [](int64_t number) { return std::in_range<uint32_t>(number); });
  }

  // An -X option, or else its variable. One without a value counts as "1".
  const auto setting = [&](std::string_view option, const char* name) -> std::string_view {
    const std::string_view given = last_x_option(option);
    if (given.empty()) {
      return variable(name);
    }
    return given == option ? "1" : given.substr(option.size() + 1);
  };
  const std::string_view prefix = setting("pycache_prefix", "PYTHONPYCACHEPREFIX");
  options.cache_prefix = prefix == "1" ? "" : prefix;
  options.is_in_development_mode = !setting("dev", "PYTHONDEVMODE").empty();
  if (const auto mode = setting("utf8", "PYTHONUTF8"); !mode.empty()) {
    options.is_in_utf8_mode =
        number_from(mode, "utf8 (PYTHONUTF8), which is 0 or 1",
                    [](int64_t number) { return number == 0 || number == 1; }) == 1;
  }
  options.coerces_c_locale = variable("PYTHONCOERCECLOCALE") != "0";
  options.warns_of_c_locale = variable("PYTHONCOERCECLOCALE") == "warn";
  options.warns_of_default_encoding =
      !setting("warn_default_encoding", "PYTHONWARNDEFAULTENCODING").empty();
  if (const auto digits = setting("int_max_str_digits", "PYTHONINTMAXSTRDIGITS"); !digits.empty()) {
    options.most_int_digits = number_from(
        digits, "int_max_str_digits (PYTHONINTMAXSTRDIGITS), which is 0 or at least 640",
        [](int64_t number) { return number == 0 || number >= 640; });
  }
  if (const auto cpus = setting("cpu_count", "PYTHON_CPU_COUNT");
      !cpus.empty() && cpus != "default") {
    options.processor_count =
        number_from(cpus, "cpu_count", [](int64_t number) { return number > 0; });
  }
  if (const auto timing = setting("importtime", "PYTHONPROFILEIMPORTTIME"); !timing.empty()) {
    options.import_timing =
        timing.find_first_not_of("-0123456789") != std::string_view::npos
            ? 1
            : number_from(timing, "importtime, which is 0, 1 or 2",
                          [](int64_t number) { return number >= 0 && number <= 2; });
  }
  if (const auto gil = setting("gil", "PYTHON_GIL"); !gil.empty()) {
    number_from(gil, "gil, which cannot be switched off",
                [](int64_t number) { return number == 1; });
  }
  options.threads_inherit_context =
      setting("thread_inherit_context", "PYTHON_THREAD_INHERIT_CONTEXT") == "1";
  if (const auto megabytes = setting("reference_memory", ""); !megabytes.empty()) {
    options.reference_megabytes =
        number_from(megabytes, "reference_memory, which is in megabytes and at least 16",
                    [](int64_t number) { return number >= 16 && number <= INT64_MAX >> 21; });
  }
  options.takes_remote_requests =
      setting("disable_remote_debug", "PYTHON_DISABLE_REMOTE_DEBUG").empty() &&
      find_x_option("disable-remote-debug") == nullptr;
  options.is_drop_in = !setting("drop_in", "").empty();
  options.checks_modules = !setting("checked", "KRAIT_CHECKED").empty();
  for (const std::string& mode : split(setting("stress", ""), ',')) {
    if (std::ranges::count(kStressModes, mode) == 0) {
      throw std::invalid_argument("invalid value '" + mode +
                                  "' for stress, which takes collect, guards, specialize and swap");
    }
    options.collects_eagerly = options.collects_eagerly || mode == "collect";
    options.swaps_backends = options.swaps_backends || mode == "swap";
  }

  options.warnings = split(variable("PYTHONWARNINGS"), ',');
  options.warnings.insert(options.warnings.begin(), options.is_in_development_mode ? 1 : 0,
                          "default");
  for (const char* each : strings_of(launch.warn_options)) {
    options.warnings.emplace_back(each);
  }
  if (options.bytes_warning != 0) {
    options.warnings.emplace_back(options.bytes_warning > 1 ? "error::BytesWarning"
                                                            : "default::BytesWarning");
  }
  return options;
}

std::array<Flag, kFlagCount> flags_of(const Options& options) {
  return {{{"debug", options.debug},
           {"inspect", options.inspects},
           {"interactive", options.is_interactive},
           {"optimize", options.optimize},
           {"dont_write_bytecode", options.writes_no_bytecode},
           {"no_user_site", options.skips_user_site},
           {"no_site", options.skips_site},
           {"ignore_environment", options.ignores_environment},
           {"verbose", options.verbose},
           {"bytes_warning", options.bytes_warning},
           {"quiet", options.is_quiet},
           {"hash_randomization", options.hash_seed != 0},
           {"isolated", options.is_isolated},
           {"dev_mode", options.is_in_development_mode, /*is_bool=*/true},
           {"utf8_mode", options.is_in_utf8_mode},
           {"warn_default_encoding", options.warns_of_default_encoding},
           {"safe_path", options.has_safe_path, /*is_bool=*/true},
           {"int_max_str_digits", options.most_int_digits},
           {"gil", 1},
           {"thread_inherit_context", options.threads_inherit_context},
           {"context_aware_warnings", 0}}};
}

const char* find_x_option(std::string_view name) {
  const std::string_view given = last_x_option(name);
  return given.empty() ? nullptr : given.data() + std::min(given.size(), name.size() + 1);
}

int64_t option_level(std::string_view name) {
  if (name == "cpu_count") {
    return runtime.options.processor_count;
  }
  if (name == "debug_ranges") {
    return runtime.options.omits_columns ? 0 : 1;
  }
  static const std::array flags = flags_of(runtime.options);
  const auto* found = std::ranges::find(flags, name, &Flag::name);
  return found != flags.end() ? found->level : -1;
}

}  // namespace krait
