// str, bytes and bytearray have most of their methods in common. Each of those is written once, for
// a Text.
#pragma once

#include <krait/character_tables.h>

#include "text/bytes.h"

namespace krait {

// The characters of a str, or the bytes of a bytes-like object. While a Text lasts, a bytearray
// cannot be resized, so the view stays valid even if Python code runs.
class Text : public TextView {
 public:
  Text() = default;
  Text(const Text&) = delete;
  ~Text() {
    if (lender_ != nullptr) {
      lender_->return_buffer();
    }
  }

  // `value` is a str, bytes or bytearray, and outlives this.
  KR_ALWAYS_INLINE void load(Value value) {
    owner_ = value;
    if (value.is_str()) [[likely]] {
      view() = value.as<Str>();
    } else if (value.is_bytes()) {
      view() = TextView(value.as<Bytes>().view());
    } else {
      lender_ = &value.as<ByteArray>();
      ++lender_->loans;
      view() = TextView(lender_->view());
    }
  }

  // Loads an argument of a method of `self`. If `self` is a str and `value` is not, raises
  // TypeError with `requirement`, such as "must be str".
  KR_ALWAYS_INLINE Status load_argument(Thread& thread, const Text& self, Value value,
                                        const char* requirement) {
    if (self.is_str() ? value.is_str() : value.is_bytes()) [[likely]] {
      load(value);
      return Ok;
    }
    return load_unusual_argument(thread, self, value, requirement);
  }

  Value owner() const { return owner_; }
  bool is_str() const { return owner_.is_str(); }
  // Whether only ASCII characters have a case, or are letters, digits or spaces.
  bool follows_ascii_rules() const { return !is_str() || owner_.as<Str>().is_ascii; }

  // A new object of the owner's built-in type.
  Ref make(Thread& thread, TextView content) const;
  Ref make(Thread& thread, const StrBuilder& content) const;
  // Likewise, but the owner itself if that will do.
  Ref part(Thread& thread, size_t start, size_t stop) const {
    return is_str() ? substring(thread, owner_.as<Str>(), start, stop)
                    : part_of_bytes(thread, start, stop);
  }
  Ref whole(Thread& thread) const { return part(thread, 0, length); }
  // Likewise, with characters that the caller must write at `characters`, and that need the same
  // width as the owner's.
  Ref make_blank(Thread& thread, size_t count, char*& characters) const;

 private:
  TextView& view() { return *this; }
  Status load_unusual_argument(Thread& thread, const Text& self, Value value,
                               const char* requirement);
  Ref part_of_bytes(Thread& thread, size_t start, size_t stop) const;

  Value owner_;
  ByteArray* lender_ = nullptr;
  Ref copy_;
};

// For `self` alone, whose type has been checked.
template <>
struct Converter<const Text*> {
  using Stored = Text;
  static const Text* get(const Text& stored) { return &stored; }
  static Status load(Thread& /*thread*/, Value value, Text& out, Parameter /*parameter*/) {
    out.load(value);
    return Ok;
  }
};

// The `self` of a shared method.
using Self = const Text*;

inline bool is_ascii_space(uint32_t character) {
  return character == ' ' || (character >= '\t' && character <= '\r');
}

KR_ALWAYS_INLINE bool is_space(uint32_t character, bool in_str) {
  if (character > ' ') [[likely]] {
    return character >= 0x80 && in_str && characters::has(character, characters::kSpace);
  }
  return is_ascii_space(character) || (in_str && character >= 0x1C);
}

// A size or an index, through `__index__`. It may be negative.
Result<int64_t> to_size(Thread& thread, Value value, KrBuiltinException too_large);
// How many times `sequence * count` repeats.
Result<size_t> repeat_count(Thread& thread, Value count);

void define_sequence_methods(const TypeBuilder& type);
void define_search_methods(const TypeBuilder& type);
void define_split_methods(const TypeBuilder& type);
void define_edit_methods(const TypeBuilder& type);
void define_case_methods(const TypeBuilder& type);
void define_percent_operator(const TypeBuilder& type);

inline void define_text_methods(const TypeBuilder& type) {
  define_sequence_methods(type);
  define_search_methods(type);
  define_split_methods(type);
  define_edit_methods(type);
  define_case_methods(type);
  define_percent_operator(type);
}

// The parts of str that lie outside str.cpp.
void define_str_case_methods(const TypeBuilder& type);
void define_str_format_methods(const TypeBuilder& type);
void define_str_translation_methods(const TypeBuilder& type);

}  // namespace krait
