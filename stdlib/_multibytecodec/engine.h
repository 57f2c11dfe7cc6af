// Converts whole strings, or a piece of one at a time, and calls the error handlers.
#pragma once

#include <krait/module.h>

#include "schemes.h"

namespace krait::multibyte {

// An error handler runs Python code, which may use or change the very Coder that called it.
struct Coder {
  const Codec* codec = nullptr;
  State state;
  std::string errors;
  // The end of the last piece, whose meaning depends on what follows. An encoder's is UTF-8.
  std::string pending;
};

inline constexpr size_t kMostPendingBytes = 8;

// `text` is a str. After the final piece, the output is back in ASCII.
Ref encode_piece(Thread& thread, Coder& coder, Value text, bool is_final);
Ref decode_piece(Thread& thread, Coder& coder, std::string_view bytes, bool is_final);

// Raises UnicodeEncodeError about all of a str, or UnicodeDecodeError about all of some bytes.
Error raise_about(Thread& thread, const Codec& codec, Value input, const char* reason);

}  // namespace krait::multibyte
