// The encodings that need no library. Any other goes through the module `codecs`.
#pragma once

#include "text/bytes.h"

namespace krait {

struct Codec {
  const char* name;
  uint32_t limit;     // it has only the characters below this
  uint8_t unit_size;  // in bytes
  bool is_big_endian = false;
  bool has_byte_order_mark = false;

  bool is_unicode() const { return limit > kLastCharacter; }
  bool is_utf8() const { return is_unicode() && unit_size == 1; }
};

inline constexpr uint32_t kByteOrderMark = 0xFEFF;

// Null if the encoding is not built in.
const Codec* find_codec(std::string_view encoding);
// The codec of the same unit size that has this byte order and no mark.
const Codec& with_byte_order(const Codec& codec, bool is_big_endian);

// `codecs.lookup(encoding).method(input, errors)[0]`, for a text encoding.
Ref call_library_codec(Thread& thread, Value method, Value input, std::string_view encoding,
                       std::string_view errors);

// A run of the input that a codec cannot convert.
struct CodecProblem {
  size_t start;
  size_t stop;
  const char* reason;
};

// Raises the UnicodeEncodeError for a str, or the UnicodeDecodeError for bytes.
Error raise_codec_error(Thread& thread, const Codec& codec, Value input, CodecProblem problem);

// Passes that error to the handler that is registered as `errors`. Returns its replacement, and
// sets `problem.stop` to where it wants the codec to go on.
Ref call_error_handler(Thread& thread, const Codec& codec, Value input, CodecProblem& problem,
                       std::string_view errors);

}  // namespace krait
