#include <iterator>

#include "krait/abi/parser.h"
#include "syntax/parser.h"

namespace krait::parser {
namespace {

KrAstMod* parse(KrCompileHost* raw_host, const KrCompileOptions* options, KrText source,
                bool is_bytes) {
  return run_stage(raw_host, [&](Host host) {
    return Parser(host, *options, prepare_source(host, view(source), is_bytes)).parse();
  });
}

constexpr KrParserService kService = {.service = KR_PARSER_SERVICE, .parse = parse};
constexpr const KrService* kProvided[] = {&kService.service};

}  // namespace
}  // namespace krait::parser

KR_EXPORT const KrPlugin krait_plugin = {
    .abi_version = KR_ABI_VERSION,
    .size = sizeof(KrPlugin),
    .name = "parser",
    .version = KRAIT_VERSION,
    .provided = krait::parser::kProvided,
    .provided_count = std::size(krait::parser::kProvided),
};
