#include <iterator>

#include "collector.h"
#include "resolver.h"

namespace krait::symtable {
namespace {

// Copies `block` and those in it into the host's memory.
void publish(Host host, const Block& block, const KrScope* parent,
             std::vector<const KrScope*>& scopes) {
  host.check_stack();
  auto* symbols = host.allocate<KrSymbol>(block.symbols.size());
  std::copy(block.symbols.begin(), block.symbols.end(), symbols);
  auto* parameters = host.allocate<KrText>(block.parameters.size());
  std::transform(block.parameters.begin(), block.parameters.end(), parameters, text);
  size_t mangled_count = block.mangled_only == nullptr ? 0 : block.mangled_only->count;
  auto* mangled_names = host.allocate<KrText>(mangled_count);
  for (size_t i = 0; i < mangled_count; ++i) {
    mangled_names[i] = block.mangled_only->items[i]->type_var.name;
  }

  auto* scope = host.allocate<KrScope>();
  *scope = {
      .kind = block.kind,
      .traits = block.traits,
      .node = block.node,
      .parent = parent,
      .name = text(block.name),
      .span = block.span,
      .symbols = symbols,
      .symbol_count = block.symbols.size(),
      .parameters = parameters,
      .parameter_count = block.parameters.size(),
      .mangled_names = mangled_names,
      .mangled_name_count = mangled_count,
  };
  scopes.push_back(scope);
  for (const Block* child : block.children) {
    publish(host, *child, scope, scopes);
  }
  // Stringified signatures capture nothing, but are still compiled as functions.
  for (const Block* child : block.detached_children) {
    publish(host, *child, scope, scopes);
  }
}

const KrScopeTable* analyze(KrCompileHost* raw_host, const KrCompileOptions* options,
                            KrAstMod* tree) {
  return run_stage(raw_host, [&](Host host) {
    Blocks blocks;
    Collector(host, scan_future(host, *options, *tree), blocks).collect(*tree);
    resolve(host, blocks.front());

    std::vector<const KrScope*> scopes;
    publish(host, blocks.front(), nullptr, scopes);
    auto* kept = host.allocate<const KrScope*>(scopes.size());
    std::copy(scopes.begin(), scopes.end(), kept);
    auto* table = host.allocate<KrScopeTable>();
    *table = {sizeof(KrScopeTable), kept, scopes.size()};
    return table;
  });
}

constexpr KrSymtableService kService = {.service = KR_SYMTABLE_SERVICE, .analyze = analyze};
constexpr const KrService* kProvided[] = {&kService.service};

}  // namespace
}  // namespace krait::symtable

KR_EXPORT const KrPlugin krait_plugin = {
    .abi_version = KR_ABI_VERSION,
    .size = sizeof(KrPlugin),
    .name = "symtable",
    .version = KRAIT_VERSION,
    .provided = krait::symtable::kProvided,
    .provided_count = std::size(krait::symtable::kProvided),
};
