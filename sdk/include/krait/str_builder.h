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

#include <algorithm>
#include <charconv>
#include <iterator>

namespace krait {

constexpr uint8_t width_for(uint32_t character) {
  return 1 + (character > 0xFF) + 2 * (character > 0xFFFF);
}

KR_ALWAYS_INLINE void store_character(void* data, uint8_t width, size_t index, uint32_t character) {
  if (width == 1) [[likely]] {
    static_cast<uint8_t*>(data)[index] = character;
  } else if (width == 2) {
    static_cast<uint16_t*>(data)[index] = character;
  } else {
    static_cast<uint32_t*>(data)[index] = character;
  }
}

class StrBuilder {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): the inline storage must not be zeroed.
  StrBuilder() {}
  StrBuilder(const StrBuilder&) = delete;
  ~StrBuilder() {
    if (state_.has_grown) {
      free_str_builder(&state_);
    }
  }

  // UTF-8. A byte that is not valid becomes a lone surrogate, as with "surrogateescape".
  void append(std::string_view text) { str_builder_append_text(&state_, text); }
  void append(KrCharacters characters) { str_builder_append_characters(&state_, characters); }
  // `str` must satisfy `is_str`.
  void append(Value str) { append(str_characters(str)); }

  void append_character(uint32_t character) {
    if (make_room(1, width_for(character))) [[likely]] {
      store_character(state_.data, state_.width, state_.length++, character);
    }
  }

  void append_repeated(uint32_t character, size_t count) {
    if (count == 0 || !make_room(count, width_for(character))) {
      return;
    }
    if (state_.width == 1) {
      fill<uint8_t>(character, count);
    } else if (state_.width == 2) {
      fill<uint16_t>(character, count);
    } else {
      fill<uint32_t>(character, count);
    }
  }

  void append_integer(int64_t number) {
    char digits[20];
    const char* end = std::to_chars(std::begin(digits), std::end(digits), number).ptr;
    append(KrCharacters{digits, static_cast<size_t>(end - digits), 1});
  }

  // In lower case, with exactly `digits` digits.
  void append_hex(uint64_t number, int digits) {
    for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) {
      append_character("0123456789abcdef"[number >> shift & 15]);
    }
  }

  // The shortest of \xNN, \uNNNN and \UNNNNNNNN.
  void append_escape(uint32_t character) {
    const uint8_t width = width_for(character);
    append_character('\\');
    append_character("xuU"[width / 2]);
    append_hex(character, 2 * width);
  }

  Status append_repr(Thread& thread, Value value) {
    if (value.is_small_int()) {
      append_integer(value.small_int());
    } else {
      append(KR_TRY(repr_of(thread, value)));
    }
    return Ok;
  }

  Status append_str(Thread& thread, Value value) {
    if (value.is_small_int()) {
      append_integer(value.small_int());
    } else if (value.has_exact_kind(KR_KIND_STR)) {
      append(value);
    } else {
      append(KR_TRY(str_of(thread, value)));
    }
    return Ok;
  }

  void reserve(size_t count) { make_room(count, 1); }
  // Keeps the storage, and so the width.
  void clear() { state_.length = 0; }
  size_t length() const { return state_.length; }

  // The text so far. It lasts until the next append.
  Result<KrCharacters> view(Thread& thread) const {
    if (state_.has_failed) {
      return no_memory(thread);
    }
    return KrCharacters{state_.data, state_.length, state_.width};
  }

  Ref finish(Thread& thread) const { return finish_str_builder(thread, &state_); }

  // Every character must be below 256.
  Ref finish_bytes(Thread& thread) const {
    KR_TRY(view(thread));
    return make_bytes(thread, {state_.data, state_.length});
  }

 private:
  static constexpr size_t kInlineSize = 216;

  bool make_room(size_t count, uint32_t width) {
    return (count <= state_.capacity - state_.length && width <= state_.width) ||
           grow_str_builder(&state_, count, width);
  }

  template <class Unit>
  void fill(uint32_t character, size_t count) {
    Unit* end = reinterpret_cast<Unit*>(state_.data) + state_.length;
    std::fill_n(end, count, static_cast<Unit>(character));
    state_.length += count;
  }

  KrStrBuilder state_{.data = inline_, .capacity = kInlineSize, .width = 1};
  char inline_[kInlineSize];
};

}  // namespace krait
