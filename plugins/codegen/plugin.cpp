#include <iterator>

#include "generator.h"
#include "optimizer.h"

namespace krait::codegen {
namespace {

KrConstant generate(KrCompileHost* raw_host, const KrCompileOptions* options, KrAstMod* tree,
                    const KrScopeTable* scopes) {
  return run_stage(raw_host, [&](Host host) {
    return Generator(host, *options, scan_future(host, *options, *tree), *scopes).generate(*tree);
  });
}

bool optimize(KrCompileHost* raw_host, const KrCompileOptions* options, KrAstMod* tree) {
  return run_stage(raw_host, [&](Host host) {
    optimize_tree(host, *options, *tree);
    return true;
  });
}

constexpr KrCodegenService kService = {
    .service = KR_CODEGEN_SERVICE, .generate = generate, .optimize = optimize};
constexpr const KrService* kProvided[] = {&kService.service};

}  // namespace
}  // namespace krait::codegen

KR_EXPORT const KrPlugin krait_plugin = {
    .abi_version = KR_ABI_VERSION,
    .size = sizeof(KrPlugin),
    .name = "codegen",
    .version = KRAIT_VERSION,
    .provided = krait::codegen::kProvided,
    .provided_count = std::size(krait::codegen::kProvided),
};
