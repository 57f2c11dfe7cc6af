// BytesIO: a binary stream in memory.
#include "streams.h"

namespace krait::io {
namespace {

// Its bytes object is shared with whoever gave it or asked for it, until the stream is written to.
struct BytesStream : BufferedStream {
  Ref bytes;            // null if there are none
  size_t position = 0;  // may lie past the end
  size_t loans = 0;     // while a view exists, the bytes must neither move nor be shared
  bool is_closed = false;

  std::string_view all() const { return bytes ? bytes_data(bytes) : ""; }
  std::string_view unread() const {
    const std::string_view data = all();
    return data.substr(std::min(position, data.size()));
  }

  // The bytes for writing; or null, on failure.
  char* resize(Thread& thread, size_t size) {
    if (!bytes) {
      bytes = make_bytes(thread, "");
    }
    return bytes ? resize_bytes(thread, &bytes, size) : nullptr;
  }

  // `part` lies in the bytes.
  Ref copy(Thread& thread, std::string_view part) const {
    const bool is_whole = !part.empty() && loans == 0 && part.size() == all().size();
    return is_whole ? bytes : make_bytes(thread, part);
  }
};

// What a view from `getbuffer` is a view of. The stream itself is not bytes-like.
struct Lender : Object {
  RefTo<BytesStream> stream;

  void traverse(Visitor& visit) { visit(stream); }

  Status lend_view(Thread& thread, uint32_t /*request*/, KrView& view) const {
    view.byte_count = stream->all().size();
    view.data = stream->loans == 0 ? KR_TRY(stream->resize(thread, view.byte_count))
                                   : const_cast<char*>(stream->all().data());
    view.writable = true;
    ++stream->loans;
    return Ok;
  }

