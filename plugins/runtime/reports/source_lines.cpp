#include "reports/source_lines.h"

#include <filesystem>

#include "files.h"

namespace krait {

std::string line_of_file(Thread& thread, Value filename, int64_t number) {
  Result<std::string> path = system_string(thread, filename);
  take_exception(thread);
  // Reading a pipe or a terminal a second time would block.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path.value(), ignored)) {
    return {};
  }
  return std::string(line_of(read_file(path.value()).value_or(""), number));
}

}  // namespace krait
