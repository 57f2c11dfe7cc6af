// A mapping as a file, and as a sequence of bytes.
#include "mapping.h"

namespace krait::mapping {
namespace {

Result<std::string_view> unread(Thread& thread, const Mapping& self) {
  return KR_TRY(self.contents(thread)).substr(std::min(self.position, self.size));
}

Ref take(Thread& thread, Mapping& self, std::string_view bytes) {
  self.position += static_cast<int64_t>(bytes.size());
  return make_bytes(thread, bytes);
}

Ref read(Thread& thread, Mapping& self, Value given) {
  const int64_t count = given.is_absent_or_none() ? -1 : KR_TRY(to_int64(thread, given));
  return take(thread, self, KR_TRY(unread(thread, self)).substr(0, count));
}

Ref read_line(Thread& thread, Mapping& self) {
  const std::string_view rest = KR_TRY(unread(thread, self));
  return take(thread, self, rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1));
}

Result<int> read_byte(Thread& thread, Mapping& self) {
  if (KR_TRY(unread(thread, self)).empty()) {
    return raise(thread, ValueError, "read byte out of range");
  }
  return static_cast<uint8_t>(self.data[self.position++]);
}

Result<size_t> write(Thread& thread, Mapping& self, Buffer bytes) {
  KR_TRY(self.check_writable(thread));
  const auto count = static_cast<int64_t>(bytes.size);
  if (!self.covers(self.position, count)) {
    return raise(thread, ValueError, "data out of range");
  }
  std::char_traits<char>::move(self.data + self.position, bytes.bytes().data(), count);
  self.position += count;
  return bytes.size;
}

Status write_byte(Thread& thread, Mapping& self, int byte) {
  if (!std::in_range<uint8_t>(byte)) {
    return raise(thread, OverflowError, "byte must be in range(0, 256)");
  }
  KR_TRY(self.check_writable(thread));
  if (!self.covers(self.position, 1)) {
    return raise(thread, ValueError, "write byte out of range");
  }
  self.data[self.position++] = static_cast<char>(byte);
  return Ok;
}

Result<int64_t> seek(Thread& thread, Mapping& self, int64_t distance, std::optional<int> given) {
  KR_TRY(self.check_open(thread));
  const int whence = given.value_or(SEEK_SET);
  if (whence < SEEK_SET || whence > SEEK_END) {
    return raise(thread, ValueError, "unknown seek type");
  }
  const int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self.position : self.size;
  if (distance < -origin || distance > self.size - origin) {
    return raise(thread, ValueError, "seek out of range");
  }
  return self.position = origin + distance;
}

Status move_bytes(Thread& thread, Mapping& self, int64_t target, int64_t source, int64_t count) {
  KR_TRY(self.check_writable(thread));
  if (!self.covers(target, count) || !self.covers(source, count)) {
    return raise(thread, ValueError, "source, destination, or count out of range");
  }
  std::memmove(self.data + target, self.data + source, count);
  return Ok;
}

template <bool kIsBackward>
Result<int64_t> find(Thread& thread, Mapping& self, Buffer wanted, std::optional<int64_t> start,
                     std::optional<int64_t> end) {
  const std::string_view all = KR_TRY(self.contents(thread));
  SliceBounds bounds{{start.value_or(self.position), end.value_or(self.size), 1}};
  const int64_t count = bounds.fit(self.size);
  const std::string_view part = all.substr(bounds.start, count);
  const size_t found = kIsBackward ? part.rfind(wanted.bytes()) : part.find(wanted.bytes());
  return found == std::string_view::npos || bounds.start > bounds.stop
             ? -1
             : bounds.start + static_cast<int64_t>(found);
}

Result<int64_t> checked_index(Thread& thread, const Mapping& self, Value key) {
  Result<int64_t> given = to_int64(thread, key);
  KR_TRY(Status(given.ok() || catch_exception(thread, OverflowError)));
  KR_TRY(self.check_open(thread));
  const int64_t index = given.value() < 0 ? given.value() + self.size : given.value();
  if (!given.ok() || !self.covers(index, 1)) {
    return raise(thread, IndexError, "mmap index out of range");
  }
  return index;
}

Ref get(Thread& thread, Mapping& self, Value key) {
  if (KR_TRY(has_index(thread, key))) {
    const int64_t index = KR_TRY(checked_index(thread, self, key));
    return make_int(thread, static_cast<uint8_t>(self.data[index]));
  }
  if (!key.has_kind(KR_KIND_SLICE)) {
    return raise(thread, TypeError, "mmap indices must be integers");
  }
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, key, &bounds));
  const std::string_view all = KR_TRY(self.contents(thread));
  const int64_t count = bounds.fit(self.size);
  if (bounds.step == 1) {
    return make_bytes(thread, all.substr(bounds.start, count));
  }
  std::string bytes(count, '\0');
  for (int64_t i = 0; i < count; ++i) {
    bytes[i] = all[bounds.start + i * bounds.step];
  }
  return make_bytes(thread, bytes);
}

