// The C face of the core: the host table for plugins, and the functions for frontends.

#include <dlfcn.h>

#include <exception>
#include <string>

#include "krait/abi/core.h"
#include "log.h"
#include "registry.h"

namespace krait::core {
namespace {

struct State {
  Registry registry{*kr_host()};
  std::string last_error;
};

// Never destroyed, because plugins may use the host while the process exits.
State& state() {
  static State* const instance = new State;
  return *instance;
}

// No exception may cross the ABI: one becomes a null result and `last_error`.
template <typename Action>
auto null_on_error(Action action) -> decltype(action(state().registry)) {
  try {
    return action(state().registry);
  } catch (const std::exception& error) {
    state().last_error = error.what();
    return nullptr;
  }
}

const KrPlugin* load(const char* name) {
  return null_on_error([&](Registry& registry) {
    const PluginFile& plugin = registry.open(name);
    registry.connect(plugin);
    return &plugin.descriptor();
  });
}

const void* find_service(const char* provider, const KrService* wanted) {
  return null_on_error([&](Registry& registry) {
    const PluginFile& plugin = registry.open(provider);
    const KrService& table = plugin.service(*wanted);
    registry.connect(plugin);
    return &table;
  });
}

void list_files(void (*visit)(const char* name, const char* file, void* context), void* context) {
  for (const auto& [name, file] : state().registry.path().list()) {
    visit(name.c_str(), file.c_str(), context);
  }
}

void list_loaded(void (*visit)(const KrPlugin* plugin, const char* file, void* context),
                 void* context) {
  for (const PluginFile* plugin : state().registry.connected()) {
    visit(&plugin->descriptor(), plugin->path().c_str(), context);
  }
}

constexpr KrHost kHost = {
    .size = sizeof(KrHost),
    .log = [](KrLogLevel level, const char* plugin,
              const char* message) { log(level, plugin, message); },
    .load = load,
    .find_service = find_service,
    .last_error = [] { return state().last_error.c_str(); },
    .provider_of =
        [](const char* service_id, const char* fallback) {
          return state().registry.provider_of(service_id, fallback);
        },
    .list_files = list_files,
    .list_loaded = list_loaded,
};

}  // namespace
}  // namespace krait::core

namespace core = krait::core;

const KrHost* kr_host() {
  return &core::kHost;
}

const char* kr_library_file() {
  Dl_info library{};
  dladdr(&core::kHost, &library);
  return library.dli_fname;
}

void kr_add_plugin_folder(const char* folder) {
  core::state().registry.path().add(folder);
}

void kr_set_log_level(KrLogLevel level) {
  core::set_log_level(level);
}

void kr_choose_provider(const char* service_id, const char* provider) {
  core::state().registry.choose_provider(service_id, provider);
}

const KrPlugin* kr_inspect_plugin(const char* name) {
  return core::null_on_error(
      [&](core::Registry& registry) { return &registry.open(name).descriptor(); });
}