  void return_view(void* /*receipt*/) const {
    if (stream) {  // the collector may have taken it
      --stream->loans;
    }
  }
};

Status require_open(Thread& thread, const BytesStream& self) {
  return self.is_closed ? raise_closed(thread) : Ok;
}

Status require_no_views(Thread& thread, const BytesStream& self) {
  if (self.loans != 0) {
    return raise(thread, BufferError, "Existing exports of data: object cannot be re-sized");
  }
  return Ok;
}

Result<size_t> write(Thread& thread, BytesStream& self, Value data) {
  const Buffer source = KR_TRY(Buffer::of(thread, data));
  KR_TRY(require_open(thread, self));
  KR_TRY(require_no_views(thread, self));
  if (source.size == 0) {
    return 0;
  }
  if (self.position + source.size > INT64_MAX) {
    return raise(thread, OverflowError, "new buffer size too large");
  }
  const size_t size = self.all().size();
  char* const bytes = KR_TRY(self.resize(thread, std::max(size, self.position + source.size)));
  std::fill(bytes + std::min(size, self.position), bytes + self.position, 0);
  std::memcpy(bytes + self.position, source.data, source.size);
  self.position += source.size;
  return source.size;
}

Status initialize(Thread& thread, BytesStream& self, Value initial) {
  const Buffer source =
      initial.is_absent_or_none() ? Buffer() : KR_TRY(Buffer::of(thread, initial));
  KR_TRY(require_no_views(thread, self));
  self.bytes = initial.has_exact_kind(KR_KIND_BYTES) ? Ref(initial)
                                                     : KR_TRY(make_bytes(thread, source.bytes()));
  self.position = 0;
  self.is_closed = false;
  return Ok;
}

Ref take(Thread& thread, BytesStream& self, std::string_view bytes) {
  KR_TRY(require_open(thread, self));
  self.position += bytes.size();
  return self.copy(thread, bytes);
}

Ref read(Thread& thread, BytesStream& self, Limit limit) {
  return take(thread, self, self.unread().substr(0, limit.most()));
}

Ref read_line(Thread& thread, BytesStream& self, Limit limit) {
  const std::string_view bytes = self.unread().substr(0, limit.most());
  return take(thread, self, bytes.substr(0, std::min(bytes.find('\n'), bytes.size()) + 1));
}

Ref next_line(Thread& thread, BytesStream& self) {
  return self.unread().empty() && !self.is_closed ? Ref(Absent) : read_line(thread, self, {});
}

Ref read_lines(Thread& thread, BytesStream& self, Limit hint) {
  KR_TRY(require_open(thread, self));
  Ref lines = KR_TRY(make_list(thread, {}));
  const size_t start = self.position;
  while (!self.unread().empty() && (hint.given <= 0 || self.position - start < hint.most())) {
    KR_TRY(list_append(thread, lines, KR_TRY(read_line(thread, self, {}))));
  }
  return lines;
}

Result<size_t> read_into(Thread& thread, BytesStream& self, WritableBuffer target) {
  KR_TRY(require_open(thread, self));
  const std::string_view bytes = self.unread().substr(0, target.size);
  std::char_traits<char>::move(static_cast<char*>(target.data), bytes.data(), bytes.size());
  self.position += bytes.size();
  return bytes.size();
}

Result<size_t> seek(Thread& thread, BytesStream& self, int64_t offset, std::optional<int> given) {
  KR_TRY(require_open(thread, self));
  const int whence = given.value_or(SEEK_SET);
  if (whence == SEEK_SET && offset < 0) {
    return raise(thread, ValueError, "negative seek value {}", offset);
  }
  if (whence < SEEK_SET || whence > SEEK_END) {
    return raise(thread, ValueError, "invalid whence ({}, should be 0, 1 or 2)", whence);
  }
  const size_t origins[] = {0, self.position, self.all().size()};
  if (__builtin_add_overflow(offset, origins[whence], &offset)) {
    return raise(thread, OverflowError, "new position too large");
  }
  return self.position = std::max<int64_t>(offset, 0);
}

Result<size_t> truncate(Thread& thread, BytesStream& self, Value given) {
  const int64_t size = given.is_absent_or_none() ? static_cast<int64_t>(self.position)
                                                 : KR_TRY(to_int64(thread, given));
  KR_TRY(require_open(thread, self));
  KR_TRY(require_no_views(thread, self));
  if (size < 0) {
    return raise(thread, ValueError, "negative size value {}", size);
  }
  if (static_cast<size_t>(size) < self.all().size()) {
    KR_TRY(self.resize(thread, size));
  }
  return size;
}

Ref contents(Thread& thread, BytesStream& self) {
  KR_TRY(require_open(thread, self));
  return self.copy(thread, self.all());
}

Ref make_view(Thread& thread, BytesStream& self) {
  KR_TRY(require_open(thread, self));
  const RefTo<Lender> lender = KR_TRY(create<Lender>(thread));
  lender->stream = self;
  return make_memory_view(thread, lender);
}

Status close(Thread& thread, BytesStream& self) {
  KR_TRY(require_no_views(thread, self));
  self.is_closed = true;
  self.bytes.reset();
  return Ok;
}

Ref save(Thread& thread, BytesStream& self) {
  const Ref bytes = KR_TRY(contents(thread, self));
  const Ref position = KR_TRY(make_unsigned(thread, self.position));
  return make_tuple(thread, {bytes, position, KR_TRY(save_attributes(thread, self))});
}

Status restore(Thread& thread, BytesStream& self, Value state) {
  if (!state.is_tuple() || tuple_items(state).size() < 3) {
    return raise(thread, TypeError, "{!t}.__setstate__ argument should be 3-tuple, got {!t}",
                 Value(self), state);
  }
  const Items parts = tuple_items(state);
  KR_TRY(require_open(thread, self));
  KR_TRY(Buffer::of(thread, parts[0]));
  KR_TRY(initialize(thread, self, parts[0]));
  if (!parts[1].is_int()) {
    return raise(thread, TypeError, "second item of state must be an integer, not {!t}", parts[1]);
  }
  const int64_t position = KR_TRY(to_int64(thread, parts[1]));
  if (position < 0) {
    return raise(thread, ValueError, "position value cannot be negative");
  }
  self.position = position;
  return restore_attributes(thread, self, parts[2], "third");
}

Result<bool> answer(Thread& thread, const BytesStream& self, bool truth) {
  KR_TRY(require_open(thread, self));
  return truth;
}

void define_transfers(const TypeBuilder& type) {
  type.method("read(self, size=-1, /)", "Read size bytes, or to the end.", named<read>);
  type.method("read1(self, size=-1, /)", "The same as read.", named<read>);
  type.method("readinto(self, buffer, /)", "Read into a buffer. Return the count.",
              named<read_into>);
  type.method("readline(self, size=-1, /)", "Read a line, or at most size bytes of it.",
              named<read_line>);
  type.method("readlines(self, size=None, /)", "List the lines, until they reach a positive size.",
              named<read_lines>);
  type.iterator(named<next_line>);
  type.method("write(self, b, /)", "Write the bytes, and return their count.", named<write>);
  type.method("writelines(self, lines, /)", "Write each item. No newlines are added.",
              [](Thread& thread, BytesStream& self, Value lines) -> Status {
                KR_TRY(require_open(thread, self));
                return for_each(thread, lines,
                                [&](Value line) { return Status(write(thread, self, line).ok()); });
              });
  type.method("getvalue(self, /)", "All the bytes, whatever the position.", named<contents>);
  type.method("getbuffer(self, /)",
              "A view of the bytes. While it lasts, the stream cannot be written.",
              named<make_view>);
  type.method("seek(self, pos, whence=0, /)", "Move the position, and return the new one.",
              named<seek>);
  type.method("tell(self, /)", "The position.",
              [](Thread& thread, BytesStream& self) { return seek(thread, self, 0, SEEK_CUR); });
  type.method("truncate(self, size=None, /)", "Drop the bytes from size, or from here, on.",
              named<truncate>);
}

}  // namespace

void define_bytes_stream(const ModuleBuilder& module) {
  module.type<Lender>("_io._BytesIOBuffer", "The bytes of a BytesIO, as a view sees them.");
  const TypeBuilder type = define_stream<BytesStream, BufferedStream>(
      module, "_io.BytesIO", "BytesIO(initial_bytes=b''): a binary stream in memory.");
  type.special("__init__(self, /, initial_bytes=b'')", named<initialize>);
  // In a cycle or at exit, a view may outlast the stream, and closing would then fail for nothing.
  type.special("__del__(self, /)", [](Thread& thread, BytesStream& self) {
    return self.loans != 0 ? Ok : finalize_stream(thread, self);
  });
  type.special("__getstate__(self, /)", named<save>);
  type.special("__setstate__(self, state, /)", named<restore>);
  type.special("__sizeof__(self, /)",
               [](BytesStream& self) { return sizeof self + self.all().size(); });
  define_transfers(type);
  const auto always = [](Thread& thread, BytesStream& self) { return answer(thread, self, true); };
  type.method("readable(self, /)", "True.", always);
  type.method("writable(self, /)", "True.", always);
  type.method("seekable(self, /)", "True.", always);
  type.method("isatty(self, /)", "False.",
              [](Thread& thread, BytesStream& self) { return answer(thread, self, false); });
  type.method("flush(self, /)", "Do nothing.", named<require_open>);
  type.method("close(self, /)", "Drop the bytes, and close the stream.", named<close>);
  type.property("closed", "Whether the stream is closed.",
                [](BytesStream& self) { return self.is_closed; });
}

}  // namespace krait::io
