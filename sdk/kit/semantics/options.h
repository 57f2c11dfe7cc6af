// Reading a backend's `-X` options.
#pragma once

#include <krait/errors.h>

#include <charconv>

namespace krait::semantics {

// Leaves `count` as it is if the option is not given. Raises ValueError if it is no count.
inline Status read_count_option(Thread& thread, std::string_view name, uint32_t& count) {
  const char* const given = find_x_option(name);
  if (given == nullptr) {
    return Ok;
  }
  const std::string_view text = given;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || stop != text.end()) {
    return raise(thread, ValueError, "-X {} must be a count, not '{}'", name, text);
  }
  return Ok;
}

}  // namespace krait::semantics
