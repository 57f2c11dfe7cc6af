// Text that the C library gives in the encoding of the locale, such as `strerror`'s.
#pragma once

#include <krait/errors.h>

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <string>

namespace krait {

// A byte that is not valid becomes a lone surrogate. The text of a category other than LC_CTYPE is
// in the encoding of that category's own locale; messages have been converted to LC_CTYPE's.
inline std::wstring widen_locale_text(std::string_view text, int category = LC_CTYPE) {
  if (std::ranges::all_of(text, [](uint8_t byte) { return byte < 0x80; })) {
    return {text.begin(), text.end()};
  }
  std::wstring wide(text.size(), L'\0');
  size_t length = 0;
  const locale_t own = category == LC_CTYPE
                           ? nullptr
                           : newlocale(LC_CTYPE_MASK, std::setlocale(category, nullptr), nullptr);
  const locale_t outer = uselocale(own);
  for (; !text.empty(); ++length) {
    std::mbstate_t state{};
    size_t used = std::mbrtowc(&wide[length], text.data(), text.size(), &state);
    if (used > text.size() || wide[length] > 0x10ffff) {
      wide[length] = 0xdc00 + static_cast<uint8_t>(text[0]);
      used = 1;
    }
    text.remove_prefix(std::max<size_t>(used, 1));
  }
  uselocale(outer);
  if (own != nullptr) {
    freelocale(own);
  }
  wide.resize(length);
  return wide;
}

inline Ref str_from_wide(Thread& thread, std::wstring_view wide) {
  return str_from_characters(thread, {wide.data(), wide.size(), sizeof(wchar_t)});
}

inline std::wstring str_to_wide(Value str) {
  const KrCharacters characters = str_characters(str);
  const auto copy = [&](const auto* first) {
    return std::wstring(first, first + characters.length);
  };
  return characters.width == 1   ? copy(static_cast<const uint8_t*>(characters.data))
         : characters.width == 2 ? copy(static_cast<const uint16_t*>(characters.data))
                                 : copy(static_cast<const uint32_t*>(characters.data));
}

inline Ref decode_locale_text(Thread& thread, std::string_view text, int category = LC_CTYPE) {
  return str_from_wide(thread, widen_locale_text(text, category));
}

}  // namespace krait
