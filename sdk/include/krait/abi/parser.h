/* The parser: source in, and a tree or tokens out. */
#ifndef KRAIT_ABI_PARSER_H
#define KRAIT_ABI_PARSER_H

#include <krait/abi/compilation.h>

struct KrAstMod;

/* The values are those of the `token` module. */
typedef enum KrTokenKind {
  KR_TOKEN_END,
  KR_TOKEN_NAME,
  KR_TOKEN_NUMBER,
  KR_TOKEN_STRING,
  KR_TOKEN_NEWLINE,
  KR_TOKEN_INDENT,
  KR_TOKEN_DEDENT,
  KR_TOKEN_OPERATOR = 55,
  KR_TOKEN_FORMAT_START = 59,
  KR_TOKEN_FORMAT_TEXT,
  KR_TOKEN_FORMAT_END,
  KR_TOKEN_TEMPLATE_START,
  KR_TOKEN_TEMPLATE_TEXT,
  KR_TOKEN_TEMPLATE_END,
  KR_TOKEN_COMMENT,
  KR_TOKEN_LINE_BREAK /* one that ends no statement */
} KrTokenKind;

/* Indents, dedents and the end take no room. */
typedef struct KrToken {
  KrTokenKind kind;
  KrSpan span;
} KrToken;

typedef struct KrLineReader {
  /* The next line, which ends in "\n" and lasts until the next call. It is empty at the end of the
   * source, and none on failure. */
  KrText (*read_line)(struct KrLineReader* reader);
} KrLineReader;

typedef struct KrTokenStream KrTokenStream;

typedef struct KrParserService {
  KrService service;
  /* The tree, or null. It may point into `source`. If `is_bytes`, the source may have a byte order
   * mark or declare its encoding; if not, it is UTF-8 whatever it declares. */
  struct KrAstMod* (*parse)(KrCompileHost* host, const KrCompileOptions* options, KrText source,
                            bool is_bytes);

  /* A stream, or null. It reads no line before it must, and keeps nothing of a host's between
   * calls. With `keeps_trivia`, it also gives comments and line breaks, and lets pass the mistakes
   * that leave the tokens clear, such as an unmatched bracket. */
  KrTokenStream* (*open_tokens)(KrCompileHost* host, KrLineReader* reader, bool keeps_trivia);
  /* False on failure. After that or KR_TOKEN_END, the stream may only be closed. */
  bool (*next_token)(KrCompileHost* host, KrTokenStream* stream, KrToken* token);
  void (*close_tokens)(KrTokenStream* stream);
} KrParserService;

#define KR_PARSER_SERVICE \
  { "parser", 1, sizeof(KrParserService) }

#endif
