#pragma once

#include <stdexcept>

namespace krait::launcher {

// A mistake on the command line or in a KRAIT_* variable. As in Python, the exit status is 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace krait::launcher
