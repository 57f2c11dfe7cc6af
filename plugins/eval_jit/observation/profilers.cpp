#include "observation/profilers.h"

#include <fcntl.h>
#include <krait/errors.h>
#include <unistd.h>

#include <cstdio>

#include "settings.h"

namespace krait::jit {
namespace {

// A line of the file can hold no line break.
std::string printable(Value str) {
  Thread& thread = *world().thread;
  Result<std::string_view> text = str_text(thread, str);
  take_exception(thread);
  std::string line(text.ok() ? text.value() : "?");
  std::ranges::replace(line, '\n', ' ');
  return line;
}

}  // namespace

// It is opened each time, since the child of a fork has a file of its own.
void tell_perf(const Version& version) {
  if (!settings.writes_perf_map) {
    return;
  }
  const CodeParts& parts = version.entry.profile->code.parts;
  const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (file >= 0) {
    dprintf(file, "%zx %zx py::%s:%s\n", reinterpret_cast<size_t>(version.machine_code.data()),
            version.machine_code.size(), printable(parts.qualified_name).c_str(),
            printable(parts.filename).c_str());
    close(file);
  }
}

size_t locate(uintptr_t address, CodePosition* positions, size_t room) {
  const Version* const version = find_version(reinterpret_cast<const void*>(address));
  if (version == nullptr) {
    return 0;
  }
  const Tables& tables = version->tables;
  const size_t offset = address - reinterpret_cast<uintptr_t>(version->machine_code.data());
  const Origin origin =
      std::ranges::upper_bound(tables.origins, offset, {}, &OriginMark::offset)[-1].origin;
  const Inlining* call = &tables.inlinings[origin.inlining];
  uint32_t position = origin.position;
  for (size_t i = origin.unpushed + 1; i-- > 0; call = &tables.inlinings[call->caller]) {
    if (i < room) {
      positions[i] = {call->code, position};
    }
    position = call->call_position;
  }
  return std::min<size_t>(origin.unpushed + 1, room);
}

}  // namespace krait::jit
