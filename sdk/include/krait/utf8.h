// Reading and writing single UTF-8 sequences.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace krait {

inline size_t ascii_prefix_length(std::string_view bytes) {
  size_t length = 0;
  for (uint64_t word = 0; length + sizeof word <= bytes.size(); length += sizeof word) {
    std::memcpy(&word, bytes.data() + length, sizeof word);
    if ((word & 0x8080808080808080) != 0) {
      break;
    }
  }
  while (length < bytes.size() && static_cast<uint8_t>(bytes[length]) < 0x80) {
    ++length;
  }
  return length;
}

struct Utf8Sequence {
  uint32_t character;
  size_t size;          // if there is a problem, the bytes that it spoils
  const char* problem;  // null if the sequence is valid
};

// `bytes` starts with a byte that is not ASCII.
inline Utf8Sequence read_utf8(std::string_view bytes, bool allow_surrogates = false) {
  const auto lead = static_cast<uint8_t>(bytes[0]);
  if (lead < 0xC2 || lead > 0xF4) {
    return {0, 1, "invalid start byte"};
  }
  const size_t size = 2 + (lead >= 0xE0) + (lead >= 0xF0);
  // The second byte rules out overlong forms, surrogates and what lies past the last character.
  uint8_t lowest = 0x80;
  uint8_t highest = 0xBF;
  if (lead == 0xE0 || lead == 0xF0) {
    lowest = lead == 0xE0 ? 0xA0 : 0x90;
  } else if (lead == 0xF4 || (lead == 0xED && !allow_surrogates)) {
    highest = lead == 0xF4 ? 0x8F : 0x9F;
  }
  uint32_t character = lead & (0x7F >> size);
  for (size_t i = 1; i < size; ++i) {
    if (i == bytes.size()) {
      return {0, i, "unexpected end of data"};
    }
    const auto byte = static_cast<uint8_t>(bytes[i]);
    if (byte < lowest || byte > highest) {
      return {0, i, "invalid continuation byte"};
    }
    character = character << 6 | (byte & 0x3F);
    lowest = 0x80;
    highest = 0xBF;
  }
  return {character, size, nullptr};
}

constexpr size_t utf8_size(uint32_t character) {
  return 1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
}

// Returns the end of what it wrote. A surrogate is encoded like any other character.
inline char* write_utf8(char* out, uint32_t character) {
  const size_t size = utf8_size(character);
  for (size_t i = size - 1; i > 0; --i) {
    out[i] = static_cast<char>(0x80 | (character & 0x3F));
    character >>= 6;
  }
  out[0] = static_cast<char>(size == 1 ? character : (0xF00U >> size | character));
  return out + size;
}

inline void append_utf8(std::string& text, uint32_t character) {
  char bytes[4];
  text.append(bytes, write_utf8(bytes, character));
}

}  // namespace krait
