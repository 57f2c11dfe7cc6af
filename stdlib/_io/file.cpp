#include "file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

namespace krait::io {
namespace {

Status require_open(Thread& thread, const File& self) {
  return self.is_closed() ? raise_closed(thread, "I/O operation on closed file") : Ok;
}

Status require_reading(Thread& thread, const File& self) {
  KR_TRY(require_open(thread, self));
  return self.is_readable ? Ok : raise_unsupported(thread, "File not open for reading");
}

Status require_writing(Thread& thread, const File& self) {
  KR_TRY(require_open(thread, self));
  return self.is_writable ? Ok : raise_unsupported(thread, "File not open for writing");
}

// A signal's handler may close the file, and its number may go to another before the next try.
template <class Function>
Result<int64_t> transfer(Thread& thread, const File& self, Function function) {
  while (true) {
    const int descriptor = self.descriptor;
    const int64_t count = without_gil(thread, [&] { return function(descriptor); });
    if (count != -1 || errno != EINTR) {
      return count == -1 && errno == EAGAIN ? kWouldBlock : checked(thread, count);
    }
    KR_TRY(handle_interrupts(thread));
    KR_TRY(require_open(thread, self));
  }
}

Value count_or_none(int64_t count) {
  return count == kWouldBlock ? None : Value::from_small_int(count);
}

Status release_descriptor(Thread& thread, File& self) {
  const int descriptor = std::exchange(self.descriptor, -1);
  if (descriptor < 0 || !self.owns_descriptor) {
    return Ok;
  }
  return check(thread, without_gil(thread, [&] { return close(descriptor); }));
}

// Notes what the mode allows, and returns its flags for `open`.
Result<int> apply_mode(Thread& thread, File& self, std::string_view mode) {
  const size_t stray = mode.find_first_not_of("rwxab+");
  if (stray != std::string_view::npos) {
    return mode[stray] == '\0' ? raise(thread, ValueError, "embedded null character")
                               : raise(thread, ValueError, "invalid mode: {}", mode);
  }
  const auto count = [&](char letter) { return std::count(mode.begin(), mode.end(), letter); };
  if (count('r') + count('w') + count('x') + count('a') != 1 || count('+') > 1) {
    return raise(thread, ValueError,
                 "Must have exactly one of create/read/write/append mode and at most one plus");
  }
  self.is_readable = count('r') != 0 || count('+') != 0;
  self.is_writable = count('r') == 0 || count('+') != 0;
  self.is_appending = count('a') != 0;
  self.was_created = count('x') != 0;
  const int access = !self.is_writable ? O_RDONLY : self.is_readable ? O_RDWR : O_WRONLY;
  return access | O_CLOEXEC | (count('r') == 0 ? O_CREAT : 0) | (count('w') != 0 ? O_TRUNC : 0) |
         (self.is_appending ? O_APPEND : 0) | (self.was_created ? O_EXCL : 0);
}

Result<int> call_opener(Thread& thread, Value opener, Value name, int flags) {
  const Ref result = KR_TRY(call(thread, opener, {name, Value::from_small_int(flags)}));
  if (!result.is_int()) {
    return raise(thread, TypeError, "expected integer from opener");
  }
  const int descriptor = KR_TRY(to_c_int(thread, result));
  if (descriptor < 0) {
    return raise(thread, ValueError, "opener returned {}", descriptor);
  }
  KR_TRY(check(thread, fcntl(descriptor, F_SETFD, FD_CLOEXEC)));
  return descriptor;
}

// Learns what kind of file the new descriptor leads to.
Status examine(Thread& thread, File& self, Value name) {
  const int descriptor = self.descriptor;
  struct stat status {};
  if (without_gil(thread, [&] { return fstat(descriptor, &status); }) == 0) {
    if (S_ISDIR(status.st_mode)) {
      return os_error(thread, EISDIR, name);
    }
    self.block_size = status.st_blksize > 1 ? status.st_blksize : kDefaultBufferSize;
    self.size_when_opened = status.st_size;
    self.may_be_terminal = S_ISCHR(status.st_mode);
  } else if (errno == EBADF) {  // some file systems fail in other ways, and work all the same
    return os_error(thread);
  }
  KR_TRY(set_attribute(thread, self, "name"_name, name));
  if (self.is_appending && lseek(descriptor, 0, SEEK_END) < 0 && errno != ESPIPE) {
    return os_error(thread);
  }
  return Ok;
}

Status initialize(Thread& thread, File& self, Value name, std::optional<std::string_view> mode,
                  std::optional<bool> owns_descriptor, Value opener) {
  KR_TRY(release_descriptor(thread, self));
  KR_TRY(warn_of_bool_descriptor(thread, name));
  const bool is_descriptor = name.is_small_int() || name.is_bool() ||
                             (!name.is_exact_int() && KR_TRY(has_index(thread, name)));
  int descriptor = is_descriptor ? KR_TRY(to_c_int(thread, name)) : -1;
  if (is_descriptor && descriptor < 0) {
    return raise(thread, ValueError, "negative file descriptor");
  }
  const SystemText path = is_descriptor ? SystemText() : KR_TRY(SystemText::of(thread, name));
  const int flags = KR_TRY(apply_mode(thread, self, mode.value_or("r")));
  KR_TRY(audit(thread, {"open"_name, name, KR_TRY(make_str(thread, mode.value_or("r"))),
                        Value::from_small_int(flags)}));
  self.owns_descriptor = owns_descriptor.value_or(true);
  if (!is_descriptor && !self.owns_descriptor) {
    return raise(thread, ValueError, "Cannot use closefd=False with file name");
  }
  if (!is_descriptor && !opener.is_absent_or_none()) {
    descriptor = KR_TRY(call_opener(thread, opener, name, flags));
  } else if (!is_descriptor) {
    descriptor = static_cast<int>(KR_TRY(system_call(
        thread, [&] { return open(path.text, flags, 0666); }, name)));
  }
  self.descriptor = descriptor;
  self.is_seekable.reset();
  if (examine(thread, self, name).ok()) {
    return Ok;
  }
  if (std::exchange(self.descriptor, -1) >= 0 && !is_descriptor) {
    close(descriptor);
  }
  return Error{};
}

// What is left of a regular file, and one byte more, so that the end shows without growing.
size_t guess_remaining(const File& self) {
  constexpr size_t kLeast = 8192;
  const int64_t size = self.size_when_opened;
  const off_t position = size > kDefaultBufferSize ? lseek(self.descriptor, 0, SEEK_CUR) : 0;
  return std::max(kLeast, position >= 0 && position <= size ? size_t(size - position) + 1 : 0);
}

Ref read_all(Thread& thread, File& self) {
  KR_TRY(require_reading(thread, self));
  size_t capacity = guess_remaining(self);
  auto bytes = std::make_unique_for_overwrite<char[]>(capacity);
  size_t size = 0;
  while (true) {
    const int64_t count = KR_TRY(read_file(thread, self, &bytes[size], capacity - size));
    if (count <= 0) {
      return count == kWouldBlock && size == 0 ? Ref(None)
                                               : make_bytes(thread, {bytes.get(), size});
    }
    size += count;
    if (size == capacity) {
      auto larger = std::make_unique_for_overwrite<char[]>(capacity *= 2);
      std::memcpy(larger.get(), bytes.get(), size);
      bytes = std::move(larger);
    }
    KR_TRY(poll_interrupts(thread));
  }
}

Ref read_some(Thread& thread, File& self, Limit limit) {
  if (!limit.is_set()) {
    return read_all(thread, self);
  }
  KR_TRY(require_reading(thread, self));
  const auto bytes = std::make_unique_for_overwrite<char[]>(limit.given);
  const int64_t count = KR_TRY(read_file(thread, self, bytes.get(), limit.given));
  return count == kWouldBlock ? Ref(None)
                              : make_bytes(thread, std::string_view(bytes.get(), count));
}

Result<bool> can_seek(Thread& thread, File& self) {
  KR_TRY(require_open(thread, self));
  if (!self.is_seekable) {
    self.is_seekable = lseek(self.descriptor, 0, SEEK_CUR) >= 0;
  }
  return *self.is_seekable;
}

Result<int64_t> truncate_file(Thread& thread, File& self, Value given) {
  KR_TRY(require_writing(thread, self));
  const int64_t size = KR_TRY(given.is_absent_or_none() ? seek_file(thread, self, 0, SEEK_CUR)
                                                        : to_int64(thread, given));
  const int descriptor = self.descriptor;
  KR_TRY(perform(thread, [&] { return ftruncate(descriptor, size); }));
  self.size_when_opened = 0;  // it is no guide any more
  return size;
}

Status close_file(Thread& thread, File& self) {
  (void)close_stream(thread, self);
  Ref failure = take_exception(thread);
  (void)release_descriptor(thread, self);
  return finish_cleanup(thread, std::move(failure));
}

const char* mode_of(File& self) {
  if (self.was_created) {
    return self.is_readable ? "xb+" : "xb";
  }
  if (self.is_appending) {
    return self.is_readable ? "ab+" : "ab";
  }
  return !self.is_readable ? "wb" : self.is_writable ? "rb+" : "rb";
}

Ref represent(Thread& thread, File& self) {
  if (self.is_closed()) {
    return format(thread, "<{!t} [closed]>", Value(self));
  }
  const Ref name = KR_TRY(represent_name(thread, self));
  return format(thread, "<{!t} {}={} mode='{}' closefd={}>", Value(self),
                name.is_absent() ? "fd" : "name",
                name.or_else(Value::from_small_int(self.descriptor)), mode_of(self),
                Value::from_bool(self.owns_descriptor));
}

void warn_of_leak(Thread& thread, File& self, Value source) {
  if (!self.is_closed() && self.owns_descriptor) {
    warn_of_resource(thread, format(thread, "unclosed file {!r}", source));
  }
}

template <bool File::*kAbility>
Result<bool> has_ability(Thread& thread, File& self) {
  KR_TRY(require_open(thread, self));
  return self.*kAbility;
}

void define_transfers(const TypeBuilder& type) {
  type.method("read(self, size=-1, /)", "Read at most size bytes, or all. None if it would block.",
              named<read_some>);
  type.method("readall(self, /)", "Read to the end, or until it would block.", named<read_all>);
  type.method("readinto(self, buffer, /)",
              "Read into a buffer. Return the count, or None if it would block.",
              [](Thread& thread, File& self, WritableBuffer target) -> Ref {
                return count_or_none(KR_TRY(read_file(thread, self, target.data, target.size)));
              });
  type.method("write(self, b, /)", "Write some bytes. Return the count, or None if it would block.",
              [](Thread& thread, File& self, Buffer source) -> Ref {
                const int64_t count = KR_TRY(write_file(thread, self, source.bytes()));
                KR_TRY(poll_interrupts(thread));  // a signal may have cut the write short
                return count_or_none(count);
              });
  type.method("seek(self, pos, whence=0, /)", "Move the position, and return the new one.",
              [](Thread& thread, File& self, int64_t offset, std::optional<int> whence) {
                return seek_file(thread, self, offset, whence.value_or(SEEK_SET));
              });
  type.method("tell(self, /)", "The position.",
              [](Thread& thread, File& self) { return seek_file(thread, self, 0, SEEK_CUR); });
  type.method("truncate(self, size=None, /)", "End the file at size, or here. Return its size.",
              named<truncate_file>);
}

void define_queries(const TypeBuilder& type) {
  type.method("readable(self, /)", "Whether it was opened for reading.",
              named<has_ability<&File::is_readable>>);
  type.method("writable(self, /)", "Whether it was opened for writing.",
              named<has_ability<&File::is_writable>>);
  type.method("seekable(self, /)", "Whether the file has a position.", named<can_seek>);
  type.method("fileno(self, /)", "The file descriptor.",
              [](Thread& thread, File& self) -> Result<int> {
                KR_TRY(require_open(thread, self));
                return self.descriptor;
              });
  type.method("isatty(self, /)", "Whether the file is a terminal.",
              [](Thread& thread, File& self) -> Result<bool> {
                KR_TRY(require_open(thread, self));
                return isatty(self.descriptor) != 0;
              });
  type.method("_isatty_open_only(self, /)",
              "As isatty, but trusts what the file was when it was opened.",
              [](File& self) { return self.may_be_terminal && isatty(self.descriptor) != 0; });
  type.property("closed", "Whether the file is closed.",
                [](File& self) { return self.is_closed(); });
  type.property("closefd", "Whether close() closes the descriptor.",
                [](File& self) { return self.owns_descriptor; });
  type.property("mode", "The mode, as for open().", named<mode_of>);
  type.property("_blksize", "The size that the file system prefers for a transfer.",
                [](File& self) { return self.block_size; });
}

}  // namespace

Result<int64_t> read_file(Thread& thread, File& self, void* target, size_t size) {
  KR_TRY(require_reading(thread, self));
  return transfer(thread, self, [=](int descriptor) { return read(descriptor, target, size); });
}

Result<int64_t> write_file(Thread& thread, File& self, std::string_view bytes) {
  KR_TRY(require_writing(thread, self));
  return transfer(thread, self,
                  [=](int descriptor) { return write(descriptor, bytes.data(), bytes.size()); });
}

Result<int64_t> seek_file(Thread& thread, File& self, int64_t offset, int whence) {
  KR_TRY(require_open(thread, self));
  return checked(thread, lseek(self.descriptor, offset, whence));
}

void define_file(const ModuleBuilder& module) {
  const TypeBuilder type = define_stream<File, RawStream>(
      module, "_io.FileIO",
      "FileIO(file, mode='r', closefd=True, opener=None): an unbuffered binary file.\n\n"
      "file is a path or a descriptor. mode is r, w, x or a, with + to both read and write.\n"
      "opener(file, flags), if given, returns the descriptor for a path.");
  type.special("__init__(self, /, file, mode='r', closefd=True, opener=None)", named<initialize>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__getstate__(self, /)", named<refuse_pickling>);
  type.special("_dealloc_warn(self, source, /)", named<warn_of_leak>);
  type.method("close(self, /)", "Close the file, unless it is closed.", named<close_file>);
  define_transfers(type);
  define_queries(type);
}

}  // namespace krait::io
