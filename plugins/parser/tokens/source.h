// From what the caller gave to the one form of source that the tokenizer reads.
#pragma once

#include "error.h"

namespace krait::parser {

inline constexpr size_t kLargestSource = INT32_MAX - 2;  // so that every position fits a KrSpan

struct Source {
  // Valid UTF-8 in the host's memory. Every line ends in "\n", and a null byte follows the last.
  std::string_view text;
  bool had_final_newline;
};

Source prepare_source(Host host, std::string_view original, bool is_bytes,
                      std::string_view filename);

}  // namespace krait::parser
