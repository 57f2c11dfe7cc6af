#include "settings.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>
#include <utility>

#include "usage_error.h"

namespace krait::launcher {
namespace {

namespace fs = std::filesystem;

constexpr char kPathSeparator = ':';

constexpr std::pair<const char*, KrLogLevel> kLogLevels[] = {
    {"trace", KR_LOG_TRACE},     {"debug", KR_LOG_DEBUG}, {"info", KR_LOG_INFO},
    {"warning", KR_LOG_WARNING}, {"error", KR_LOG_ERROR}, {"off", KR_LOG_OFF}};

// An empty variable counts as unset.
std::optional<std::string> read_variable(const char* name) {
  const char* value = std::getenv(name);
  return value && *value ? std::optional<std::string>(value) : std::nullopt;
}

void write_variable(const char* name, const std::string& value) {
  setenv(name, value.c_str(), /*replace=*/1);
}

std::vector<std::string> read_list(const char* name) {
  std::vector<std::string> entries;
  std::istringstream text(read_variable(name).value_or(""));
  for (std::string entry; std::getline(text, entry, kPathSeparator);) {
    if (!entry.empty()) {
      entries.push_back(entry);
    }
  }
  return entries;
}

// A child may start in another folder.
std::string with_absolute_path(const std::string& plugin) {
  const bool is_file = plugin.find('/') != std::string::npos || plugin.ends_with(".so");
  return is_file ? fs::absolute(plugin).string() : plugin;
}

std::string settle_backend(const CommandLine& line) {
  const std::optional<std::string> given =
      line.backend ? line.backend : read_variable("KRAIT_EVAL");
  if (!given) {
    return {};
  }
  std::string backend = with_absolute_path(*given);
  write_variable("KRAIT_EVAL", backend);
  return backend;
}

std::map<std::string, std::string> settle_providers(const CommandLine& line) {
  std::vector<std::string> choices = read_list("KRAIT_PROVIDER");
  choices.insert(choices.end(), line.providers.begin(), line.providers.end());
  std::map<std::string, std::string> providers;
  for (const std::string& choice : choices) {
    const size_t sign = choice.find('=');
    if (sign == 0 || sign == std::string::npos || sign + 1 == choice.size()) {
      throw UsageError("a provider is given as SERVICE=PLUGIN, not as '" + choice + "'");
    }
    providers[choice.substr(0, sign)] = with_absolute_path(choice.substr(sign + 1));
  }
  if (providers.contains("eval")) {
    throw UsageError("the provider of 'eval' is chosen with --eval");
  }
  std::string joined;
  for (const auto& [service, plugin] : providers) {
    joined.append(joined.empty() ? 0 : 1, kPathSeparator).append(service + "=" + plugin);
  }
  if (!joined.empty()) {
    write_variable("KRAIT_PROVIDER", joined);
  }
  return providers;
}

std::vector<std::string> settle_plugin_folders(const CommandLine& line) {
  std::vector<std::string> folders;
  std::string joined;
  const auto add = [&](const std::string& folder) {
    const std::string absolute = fs::absolute(folder);
    if (std::find(folders.begin(), folders.end(), absolute) == folders.end()) {
      joined += folders.empty() ? absolute : kPathSeparator + absolute;
      folders.push_back(absolute);
    }
  };
  for (const std::string& folder : line.plugin_folders) {
    if (!fs::is_directory(folder)) {
      throw UsageError("--plugin-path: '" + folder + "' is not a folder");
    }
    add(folder);
  }
  std::ranges::for_each(read_list("KRAIT_PLUGIN_PATH"), add);
  if (!folders.empty()) {
    write_variable("KRAIT_PLUGIN_PATH", joined);
  }
  return folders;
}

KrLogLevel settle_log_level(const CommandLine& line) {
  if (line.log_level) {
    write_variable("KRAIT_LOG_LEVEL", *line.log_level);
  }
  const std::string chosen = read_variable("KRAIT_LOG_LEVEL").value_or("warning");
  std::string known;
  for (const auto& [name, level] : kLogLevels) {
    if (chosen == name) {
      return level;
    }
    known.append(known.empty() ? "" : ", ").append(name);
  }
  throw UsageError("unknown log level '" + chosen + "'; the levels are: " + known);
}

bool settle_stats(const CommandLine& line) {
  if (line.stats) {
    write_variable("KRAIT_STATS", "1");
  }
  return read_variable("KRAIT_STATS").value_or("0") != "0";
}

}  // namespace

Settings settle(const CommandLine& line) {
  return {settle_backend(line), settle_providers(line), settle_plugin_folders(line),
          settle_log_level(line), settle_stats(line)};
}

}  // namespace krait::launcher
