#include "runtime.h"

#include <charconv>

namespace krait {

Result<std::string> lossless_text(Thread& thread, Value str) {
  const Ref bytes = KR_TRY(encode_str(thread, str, "utf-8", "surrogatepass"));
  return std::string(bytes_data(bytes));
}

std::string address_text(Value object) {
  char digits[2 * sizeof object.bits];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), object.bits, 16).ptr);
}

}  // namespace krait
