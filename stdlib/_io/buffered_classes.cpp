// The classes BufferedReader, BufferedWriter, BufferedRandom and BufferedRWPair.
#include "buffered.h"

namespace krait::io {
namespace {

template <detail::Literal kName>
Ref ask_raw(Thread& thread, Buffered& self) {
  return call_method(thread, operator""_name<kName>(), {KR_TRY(raw_of(thread, self))});
}

template <detail::Literal kName>
Ref raw_attribute(Thread& thread, Buffered& self) {
  return get_attribute(thread, KR_TRY(raw_of(thread, self)), operator""_name<kName>());
}

template <bool kReads, bool kWrites>
Status initialize(Thread& thread, Buffered& self, Value raw, std::optional<int64_t> capacity) {
  self.can_read = kReads;
  self.can_write = kWrites;
  return attach(thread, self, raw, capacity.value_or(kDefaultBufferSize));
}

Ref detach(Thread& thread, Buffered& self) {
  KR_TRY(raw_of(thread, self));
  KR_TRY(call_method(thread, "flush"_name, {self}));
  Ref raw = KR_TRY(raw_of(thread, self));
  self.raw.reset();
  self.is_detached = true;
  return raw;
}

Ref represent(Thread& thread, Buffered& self) {
  const Ref name = KR_TRY(represent_name(thread, self));
  return format(thread, name.is_absent() ? "<{!t}>" : "<{!t} name={}>", Value(self), name);
}

Ref next_line(Thread& thread, Buffered& self) {
  const Value type = *self.type;
  const bool is_plain = type == native_type<Reader> || type == native_type<RandomAccess>;
  Ref line = KR_TRY(is_plain ? read_buffered_line(thread, self, {})
                             : call_method(thread, "readline"_name, {self}));
  if (!line.is_bytes()) {
    return raise(thread, OSError, "readline() should have returned a bytes object, not '{!t}'",
                 line);
  }
  return bytes_data(line).empty() ? Ref(Absent) : line;
}

void define_common(const TypeBuilder& type) {
  type.special("__repr__(self, /)", named<represent>);
  type.special("__getstate__(self, /)", named<refuse_pickling>);
  type.special("__reduce_ex__(self, protocol, /)", named<reduce_wrapper>);
  type.special("__sizeof__(self, /)",
               [](Buffered& self) { return sizeof self + (self.bytes ? self.capacity : 0); });
  type.special("_dealloc_warn(self, source, /)", [](Thread& thread, Buffered& self, Value source) {
    pass_on_leak_warning(thread, Ref(self.raw), source);
  });
  type.method("close(self, /)", "Flush, and close the raw stream.", named<close_buffered>);
  type.method("detach(self, /)", "Flush, give up the raw stream, and return it.", named<detach>);
  type.method("seek(self, target, whence=0, /)", "Move the position, and return the new one.",
              named<seek_buffered>);
  type.method("tell(self, /)", "The position.", named<tell_buffered>);
  type.method("truncate(self, pos=None, /)", "End the stream at pos, or here. Return its size.",
              named<truncate_buffered>);
  type.method("seekable(self, /)", "Whether the raw stream has a position.",
              named<ask_raw<"seekable">>);
  type.method("fileno(self, /)", "The raw stream's descriptor.", named<ask_raw<"fileno">>);
  type.method("isatty(self, /)", "Whether the raw stream is a terminal.", named<ask_raw<"isatty">>);
  type.property("raw", "The raw stream.",
                [](Buffered& self) { return self.raw ? Value(self.raw) : None; });
  type.property("closed", "Whether the raw stream is closed.", named<raw_attribute<"closed">>);
  type.property("name", "The raw stream's name.", named<raw_attribute<"name">>);
  type.property("mode", "The raw stream's mode.", named<raw_attribute<"mode">>);
}

void define_reading(const TypeBuilder& type) {
  type.method("readable(self, /)", "Whether the raw stream can be read.",
              named<ask_raw<"readable">>);
  type.method("read(self, size=-1, /)", "Read size bytes, or to the end. None if it would block.",
              named<read_buffered>);
  type.method("read1(self, size=-1, /)", "Read at most size bytes, with at most one raw read.",
              named<read_once>);
  type.method("peek(self, size=0, /)", "Some of the next bytes. The position stays.", named<peek>);
  type.method("readinto(self, buffer, /)", "As read, into a buffer. Return the count.",
              [](Thread& thread, Buffered& self, WritableBuffer target) {
                return read_buffered_into(thread, self, target, false);
              });
  type.method("readinto1(self, buffer, /)", "As read1, into a buffer. Return the count.",
              [](Thread& thread, Buffered& self, WritableBuffer target) {
                return read_buffered_into(thread, self, target, true);
              });
  type.method("readline(self, size=-1, /)", "Read a line, or at most size bytes of it.",
              named<read_buffered_line>);
  type.special("__next__(self, /)", named<next_line>);
}

void define_writing(const TypeBuilder& type) {
  type.method("writable(self, /)", "Whether the raw stream can be written.",
              named<ask_raw<"writable">>);
  type.method("write(self, buffer, /)", "Write all the bytes, and return their count.",
              named<write_buffered>);
  type.method("flush(self, /)", "Pass what is held to the raw stream.", named<flush_buffered>);
}

struct Pair : BufferedStream {
  Ref reader;
  Ref writer;

