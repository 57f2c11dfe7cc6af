#include "reports/source_lines.h"

#include <filesystem>

#include "files.h"

namespace krait {

std::string_view line_of(std::string_view source, int64_t number) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  source.remove_prefix(source.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (; number > 0 && !source.empty(); --number) {
    const std::string_view line = source.substr(0, source.find_first_of("\r\n"));
    if (number == 1) {
      return line;
    }
    source.remove_prefix(line.size());
    source.remove_prefix(source.starts_with("\r\n") ? 2 : !source.empty());
  }
  return {};
}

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

int64_t characters_before(std::string_view line, int64_t offset) {
  const auto continues_character = [](char byte) { return (byte & 0xc0) == 0x80; };
  return offset - std::ranges::count_if(line.substr(0, offset), continues_character);
}

}  // namespace krait
