// Between strs and the bytes that the system and the compiler work with.
#pragma once

#include <krait/conveniences.h>
#include <layouts/internals.h>

#include <string>

namespace krait {

// Paths and arguments are bytes. Those that are not UTF-8 survive the round trip through a str.
inline Ref str_from_system(Thread& thread, std::string_view bytes) {
  return decode_bytes(thread, bytes, "utf-8", "surrogateescape");
}

inline Result<std::string> system_string(Thread& thread, Value str) {
  const Ref bytes = KR_TRY(encode_str(thread, str, "utf-8", "surrogateescape"));
  return std::string(bytes_data(bytes));
}

// Unlike `str_text`, it lets lone surrogates through, as `make_str` does.
inline Result<std::string> lossless_text(Thread& thread, Value str) {
  const Ref bytes = KR_TRY(encode_str(thread, str, "utf-8", "surrogatepass"));
  return std::string(bytes_data(bytes));
}

}  // namespace krait
