#include "plugins.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "krait/abi/core.h"
#include "usage_error.h"

namespace krait::launcher {
namespace {

constexpr std::string_view kBackendPrefix = "eval_";

// The launcher never calls a backend, so a table of any size will do.
constexpr KrService kEvalService = {"eval", 1, sizeof(KrService)};

using PluginFiles = std::map<std::string, std::string>;  // by name

PluginFiles plugin_files() {
  PluginFiles files;
  const auto collect = [](const char* name, const char* file, void* context) {
    static_cast<PluginFiles*>(context)->emplace(name, file);
  };
  kr_host()->list_files(collect, &files);
  return files;
}

std::string backend_plugin(const std::string& given) {
  if (given.find('/') != std::string::npos) {
    return given;
  }
  const PluginFiles files = plugin_files();
  const char* const usual = files.contains("eval_jit") ? "jit" : "quicken";
  const std::string choice = given.empty() ? usual : given;
  std::string plugin = std::string(kBackendPrefix) + choice;
  std::string known;
  for (const auto& [name, file] : files) {
    if (name == plugin) {
      return plugin;
    }
    if (name.starts_with(kBackendPrefix)) {
      known += (known.empty() ? "" : ", ") + name.substr(kBackendPrefix.size());
    }
  }
  throw UsageError("unknown backend '" + choice + "' (" + plugin +
                   ".so is not on the plugin path); " +
                   (known.empty() ? "there are no backends" : "the backends are: " + known));
}

std::string describe_services(const KrPlugin& plugin) {
  std::string text;
  for (const KrService* service : std::span(plugin.provided, plugin.provided_count)) {
    text.append(text.empty() ? "" : ",").append(service->id);
    text.append("@").append(std::to_string(service->revision));
  }
  return text.empty() ? "-" : text;
}

using Row = std::array<std::string, 4>;

void print_table(const std::vector<Row>& rows) {
  std::array<int, 3> widths{};  // the last column needs no padding
  for (const Row& row : rows) {
    for (size_t column = 0; column < widths.size(); ++column) {
      widths[column] = std::max(widths[column], static_cast<int>(row[column].size()));
    }
  }
  for (const Row& row : rows) {
    for (size_t column = 0; column < widths.size(); ++column) {
      std::printf("%-*s  ", widths[column], row[column].c_str());
    }
    std::puts(row.back().c_str());
  }
}

}  // namespace

const void* require_service(const std::string& provider, const KrService& wanted) {
  const void* table = kr_host()->find_service(provider.c_str(), &wanted);
  if (!table) {
    throw std::runtime_error(kr_host()->last_error());
  }
  return table;
}

void choose_providers(const std::map<std::string, std::string>& providers) {
  for (const auto& choice : providers) {
    const KrPlugin* plugin = kr_inspect_plugin(choice.second.c_str());
    if (!plugin) {
      throw std::runtime_error(kr_host()->last_error());
    }
    if (std::none_of(plugin->provided, plugin->provided + plugin->provided_count,
                     [&](const KrService* service) { return service->id == choice.first; })) {
      throw UsageError(choice.second + " does not provide '" + choice.first +
                       "'; its services are: " + describe_services(*plugin));
    }
    kr_choose_provider(choice.first.c_str(), choice.second.c_str());
  }
}

std::string load_backend(const std::string& choice) {
  std::string plugin = backend_plugin(choice);
  require_service(plugin, kEvalService);
  return plugin;
}

bool list_plugins() {
  bool all_sound = true;
  std::vector<Row> rows = {{"NAME", "VERSION", "SERVICES", "FILE"}};
  for (const auto& [name, file] : plugin_files()) {
    if (const KrPlugin* plugin = kr_inspect_plugin(file.c_str())) {
      rows.push_back({plugin->name, plugin->version, describe_services(*plugin), file});
    } else {
      std::fprintf(stderr, "krait: %s\n", kr_host()->last_error());
      all_sound = false;
    }
  }
  print_table(rows);
  return all_sound;
}

}  // namespace krait::launcher
