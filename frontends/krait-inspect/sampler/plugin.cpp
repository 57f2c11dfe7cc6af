// The module `_krait_sampler`, a sampling profiler for any backend. The inspector's agent uses it.
#include <layouts/id.h>
#include <layouts/internals.h>

#include <map>

#include "helpers.h"
#include "sampling.h"

namespace krait::sampler {
namespace {

const KrHost* host = nullptr;

// Calls `visit` with each loaded plugin that provides this service, and its table.
template <class Table, class Visit>
void for_each_provider(const KrService& wanted, Visit visit) {
  using Plugins = std::vector<const KrPlugin*>;
  Plugins plugins;
  const auto collect = [](const KrPlugin* plugin, const char* /*file*/, void* context) {
    static_cast<Plugins*>(context)->push_back(plugin);
  };
  host->list_loaded(collect, &plugins);
  for (const KrPlugin* plugin : plugins) {
    for (const KrService* service : std::span(plugin->provided, plugin->provided_count)) {
      if (std::string_view(service->id) == wanted.id && service->revision == wanted.revision) {
        visit(*plugin, reinterpret_cast<const Table*>(service));
      }
    }
  }
}

void add_locator(const KrPlugin& plugin, const MachineCodeService* service) {
  for_each_provider<KrBackend>(KR_EVAL_SERVICE, [&](const KrPlugin& owner, const KrBackend* each) {
    if (&owner == &plugin) {
      locators.push_back({service, each, std::string_view(each->name) == "quicken"});
    }
  });
}

Status start(Thread& thread) {
  if (locators.empty()) {
    for_each_provider<MachineCodeService>(KR_MACHINE_CODE_SERVICE, add_locator);
    find_helpers();
  }
  return start_sampling(thread);
}

Ref make_seconds(Thread& thread, nanoseconds time) {
  return make_float(thread, std::chrono::duration<double>(time).count());
}

Ref describe(Thread& thread, const CallTree::Node& node, const char* tier) {
  const Call& call = node.call;
  return make_tuple(
      thread,
      {Value::from_small_int(node.parent), call.code ? Value(*call.code) : None,
       Value::from_small_int(call.position), KR_TRY(intern(thread, tier)),
       KR_TRY(make_seconds(thread, node.running)), KR_TRY(make_seconds(thread, node.waiting))});
}

Ref stop(Thread& thread) {
  const Profile* profile = stop_sampling();
  if (profile == nullptr) {
    return raise(thread, RuntimeError, "the sampler has not been started");
  }
  std::map<const KrBackend*, const char*> tiers;
  for_each_provider<KrBackend>(
      KR_EVAL_SERVICE,
      [&](const KrPlugin& /*plugin*/, const KrBackend* each) { tiers[each] = each->name; });
  const Ref nodes = KR_TRY(make_list(thread, {}));
  for (const CallTree::Node& node : profile->tree.nodes()) {
    const char* tier = tiers[node.call.backend];
    KR_TRY(list_append(thread, nodes, KR_TRY(describe(thread, node, tier ? tier : ""))));
  }
  return make_tuple(thread, {KR_TRY(make_unsigned(thread, profile->sample_count)), nodes});
}

void define_module(const ModuleBuilder& module) {
  module.function("start()", "Start sampling every thread.", named<start>);
  module.function("stop()",
                  "Stop, and return the number of samples and a list of (parent, code, position, "
                  "tier, seconds running, seconds waiting). The first is the root, and has the "
                  "time for which there was no room.",
                  named<stop>);
}

const KrModuleService service{KR_MODULE_SERVICE, detail::ModulePlugin<define_module>::initialize};
const KrService* const provided[] = {&service.service};
const KrRequirement required[] = {
    require_objects(),
    require_internals(),
    require_runtime(),
    {KR_THREAD_EVENTS_SERVICE, "runtime", reinterpret_cast<const void**>(&thread_events)}};

}  // namespace
}  // namespace krait::sampler

KR_EXPORT const KrPlugin krait_plugin{
    .abi_version = KR_ABI_VERSION,
    .size = sizeof(KrPlugin),
    .name = "_krait_sampler",
    .version = KRAIT_VERSION,
    .layout_id = KRAIT_LAYOUT_ID,
    .provided = krait::sampler::provided,
    .provided_count = std::size(krait::sampler::provided),
    .required = krait::sampler::required,
    .required_count = std::size(krait::sampler::required),
    .connect = [](const KrHost* host) { krait::sampler::host = host; }};
