#include <iterator>

#include "krait/abi/parser.h"
#include "syntax/parser.h"
#include "tokens/stream.h"

namespace krait::parser {
namespace {

KrAstMod* parse(KrCompileHost* raw_host, const KrCompileOptions* options, KrText source,
                bool is_bytes) {
  return run_stage(raw_host, [&](Host host) {
    return Parser(host, *options,
                  prepare_source(host, view(source), is_bytes, view(options->filename)))
        .parse();
  });
}

KrTokenStream* open_tokens(KrCompileHost* raw_host, KrLineReader* reader, bool keeps_trivia) {
  return run_stage(raw_host,
                   [&](Host host) { return new KrTokenStream(host, *reader, keeps_trivia); });
}

bool next_token(KrCompileHost* raw_host, KrTokenStream* stream, KrToken* token) {
  return run_stage(raw_host, [&](Host host) {
    *token = stream->next(host);
    return true;
  });
}

void close_tokens(KrTokenStream* stream) {
  delete stream;
}

constexpr KrParserService kService = {.service = KR_PARSER_SERVICE,
                                      .parse = parse,
                                      .open_tokens = open_tokens,
                                      .next_token = next_token,
                                      .close_tokens = close_tokens};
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
