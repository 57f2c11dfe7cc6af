// A borrowed run of characters. Bytes are characters of width one, so every algorithm that is
// written for a view serves str, bytes and bytearray alike.
#pragma once

#include <krait/str_builder.h>
#include <layouts/text.h>

namespace krait {

inline constexpr uint32_t kLastCharacter = 0x10FFFF;
inline constexpr size_t kNotFound = SIZE_MAX;
// No text is longer, so a length times a width, or the sum of two lengths, cannot overflow.
inline constexpr size_t kLongestText = size_t{1} << 56;

constexpr bool is_surrogate(uint32_t character) {
  return (character & ~0x7FFU) == 0xD800;
}

// Calls `body` with `data` as a pointer to units of the given width.
template <class Body>
KR_ALWAYS_INLINE auto with_units(const void* data, uint8_t width, Body body) {
  if (width == 1) [[likely]] {
    return body(static_cast<const uint8_t*>(data));
  }
  return width == 2 ? body(static_cast<const uint16_t*>(data))
                    : body(static_cast<const uint32_t*>(data));
}

// Unlike a str, a view may be wider than its characters need.
struct TextView {
  TextView() = default;
  TextView(const void* data, size_t length, uint8_t width)
      : data(static_cast<const char*>(data)), length(length), width(width) {}
  TextView(const Str& str) : TextView(str.data(), str.length, str.width) {}
  TextView(KrCharacters text) : TextView(text.data, text.length, text.width) {}
  // One character for each byte, as in Latin-1.
  explicit TextView(std::string_view bytes)
      : TextView(bytes.empty() ? "" : bytes.data(), bytes.size(), 1) {}

  operator KrCharacters() const { return {data, length, width}; }

  bool empty() const { return length == 0; }
  std::string_view bytes() const { return {data, length * width}; }
  uint32_t operator[](size_t index) const {
    return with_units(data, width, [&](auto* units) -> uint32_t { return units[index]; });
  }
  TextView slice(size_t start, size_t stop) const {
    return {data + start * width, stop - start, width};
  }
  TextView from(size_t start) const { return slice(start, length); }

  // All the characters joined by `|`, which tells whether they are ASCII and how wide they are.
  uint32_t combined_bits() const;
  // The characters must fit in `target_width`.
  void copy_to(void* target, uint8_t target_width) const;

  bool operator==(TextView other) const;
  bool starts_with(TextView prefix) const {
    return prefix.length <= length && slice(0, prefix.length) == prefix;
  }
  bool ends_with(TextView suffix) const {
    return suffix.length <= length && from(length - suffix.length) == suffix;
  }

  // These give an index, or kNotFound.
  size_t find(uint32_t character, size_t start = 0) const;
  size_t find(TextView needle, size_t start = 0) const;
  size_t find_last(TextView needle) const;
  // Occurrences that do not overlap, up to `limit`.
  size_t count(TextView needle, size_t limit = SIZE_MAX) const;

  const char* data = "";
  size_t length = 0;
  uint8_t width = 1;
};

// Fills `size` bytes at `target` with copies of the `unit` bytes that it starts with.
void repeat_in_place(char* target, size_t unit, size_t size);

}  // namespace krait
