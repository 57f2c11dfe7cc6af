// The layouts of str and bytes.
#pragma once

#include <layouts/kinds.h>

#include <cstring>
#include <string_view>

namespace krait {

// The characters follow the struct, and a zero character follows them. They always have the
// narrowest width that holds them all, so equal strings have equal bytes.
struct Str : Object {
  static constexpr uint8_t kKind = KR_KIND_STR;
  static constexpr int64_t kNoHash = -1;

  Str() = default;
  Str(const Str&) = delete;
  ~Str();

  size_t length = 0;
  int64_t hash = kNoHash;
  uint8_t width = 1;
  bool is_ascii = true;
  bool is_interned : 1 = false;
  bool has_utf8 : 1 = false;  // a side table holds the text in that form
  uint8_t special = 0;        // for an interned name such as "__add__", its Special plus one

  void* data() { return this + 1; }
  const void* data() const { return this + 1; }
  size_t payload_size() const { return (length + 1) * width; }

  uint32_t at(size_t index) const {
    if (width == 1) {
      return static_cast<const uint8_t*>(data())[index];
    }
    return width == 2 ? static_cast<const uint16_t*>(data())[index]
                      : static_cast<const uint32_t*>(data())[index];
  }

  bool has_same_text(const Str& other) const {
    return length == other.length && width == other.width &&
           std::memcmp(data(), other.data(), length * width) == 0;
  }
};

// The bytes follow the struct, and a zero byte follows them.
struct Bytes : Object {
  static constexpr uint8_t kKind = KR_KIND_BYTES;

  size_t size = 0;
  int64_t hash = Str::kNoHash;

  char* data() { return reinterpret_cast<char*>(this + 1); }
  std::string_view view() const { return {reinterpret_cast<const char*>(this + 1), size}; }
  size_t payload_size() const { return size + 1; }
};

}  // namespace krait
