#include "files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace krait {

std::optional<std::string> read_to_end(int descriptor) {
  std::string contents;
  char buffer[16384];
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, buffer, sizeof buffer))) {
    if (count < 0) {
      return std::nullopt;
    }
    contents.append(buffer, count);
  }
  return contents;
}

std::optional<std::string> read_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return std::nullopt;
  }
  std::optional<std::string> contents = read_to_end(descriptor);
  const int reason = errno;
  close(descriptor);
  errno = reason;
  return contents;
}

}  // namespace krait