  void traverse(Visitor& visit) { visit(reader, writer); }
};

Status initialize_pair(Thread& thread, Pair& self, Value reader, Value writer,
                       std::optional<int64_t> given) {
  KR_TRY(require_readable(thread, reader));
  KR_TRY(require_writable(thread, writer));
  const Ref capacity = KR_TRY(make_int(thread, given.value_or(kDefaultBufferSize)));
  self.reader = KR_TRY(call(thread, native_type<Reader>, {reader, capacity}));
  self.writer = KR_TRY(call(thread, native_type<Writer>, {writer, capacity}));
  return Ok;
}

template <Ref Pair::*kHalf, detail::Literal kName>
Ref ask_half(Thread& thread, Pair& self, Arguments arguments) {
  const Ref half = self.*kHalf;
  if (!half) {
    return raise(thread, ValueError, "I/O operation on uninitialized object");
  }
  return call(thread, KR_TRY(get_attribute(thread, half, operator""_name<kName>())), arguments);
}

Status close_pair(Thread& thread, Pair& self) {
  ask_half<&Pair::writer, "close">(thread, self, {});
  Ref failure = take_exception(thread);
  ask_half<&Pair::reader, "close">(thread, self, {});
  return finish_cleanup(thread, std::move(failure));
}

Ref is_either_terminal(Thread& thread, Pair& self) {
  Ref answer = ask_half<&Pair::writer, "isatty">(thread, self, {});
  return answer == False ? ask_half<&Pair::reader, "isatty">(thread, self, {}) : answer;
}

Ref is_pair_closed(Thread& thread, Pair& self) {
  if (!self.writer) {
    return raise(thread, RuntimeError, "the BufferedRWPair object is being garbage-collected");
  }
  return get_attribute(thread, Ref(self.writer), "closed"_name);
}

void define_pair(const TypeBuilder& type) {
  constexpr auto kReader = &Pair::reader;
  constexpr auto kWriter = &Pair::writer;
  static constexpr const char* kReads = "As for the reader.";
  static constexpr const char* kWrites = "As for the writer.";
  type.special("__init__(self, reader, writer, buffer_size=DEFAULT_BUFFER_SIZE, /)",
               named<initialize_pair>);
  type.method("read(self, /, *args)", kReads, named<ask_half<kReader, "read">>);
  type.method("read1(self, /, *args)", kReads, named<ask_half<kReader, "read1">>);
  type.method("peek(self, /, *args)", kReads, named<ask_half<kReader, "peek">>);
  type.method("readinto(self, /, *args)", kReads, named<ask_half<kReader, "readinto">>);
  type.method("readinto1(self, /, *args)", kReads, named<ask_half<kReader, "readinto1">>);
  type.method("readable(self, /)", kReads, named<ask_half<kReader, "readable">>);
  type.method("write(self, /, *args)", kWrites, named<ask_half<kWriter, "write">>);
  type.method("flush(self, /)", kWrites, named<ask_half<kWriter, "flush">>);
  type.method("writable(self, /)", kWrites, named<ask_half<kWriter, "writable">>);
  type.method("close(self, /)", "Close both streams.", named<close_pair>);
  type.method("isatty(self, /)", "Whether either stream is a terminal.", named<is_either_terminal>);
  type.property("closed", "Whether the writer is closed.", named<is_pair_closed>);
}

}  // namespace

void define_buffered(const ModuleBuilder& module) {
  static constexpr const char* kInitializer =
      "__init__(self, /, raw, buffer_size=DEFAULT_BUFFER_SIZE)";
  const TypeBuilder reader = define_stream<Reader, BufferedStream>(
      module, "_io.BufferedReader",
      "BufferedReader(raw, buffer_size): reads ahead in a raw stream.");
  reader.special(kInitializer, named<initialize<true, false>>);
  reader.method("flush(self, /)", "Flush the raw stream.", named<ask_raw<"flush">>);
  define_common(reader);
  define_reading(reader);

  const TypeBuilder writer = define_stream<Writer, BufferedStream>(
      module, "_io.BufferedWriter",
      "BufferedWriter(raw, buffer_size): gathers writes to a raw stream.");
  writer.special(kInitializer, named<initialize<false, true>>);
  define_common(writer);
  define_writing(writer);

  const TypeBuilder both = define_stream<RandomAccess, BufferedStream>(
      module, "_io.BufferedRandom",
      "BufferedRandom(raw, buffer_size): reads and writes a seekable raw stream.");
  both.special(kInitializer, named<initialize<true, true>>);
  define_common(both);
  define_reading(both);
  define_writing(both);

  define_pair(define_stream<Pair, BufferedStream>(
      module, "_io.BufferedRWPair",
      "BufferedRWPair(reader, writer, buffer_size): two raw streams, one for each direction."));
}

}  // namespace krait::io
