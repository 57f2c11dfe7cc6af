// The values of literals that the tokenizer has accepted.
#pragma once

#include "tokens/tokenizer.h"

namespace krait::parser {

KrConstant number_value(Host host, const Token& token);

// A String or a FormatStart token, taken apart.
struct StringParts {
  StringPrefix prefix;
  std::string_view body;  // between the quotes
};

StringParts split_string(const Token& token);

// Appends what `parts.body`, which lies within `token`, stands for. Throws SourceError.
void append_string_value(Host host, const Token& token, StringParts parts, bool warn,
                         std::string& value);

}  // namespace krait::parser
