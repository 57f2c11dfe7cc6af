#pragma once

#include <map>
#include <string>
#include <vector>

#include "krait/abi/plugin.h"
#include "plugin_file.h"
#include "plugin_path.h"

namespace krait::core {

// The plugins of this process, and the wiring between them. Failures are thrown as LoadError.
class Registry {
 public:
  explicit Registry(const KrHost& host) : host_(host) {}

  PluginPath& path() { return path_; }
  void choose_provider(const std::string& service_id, const std::string& provider);
  const char* provider_of(const std::string& service_id, const char* fallback) const;
  const std::vector<const PluginFile*>& connected() const { return connected_; }

  // Opens and checks one plugin, once, and leaves it unconnected.
  const PluginFile& open(const std::string& name);

  // Connects `plugin` and all that it requires. Requirements may form a circle, so it works in
  // three steps: open and check them all, fill in their tables, then call each `connect`. Only the
  // first step can fail, so a failure leaves nothing half connected.
  void connect(const PluginFile& plugin);

 private:
  struct Binding {
    const void** slot;
    const KrService* table;
  };

  // What one call of `connect` is going to do.
  struct Plan {
    std::vector<const PluginFile*> plugins;
    std::vector<Binding> bindings;
  };

  void add_to_plan(const PluginFile& plugin, Plan& plan);
  const PluginFile& open_provider(const PluginFile& user, const KrRequirement& requirement);
  void check_layouts(const Plan& plan) const;

  const KrHost& host_;
  PluginPath path_;
  std::map<std::string, std::string> chosen_providers_;  // by service id
  std::map<std::string, PluginFile> opened_;             // by the name that was asked for
  std::vector<const PluginFile*> connected_;
};

}  // namespace krait::core
