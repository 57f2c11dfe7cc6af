// The abstract streams. They reach a subclass only through its methods, by name.
#include "streams.h"

namespace krait::io {
namespace {

template <detail::Literal kName>
Status unsupported(Thread& thread) {
  return raise_unsupported(thread, kName.text);
}

Status require(Thread& thread, Value stream, Value ability) {
  if (KR_TRY(call_method(thread, ability, {stream})) != True) {
    return raise(thread, unsupported_operation, "File or stream is not {}.", ability);
  }
  return Ok;
}

// A subclass may have its own idea of `closed`. This is the base class's.
Result<bool> is_marked_closed(Thread& thread, Value self) {
  return !KR_TRY(find_attribute(thread, self, "__IOBase_closed"_name)).is_absent();
}

Status require_open(Thread& thread, Value self) {
  const Ref closed = KR_TRY(find_attribute(thread, self, "closed"_name));
  return KR_TRY(is_true(thread, closed.or_else(False))) ? raise_closed(thread) : Ok;
}

Ref open_self(Thread& thread, Value self) {
  KR_TRY(require_open(thread, self));
  return self;
}

Ref call_for_bytes(Thread& thread, Value self, Value method, int64_t size) {
  Ref bytes = KR_TRY(call_uninterrupted(thread, method, {self, Value::from_small_int(size)}));
  if (!bytes.is_bytes()) {
    return raise(thread, OSError, "{}() should have returned a bytes object, not '{!t}'", method,
                 bytes);
  }
  return bytes;
}

// Without `peek` it must read one byte at a time, since nothing can be put back.
Ref read_line(Thread& thread, Value self, Limit limit) {
  const bool can_peek = !KR_TRY(find_attribute(thread, self, "peek"_name)).is_absent();
  std::string line;
  while (line.size() < limit.most() && !line.ends_with('\n')) {
    size_t size = 1;
    if (can_peek) {
      const Ref ahead = KR_TRY(call_for_bytes(thread, self, "peek"_name, 1));
      const std::string_view wanted = bytes_data(ahead).substr(0, limit.most() - line.size());
      size = wanted.empty() ? 1 : std::min(wanted.find('\n'), wanted.size() - 1) + 1;
    }
    const Ref bytes = KR_TRY(call_for_bytes(thread, self, "read"_name, static_cast<int64_t>(size)));
    if (bytes_data(bytes).empty()) {
      break;
    }
    line += bytes_data(bytes);
    KR_TRY(poll_interrupts(thread));
  }
  return make_bytes(thread, line);
}

Ref next_line(Thread& thread, Value self) {
  Ref line = KR_TRY(call_method(thread, "readline"_name, {self}));
  return KR_TRY(length_of(thread, line)) == 0 ? Ref(Absent) : line;
}

Ref read_lines(Thread& thread, Value self, Limit hint) {
  Ref lines = KR_TRY(make_list(thread, {}));
  if (hint.given <= 0) {
    KR_TRY(list_extend(thread, lines, self));
    return lines;
  }
  const Ref iterator = KR_TRY(get_iterator(thread, self));
  for (int64_t room = hint.given; room >= 0;) {
    const Ref line = KR_TRY(next_item(thread, iterator));
    if (line.is_absent()) {
      break;
    }
    KR_TRY(list_append(thread, lines, line));
    room -= KR_TRY(length_of(thread, line));
  }
  return lines;
}

Status write_lines(Thread& thread, Value self, Value lines) {
  KR_TRY(require_open(thread, self));
  return for_each(thread, lines, [&](Value line) {
    return Status(bool(call_uninterrupted(thread, "write"_name, {self, line})));
  });
}

Ref read_raw(Thread& thread, Value self, std::optional<int64_t> given) {
  const int64_t size = given.value_or(-1);
  if (size < 0) {
    return call_method(thread, "readall"_name, {self});
  }
  const Ref target = KR_TRY(make_scratch(thread, size));
  Ref result = KR_TRY(call_method(thread, "readinto"_name, {self, target}));
  if (result.is_none()) {
    return result;
  }
  const int64_t count = KR_TRY(to_int64(thread, result));
  const Buffer filled = KR_TRY(Buffer::of(thread, target));
  if (static_cast<size_t>(count) > filled.size) {
    return raise(thread, ValueError, "readinto returned {} outside buffer size {}", count,
                 filled.size);
  }
  return make_bytes(thread, filled.bytes().substr(0, count));
}

Ref read_all_raw(Thread& thread, Value self) {
  std::string all;
  while (true) {
    const Ref bytes = KR_TRY(
        call_uninterrupted(thread, "read"_name, {self, Value::from_small_int(kDefaultBufferSize)}));
    if (bytes.is_none()) {
      return all.empty() ? bytes : make_bytes(thread, all);
    }
    if (!bytes.is_bytes()) {
      return raise(thread, TypeError, "read() should return bytes");
    }
    if (bytes_data(bytes).empty()) {
      return make_bytes(thread, all);
    }
    all += bytes_data(bytes);
  }
}

Result<size_t> copy_into(Thread& thread, Value self, Value method, const Buffer& target) {
  const Ref result =
      KR_TRY(call_method(thread, method, {self, KR_TRY(make_unsigned(thread, target.size))}));
  if (!result.is_bytes()) {
    return raise(thread, TypeError, "read() should return bytes");
  }
  const std::string_view bytes = bytes_data(result);
  if (bytes.size() > target.size) {
    return raise(thread, ValueError,
                 "read() returned too much data: {} bytes requested, {} returned", target.size,
                 bytes.size());
  }
  return bytes.copy(static_cast<char*>(target.data), bytes.size());
}

Status not_implemented(Thread& thread) {
  raise_exception(thread, KR_TRY(call(thread, builtin_exception(NotImplementedError), {})));
  return Error{};
}

void define_lifetime(const TypeBuilder& type) {
  type.property("closed", "Whether the stream has been closed.", named<is_marked_closed>);
  type.method("close(self, /)", "Flush and close the stream, unless it is closed.",
              named<close_stream>);
  type.method("flush(self, /)", "Pass on whatever has been written and is still held.",
              [](Thread& thread, Value self) -> Status {
                return KR_TRY(is_marked_closed(thread, self)) ? raise_closed(thread) : Ok;
              });
  type.special("__del__(self, /)", named<finalize_stream>);
  type.special("__enter__(self, /)",
               [](Thread& thread, Value self) { return open_self(thread, self); });
  type.special("__exit__(self, /, *args)", [](Thread& thread, Value self) {
    return call_method(thread, "close"_name, {self});
  });
  type.special("_checkClosed(self, /)", named<require_open>);
  type.special("_checkReadable(self, /)", named<require_readable>);
  type.special("_checkWritable(self, /)", named<require_writable>);
  type.special("_checkSeekable(self, /)", named<require_seekable>);
}

void define_root(const TypeBuilder& type) {
  define_lifetime(type);
  type.method("readable(self, /)", "Whether the stream can be read.", [] { return false; });
  type.method("writable(self, /)", "Whether the stream can be written.", [] { return false; });
  type.method("seekable(self, /)", "Whether seek, tell and truncate work.", [] { return false; });
  type.method("isatty(self, /)", "Whether the stream is a terminal.",
              [](Thread& thread, Value self) -> Result<bool> {
                KR_TRY(require_open(thread, self));
                return false;
              });
  type.method("fileno(self, /)", "The file descriptor, if there is one.",
              named<unsupported<"fileno">>);
  type.method("seek(self, offset, whence=os.SEEK_SET, /)",
              "Move by offset from the start (0), from here (1) or from the end (2).\n\n"
              "Return the new position.",
              named<unsupported<"seek">>);
  type.method("tell(self, /)", "The position.", [](Thread& thread, Value self) {
    return call_method(thread, "seek"_name,
                       {self, Value::from_small_int(0), Value::from_small_int(SEEK_CUR)});
  });
  type.method("truncate(self, size=None, /)", "End the stream at size, or here. Return its size.",
              named<unsupported<"truncate">>);
  type.special("__iter__(self, /)", named<open_self>);
  type.special("__next__(self, /)", named<next_line>);
  type.method("readline(self, size=-1, /)", "Read a line, or at most size bytes of it.",
              named<read_line>);
  type.method("readlines(self, hint=-1, /)",
              "List the lines, until their size exceeds a positive hint.", named<read_lines>);
  type.method("writelines(self, lines, /)", "Write each item. No newlines are added.",
              named<write_lines>);
}

void define_raw(const TypeBuilder& type) {
  type.method("read(self, size=-1, /)", "Read at most size bytes with one readinto, or read all.",
              named<read_raw>);
  type.method("readall(self, /)", "Read to the end.", named<read_all_raw>);
  type.method("readinto(self, /, *args)",
              "Read into a buffer. Return the count, or None if it would block.",
              [](Thread& thread) { return not_implemented(thread); });
  type.method("write(self, /, *args)",
              "Write some bytes. Return the count, or None if it would block.",
              named<not_implemented>);
}

void define_binary(const TypeBuilder& type) {
  type.method("detach(self, /)", "Give up the raw stream, and return it.",
              named<unsupported<"detach">>);
  type.method("read(self, size=-1, /)", "Read size bytes, or to the end.",
              named<unsupported<"read">>);
  type.method("read1(self, size=-1, /)", "Read at most size bytes, with at most one raw read.",
              named<unsupported<"read1">>);
  type.method("write(self, b, /)", "Write all the bytes, and return their count.",
              named<unsupported<"write">>);
  type.method("readinto(self, buffer, /)", "As read, into a buffer. Return the count.",
              [](Thread& thread, Value self, WritableBuffer target) {
                return copy_into(thread, self, "read"_name, target);
              });
  type.method("readinto1(self, buffer, /)", "As read1, into a buffer. Return the count.",
              [](Thread& thread, Value self, WritableBuffer target) {
                return copy_into(thread, self, "read1"_name, target);
              });
}

void define_text(const TypeBuilder& type) {
  type.method("detach(self, /)", "Give up the binary stream, and return it.",
              [](Thread& thread) { return unsupported<"detach">(thread); });
  type.method("read(self, size=-1, /)", "Read size characters, or to the end.",
              [](Thread& thread) { return unsupported<"read">(thread); });
  type.method("readline(self, size=-1, /)", "Read a line, or at most size characters of it.",
              named<unsupported<"readline">>);
  type.method("write(self, s, /)", "Write a str, and return its length.",
              [](Thread& thread) { return unsupported<"write">(thread); });
  type.property("encoding", "The name of the encoding.", [] { return None; });
  type.property("errors", "The name of the encoding's error handler.", [] { return None; });
  type.property("newlines", "The kinds of line ending that have been read.", [] { return None; });
}

}  // namespace

Status require_readable(Thread& thread, Value stream) {
  return require(thread, stream, "readable"_name);
}

Status require_writable(Thread& thread, Value stream) {
  return require(thread, stream, "writable"_name);
}

Status require_seekable(Thread& thread, Value stream) {
  return require(thread, stream, "seekable"_name);
}

Status close_stream(Thread& thread, Value stream) {
  if (KR_TRY(is_marked_closed(thread, stream))) {
    return Ok;
  }
  call_method(thread, "flush"_name, {stream});
  Ref failure = take_exception(thread);
  (void)set_attribute(thread, stream, "__IOBase_closed"_name, True);
  return finish_cleanup(thread, std::move(failure));
}

// A stream whose `__init__` failed cannot say whether it is closed, and has nothing to close.
Status finalize_stream(Thread& thread, Value self) {
  if (Result<bool> closed = is_closed(thread, self); !closed.ok() || closed.value()) {
    take_exception(thread);
    return Ok;
  }
  pass_on_leak_warning(thread, self, self);
  if (!call_method(thread, "close"_name, {self})) {
    Ref error = take_exception(thread);
    const Ref context = format(thread, "Exception ignored while finalizing file {!r}", self);
    restore_exception(thread, std::move(error));
    report_unraisable(thread, context ? Value(context) : "Exception ignored in a file"_name);
  }
  return Ok;
}

void define_base_classes(const ModuleBuilder& module) {
  define_root(define_stream<Stream, Object>(module, "_io._IOBase", "The base of all streams."));
  constexpr uint32_t kTraits = KR_TYPE_SUBCLASSABLE;
  define_raw(module.type<RawStream, Stream>(
      "_io._RawIOBase", "The base of unbuffered binary streams, whose transfers may be partial.",
      kTraits));
  define_binary(module.type<BufferedStream, Stream>(
      "_io._BufferedIOBase", "The base of buffered binary streams.", kTraits));
  define_text(
      module.type<TextStream, Stream>("_io._TextIOBase", "The base of streams of text.", kTraits));
}

}  // namespace krait::io
