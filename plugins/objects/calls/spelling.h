// Guessing what a misspelled name was meant to be.
#pragma once

#include <span>
#include <string>

namespace krait {

// ". Did you mean 'name'?", to end a message with; or nothing, if no candidate is near enough.
std::string spelling_hint(std::string_view given, std::span<const std::string_view> candidates);

}  // namespace krait
