// The plugin `runtime`: its services, and those that it needs.
#include <layouts/id.h>
#include <layouts/provide.h>

#include "compilation/compile.h"
#include "lifecycle/lifecycle.h"
#include "runtime.h"

namespace krait {
namespace {

#define KR_FUNCTION KR_TABLE_ENTRY
const KrRuntimeService runtime_table{
    KR_RUNTIME_SERVICE,
#include <krait/abi/runtime.def>
};
#undef KR_FUNCTION

const KrLaunchService launch_table{KR_LAUNCH_SERVICE, launch, start_embedded, finish_embedded};

const KrService* const provided[] = {&runtime_table.service, &launch_table.service};
const KrRequirement required[] = {
    require_objects(),
    require_execution(),
    require_internals(),
    {KR_PARSER_SERVICE, "parser", reinterpret_cast<const void**>(&stages.parser)},
    {KR_SYMTABLE_SERVICE, "symtable", reinterpret_cast<const void**>(&stages.symtable)},
    {KR_CODEGEN_SERVICE, "codegen", reinterpret_cast<const void**>(&stages.codegen)}};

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
