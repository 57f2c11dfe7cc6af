// Reading and writing through a TextIOWrapper.
#include "text_wrapper.h"

namespace krait::io {
namespace {

Result<size_t> write(Thread& thread, TextWrapper& self, Value given) {
  if (!given.is_str()) {
    return raise(thread, TypeError, "write() argument must be str, not {!t}", given);
  }
  KR_TRY(require_open_wrapper(thread, self));
  const Characters characters = Characters::of(given);
  const bool flushes =
      self.is_line_buffered && (characters.contains('\n') || characters.contains('\r'));
  const Ref text = KR_TRY(translate_for_writing(thread, given, self.codec.newline()));
  Ref owner;
  const std::string_view bytes = KR_TRY(self.codec.encode(thread, text, owner));
  if (bytes.size() >= self.chunk_size) [[unlikely]] {
    const Ref whole = owner ? owner : KR_TRY(make_bytes(thread, bytes));
    // Other threads may write while the binary stream works.
    while (!self.unwritten.empty()) {
      KR_TRY(pass_on_output(thread, self));
    }

    KR_TRY(call_uninterrupted(thread, "write"_name, {KR_TRY(buffer_of(thread, self)), whole}));
  } else {
    self.unwritten += bytes;
  }
  if (self.unwritten.size() >= self.chunk_size || flushes || self.writes_through) {
    KR_TRY(pass_on_output(thread, self));
  }
  if (flushes) {
    KR_TRY(ask_buffer(thread, self, "flush"_name));
  }
  if (self.codec.decodes()) {
    if (self.snapshot) {  // else the two directions are separate, as in a socket
      self.forget_input();
    }
    KR_TRY(self.codec.reset_decoder(thread));
  }
  return characters.length;
}

KR_ALWAYS_INLINE Status begin_reading(Thread& thread, TextWrapper& self) {
  KR_TRY(require_open_wrapper(thread, self));
  if (!self.codec.decodes()) {
    return raise_unsupported(thread, "not readable");
  }
  return self.unwritten.empty() ? Ok : pass_on_output(thread, self);
}

Error raise_would_block(Thread& thread) {
  return raise(thread, BlockingIOError, "Read returned None.");
}

// Replaces `decoded`, which may then be empty. False at the end of the stream.
Result<bool> read_chunk(Thread& thread, TextWrapper& self, size_t wanted) {
  constexpr size_t kLargestChunk = size_t{1} << 24;
  const bool takes_snapshot = self.can_tell;
  DecoderState before = takes_snapshot ? KR_TRY(self.codec.decoder_state(thread)) : DecoderState();
  const Value method = self.has_read1 ? "read1"_name : "read"_name;
  const Ref size =
      KR_TRY(make_unsigned(thread, std::max(self.chunk_size, std::min(wanted, kLargestChunk))));
  const Ref chunk =
      KR_TRY(call_uninterrupted(thread, method, {KR_TRY(buffer_of(thread, self)), size}));
  if (chunk.is_none()) {
    return raise_would_block(thread);
  }
  Result<Buffer> lent = Buffer::of(thread, chunk);
  if (!lent.ok()) {
    take_exception(thread);
    return raise(thread, TypeError,
                 "underlying {}() should have returned a bytes-like object, not '{!t}'", method,
                 chunk);
  }
  const std::string_view bytes = lent.value().bytes();
  self.set_decoded(KR_TRY(self.codec.decode(thread, chunk, bytes.empty())));
  if (takes_snapshot) {
    before.undecoded += bytes;
    self.snapshot = std::move(before);
  }
  return !bytes.empty() || self.unread.length != 0;
}

KR_ALWAYS_INLINE Ref take(Thread& thread, TextWrapper& self, size_t most) {
  const Characters text = self.unread.slice(0, most);
  self.unread = self.unread.slice(text.length);
  return str_from_characters(thread, text);
}

Ref read_rest(Thread& thread, TextWrapper& self) {
  const Ref bytes = KR_TRY(ask_buffer(thread, self, "read"_name));
  if (bytes.is_none()) {
    return raise_would_block(thread);
  }
  Ref tail = KR_TRY(self.codec.decode(thread, bytes, true));
  const Ref head = KR_TRY(take(thread, self, SIZE_MAX));
  if (self.snapshot) {
    self.forget_input();
  }
  return str_characters(head).length == 0 ? tail : concatenate_strs(thread, {head, tail});
}

Ref read(Thread& thread, TextWrapper& self, Limit limit) {
  KR_TRY(begin_reading(thread, self));
  if (!limit.is_set()) {
    return read_rest(thread, self);
  }
  size_t wanted = limit.most();
  RefVector parts;
  while (wanted > self.unread.length) {
    wanted -= self.unread.length;
    parts.push_back(KR_TRY(take(thread, self, SIZE_MAX)));
    if (!KR_TRY(read_chunk(thread, self, wanted))) {
      break;
    }
  }
  Ref last = KR_TRY(take(thread, self, wanted));
  if (parts.empty()) {
    return last;
  }
  parts.push_back(std::move(last));
  return concatenate_strs(thread, parts);
}

// For a line that does not end in the text at hand.
Ref read_long_line(Thread& thread, TextWrapper& self, size_t room) {
  RefVector parts;
  bool follows_return = false;
  while (room != 0) {
    if (self.unread.length == 0) {
      if (!KR_TRY(read_chunk(thread, self, 0))) {
        self.forget_input();
        break;
      }
      continue;
    }
    const Characters ahead = self.unread.slice(0, room);
    const Newline newline = self.codec.newline();
    const bool ends_pair =
        follows_return && newline == Newline::kReturnAndLineFeed && ahead[0] == '\n';
    const size_t length = ends_pair ? 1 : find_line_end(ahead, newline);
    follows_return = ahead[ahead.length - 1] == '\r';
    room = length != 0 ? 0 : room - ahead.length;
    parts.push_back(KR_TRY(take(thread, self, length != 0 ? length : ahead.length)));
  }
  return parts.size() == 1 ? parts[0] : concatenate_strs(thread, parts);
}

Ref read_line(Thread& thread, TextWrapper& self, std::optional<int64_t> size) {
  KR_TRY(begin_reading(thread, self));
  const size_t most = Limit{size.value_or(-1)}.most();
  const size_t length = find_line_end(self.unread.slice(0, most), self.codec.newline());
  return length != 0 ? take(thread, self, length) : read_long_line(thread, self, most);
}

Ref next_line(Thread& thread, TextWrapper& self) {
  self.can_tell = false;
  Ref line = KR_TRY(Value(*self.type) == native_type<TextWrapper>
                        ? read_line(thread, self, {})
                        : call_method(thread, "readline"_name, {self}));
  if (!line.is_str()) {
    return raise(thread, OSError, "readline() should have returned a str object, not '{!t}'", line);
  }
  if (str_characters(line).length != 0) [[likely]] {
    return line;
  }
  self.snapshot.reset();
  self.can_tell = self.is_seekable;
  return Absent;
}

Ref flush(Thread& thread, TextWrapper& self) {
  KR_TRY(require_open_wrapper(thread, self));
  self.can_tell = self.is_seekable;
  KR_TRY(pass_on_output(thread, self));
  return ask_buffer(thread, self, "flush"_name);
}

}  // namespace

Ref buffer_of(Thread& thread, const TextWrapper& self) {
  if (!self.buffer) {
    return raise(thread, ValueError,
                 self.is_initialized ? "underlying buffer has been detached"
                                     : "I/O operation on uninitialized object");
  }
  return self.buffer;
}

// Every read and write asks this, so the usual three layers are asked directly.
Status require_open_wrapper(Thread& thread, TextWrapper& self) {
  const Ref buffer = KR_TRY(buffer_of(thread, self));
  const Value below = buffer.is_heap() ? Value(*buffer.object()->type) : None;
  const bool is_plain = Value(*self.type) == native_type<TextWrapper>;
  if (is_plain && (below == native_type<Reader> || below == native_type<Writer> ||
                   below == native_type<RandomAccess>)) [[likely]] {
    return KR_TRY(is_raw_closed(thread, buffer.as<Buffered>())) ? raise_closed(thread) : Ok;
  }
  return KR_TRY(is_closed(thread, is_plain ? Value(buffer) : Value(self))) ? raise_closed(thread)
                                                                           : Ok;
}

Ref ask_buffer(Thread& thread, const TextWrapper& self, Value method, Value argument) {
  const Ref buffer = KR_TRY(buffer_of(thread, self));
  const Value arguments[] = {buffer, argument};
  return call_method(thread, method, Items(arguments, argument ? 2 : 1));
}

// If this fails the bytes are lost, since there is no telling how many were written.
Status pass_on_output(Thread& thread, TextWrapper& self) {
  if (!self.unwritten.empty()) {
    const UnfinishedWrite writing(thread);
    const Ref bytes = KR_TRY(make_bytes(thread, self.unwritten));
    self.unwritten.clear();
    KR_TRY(call_uninterrupted(thread, "write"_name, {KR_TRY(buffer_of(thread, self)), bytes}));
  }
  return Ok;
}

void define_text_transfers(const TypeBuilder& type) {
  type.method("write(self, text, /)", "Write a str, and return its length.", named<write>);
  type.method("flush(self, /)", "Pass on what is held, and flush the binary stream.", named<flush>);
  type.method("read(self, size=-1, /)", "Read size characters, or to the end.", named<read>);
  type.method("readline(self, size=-1, /)", "Read a line, or at most size characters of it.",
              named<read_line>);
  type.special("__next__(self, /)", named<next_line>);
}

}  // namespace krait::io
