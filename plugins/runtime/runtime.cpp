#include "runtime.h"

#include <charconv>

namespace krait {

std::string address_text(Value object) {
  char digits[2 * sizeof object.bits];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), object.bits, 16).ptr);
}

}  // namespace krait
