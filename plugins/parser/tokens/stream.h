// Tokens for tools: one at a time, from a source that is read one line at a time.
#pragma once

#include <deque>

#include "krait/abi/parser.h"
#include "tokens/tokenizer.h"

struct KrTokenStream final : private krait::parser::Tokenizer {
 public:
  KrTokenStream(krait::compiler::Host host, KrLineReader& reader, bool keeps_trivia);

  // Tells the host of any error, and throws Stopped.
  KrToken next(krait::compiler::Host host);

 private:
  bool read_line() override;
  void scan_more();
  KrTokenKind public_kind(const krait::parser::Token& token);

  KrLineReader& reader_;
  // The last is the source so far. Tokens may still point into the smaller ones that it outgrew.
  std::deque<std::string> buffers_;
  std::vector<bool> open_templates_;  // for each open string with fields, whether it is a t-string
  size_t delivered_ = 0;              // of `tokens_`
  bool is_exhausted_ = false;
};
