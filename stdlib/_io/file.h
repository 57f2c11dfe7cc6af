// FileIO: a file descriptor as a raw stream.
#pragma once

#include "streams.h"

namespace krait::io {

// The count of a transfer that would have had to wait.
inline constexpr int64_t kWouldBlock = -1;

struct File : RawStream {
  int descriptor = -1;  // negative once closed
  bool is_readable = false;
  bool is_writable = false;
  bool is_appending = false;
  bool was_created = false;
  bool owns_descriptor = true;
  bool may_be_terminal = true;
  std::optional<bool> is_seekable;
  int64_t size_when_opened = 0;
  int64_t block_size = kDefaultBufferSize;

  bool is_closed() const { return descriptor < 0; }
};

// The File that `stream` is, if calling its methods by name could reach nothing but File's own. Its
// `__dict__` then holds `name` alone.
inline File* as_plain_file(Value stream) {
  if (!stream.is_heap() || Value(*stream.object()->type) != native_type<File>) {
    return nullptr;
  }
  File& file = stream.as<File>();
  return Value(file.dict) && dict_size(file.dict) == 1 ? &file : nullptr;
}

// One system call each.
Result<int64_t> read_file(Thread& thread, File& self, void* target, size_t size);
Result<int64_t> write_file(Thread& thread, File& self, std::string_view bytes);
Result<int64_t> seek_file(Thread& thread, File& self, int64_t offset, int whence);

}  // namespace krait::io
