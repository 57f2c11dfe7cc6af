/* The parser: source in, a tree out. */
#ifndef KRAIT_ABI_PARSER_H
#define KRAIT_ABI_PARSER_H

#include <krait/abi/compilation.h>

struct KrAstMod;

typedef struct KrParserService {
  KrService service;
  /* The tree, or null. It may point into `source`. If `is_bytes`, the source may have a byte order
   * mark or declare its encoding; if not, it is UTF-8 whatever it declares. */
  struct KrAstMod* (*parse)(KrCompileHost* host, const KrCompileOptions* options, KrText source,
                            bool is_bytes);
} KrParserService;

#define KR_PARSER_SERVICE \
  { "parser", 1, sizeof(KrParserService) }

#endif
