// The plugin `runtime`: its services, and those that it needs.
#include <layouts/id.h>
#include <layouts/provide.h>

#include "lifecycle/lifecycle.h"
#include "runtime.h"
#include "threads/activities.h"
#include "threads/events.h"
#include "threads/service.h"
#include "tracing/tracing.h"

namespace krait {
namespace {

#define KR_FUNCTION KR_TABLE_ENTRY
const KrRuntimeService runtime_table{
    KR_RUNTIME_SERVICE,
#include <krait/abi/runtime.def>
};
#undef KR_FUNCTION

const KrLaunchService launch_table{KR_LAUNCH_SERVICE, launch, start_embedded, finish_embedded};

const KrService* const provided[] = {&runtime_table.service,       &launch_table.service,
                                     &activities_table.service,    &threads_table.service,
                                     &thread_events_table.service, &listeners_table.service};
const KrRequirement required[] = {require_objects(), require_execution(), require_internals(),
                                  require_compiler()};

}  // namespace
}  // namespace krait

KR_EXPORT const KrPlugin krait_plugin{
    .abi_version = KR_ABI_VERSION,
    .size = sizeof(KrPlugin),
    .name = "runtime",
    .version = KRAIT_VERSION,
    .layout_id = KRAIT_LAYOUT_ID,
    .provided = krait::provided,
    .provided_count = std::size(krait::provided),
    .required = krait::required,
    .required_count = std::size(krait::required),
    .connect = [](const KrHost* host) { krait::runtime.host = host; }};
