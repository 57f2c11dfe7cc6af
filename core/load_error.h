#pragma once

#include <stdexcept>
#include <string>

namespace krait::core {

// Why a plugin cannot be used. It stops at the C API, where it becomes `last_error`.
class LoadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  LoadError(const std::string& file, const std::string& cause)
      : std::runtime_error(file + ": " + cause) {}
};

}  // namespace krait::core
