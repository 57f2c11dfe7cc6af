// Line endings, for StringIO and TextIOWrapper.
#pragma once

#include "streams.h"

namespace krait::io {

// The characters of a str, or of a part of one.
struct Characters : KrCharacters {
  static Characters of(Value str) { return {str_characters(str)}; }

  // Calls `function` with a pointer of the right width.
  template <class Function>
  auto visit(Function function) const {
    if (width == 1) [[likely]] {
      return function(static_cast<const uint8_t*>(data));
    }
    return width == 2 ? function(static_cast<const uint16_t*>(data))
                      : function(static_cast<const uint32_t*>(data));
  }

  uint32_t operator[](size_t index) const {
    return visit([&](const auto* first) -> uint32_t { return first[index]; });
  }

  Characters slice(size_t start, size_t most = SIZE_MAX) const {
    return {
        {static_cast<const char*>(data) + start * width, std::min(most, length - start), width}};
  }

  // `length` if it is not there.
  size_t find(char wanted) const {
    if (width == 1) [[likely]] {
      return std::min(std::string_view(static_cast<const char*>(data), length).find(wanted),
                      length);
    }
    return visit([&](const auto* first) -> size_t {
      return std::find(first, first + length, static_cast<uint8_t>(wanted)) - first;
    });
  }

  bool contains(char wanted) const { return find(wanted) != length; }
};

// What a `newline` argument asks for.
enum class Newline : uint8_t {
  kTranslated,  // None: any ending is read as \n
  kAny,         // "": any ending ends a line, and stays as it is
  kLineFeed,
  kReturn,
  kReturnAndLineFeed
};

inline bool is_universal(Newline newline) {
  return newline <= Newline::kAny;
}

// `value` is None or a str.
Result<Newline> to_newline(Thread& thread, Value value);
Ref from_newline(Thread& thread, Newline newline);
// `text`, with each \n as `newline` wants it written.
Ref translate_for_writing(Thread& thread, Value text, Newline newline);

// The length of the first line with its ending; or zero, if `text` holds no ending.
size_t find_other_line_end(Characters text, Newline newline);

inline size_t find_line_end(Characters text, Newline newline) {
  if (newline == Newline::kTranslated || newline == Newline::kLineFeed) [[likely]] {
    const size_t index = text.find('\n');
    return index == text.length ? 0 : index + 1;
  }
  return find_other_line_end(text, newline);
}

// Notes, and perhaps translates, the endings in text that comes in pieces. A piece's last \r is
// held back, so \r\n is never split.
struct NewlineFilter {
  bool translates = false;
  bool holds_return = false;
  uint8_t seen = 0;  // a bit each for \r, \n and \r\n

  Ref apply(Thread& thread, Ref text, bool is_final);
  // The value of a `newlines` attribute.
  Ref describe_seen(Thread& thread) const;
};

}  // namespace krait::io
