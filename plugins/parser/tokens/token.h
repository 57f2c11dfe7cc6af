#pragma once

#include "error.h"

namespace krait::parser {

enum class TokenKind : uint8_t {
  End,
  Error,    // the tokenizer gave up here
  Unknown,  // a printable character that Python has no use for, such as `$`
  Newline,
  LineBreak,  // one that ends no statement. Only tools see this and comments
  Comment,
  TypeComment,  // what follows `# type:`
  Indent,
  Dedent,
  Name,
  Number,
  String,
  // An f-string or a t-string: its prefix and quotes, text between fields, and closing quotes.
  FormatStart,
  FormatText,
  FormatEnd,
#define KEYWORD(name, spelling) name,
#define OPERATOR(name, spelling) name,
#include "tokens/tokens.def"
};

struct Token {
  TokenKind kind;
  uint8_t depth;              // how many brackets are open after it
  bool starts_specification;  // a colon, directly in a replacement field
  bool needs_normalizing;     // a name that is not ASCII
  uint32_t size;
  const char* start;
  KrSpan span;

  std::string_view spelling() const { return {start, size}; }
  const char* end() const { return start + size; }
};

// The keyword's kind, or Name.
TokenKind classify_word(std::string_view word);

// The longest operator at `cursor`, which moves past it. Unknown, and no move, if there is none.
TokenKind take_operator(const char*& cursor);

}  // namespace krait::parser
