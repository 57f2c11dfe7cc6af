#include "text/str_builder.h"

#include <charconv>

#include "text/str.h"
#include "text/utf8.h"

namespace krait {

StrBuilder::~StrBuilder() {
  if (data_ != inline_) {
    free_memory(data_);
  }
}

bool StrBuilder::grow(size_t count, uint8_t width) {
  width = std::max(width, width_);
  size_t capacity = capacity_;
  if (count > capacity - length_) {
    capacity = std::max(length_ + count, capacity * 2);
  }
  failed_ = failed_ || count > kLongestText;
  void* data = failed_ ? nullptr : allocate_memory(capacity * width);
  if (data == nullptr) {
    failed_ = true;
    return false;
  }
  TextView(data_, length_, width_).copy_to(data, width);
  if (data_ != inline_) {
    free_memory(data_);
  }
  data_ = static_cast<char*>(data);
  capacity_ = capacity;
  width_ = width;
  return true;
}

void StrBuilder::append(std::string_view text) {
  while (!text.empty()) {
    const size_t plain = ascii_prefix_length(text);
    append(TextView(text.substr(0, plain)));
    text.remove_prefix(plain);
    if (!text.empty()) {
      const Utf8Sequence sequence = read_utf8(text);
      const bool valid = sequence.problem == nullptr;
      append_character(valid ? sequence.character : 0xDC00 + static_cast<uint8_t>(text[0]));
      text.remove_prefix(valid ? sequence.size : 1);
    }
  }
}

void StrBuilder::append(TextView text) {
  const uint8_t width = text.width <= width_ ? width_ : width_for(text.combined_bits());
  if (make_room(text.length, width)) {
    text.copy_to(data_ + length_ * width_, width_);
    length_ += text.length;
  }
}

void StrBuilder::append_repeated(uint32_t character, size_t count) {
  if (count != 0 && make_room(count, width_for(character))) {
    store_character(data_, width_, length_, character);
    repeat_in_place(data_ + length_ * width_, width_, count * width_);
    length_ += count;
  }
}

void StrBuilder::append_integer(int64_t number) {
  char digits[20];
  const char* end = std::to_chars(std::begin(digits), std::end(digits), number).ptr;
  append(TextView(digits, end - digits, 1));
}

void StrBuilder::append_hex(uint64_t number, int digits) {
  for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) {
    append_character("0123456789abcdef"[number >> shift & 15]);
  }
}

void StrBuilder::append_escape(uint32_t character) {
  const uint8_t width = width_for(character);
  append_character('\\');
  append_character("xuU"[width / 2]);
  append_hex(character, 2 * width);
}

Status StrBuilder::append_repr(Thread& thread, Value value) {
  if (value.is_small_int()) {
    append_integer(value.small_int());
  } else {
    append(KR_TRY(repr_of(thread, value)));
  }
  return Ok;
}

Status StrBuilder::append_str(Thread& thread, Value value) {
  if (value.is_small_int()) {
    append_integer(value.small_int());
  } else if (value.is_exact<Str>()) {
    append(value);
  } else {
    append(KR_TRY(str_of(thread, value)));
  }
  return Ok;
}

Result<TextView> StrBuilder::view(Thread& thread) const {
  if (failed_) {
    return no_memory(thread);
  }
  return TextView(data_, length_, width_);
}

Ref StrBuilder::finish(Thread& thread) const {
  return str_from_view(thread, KR_TRY(view(thread)));
}

Ref StrBuilder::finish_bytes(Thread& thread) const {
  return make_bytes(thread, KR_TRY(view(thread)).bytes());
}

}  // namespace krait
