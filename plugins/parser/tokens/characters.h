// Classes of ASCII characters, and UTF-8.
#pragma once

#include <krait/utf8.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace krait::parser {

constexpr bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

constexpr bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

constexpr bool is_blank(char character) {
  return character == ' ' || character == '\t' || character == '\f';
}

constexpr char to_lower(char character) {
  return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

// More than 15 for what is no digit in any base.
constexpr int digit_value(char character) {
  char letter = to_lower(character);
  if (letter >= 'a' && letter <= 'f') {
    return letter - 'a' + 10;
  }
  return is_digit(character) ? character - '0' : 16;
}

inline constexpr auto kNameBytes = [] {
  std::array<bool, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    char letter = to_lower(byte);
    table[byte] = byte >= 0x80 || byte == '_' || is_digit(byte) || (letter >= 'a' && letter <= 'z');
  }
  return table;
}();

// Any byte beyond ASCII may be part of a name. The name is checked once it is whole.
constexpr bool is_name_byte(char byte) {
  return kNameBytes[static_cast<unsigned char>(byte)];
}

inline bool is_ascii(std::string_view bytes) {
  uint64_t seen = 0;
  for (uint64_t word = 0; bytes.size() >= sizeof(word); bytes.remove_prefix(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    seen |= word;
  }
  for (char byte : bytes) {
    seen |= static_cast<unsigned char>(byte);
  }
  return (seen & 0x8080808080808080) == 0;
}

// Decodes one character of valid UTF-8, and moves past it.
inline uint32_t take_character(const char*& cursor) {
  if (is_ascii(*cursor)) {
    return *cursor++;
  }
  constexpr size_t kLongestSequence = 4;  // it reads no further than its own end
  const Utf8Sequence sequence = read_utf8({cursor, kLongestSequence}, /*allow_surrogates=*/true);
  cursor += sequence.size;
  return sequence.character;
}

}  // namespace krait::parser
