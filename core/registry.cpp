#include "registry.h"

#include <algorithm>
#include <span>

#include "load_error.h"
#include "log.h"

namespace krait::core {
namespace {

// One library may be opened under several names, so its descriptor is its identity.
bool contains(const std::vector<const PluginFile*>& plugins, const PluginFile& plugin) {
  return std::any_of(plugins.begin(), plugins.end(), [&](const PluginFile* other) {
    return &other->descriptor() == &plugin.descriptor();
  });
}

}  // namespace

void Registry::choose_provider(const std::string& service_id, const std::string& provider) {
  chosen_providers_[service_id] = provider;
}

const char* Registry::provider_of(const std::string& service_id, const char* fallback) const {
  const auto chosen = chosen_providers_.find(service_id);
  return chosen != chosen_providers_.end() ? chosen->second.c_str() : fallback;
}

const PluginFile& Registry::open(const std::string& name) {
  if (const auto found = opened_.find(name); found != opened_.end()) {
    return found->second;
  }
  const std::string file = path_.locate(name);
  // A relative file is remembered by its full path, as the working directory may change.
  const bool is_file = name.find('/') != std::string::npos;
  return opened_.try_emplace(is_file ? file : name, file).first->second;
}

void Registry::connect(const PluginFile& plugin) {
  Plan plan;
  add_to_plan(plugin, plan);
  check_layouts(plan);

  for (const Binding& binding : plan.bindings) {
    *binding.slot = binding.table;
  }
  // Recorded before any plugin runs, since one may load another from its `connect`.
  connected_.insert(connected_.end(), plan.plugins.begin(), plan.plugins.end());
  for (const PluginFile* member : plan.plugins) {
    const KrPlugin& descriptor = member->descriptor();
    log(KR_LOG_INFO, "core",
        std::string("loaded ") + descriptor.name + " " + descriptor.version + " from " +
            member->path());
    if (descriptor.connect) {
      descriptor.connect(&host_);
    }
  }
}

void Registry::add_to_plan(const PluginFile& plugin, Plan& plan) {
  if (contains(connected_, plugin) || contains(plan.plugins, plugin)) {
    return;
  }
  plan.plugins.push_back(&plugin);
  const KrPlugin& descriptor = plugin.descriptor();
  for (const KrRequirement& need : std::span(descriptor.required, descriptor.required_count)) {
    const PluginFile& provider = open_provider(plugin, need);
    plan.bindings.push_back({need.table, &provider.service(need.service)});
    log(KR_LOG_DEBUG, "core",
        std::string(descriptor.name) + " gets '" + need.service.id + "' from " +
            provider.descriptor().name);
    add_to_plan(provider, plan);
  }
}

// A plugin that is known to meet `requirement`. An error says who wanted it.
const PluginFile& Registry::open_provider(const PluginFile& user,
                                          const KrRequirement& requirement) {
  const std::string id = requirement.service.id;
  const char* name = provider_of(id, requirement.default_provider);
  if (!name) {
    throw LoadError(user.path(), "requires the service '" + id + "', and no provider is chosen");
  }
  try {
    // The chosen provider may wrap the usual one.
    const bool is_wrapper =
        &open(name).descriptor() == &user.descriptor() && requirement.default_provider;
    const PluginFile& provider = open(is_wrapper ? requirement.default_provider : name);
    provider.service(requirement.service);
    return provider;
  } catch (const LoadError& error) {
    throw LoadError(std::string(error.what()) + " (" + user.descriptor().name + " requires '" + id +
                    "' from it)");
  }
}

void Registry::check_layouts(const Plan& plan) const {
  const PluginFile* first = nullptr;
  for (const auto* group : {&connected_, &plan.plugins}) {
    for (const PluginFile* plugin : *group) {
      const uint64_t layout = plugin->descriptor().layout_id;
      if (layout == 0) {
        continue;
      }
      if (!first) {
        first = plugin;
      } else if (layout != first->descriptor().layout_id) {
        throw LoadError(plugin->path(),
                        "its layout id differs from that of " + first->path() +
                            "; it was built for another release, so build it again with this one");
      }
    }
  }
}

}  // namespace krait::core
