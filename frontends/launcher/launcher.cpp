#include "launcher.h"

#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "command_line.h"
#include "krait/abi/core.h"
#include "krait/abi/launch.h"
#include "plugins.h"
#include "settings.h"
#include "usage_error.h"

namespace krait::launcher {
namespace {

constexpr int kUsageStatus = 2;

// A virtual environment may hold a copy of the launcher alone, and then names the original's
// folder.
std::filesystem::path find_prefix(const std::filesystem::path& executable) {
  constexpr std::string_view kKey = "home = ";
  std::filesystem::path own = executable.parent_path().parent_path();
  std::ifstream settings(own / "pyvenv.cfg");
  for (std::string line; std::getline(settings, line);) {
    if (line.starts_with(kKey)) {
      return std::filesystem::path(line.substr(kKey.size())).parent_path();
    }
  }
  return own;
}

// Where this copy of Krait is: bin/krait, with lib/krait beside it.
struct Installation {
  std::filesystem::path executable = std::filesystem::read_symlink("/proc/self/exe");
  std::filesystem::path prefix = find_prefix(executable);
  std::filesystem::path plugins = prefix / "lib/krait/plugins";
  std::filesystem::path modules = prefix / "lib/krait/modules";
};

// The launcher as it was named, with symbolic links kept: one in a virtual environment says so.
std::filesystem::path invoked_as(const std::string& name, const Installation& installation) {
  std::vector<std::filesystem::path> candidates{name};
  if (const char* variable = std::getenv("PATH"); variable && name.find('/') == std::string::npos) {
    candidates.clear();
    std::istringstream folders(variable);
    for (std::string folder; std::getline(folders, folder, ':');) {
      candidates.push_back(std::filesystem::path(folder) / name);
    }
  }
  for (const std::filesystem::path& candidate : candidates) {
    if (std::error_code ignored; equivalent(candidate, installation.executable, ignored)) {
      return absolute(candidate).lexically_normal();
    }
  }
  return installation.executable;
}

// Borrows `strings` as an array of C strings.
std::vector<const char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers;
  pointers.reserve(strings.size());
  for (const std::string& string : strings) {
    pointers.push_back(string.c_str());
  }
  return pointers;
}

int launch(const CommandLine& line, KrStringList argv, const Settings& settings,
           const Installation& installation) {
  const std::string backend = load_backend(settings.backend);
  const auto* runtime = static_cast<const KrLaunchService*>(
      require_service(kr_host()->provider_of("launch", "runtime"), KR_LAUNCH_SERVICE));

  const std::filesystem::path executable = invoked_as(argv.items[0], installation);
  const auto arguments = c_strings(line.program.arguments);
  const auto x_options = c_strings(line.x_options);
  const auto warn_options = c_strings(line.warn_options);
  auto module_folders = c_strings(settings.plugin_folders);
  module_folders.push_back(installation.modules.c_str());

  const KrLaunch request = {
      .size = sizeof(KrLaunch),
      .kind = line.program.kind,
      .program = line.program.text.c_str(),
      .arguments = {arguments.data(), arguments.size()},
      .original_arguments = argv,
      .executable = executable.c_str(),
      .backend = backend.c_str(),
      .module_folders = {module_folders.data(), module_folders.size()},
      .x_options = {x_options.data(), x_options.size()},
      .stats = settings.stats,
      .prefix = installation.prefix.c_str(),
      .flags = line.flags.c_str(),
      .warn_options = {warn_options.data(), warn_options.size()},
  };
  return runtime->run(&request);
}

int run(KrStringList argv, Role role) {
  CommandLine line = parse_command_line({argv.items + 1, argv.items + argv.count});
  if (role == Role::kDropIn) {
    line.x_options.emplace_back("drop_in");
  }
  if (line.help) {
    std::fputs(help_text().c_str(), stdout);
    return EXIT_SUCCESS;
  }
  if (line.version) {
    std::puts("Python 3.14.0 (krait " KRAIT_VERSION ")");
    return EXIT_SUCCESS;
  }

  const Settings settings = settle(line);
  const Installation installation;
  kr_set_log_level(settings.log_level);
  for (const std::string& folder : settings.plugin_folders) {
    kr_add_plugin_folder(folder.c_str());
  }
  kr_add_plugin_folder(installation.plugins.c_str());

  choose_providers(settings.providers);

  if (line.list_plugins) {
    kr_add_plugin_folder(installation.modules.c_str());
    return list_plugins() ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  return launch(line, argv, settings, installation);
}

}  // namespace

int run_command(KrStringList argv, Role role) {
  // Threads take turns under the GIL anyway, and a heap for each would keep that thread's peak.
  if (std::getenv("MALLOC_ARENA_MAX") == nullptr) {
    mallopt(M_ARENA_MAX, 1);
  }
  try {
    return run(argv, role);
  } catch (const UsageError& error) {
    std::fprintf(stderr, "krait: %s\nTry 'krait --help' for more information.\n", error.what());
    return kUsageStatus;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "krait: %s\n", error.what());
    return EXIT_FAILURE;
  }
}

}  // namespace krait::launcher
