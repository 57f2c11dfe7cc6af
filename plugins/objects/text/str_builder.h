// Builds a str from pieces:
//
//   StrBuilder text;
//   text.append("[");
//   KR_TRY(text.append_repr(thread, item));
//   return text.finish(thread);
//
// Appending cannot fail: if memory runs out, the builder remembers, and `finish` raises.
#pragma once

#include <krait/errors.h>

#include "text/text_view.h"

namespace krait {

class StrBuilder {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): the inline storage must not be zeroed.
  StrBuilder() {}
  StrBuilder(const StrBuilder&) = delete;
  ~StrBuilder();

  // UTF-8. A byte that is not valid becomes a lone surrogate, as with "surrogateescape".
  void append(std::string_view text);
  void append(TextView text);
  void append(const Str& str) { append(TextView(str)); }
  // `str` must satisfy `is_str`.
  void append(Value str) { append(str.as<Str>()); }
  void append_character(uint32_t character) {
    if (make_room(1, width_for(character))) [[likely]] {
      store_character(data_, width_, length_++, character);
    }
  }
  void append_repeated(uint32_t character, size_t count);
  void append_integer(int64_t number);
  // In lower case, with exactly `digits` digits.
  void append_hex(uint64_t number, int digits);
  // The shortest of \xNN, \uNNNN and \UNNNNNNNN.
  void append_escape(uint32_t character);
  Status append_repr(Thread& thread, Value value);
  Status append_str(Thread& thread, Value value);

  void reserve(size_t count) { make_room(count, 1); }
  size_t length() const { return length_; }
  // The text so far. It lasts until the next append.
  Result<TextView> view(Thread& thread) const;
  Ref finish(Thread& thread) const;
  // Every character must be below 256.
  Ref finish_bytes(Thread& thread) const;

 private:
  static constexpr size_t kInlineSize = 216;

  bool make_room(size_t count, uint8_t width) {
    return (count <= capacity_ - length_ && width <= width_) || grow(count, width);
  }
  bool grow(size_t count, uint8_t width);

  char* data_ = inline_;
  size_t length_ = 0;
  size_t capacity_ = kInlineSize;
  uint8_t width_ = 1;
  bool failed_ = false;
  alignas(uint32_t) char inline_[kInlineSize];
};

}  // namespace krait