Status set_slice(Thread& thread, Mapping& self, Value slice, Value value) {
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, slice, &bounds));
  const Buffer buffer = KR_TRY(Buffer::of(thread, value));
  KR_TRY(self.check_open(thread));
  const int64_t count = bounds.fit(self.size);
  if (static_cast<size_t>(count) != buffer.size) {
    return raise(thread, IndexError, "mmap slice assignment is wrong size");
  }
  if (bounds.step == 1) {
    std::char_traits<char>::move(self.data + bounds.start, buffer.bytes().data(), count);
    return Ok;
  }
  for (int64_t i = 0; i < count; ++i) {
    self.data[bounds.start + i * bounds.step] = buffer.bytes()[i];
  }
  return Ok;
}

Status set(Thread& thread, Mapping& self, Value key, Value value) {
  KR_TRY(self.check_writable(thread));
  if (value.is_absent()) {
    return raise(thread, TypeError, "mmap doesn't support item deletion");
  }
  if (key.has_kind(KR_KIND_SLICE)) {
    return set_slice(thread, self, key, value);
  }
  const Ref number = KR_TRY(to_index(thread, key));
  KR_TRY(checked_index(thread, self, number));
  const int64_t byte = KR_TRY(to_int64(thread, value));  // may close or shrink the mapping
  const int64_t index = KR_TRY(checked_index(thread, self, number));
  if (!std::in_range<uint8_t>(byte)) {
    return raise(thread, ValueError, "mmap item value must be in range(0, 256)");
  }
  self.data[index] = static_cast<char>(byte);
  return Ok;
}

// Iteration gives bytes objects, though indexing gives ints.
struct ByteIterator : Object {
  RefTo<Mapping> source;
  size_t position = 0;

  void traverse(Visitor& visit) { visit(source); }
};

Ref next_byte(Thread& thread, ByteIterator& self) {
  const std::string_view all = self.source ? KR_TRY(self.source->contents(thread)) : "";
  return self.position < all.size() ? make_bytes(thread, all.substr(self.position++, 1))
                                    : Ref(Absent);
}

// If the method meets a lost page, the error comes from its own call, not from a later safe point.
template <auto kMethod>
struct Touching;

template <class Outcome, class... Rest, Outcome (*kMethod)(Thread&, Mapping&, Rest...)>
struct Touching<kMethod> {
  static Outcome call(Thread& thread, Mapping& self, Rest... rest) {
    Outcome outcome = kMethod(thread, self, std::move(rest)...);
    if (self.has_lost_pages && !is_raising(thread)) {
      KR_TRY(poll_interrupts(thread));
    }
    return outcome;
  }
};

template <auto kMethod>
constexpr auto touching = named<Touching<kMethod>::call>;

}  // namespace

void define_access(const TypeBuilder& type) {
  type.method("read(self, n=None, /)", "Read up to n bytes.", touching<read>);
  type.method("readline(self, /)", "Read through the next newline.", touching<read_line>);
  type.method("read_byte(self, /)", "Read one byte, as an int.", touching<read_byte>);
  type.method("write(self, bytes, /)", "Write all of the bytes.", touching<write>);
  type.method("write_byte(self, byte, /)", "Write one byte, given as an int.",
              touching<write_byte>);
  type.method("seek(self, pos, whence=0, /)", "Set the position, and return it.", named<seek>);
  type.method("seekable(self, /)", "True.", [](Mapping& /*self*/) { return true; });
  type.method("tell(self, /)", "The position.",
              [](Thread& thread, Mapping& self) -> Result<int64_t> {
                KR_TRY(self.check_open(thread));
                return self.position;
              });
  type.method("move(self, dest, src, count, /)", "Copy bytes within the mapping.",
              touching<move_bytes>);
  type.method("find(self, sub, start=None, end=None, /)", "The first index of sub, or -1.",
              touching<find<false>>);
  type.method("rfind(self, sub, start=None, end=None, /)", "The last index of sub, or -1.",
              touching<find<true>>);
  type.special("__len__(self, /)", [](Thread& thread, Mapping& self) -> Result<size_t> {
    return KR_TRY(self.contents(thread)).size();
  });
  type.special("__getitem__(self, key, /)", touching<get>);
  type.special("__setitem__(self, key, value, /)", touching<set>);
  type.special("__delitem__(self, key, /)", touching<set>);
  define_native_type<ByteIterator>(type.thread(), "mmap.iterator", nullptr)
      .iterator(named<next_byte>);
  type.special("__iter__(self, /)", [](Thread& thread, Mapping& self) -> Ref {
    RefTo<ByteIterator> iterator = KR_TRY(create<ByteIterator>(thread));
    iterator->source = self;
    return iterator;
  });
}

}  // namespace krait::mapping
