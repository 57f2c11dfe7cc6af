// The plugin `compiler`: it takes source through the three stages, and is their host.
#include <layouts/id.h>

#include "compiler.h"

namespace krait {

Status start_compiler(Thread& thread, const CompilerReports& given) {
  reports = given;
  KR_TRY(intern_static_names(thread));
  define_evaluation(Builder(thread, world().builtins));
  return Status(!is_raising(thread));
}

const void* load_service(Thread& thread, const KrService& wanted) {
  const void* table = core->find_service(core->provider_of(wanted.id, wanted.id), &wanted);
  if (table == nullptr) {
    raise(thread, ImportError, "{}", core->last_error());
  }
  return table;
}

namespace {

#define KR_FUNCTION(result, name, parameters, arguments) name,
const CompilerService table{
    KR_COMPILER_SERVICE,
#include <services/compiler.def>
};
#undef KR_FUNCTION

const KrService* const provided[] = {&table.service};
const KrRequirement required[] = {
    require_objects(),
    require_execution(),
    require_internals(),
    require_runtime(),
    {KR_PARSER_SERVICE, "parser", reinterpret_cast<const void**>(&stages.parser)},
    {KR_SYMTABLE_SERVICE, "symtable", reinterpret_cast<const void**>(&stages.symtable)},
    {KR_CODEGEN_SERVICE, "codegen", reinterpret_cast<const void**>(&stages.codegen)}};

}  // namespace
}  // namespace krait

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "compiler",
                                      .version = KRAIT_VERSION,
                                      .layout_id = KRAIT_LAYOUT_ID,
                                      .provided = krait::provided,
                                      .provided_count = std::size(krait::provided),
                                      .required = krait::required,
                                      .required_count = std::size(krait::required),
                                      .connect = [](const KrHost* host) { krait::core = host; }};
