// A mapping as a file, and as a sequence of bytes.
#include "mapping.h"

namespace krait::mapping {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

// A memoryview copies straight into the new object. This one is not a subclass's `__buffer__`.
Ref copy_through_view(Thread& thread, Mapping& self, int64_t start, int64_t last, int64_t step) {
  const Ref lend = KR_TRY(get_attribute(thread, native_type<Mapping>, "__buffer__"_name));
  const Ref view = KR_TRY(call(thread, lend, {Value(self), Value::from_small_int(KR_VIEW_ANY)}));
  const int64_t stop = step > 0 ? last + 1 : last - 1;
  const Ref slice = KR_TRY(make_slice(thread, Value::from_small_int(start),
                                      stop < 0 ? None : Value::from_small_int(stop),
                                      Value::from_small_int(step)));
  return call_method(thread, "tobytes"_name, {KR_TRY(get_item(thread, view, slice))});
}

// `count` bytes, `step` apart. `make_bytes` allocates, so it may not touch the mapping.
Ref copy_out(Thread& thread, Mapping& self, int64_t start, int64_t count, int64_t step = 1) {
  if (count == 0) {
    return make_bytes(thread, "");
  }
  char copy[8192];
  const int64_t last = start + (count - 1) * step;
  if (count > std::ssize(copy)) {
    return copy_through_view(thread, self, start, last, step);
  }
  KR_TRY(self.read(thread, std::min(start, last), std::abs(last - start) + 1, [&] {
    if (step == 1) {
      std::memcpy(copy, self.data + start, count);
      return;
    }
    for (int64_t i = 0; i < count; ++i) {
      copy[i] = self.data[start + i * step];
    }
  }));
  return make_bytes(thread, {copy, static_cast<size_t>(count)});
}

Result<int> byte_at(Thread& thread, Mapping& self, int64_t index) {
  char byte = 0;
  KR_TRY(self.read(thread, index, 1, [&] { byte = self.data[index]; }));
  return static_cast<uint8_t>(byte);
}

Status set_byte(Thread& thread, Mapping& self, int64_t index, int64_t byte) {
  return self.write(thread, index, 1, [&] { self.data[index] = static_cast<char>(byte); });
}

Status copy_in(Thread& thread, Mapping& self, int64_t start, std::string_view bytes) {
  return self.write(thread, start, std::ssize(bytes), [&] {
    std::char_traits<char>::move(self.data + start, bytes.data(), bytes.size());
  });
}

Result<int64_t> unread_count(Thread& thread, const Mapping& self) {
  KR_TRY(self.check_open(thread));
  return std::max<int64_t>(self.size - self.position, 0);
}

Ref take(Thread& thread, Mapping& self, int64_t count) {
  Ref bytes = KR_TRY(copy_out(thread, self, self.position, count));
  self.position += count;
  return bytes;
}

Ref read(Thread& thread, Mapping& self, Value given) {
  if (!given.is_absent_or_none() && !KR_TRY(has_index(thread, given))) {
    return raise(thread, TypeError, "argument should be integer or None, not '{!t}'", given);
  }
  const int64_t count = given.is_absent_or_none() ? -1 : KR_TRY(to_int64(thread, given));
  const int64_t rest = KR_TRY(unread_count(thread, self));
  return take(thread, self, count < 0 ? rest : std::min(count, rest));
}

Ref read_line(Thread& thread, Mapping& self) {
  int64_t count = KR_TRY(unread_count(thread, self));
  KR_TRY(self.read(thread, 0, 0, [&] {  // `take` checks what this has read
    const char* first = self.data + std::min(self.position, self.size);
    if (const void* newline = std::memchr(first, '\n', count)) {
      count = static_cast<const char*>(newline) + 1 - first;
    }
  }));
  return take(thread, self, count);
}

Result<int> read_byte(Thread& thread, Mapping& self) {
  if (KR_TRY(unread_count(thread, self)) == 0) {
    return raise(thread, ValueError, "read byte out of range");
  }
  const int byte = KR_TRY(byte_at(thread, self, self.position));
  ++self.position;
  return byte;
}

Result<size_t> write(Thread& thread, Mapping& self, Buffer bytes) {
  KR_TRY(self.check_writable(thread));
  const auto count = static_cast<int64_t>(bytes.size);
  if (!self.covers(self.position, count)) {
    return raise(thread, ValueError, "data out of range");
  }
  KR_TRY(copy_in(thread, self, self.position, bytes.bytes()));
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
  KR_TRY(set_byte(thread, self, self.position, byte));
  ++self.position;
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
  KR_TRY(self.check_present(thread, count == 0 ? 0 : source + count));
  return copy_in(thread, self, target, {self.data + source, static_cast<size_t>(count)});
}

// `memmem` takes linear time, which `std::string_view::find` does not.
size_t find_first(std::string_view text, std::string_view wanted) {
  const void* found =
      wanted.empty() ? text.data() : memmem(text.data(), text.size(), wanted.data(), wanted.size());
  return found == nullptr ? kNotFound : static_cast<const char*>(found) - text.data();
}

template <bool kIsBackward>
Result<int64_t> find(Thread& thread, Mapping& self, Buffer wanted, Bound start, Bound end) {
  KR_TRY(self.check_open(thread));
  SliceBounds bounds{{start.value_or(self.position), end.value_or(self.size), 1}};
  const int64_t count = bounds.fit(self.size);
  if (bounds.start > bounds.stop) {
    return -1;
  }
  const std::string_view part(self.data + bounds.start, count);
  size_t found = kNotFound;
  KR_TRY(self.read(thread, 0, 0, [&] {
    found = kIsBackward ? part.rfind(wanted.bytes()) : find_first(part, wanted.bytes());
  }));
  // The answer rests only on the bytes that were looked at.
  const size_t seen = kIsBackward || found == kNotFound ? count : found + wanted.size;
  KR_TRY(self.check_present(thread, seen == 0 ? 0 : bounds.start + static_cast<int64_t>(seen)));
  return found == kNotFound ? -1 : bounds.start + static_cast<int64_t>(found);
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
  KR_TRY(self.check_open(thread));
  if (KR_TRY(has_index(thread, key))) {
    const int64_t index = KR_TRY(checked_index(thread, self, key));
    return make_int(thread, KR_TRY(byte_at(thread, self, index)));
  }
  if (!key.has_kind(KR_KIND_SLICE)) {
    return raise(thread, TypeError, "mmap indices must be integers");
  }
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, key, &bounds));
  KR_TRY(self.check_open(thread));
  const int64_t count = bounds.fit(self.size);
  return copy_out(thread, self, bounds.start, count, bounds.step);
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
  if (bounds.step == 1 || count == 0) {
    return copy_in(thread, self, std::max<int64_t>(bounds.start, 0), buffer.bytes());
  }
  const std::string bytes(buffer.bytes());  // they may lie in the mapping
  const int64_t last = bounds.start + (count - 1) * bounds.step;
  return self.write(thread, std::min(bounds.start, last), std::abs(last - bounds.start) + 1, [&] {
    for (int64_t i = 0; i < count; ++i) {
      self.data[bounds.start + i * bounds.step] = bytes[i];
    }
  });
}

