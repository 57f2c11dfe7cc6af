#pragma once

#include <krait/module.h>

namespace krait::json {

// The characters that have a two-character escape, and the letters that stand for them.
inline constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t/";
inline constexpr std::string_view kEscapeLetters = "\"\\bfnrt/";

void define_decoder(const ModuleBuilder& module);

}  // namespace krait::json
