#pragma once

#include <emmintrin.h>
#include <krait/module.h>

#include <algorithm>
#include <bit>

namespace krait::json {

// The characters that have a two-character escape, and the letters that stand for them.
inline constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t/";
inline constexpr std::string_view kEscapeLetters = "\"\\bfnrt/";

// Where the characters that stand for themselves in a JSON string end. Those above `highest` do
// not.
template <class Unit>
KR_ALWAYS_INLINE const Unit* skip_plain(const Unit* next, const Unit* end, uint32_t highest) {
  if constexpr (sizeof(Unit) == 1) {
    using Block = uint8_t __attribute__((vector_size(16)));
    const auto limit = static_cast<uint8_t>(std::min<uint32_t>(highest, UINT8_MAX));
    for (Block block; end - next >= std::ptrdiff_t{sizeof block}; next += sizeof block) {
      std::memcpy(&block, next, sizeof block);
      const auto stops = (block < ' ') | (block == '"') | (block == '\\') | (block > limit);
      if (const unsigned mask = _mm_movemask_epi8(std::bit_cast<__m128i>(stops)); mask != 0) {
        return next + std::countr_zero(mask);
      }
    }
  }
  while (next < end && *next >= ' ' && *next != '"' && *next != '\\' && *next <= highest) {
    ++next;
  }
  return next;
}

void define_decoder(const ModuleBuilder& module);

}  // namespace krait::json
