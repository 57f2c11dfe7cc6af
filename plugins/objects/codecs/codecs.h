// Codecs turn text into bytes and back. A few are built in; any other comes from the registry.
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
inline constexpr uint32_t kReplacementCharacter = 0xFFFD;

enum class Direction { kEncode, kDecode };

// In lower case, with an underscore for each run of punctuation.
std::string normalize_encoding(std::string_view encoding);
// Null if the encoding is not built in.
const Codec* find_codec(std::string_view encoding);
// The codec of the same unit size that has this byte order and no mark.
const Codec& with_byte_order(const Codec& codec, bool is_big_endian);

// The codec for the order that the input's mark gives. Null if it has none, or `codec` wants none.
const Codec* read_byte_order_mark(const Codec& codec, std::string_view bytes);

// The lone surrogate that the bytes start with, or zero.
uint32_t read_surrogate(const Codec& codec, std::string_view bytes);

// In development mode, raises LookupError for a name that a conversion would not have got to.
Status check_names_in_development(Thread& thread, std::string_view encoding,
                                  std::string_view errors);
// Raises LookupError if there is none.
Ref find_error_handler(Thread& thread, std::string_view name);

// Encodes a str, or decodes bytes, with a registered text encoding.
Ref call_library_codec(Thread& thread, Value input, std::string_view encoding,
                       std::string_view errors);

// ---- Errors ----

// A run of the input that a codec cannot convert.
struct CodecProblem {
  size_t start;
  size_t stop;
  const char* reason;
};

// Raises the UnicodeEncodeError for a str, or the UnicodeDecodeError for bytes.
Error raise_codec_error(Thread& thread, const char* encoding, Value input, CodecProblem problem);

// Passes that error to the handler that is registered as `errors`. Returns its replacement, and
// sets `problem.stop` to where it wants the codec to go on. It may also replace an input of bytes.
Ref call_error_handler(Thread& thread, const char* encoding, Ref& input, CodecProblem& problem,
                       std::string_view errors);

// ---- Decoders. Each returns how many bytes it read ----

class Decoding {
 public:
  Decoding(Thread& thread, std::string_view bytes, std::string_view errors, bool is_final = true)
      : thread(thread), bytes(bytes), errors(errors), is_final(is_final) {}

  // Lets the error handler write to `out`, and returns where to go on. `bytes` may change.
  Result<size_t> recover(const char* encoding, CodecProblem problem);

  Thread& thread;
  std::string_view bytes;
  std::string_view errors;
  bool is_final;  // if not, a character that is cut short is left unread
  StrBuilder out;

 private:
  Ref input_;  // `bytes` as an object, once an exception has needed one
};

Result<size_t> decode_units(Decoding& decoding, const Codec& codec);
Result<size_t> decode_utf7(Decoding& decoding);
Result<size_t> decode_escapes(Decoding& decoding, bool is_raw);
Result<size_t> decode_by_map(Decoding& decoding, Value mapping);

// ---- The rest of `_codecs` ----

Ref encode_utf7(Thread& thread, TextView text);
Ref encode_with_escapes(Thread& thread, TextView text, bool is_raw);
Ref encode_by_map(Thread& thread, const Str& text, std::string_view errors, Value mapping);
Ref invert_character_map(Thread& thread, Str& table);
Ref escape_bytes(Thread& thread, std::string_view bytes);
Ref unescape_bytes(Thread& thread, std::string_view bytes, std::string_view errors);

void define_codec_registry(const Builder& module);
void define_error_handlers(const Builder& module);

}  // namespace krait
