// What the files that make strs share.
#pragma once

#include "model.h"
#include "text/text_view.h"

namespace krait {

// A str whose characters the caller must all write. `bits` is what their `combined_bits` will be,
// or any character of the same width that is ASCII just when they all are.
RefTo<Str> allocate_str(Thread& thread, size_t length, uint32_t bits);
// Such a character, for a str that exists.
inline uint32_t bits_of(const Str& str) {
  if (str.width == 1) {
    return str.is_ascii ? 0x7F : 0xFF;
  }
  return str.width == 2 ? 0xFFFF : kLastCharacter;
}

Ref str_from_view(Thread& thread, TextView text);
// An exact str: `str` itself, if it is one and the bounds take all of it.
Ref substring(Thread& thread, const Str& str, size_t start, size_t stop);
inline Ref exact_str(Thread& thread, const Str& str) {
  return substring(thread, str, 0, str.length);
}
// A copy of `str` whose type is `type`, a subclass of str.
Ref str_as_subclass(Thread& thread, Value type, const Str& str);
// Every item is a str. `separator` may be null.
Ref join_strs(Thread& thread, const Str* separator, Items strs);

// `head + tail`, for a `head` that nobody will read again. The result may be `head` itself, and has
// room to spare, so that repeating this takes linear time.
Ref extend_str(Thread& thread, Str& head, const Str& tail);

Ref str_repr(Thread& thread, const Str& str);

void forget_interned(Str& str);

}  // namespace krait
