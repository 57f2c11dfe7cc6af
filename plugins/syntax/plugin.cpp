// The plugin `syntax`: the modules `_ast`, `_symtable` and `_tokenize`.
#include <layouts/id.h>

#include "trees/trees.h"

namespace krait {
namespace {

KrAstMod* valid_tree_from_python(Compilation& host, Value object) {
  KrAstMod* tree = tree_from_python(host, object, host.options.mode);
  return tree != nullptr && validate_tree(host.thread, *tree).ok() ? tree : nullptr;
}

const SyntaxService table{.service = KR_SYNTAX_SERVICE,
                          .start = intern_static_names,
                          .is_tree = is_tree,
                          .tree_to_python = tree_to_python,
                          .tree_from_python = valid_tree_from_python,
                          .define_ast = define_ast,
                          .define_symtable = define_symtable,
                          .define_tokenize = define_tokenize};

const KrService* const provided[] = {&table.service};
const KrRequirement required[] = {
    require_objects(),   require_execution(),
    require_internals(), require_runtime(),
    require_compiler(),  {KR_PARSER_SERVICE, "parser", reinterpret_cast<const void**>(&parser)}};

}  // namespace
}  // namespace krait

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "syntax",
                                      .version = KRAIT_VERSION,
                                      .layout_id = KRAIT_LAYOUT_ID,
                                      .provided = krait::provided,
                                      .provided_count = std::size(krait::provided),
                                      .required = krait::required,
                                      .required_count = std::size(krait::required)};
