#include "descriptor.h"

#include <algorithm>

#include "load_error.h"

namespace krait::core {
namespace {

// What every plugin has, however the struct has grown since it was built.
constexpr size_t kSmallestSize = offsetof(KrPlugin, connect) + sizeof(KrPlugin::connect);

bool is_complete(const KrPlugin& plugin) {
  if (plugin.size < kSmallestSize || !plugin.name || !plugin.version ||
      (plugin.provided_count > 0 && !plugin.provided) ||
      (plugin.required_count > 0 && !plugin.required)) {
    return false;
  }
  return std::all_of(plugin.provided, plugin.provided + plugin.provided_count,
                     [](const KrService* service) { return service && service->id; }) &&
         std::all_of(plugin.required, plugin.required + plugin.required_count,
                     [](const KrRequirement& need) { return need.service.id && need.table; });
}

}  // namespace

void check_descriptor(const std::string& path, const KrPlugin& plugin) {
  if (plugin.abi_version != KR_ABI_VERSION) {
    throw LoadError(path, "built for another ABI: it has version " +
                              std::to_string(plugin.abi_version) + ", and this core has version " +
                              std::to_string(KR_ABI_VERSION));
  }
  if (!is_complete(plugin)) {
    throw LoadError(path, "not a plugin: its descriptor is incomplete");
  }
}

}  // namespace krait::core
