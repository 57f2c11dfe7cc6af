// What `pyexpat` and `_elementtree` share in their use of the Expat library.
#pragma once

// Expat declares its limits on entities only for a program that says it expects DTD support.
#define XML_DTD

#include <expat.h>
#include <krait/system.h>

#include <string>

namespace krait::expat {

// Since Expat 2.6 a token that arrives in pieces is not parsed anew for each.
inline constexpr bool kCanDeferReparsing = XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 6;

inline void defer_reparsing([[maybe_unused]] XML_Parser handle, [[maybe_unused]] bool is_on) {
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 6
  XML_SetReparseDeferralEnabled(handle, is_on ? XML_TRUE : XML_FALSE);
#endif
}

// False for an error in the document. Expat copies what it is given, so that comes in pieces.
inline bool parse_in_pieces(XML_Parser handle, std::string_view data, bool is_final) {
  constexpr size_t kLargestPiece = 1 << 20;
  bool is_sound = true;
  do {
    const std::string_view piece = data.substr(0, kLargestPiece);
    data.remove_prefix(piece.size());
    is_sound = XML_Parse(handle, piece.data(), static_cast<int>(piece.size()),
                         is_final && data.empty() ? 1 : 0) != XML_STATUS_ERROR;
  } while (is_sound && !data.empty());
  return is_sound;
}

// Null for None.
inline Result<const char*> optional_text(Thread& thread, Value value, const char* parameter) {
  if (value.is_absent_or_none()) {
    return nullptr;
  }
  if (!value.is_str()) {
    return raise(thread, TypeError, "{} must be str or None, not {!t}", parameter, value);
  }
  const std::string_view text = KR_TRY(str_text(thread, value));
  if (text.find('\0') != std::string_view::npos) {
    return raise(thread, ValueError, "embedded null character");
  }
  return text.data();
}

// Teaches Expat an encoding of one byte a character, from Python's codec of that name.
inline Status map_encoding(Thread& thread, const char* name, XML_Encoding& encoding) {
  std::string all_bytes;
  for (int byte = 0; byte <= UINT8_MAX; ++byte) {
    all_bytes += static_cast<char>(byte);
  }
  const Ref bytes = KR_TRY(make_bytes(thread, all_bytes));
  const Ref codec = KR_TRY(make_str(thread, name));
  const Ref text = KR_TRY(call_method(thread, "decode"_name, {bytes, codec, "replace"_name}));
  const KrCharacters characters = str_characters(text);
  if (characters.length != all_bytes.size() || characters.width > 2) {
    return raise(thread, ValueError, "multi-byte encodings are not supported");
  }
  for (size_t byte = 0; byte < characters.length; ++byte) {
    const int code = characters.width == 1 ? static_cast<const uint8_t*>(characters.data)[byte]
                                           : static_cast<const uint16_t*>(characters.data)[byte];
    encoding.map[byte] = code == 0xfffd ? -1 : code;
  }
  return Ok;
}

}  // namespace krait::expat