Status set(Thread& thread, Mapping& self, Value key, Value value) {
  KR_TRY(self.check_writable(thread));
  if (value.is_absent()) {
    return raise(thread, TypeError,
                 key.has_kind(KR_KIND_SLICE) ? "mmap object doesn't support slice deletion"
                                             : "mmap doesn't support item deletion");
  }
  if (key.has_kind(KR_KIND_SLICE)) {
    return set_slice(thread, self, key, value);
  }
  if (!KR_TRY(has_index(thread, key))) {
    return raise(thread, TypeError, "mmap indices must be integer");
  }
  const Ref number = KR_TRY(to_index(thread, key));
  KR_TRY(checked_index(thread, self, number));
  if (!KR_TRY(has_index(thread, value))) {
    return raise(thread, TypeError, "mmap item value must be an int");
  }
  const int64_t byte = KR_TRY(to_int64(thread, value));  // may close or shrink the mapping
  const int64_t index = KR_TRY(checked_index(thread, self, number));
  if (!std::in_range<uint8_t>(byte)) {
    return raise(thread, ValueError, "mmap item value must be in range(0, 256)");
  }
  return set_byte(thread, self, index, byte);
}

// Iteration gives bytes objects, though indexing gives ints.
struct ByteIterator : Object {
  RefTo<Mapping> source;
  int64_t position = 0;
  int64_t step = 1;

