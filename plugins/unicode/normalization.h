#pragma once

#include "krait/abi/unicode.h"

namespace krait::unicode {

// KrUnicodeService has the contract.
size_t normalize(KrNormalForm form, const uint32_t* text, size_t length, uint32_t* result,
                 size_t capacity) noexcept;

}  // namespace krait::unicode
