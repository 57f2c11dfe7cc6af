// Moves bytes between a caller, the buffer and the raw stream.
#include "buffered.h"

namespace krait::io {
namespace {

// ---- The raw stream. One that is written in Python never sees the buffer, which it might keep
// ----

Result<int64_t> to_count(Thread& thread, Value result, const char* method, size_t most) {
  if (result.is_none()) {
    return kWouldBlock;
  }
  Result<int64_t> count = to_int64(thread, result);
  if (!count.ok()) {
    const Ref cause = take_exception(thread);
    raise(thread, OSError, "raw {}() failed", method);
    Ref error = take_exception(thread);
    KR_TRY(set_attribute(thread, error, "__cause__"_name, cause));
    return restore_exception(thread, std::move(error));
  }
  if (static_cast<size_t>(count.value()) > most) {
    return raise(thread, OSError,
                 "raw {}() returned invalid length {} (should have been between 0 and {})", method,
                 count.value(), most);
  }
  return count;
}

int64_t advance(Buffered& self, int64_t count) {
  if (count > 0 && __builtin_add_overflow(self.raw_position, self.raw_position < 0 ? 0 : count,
                                          &self.raw_position)) {
    self.raw_position = Buffered::kUnknown;
  }
  return count;
}

Result<int64_t> read_raw(Thread& thread, Buffered& self, char* target, size_t size) {
  const Ref raw = KR_TRY(raw_of(thread, self));
  if (File* file = as_plain_file(raw)) {
    return advance(self, KR_TRY(read_file(thread, *file, target, size)));
  }
  const Ref scratch = KR_TRY(make_scratch(thread, size));
  const Buffer filled = KR_TRY(Buffer::of(thread, scratch));
  const Ref result = KR_TRY(call_uninterrupted(thread, "readinto"_name,
                                               {raw, KR_TRY(make_memory_view(thread, scratch))}));
  const int64_t count = KR_TRY(to_count(thread, result, "readinto", size));
  filled.bytes().copy(target, std::max<int64_t>(count, 0));
  return advance(self, count);
}

Result<int64_t> write_raw(Thread& thread, Buffered& self, std::string_view bytes) {
  const Ref raw = KR_TRY(raw_of(thread, self));
  self.raw_position = Buffered::kUnknown;  // a file may be appending
  if (File* file = as_plain_file(raw)) {
    return write_file(thread, *file, bytes);
  }
  const Ref view = KR_TRY(make_memory_view(thread, KR_TRY(make_bytes(thread, bytes))));
  return to_count(thread, KR_TRY(call_uninterrupted(thread, "write"_name, {raw, view})), "write",
                  bytes.size());
}

Result<int64_t> note_position(Thread& thread, Buffered& self, Value result) {
  const int64_t position = KR_TRY(to_int64(thread, KR_TRY(result)));
  if (position < 0) {
    return raise(thread, OSError, "Raw stream returned invalid position {}", position);
  }
  return self.raw_position = position;
}

Result<int64_t> seek_raw(Thread& thread, Buffered& self, int64_t offset, int whence) {
  const Ref raw = KR_TRY(raw_of(thread, self));
  const Ref distance = KR_TRY(make_int(thread, offset));
  return note_position(
      thread, self,
      call_method(thread, "seek"_name, {raw, distance, Value::from_small_int(whence)}));
}

Result<int64_t> tell_raw(Thread& thread, Buffered& self) {
  return note_position(thread, self,
                       call_method(thread, "tell"_name, {KR_TRY(raw_of(thread, self))}));
}

// ---- The buffer. The caller holds the lock ----

// Takes the lock of a stream that is open.
KR_ALWAYS_INLINE Result<StreamLock::Guard> begin(Thread& thread, Buffered& self,
                                                 const char* if_closed) {
  StreamLock::Guard guard = KR_TRY(self.lock.acquire(thread, self));
  // What has been read ahead stays readable when the raw stream is closed behind its back.
  if ((self.unread().empty() || !self.raw) &&
      (KR_TRY(is_raw_closed(thread, self)) || !self.bytes)) {
    return raise_closed(thread, if_closed);
  }
  return guard;
}

// At exit, a daemon thread may be left waiting for input. Such a stream has nothing to write.
bool is_read_for_ever(const Buffered& self) {
  return self.lock.is_held() && !self.is_writing && is_finalizing();
}

Error raise_blocked(Thread& thread, size_t written) {
  const Ref message = KR_TRY(make_str(thread, "write could not complete without blocking"));
  const Ref count = KR_TRY(make_unsigned(thread, written));
  raise_exception(thread, KR_TRY(call(thread, builtin_exception(BlockingIOError),
                                      {Value::from_small_int(EAGAIN), message, count})));
  return {};
}

// Writes out what is unwritten. False if the raw stream would block.
Result<bool> drain(Thread& thread, Buffered& self) {
  const UnfinishedWrite writing(thread);
  while (self.start < self.end) {
    const int64_t count = KR_TRY(write_raw(thread, self, self.held()));
    if (count == kWouldBlock) {
      return false;
    }
    self.start += count;
    // A signal may have cut the write short, and the next may block.
    KR_TRY(poll_interrupts(thread));
  }
  self.empty();
  return true;
}

Status finish_writing(Thread& thread, Buffered& self) {
  return !self.is_writing || KR_TRY(drain(thread, self)) ? Ok : raise_blocked(thread, 0);
}

// Empties the buffer, and leaves the raw stream where the caller believes it is.
Status synchronize(Thread& thread, Buffered& self) {
  KR_TRY(finish_writing(thread, self));
  if (self.start < self.end) {
    KR_TRY(seek_raw(thread, self, -static_cast<int64_t>(self.end - self.start), SEEK_CUR));
  }
  self.empty();
  return Ok;
}

// One raw read, into a buffer that has nothing unread.
Result<int64_t> refill(Thread& thread, Buffered& self) {
  KR_TRY(finish_writing(thread, self));
  self.empty();
  const int64_t count = KR_TRY(read_raw(thread, self, self.bytes.get(), self.capacity));
  self.end = std::max<int64_t>(count, 0);
  return count;
}

std::string_view consume(Buffered& self, size_t most) {
  const std::string_view bytes = self.unread().substr(0, most);
  self.start += bytes.size();
  return bytes;
}

// Fills `target`, up to the end of the stream. What the buffer could not hold goes there directly.
Result<int64_t> fill(Thread& thread, Buffered& self, char* target, size_t size, bool reads_once) {
  size_t done = consume(self, size).copy(target, size);
  while (done < size) {
    int64_t count = 0;
    if (size - done > self.capacity) {
      KR_TRY(synchronize(thread, self));
      count = KR_TRY(read_raw(thread, self, target + done, size - done));
      done += std::max<int64_t>(count, 0);
    } else if (!reads_once || done == 0) {
      count = KR_TRY(refill(thread, self));
      done += consume(self, size - done).copy(target + done, size - done);
    }
    if (count == kWouldBlock && done == 0) {
      return kWouldBlock;
    }
    if (count <= 0 || reads_once) {
      break;
    }
    KR_TRY(poll_interrupts(thread));
  }
  return static_cast<int64_t>(done);
}

Ref read_rest(Thread& thread, Buffered& self) {
  std::string all(consume(self, SIZE_MAX));
  KR_TRY(synchronize(thread, self));
  self.raw_position = Buffered::kUnknown;
  const Ref raw = KR_TRY(raw_of(thread, self));
  const bool has_read_all = !KR_TRY(find_attribute(thread, raw, "readall"_name)).is_absent();
  const Value method = has_read_all ? "readall"_name : "read"_name;
  while (true) {
    Ref part = KR_TRY(call_method(thread, method, {raw}));
    if (!part.is_none() && !part.is_bytes()) {
      return raise(thread, TypeError, "{}() should return bytes", method);
    }
    const std::string_view bytes = part.is_none() ? "" : bytes_data(part);
    if (has_read_all || bytes.empty()) {
      return all.empty() ? part : make_bytes(thread, all += bytes);
    }
    all += bytes;
  }
}

// Puts as much of `bytes` as fits after what is unwritten, and returns how much that is.
size_t hold(Buffered& self, std::string_view bytes) {
  const size_t count = bytes.copy(self.bytes.get() + self.end, self.capacity - self.end);
  self.end += count;
  self.is_writing = true;
  return count;
}

// For a write that does not fit after what is unwritten.
Result<size_t> write_through(Thread& thread, Buffered& self, std::string_view bytes) {
  size_t done = 0;
  bool is_flowing = KR_TRY(drain(thread, self));
  while (is_flowing && bytes.size() - done > self.capacity) {
    const int64_t count = KR_TRY(write_raw(thread, self, bytes.substr(done)));
    is_flowing = count != kWouldBlock;
    done += is_flowing ? count : 0;
    KR_TRY(poll_interrupts(thread));
  }
  std::memmove(self.bytes.get(), self.bytes.get() + self.start, self.end - self.start);
  self.end -= std::exchange(self.start, 0);
  done += hold(self, bytes.substr(done));
  return done == bytes.size() ? Result<size_t>(done) : raise_blocked(thread, done);
}

}  // namespace

Ref raw_of(Thread& thread, const Buffered& self) {
  if (!self.raw) {
    return raise(thread, ValueError,
                 self.is_detached ? "raw stream has been detached"
                                  : "I/O operation on uninitialized object");
  }
  return self.raw;
}

Result<bool> is_raw_closed(Thread& thread, const Buffered& self) {
  if (self.raw.is_heap() && Value(*self.raw.object()->type) == native_type<File>) [[likely]] {
    return self.raw.as<File>().is_closed();
  }
  return is_closed(thread, KR_TRY(raw_of(thread, self)));
}

Status attach(Thread& thread, Buffered& self, Value raw, int64_t capacity) {
  const Ref previous = self.raw;  // to be released once the lock is free
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  self.raw.reset();
  self.is_detached = false;
  self.empty();
  if (self.can_read && self.can_write) {
    KR_TRY(require_seekable(thread, raw));
  }
  KR_TRY(self.can_read ? require_readable(thread, raw) : Ok);
  KR_TRY(self.can_write ? require_writable(thread, raw) : Ok);
  if (capacity <= 0) {
    return raise(thread, ValueError, "buffer size must be strictly positive");
  }
  self.bytes = std::make_unique_for_overwrite<char[]>(capacity);
  self.capacity = capacity;
  self.raw_position = Buffered::kUnknown;
  self.raw = raw;
  return Ok;
}

Ref read_buffered(Thread& thread, Buffered& self, Limit limit) {
  if (limit.given < -1) {
    return raise(thread, ValueError, "read length must be non-negative or -1");
  }
  const auto guard = KR_TRY(begin(thread, self, "read of closed file"));
  if (!limit.is_set()) {
    return read_rest(thread, self);
  }
  if (limit.most() <= self.unread().size()) [[likely]] {
    return make_bytes(thread, consume(self, limit.most()));
  }
  const auto bytes = std::make_unique_for_overwrite<char[]>(limit.given);
  const int64_t count = KR_TRY(fill(thread, self, bytes.get(), limit.given, false));
  return count == kWouldBlock ? Ref(None)
                              : make_bytes(thread, std::string_view(bytes.get(), count));
}

Ref read_once(Thread& thread, Buffered& self, std::optional<int64_t> given) {
  const auto guard = KR_TRY(begin(thread, self, "read of closed file"));
  const size_t size = given.value_or(-1) < 0 ? self.capacity : *given;
  if (size == 0 || !self.unread().empty()) {
    return make_bytes(thread, consume(self, size));
  }
  KR_TRY(synchronize(thread, self));
  const auto large = size > self.capacity ? std::make_unique_for_overwrite<char[]>(size) : nullptr;
  char* target = large ? large.get() : self.bytes.get();
  const size_t count = std::max<int64_t>(KR_TRY(read_raw(thread, self, target, size)), 0);
  return make_bytes(thread, {target, count});
}

Ref read_buffered_into(Thread& thread, Buffered& self, const Buffer& target, bool reads_once) {
  const auto guard = KR_TRY(begin(thread, self, "readinto of closed file"));
  const int64_t count =
      KR_TRY(fill(thread, self, static_cast<char*>(target.data), target.size, reads_once));
  return count == kWouldBlock ? None : Value::from_small_int(count);
}

Ref read_buffered_line(Thread& thread, Buffered& self, Limit limit) {
  const auto guard = KR_TRY(begin(thread, self, "readline of closed file"));
  std::string head;
  while (true) {
    const size_t room = limit.most() - head.size();
    const std::string_view ahead = self.unread().substr(0, room);
    const size_t newline = ahead.find('\n');
    if (newline != std::string_view::npos || ahead.size() == room) [[likely]] {
      const std::string_view tail = consume(self, newline < ahead.size() ? newline + 1 : room);
      return make_bytes(thread, head.empty() ? tail : head += tail);
    }
    head += consume(self, room);
    if (KR_TRY(refill(thread, self)) <= 0) {
      return make_bytes(thread, head);
    }
  }
}

Ref peek(Thread& thread, Buffered& self, std::optional<int64_t> /*size*/) {
  const auto guard = KR_TRY(begin(thread, self, "peek of closed file"));
  if (self.unread().empty()) {
    KR_TRY(refill(thread, self));
  }
  return make_bytes(thread, self.unread());
}

Result<size_t> write_buffered(Thread& thread, Buffered& self, Buffer source) {
  const UnfinishedWrite writing(thread);
  const auto guard = KR_TRY(begin(thread, self, "write to closed file"));
  if (!self.is_writing) {
    KR_TRY(synchronize(thread, self));
  }
  if (source.size <= self.capacity - self.end) [[likely]] {
    return hold(self, source.bytes());
  }
  return write_through(thread, self, source.bytes());
}

Status flush_buffered(Thread& thread, Buffered& self) {
  if (is_read_for_ever(self)) {
    return Ok;
  }
  const UnfinishedWrite writing(thread);
  const auto guard = KR_TRY(begin(thread, self, "flush of closed file"));
  return synchronize(thread, self);
}

Result<int64_t> tell_buffered(Thread& thread, Buffered& self) {
  const int64_t position = KR_TRY(tell_raw(thread, self));
  const auto held = static_cast<int64_t>(self.end - self.start);
  // A character device may claim to be at zero however much it has given.
  return self.is_writing ? std::min(position, INT64_MAX - held) + held
                         : std::max<int64_t>(position - held, 0);
}

Result<int64_t> seek_buffered(Thread& thread, Buffered& self, Value target,
                              std::optional<int> given) {
  const int whence = given.value_or(SEEK_SET);
  if (whence < SEEK_SET || whence > SEEK_HOLE) {
    return raise(thread, ValueError, "whence value {} unsupported", whence);
  }
  Result<int64_t> converted = to_int64(thread, target);
  if (!converted.ok() && catch_exception(thread, OverflowError)) {
    return raise(thread, ValueError, "cannot fit '{!t}' into an offset-sized integer", target);
  }
  const int64_t offset = KR_TRY(converted);
  const auto guard = KR_TRY(begin(thread, self, "seek of closed file"));
  KR_TRY(require_seekable(thread, KR_TRY(raw_of(thread, self))));
  const auto unread = static_cast<int64_t>(self.unread().size());
  if (unread != 0 && whence <= SEEK_CUR) {
    const int64_t here =
        (self.raw_position < 0 ? KR_TRY(tell_raw(thread, self)) : self.raw_position) - unread;
    const __int128 distance = __int128{offset} - (whence == SEEK_SET ? here : 0);
    if (distance >= -static_cast<int64_t>(self.start) && distance <= unread) {
      self.start += static_cast<int64_t>(distance);
      return std::max<int64_t>(here + static_cast<int64_t>(distance), 0);
    }
  }
  KR_TRY(finish_writing(thread, self));
  const int64_t behind = whence == SEEK_CUR ? unread : 0;
  const int64_t position =
      KR_TRY(seek_raw(thread, self, std::max(offset, INT64_MIN + behind) - behind, whence));
  self.empty();
  return position;
}

Ref truncate_buffered(Thread& thread, Buffered& self, Value size) {
  const auto guard = KR_TRY(begin(thread, self, "truncate of closed file"));
  if (!self.can_write) {
    return raise_unsupported(thread, "truncate");
  }
  KR_TRY(synchronize(thread, self));
  self.raw_position = Buffered::kUnknown;
  return call_method(thread, "truncate"_name, {KR_TRY(raw_of(thread, self)), size.or_else(None)});
}

Status close_buffered(Thread& thread, Buffered& self) {
  if (is_read_for_ever(self)) {
    return Ok;
  }
  auto guard = KR_TRY(self.lock.acquire(thread, self));
  if (KR_TRY(is_raw_closed(thread, self))) {
    return Ok;
  }
  guard.reset();  // `flush`, which a subclass may override, takes the lock itself
  call_method(thread, "flush"_name, {self});
  Ref failure = take_exception(thread);
  guard = KR_TRY(self.lock.acquire(thread, self));
  call_method(thread, "close"_name, {KR_TRY(raw_of(thread, self))});
  self.bytes.reset();
  self.empty();
  return finish_cleanup(thread, std::move(failure));
}

}  // namespace krait::io
