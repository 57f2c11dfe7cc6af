// File descriptors: opening, copying and closing them, and plain reads and writes.
#include <sys/ioctl.h>

#include <memory>

#include "../support/processes.h"
#include "common.h"

namespace krait::posix {
namespace {

Value terminal_size;

// Every descriptor that Python makes is closed by `exec`, unless it is made inheritable.
Result<int64_t> open_file(Thread& thread, Path path, int given_flags, std::optional<int> mode,
                          Directory directory) {
  const int flags = given_flags | O_CLOEXEC;
  KR_TRY(audit(thread, {"open"_name, path.object, None, Value::from_small_int(flags)}));
  return system_call(
      thread, [&] { return openat(directory, path.text, flags, mode.value_or(0777)); },
      path.object);
}

// Never tried again: after a signal the descriptor is gone, and its number may be in use anew.
Status close_file(Thread& thread, int file) {
  return check(thread, without_gil(thread, [&] { return close(file); }));
}

void close_between(Thread& thread, int low, int high) {
  low = std::max(low, 0);
  if (low < high) {
    release_gil(thread);
    close_descriptors(low, high - 1);
    acquire_gil(thread);
  }
}

template <class Read>
Ref read_bytes(Thread& thread, int64_t length, Read read) {
  if (length < 0) {
    return os_error(thread, EINVAL);
  }
  const auto bytes = std::make_unique_for_overwrite<char[]>(length);
  const size_t size = KR_TRY(system_call(thread, [&] { return read(bytes.get()); }));
  return make_bytes(thread, {bytes.get(), size});
}

Result<int64_t> write_bytes(Thread& thread, int file, Buffer buffer) {
  const int64_t count =
      KR_TRY(system_call(thread, [&] { return write(file, buffer.data, buffer.size); }));
  KR_TRY(poll_interrupts(thread));  // a signal may have cut the write short
  return count;
}

Result<int64_t> copy_to(Thread& thread, int file, int target, std::optional<bool> is_inheritable) {
  return system_call(thread, [&] {
    return is_inheritable.value_or(true) ? dup2(file, target) : dup3(file, target, O_CLOEXEC);
  });
}

Ref make_pipe(Thread& thread, int flags) {
  int ends[2];
  KR_TRY(check(thread, pipe2(ends, flags)));
  return tuple_of(thread, ends[0], ends[1]);
}

// Inheriting and blocking are each what a descriptor does when a flag is clear.
template <int kGet, int kFlag>
Result<bool> lacks_flag(Thread& thread, int file) {
  return (KR_TRY(checked(thread, fcntl(file, kGet))) & kFlag) == 0;
}

template <int kGet, int kSet, int kFlag>
Status clear_flag(Thread& thread, int file, bool clears) {
  const auto flags = static_cast<int>(KR_TRY(checked(thread, fcntl(file, kGet))));
  return check(thread, fcntl(file, kSet, clears ? flags & ~kFlag : flags | kFlag));
}

Ref measure_terminal(Thread& thread, std::optional<int> file) {
  winsize size{};
  KR_TRY(check(thread, ioctl(file.value_or(STDOUT_FILENO), TIOCGWINSZ, &size)));
  return make_record(thread, terminal_size, size.ws_col, size.ws_row);
}

void define_transfers(const ModuleBuilder& module) {
  module.function("read(fd, length, /)", "Read at most length bytes. None are left if it is empty.",
                  [](Thread& thread, int file, int64_t length) {
                    return read_bytes(thread, length,
                                      [&](char* to) { return read(file, to, length); });
                  });
  module.function("pread(fd, length, offset, /)", "As read, at an offset. The position stays.",
                  [](Thread& thread, int file, int64_t length, int64_t offset) {
                    return read_bytes(thread, length,
                                      [&](char* to) { return pread(file, to, length, offset); });
                  });
  module.function("readinto(fd, buffer, /)", "Read into a buffer. Return how many bytes came.",
                  [](Thread& thread, int file, WritableBuffer buffer) {
                    return system_call(thread,
                                       [&] { return read(file, buffer.data, buffer.size); });
                  });
  module.function("write(fd, data, /)", "Write bytes. Return how many were taken.",
                  named<write_bytes>);
  module.function("pwrite(fd, buffer, offset, /)", "As write, at an offset. The position stays.",
                  [](Thread& thread, int file, Buffer buffer, int64_t offset) {
                    return system_call(
                        thread, [&] { return pwrite(file, buffer.data, buffer.size, offset); });
                  });
  module.function("lseek(fd, position, whence, /)",
                  "Move a file's position, and return the new one.",
                  [](Thread& thread, int file, int64_t position, int whence) {
                    return system_call(thread, [&] { return lseek(file, position, whence); });
                  });
  module.function(
      "fsync(fd)", "Wait until a file is on its disk.",
      [](Thread& thread, Descriptor file) { return perform(thread, [&] { return fsync(file); }); });
  module.function("fdatasync(fd)", "As fsync, without the metadata that reading does not need.",
                  [](Thread& thread, Descriptor file) {
                    return perform(thread, [&] { return fdatasync(file); });
                  });
  module.function("sync()", "Write every file to its disk.", [](Thread& thread) {
    release_gil(thread);
    sync();
    acquire_gil(thread);
  });
}

void define_properties(const ModuleBuilder& module) {
  module.function("get_inheritable(fd, /)", "Whether a descriptor stays open across exec.",
                  named<lacks_flag<F_GETFD, FD_CLOEXEC>>);
  module.function("set_inheritable(fd, inheritable, /)", "Say whether it stays open across exec.",
                  named<clear_flag<F_GETFD, F_SETFD, FD_CLOEXEC>>);
  module.function("get_blocking(fd, /)", "Whether reads and writes wait.",
                  named<lacks_flag<F_GETFL, O_NONBLOCK>>);
  module.function("set_blocking(fd, blocking, /)", "Say whether reads and writes wait.",
                  named<clear_flag<F_GETFL, F_SETFL, O_NONBLOCK>>);
  module.function("isatty(fd, /)", "Whether a descriptor is a terminal.",
                  [](int file) { return isatty(file) != 0; });
  module.function("device_encoding(fd)", "The encoding of a terminal, or None for any other file.",
                  [](int file) { return isatty(file) != 0 ? "UTF-8"_name : None; });
  define_record(module, terminal_size, "os.terminal_size", "A terminal's size, in characters.",
                "columns lines");
  module.function("get_terminal_size(fd=1, /)", "The size of a terminal.", named<measure_terminal>);
}

}  // namespace

void define_descriptors(const ModuleBuilder& module) {
  module.function("open(path, flags, mode=0o777, *, dir_fd=None)",
                  "Open a file, and return its descriptor.", named<open_file>);
  module.function("close(fd)", "Close a descriptor.", named<close_file>);
  module.function("closerange(fd_low, fd_high, /)",
                  "Close the descriptors in range(fd_low, fd_high).", named<close_between>);
  module.function(
      "dup(fd, /)", "Another descriptor for the same open file.",
      [](Thread& thread, int file) { return checked(thread, fcntl(file, F_DUPFD_CLOEXEC, 0)); });
  module.function("dup2(fd, fd2, inheritable=True)", "Make fd2 a copy of fd, and return it.",
                  named<copy_to>);
  module.function("pipe()", "Create a pipe. Return the descriptors to read and to write.",
                  [](Thread& thread) { return make_pipe(thread, O_CLOEXEC); });
  module.function("pipe2(flags, /)", "As pipe, with O_CLOEXEC and O_NONBLOCK as given.",
                  named<make_pipe>);
  define_transfers(module);
  define_properties(module);
}

}  // namespace krait::posix
