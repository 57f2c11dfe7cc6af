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

std::string settle_backend(const CommandLine& line) {
  std::optional<std::string> backend = line.backend ? line.backend : read_variable("KRAIT_EVAL");
  if (!backend) {
    return "quicken";
  }
  // A child may start in another folder.
  if (backend->find('/') != std::string::npos || backend->ends_with(".so")) {
    backend = fs::absolute(*backend).string();
  }
  write_variable("KRAIT_EVAL", *backend);
  return *backend;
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
  std::istringstream inherited(read_variable("KRAIT_PLUGIN_PATH").value_or(""));
  for (std::string folder; std::getline(inherited, folder, kPathSeparator);) {
    if (!folder.empty()) {
      add(folder);
    }
  }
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
  return {settle_backend(line), settle_plugin_folders(line), settle_log_level(line),
          settle_stats(line)};
}

}  // namespace krait::launcher