  void traverse(Visitor& visit) { visit(source); }
};

Result<bool> overrides_indexing(Thread& thread, Value mapping) {
  return type_of(mapping) != native_type<Mapping> &&
         KR_TRY(get_attribute(thread, type_of(mapping), "__getitem__"_name)) !=
             KR_TRY(get_attribute(thread, native_type<Mapping>, "__getitem__"_name));
}

// Absent past the end.
Ref item_at(Thread& thread, Mapping& source, int64_t position) {
  if (KR_TRY(overrides_indexing(thread, source))) {
    Ref item = get_item(thread, source, Value::from_small_int(position));
    return catch_exception(thread, IndexError) ? Ref(Absent) : item;
  }
  KR_TRY(source.check_open(thread));
  return position < source.size ? copy_out(thread, source, position, 1) : Ref(Absent);
}

Ref next_byte(Thread& thread, ByteIterator& self) {
  const RefTo<Mapping> source = self.source;
  Ref item =
      source && self.position >= 0 ? KR_TRY(item_at(thread, *source, self.position)) : Ref(Absent);
  self.position += self.step;
  if (item.is_absent()) {
    self.source.reset();
  }
  return item;
}

template <bool kIsBackward>
Ref iterate(Thread& thread, Mapping& self) {
  RefTo<ByteIterator> iterator = KR_TRY(create<ByteIterator>(thread));
  iterator->source = self;
  if (kIsBackward) {
    iterator->position = KR_TRY(length_of(thread, self)) - 1;
    iterator->step = -1;
  }
  return iterator;
}

}  // namespace

void define_access(const TypeBuilder& type) {
  type.method("read(self, n=None, /)", "Read up to n bytes.", named<read>);
  type.method("readline(self, /)", "Read through the next newline.", named<read_line>);
  type.method("read_byte(self, /)", "Read one byte, as an int.", named<read_byte>);
  type.method("write(self, bytes, /)", "Write all of the bytes.", named<write>);
  type.method("write_byte(self, byte, /)", "Write one byte, given as an int.", named<write_byte>);
  type.method("seek(self, pos, whence=0, /)", "Set the position, and return it.", named<seek>);
  type.method("seekable(self, /)", "True.", [](Mapping& /*self*/) { return true; });
  type.method("tell(self, /)", "The position.",
              [](Thread& thread, Mapping& self) -> Result<int64_t> {
                KR_TRY(self.check_open(thread));
                return self.position;
              });
  type.method("move(self, dest, src, count, /)", "Copy bytes within the mapping.",
              named<move_bytes>);
  type.method("find(self, sub, start=None, end=None, /)", "The first index of sub, or -1.",
              named<find<false>>);
  type.method("rfind(self, sub, start=None, end=None, /)", "The last index of sub, or -1.",
              named<find<true>>);
  type.special("__len__(self, /)", [](Thread& thread, Mapping& self) -> Result<size_t> {
    KR_TRY(self.check_open(thread));
    return self.size;
  });
  type.special("__getitem__(self, key, /)", named<get>);
  type.special("__setitem__(self, key, value, /)", named<set>);
  type.special("__delitem__(self, key, /)", named<set>);
  define_native_type<ByteIterator>(type.thread(), "mmap.iterator", nullptr)
      .iterator(named<next_byte>);
  type.special("__iter__(self, /)", named<iterate<false>>);
  type.special("__reversed__(self, /)", named<iterate<true>>);
}

}  // namespace krait::mapping
