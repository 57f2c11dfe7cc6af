// Finding a place in source text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace krait {

// Without its line ending, or a byte order mark. Null data if there is no such line.
inline std::string_view line_of(std::string_view source, int64_t number) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  source.remove_prefix(source.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (; number > 0 && !source.empty(); --number) {
    const std::string_view line = source.substr(0, source.find_first_of("\r\n"));
    if (number == 1) {
      return line;
    }
    source.remove_prefix(line.size());
    source.remove_prefix(source.starts_with("\r\n") ? 2 : !source.empty());
  }
  return {};
}

// How many characters of a UTF-8 line come before a byte offset, which may lie past its end.
inline int64_t characters_before(std::string_view line, int64_t offset) {
  const auto continues_character = [](char byte) { return (byte & 0xc0) == 0x80; };
  return offset - std::ranges::count_if(line.substr(0, offset), continues_character);
}

}  // namespace krait
