// The standard streams until `io` has started, or without the library: buffered UTF-8 text on a
// file descriptor.
#include <krait/system.h>
#include <unistd.h>

#include <bit>

#include "sys/sys.h"

namespace krait {
namespace {

constexpr size_t kBufferSize = 8192;

struct Stream : Object {
  int descriptor = -1;
  const char* name = nullptr;
  const char* errors = nullptr;
  bool flushes_lines = false;
  std::string buffer;  // read and not yet taken, or given and not yet written

  bool is_input() const { return descriptor == STDIN_FILENO; }
};

Status flush(Thread& thread, Stream& self) {
  while (!self.is_input() && !self.buffer.empty()) {
    const size_t written = KR_TRY(system_call(
        thread, [&] { return ::write(self.descriptor, self.buffer.data(), self.buffer.size()); }));
    self.buffer.erase(0, written);
  }
  return Ok;
}

Result<size_t> write(Thread& thread, Stream& self, Value text) {
  if (!text.is_str()) {
    return raise(thread, TypeError, "write() argument must be str, not {!t}", text);
  }
  if (self.is_input()) {
    return raise(thread, OSError, "not writable");
  }
  const Str& str = text.as<Str>();
  const Ref encoded = str.is_ascii ? Ref() : KR_TRY(encode_str(thread, text, "utf-8", self.errors));
  const std::string_view bytes = encoded ? bytes_data(encoded) : KR_TRY(str_text(thread, text));
  self.buffer += bytes;
  if (self.buffer.size() >= kBufferSize ||
      (self.flushes_lines && bytes.find_first_of("\r\n") != std::string_view::npos)) {
    KR_TRY(flush(thread, self));
  }
  return str.length;
}

Status write_lines(Thread& thread, Stream& self, Value lines) {
  return for_each(thread, lines,
                  [&](Value line) { return Status(write(thread, self, line).ok()); });
}

// False at the end of the input.
Result<bool> fill(Thread& thread, Stream& self) {
  char block[kBufferSize];
  const size_t count =
      KR_TRY(system_call(thread, [&] { return ::read(self.descriptor, block, sizeof block); }));
  self.buffer.append(block, count);
  return count != 0;
}

// Takes `most` characters, or all if it is negative; and with `is_one_line`, at most a line.
Ref take(Thread& thread, Stream& self, int64_t most, bool is_one_line) {
  if (!self.is_input()) {
    return raise(thread, OSError, "not readable");
  }
  size_t size = 0;
  while (most != 0 && (size < self.buffer.size() || KR_TRY(fill(thread, self)))) {
    const auto first = static_cast<uint8_t>(self.buffer[size]);
    const size_t end = size + std::clamp(std::countl_one(first), 1, 4);
    while (self.buffer.size() < end && KR_TRY(fill(thread, self))) {
    }
    size = std::min(end, self.buffer.size());
    most = is_one_line && first == '\n' ? 0 : most - 1;
  }
  const std::string taken = self.buffer.substr(0, size);
  self.buffer.erase(0, size);
  return decode_bytes(thread, taken, "utf-8", self.errors);
}

template <bool kIsOneLine>
Ref read(Thread& thread, Stream& self, Value size) {
  return take(thread, self, size.is_absent_or_none() ? -1 : KR_TRY(to_int64(thread, size)),
              kIsOneLine);
}

Ref next_line(Thread& thread, Stream& self) {
  Ref line = KR_TRY(take(thread, self, -1, true));
  return line.as<Str>().length != 0 ? line : Ref(Absent);
}

void define_stream_type(Thread& thread) {
  const TypeBuilder type =
      define_native_type<Stream>(thread, "sys.StandardStream", "Text on a file descriptor.");
  type.method("write(self, text, /)", "Write text, and return its length.", named<write>);
  type.method("writelines(self, lines, /)", "Write each string.", named<write_lines>);
  type.method("flush(self, /)", "Write out what is buffered.", named<flush>);
  type.method("read(self, size=-1, /)", "Read size characters, or all.", named<read<false>>);
  type.method("readline(self, size=-1, /)", "Read one line.", named<read<true>>);
  type.method("readlines(self, /)", "Read a list of all lines.", [](Thread& thread, Stream& self) {
    return call(thread, builtin_type(KR_KIND_LIST), {Value(self)});
  });
  type.iterator(named<next_line>);
  type.method("fileno(self, /)", "Return the descriptor.",
              [](Stream& self) { return self.descriptor; });
  type.method("isatty(self, /)", "Return whether this is a terminal.",
              [](Stream& self) { return isatty(self.descriptor) != 0; });
  type.property("name", nullptr, [](Stream& self) { return self.name; });
  type.property("errors", nullptr, [](Stream& self) { return self.errors; });
  type.property("encoding", nullptr, [](Stream& /*self*/) { return "utf-8"; });
}

Ref open_stream(Thread& thread, int descriptor, const char* name) {
  KR_TRY(Status(!is_raising(thread)));
  RefTo<Stream> stream = KR_TRY(create<Stream>(thread));
  stream->descriptor = descriptor;
  stream->name = name;
  stream->errors = descriptor == STDERR_FILENO ? "backslashreplace" : "surrogateescape";
  stream->flushes_lines =
      descriptor == STDERR_FILENO || isatty(descriptor) != 0 || runtime.options.is_unbuffered;
  return stream;
}

}  // namespace

void define_streams(const Builder& sys) {
  define_stream_type(sys.thread());
  const auto define = [&](int descriptor, const char* name, const char* saved, const char* shown) {
    const Ref stream = open_stream(sys.thread(), descriptor, shown);
    sys.attribute(name, stream);
    sys.attribute(saved, stream);
  };
  define(STDIN_FILENO, "stdin", "__stdin__", "<stdin>");
  define(STDOUT_FILENO, "stdout", "__stdout__", "<stdout>");
  define(STDERR_FILENO, "stderr", "__stderr__", "<stderr>");
}

}  // namespace krait
