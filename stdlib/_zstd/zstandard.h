// The module `_zstd`.
#pragma once

#include <zstd.h>

#include "../support/compression.h"

namespace krait::compression {

inline Value zstd_error;
inline Value compression_keys;  // the enums that name each direction's options
inline Value decompression_keys;

enum DictionaryUse { kDigested, kUndigested, kPrefix };

struct Dictionary : Object {
  std::string content;
  unsigned id = 0;
};

inline Result<size_t> checked_size(Thread& thread, size_t result, const char* activity) {
  if (ZSTD_isError(result)) {
    return raise(thread, zstd_error, "Unable to {}: {}", activity, ZSTD_getErrorName(result));
  }
  return result;
}

void define_streams(const ModuleBuilder& module);

}  // namespace krait::compression
