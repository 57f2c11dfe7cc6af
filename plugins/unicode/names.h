#pragma once

#include <cstddef>
#include <cstdint>

namespace krait::unicode {

// KrUnicodeService has their contracts.
int32_t character_named(const char* name, size_t length) noexcept;
size_t name_of(uint32_t character, char* buffer) noexcept;

}  // namespace krait::unicode
