// Reading whole files, for source code.
#pragma once

#include <optional>
#include <string>

namespace krait {

// Nothing on failure, with the reason in `errno`.
std::optional<std::string> read_to_end(int descriptor);
std::optional<std::string> read_file(const std::string& path);

}  // namespace krait
