// Filter chains, which Python describes as sequences of dicts.
#pragma once

#include <lzma.h>

#include "../support/compression.h"

namespace krait::compression {

inline Value lzma_error;

Result<Progress> interpret(Thread& thread, lzma_ret code);
Result<uint64_t> to_unsigned(Thread& thread, Value value, uint64_t largest = UINT32_MAX);

// The filters point at the options, so a chain may not move.
struct FilterChain {
  union Options {
    lzma_options_lzma lzma;
    lzma_options_delta delta;
    lzma_options_bcj branch;
  };

  lzma_filter filters[LZMA_FILTERS_MAX + 1]{{LZMA_VLI_UNKNOWN, nullptr}};
  Options options[LZMA_FILTERS_MAX]{};
  size_t count = 0;

  Status add(Thread& thread, Value specifier);
  Status add_all(Thread& thread, Value specifiers);
};

Ref encode_properties(Thread& thread, Value specifier);
Ref decode_properties(Thread& thread, Value id, Buffer encoded);

}  // namespace krait::compression
