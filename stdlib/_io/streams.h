// What all streams share. A file opened for text is three layers, each of which may be replaced by
// any object with the right methods:
//
//   TextIOWrapper    characters, newlines and encodings       text_*.cpp
//   BufferedReader   few, large transfers; or -Writer, -Random  buffered*.cpp
//   FileIO           one system call for each method          file.cpp
#pragma once

#include <krait/system.h>

#include <string>
#include <vector>

namespace krait::io {

inline constexpr int64_t kDefaultBufferSize = 128 * 1024;

struct Stream : ObjectWithDict {};
struct RawStream : Stream {};
struct BufferedStream : Stream {};
struct TextStream : Stream {};

// A count of bytes or characters, or None, as a parameter. A negative one sets no limit.
struct Limit {
  int64_t given = -1;

  bool is_set() const { return given >= 0; }
  size_t most() const { return is_set() ? given : SIZE_MAX; }
};

// For as long as this lasts, the thread has written data in hand that is in no stream's buffer.
class UnfinishedWrite {
 public:
  explicit UnfinishedWrite(Thread& thread) : thread_(thread) { ++thread_.unfinished_writes; }
  UnfinishedWrite(const UnfinishedWrite&) = delete;
  ~UnfinishedWrite() { --thread_.unfinished_writes; }

 private:
  Thread& thread_;
};

inline Value unsupported_operation;

inline Error raise_unsupported(Thread& thread, const char* message) {
  return raise(thread, unsupported_operation, "{}", message);
}

inline Error raise_closed(Thread& thread, const char* message = "I/O operation on closed file.") {
  return raise(thread, ValueError, "{}", message);
}

inline Result<bool> is_closed(Thread& thread, Value stream) {
  return is_true(thread, KR_TRY(get_attribute(thread, stream, "closed"_name)));
}

// These raise UnsupportedOperation unless the stream's method of that name says True.
Status require_readable(Thread& thread, Value stream);
Status require_writable(Thread& thread, Value stream);
Status require_seekable(Thread& thread, Value stream);

// As `call_method`, and again for as long as it raises InterruptedError.
Ref call_uninterrupted(Thread& thread, Value name, Arguments arguments);
// For the end of a `finally`: `earlier`, if any, is raised again or becomes a later one's context.
Status finish_cleanup(Thread& thread, Ref earlier);
Ref make_memory_view(Thread& thread, Value object);
// A bytearray of `size` zeros.
Ref make_scratch(Thread& thread, size_t size);
// Flushes the stream, and marks it as closed even if that fails.
Status close_stream(Thread& thread, Value stream);
// `__del__`.
Status finalize_stream(Thread& thread, Value self);
Ref refuse_pickling(Thread& thread, Value stream);
// `__reduce_ex__` for a stream that wraps another, so that a subclass may be pickled.
Ref reduce_wrapper(Thread& thread, Value stream, int64_t protocol);
// `repr(stream.name)`. Absent if the stream has no name, or has been detached.
Ref represent_name(Thread& thread, Value stream);
// Asks the layer below to warn that `source` was left open.
void pass_on_leak_warning(Thread& thread, Value below, Value source);
// A copy of the stream's `__dict__` for a pickle, and the reverse.
Ref save_attributes(Thread& thread, const Stream& stream);
Status restore_attributes(Thread& thread, Value stream, Value saved, const char* position);

// Defines a class of streams, whose `__init__` is still to be added.
template <class T, class Base>
TypeBuilder define_stream(const ModuleBuilder& module, const char* name, const char* doc) {
  const TypeBuilder type =
      module.type<T, Base>(name, doc, KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<T>(thread, cls); });
  return type;
}

void define_base_classes(const ModuleBuilder& module);
void define_file(const ModuleBuilder& module);
void define_bytes_stream(const ModuleBuilder& module);
void define_buffered(const ModuleBuilder& module);
void define_newline_decoder(const ModuleBuilder& module);
void define_string_stream(const ModuleBuilder& module);
void define_text_wrapper(const ModuleBuilder& module);

}  // namespace krait::io

template <>
struct krait::Converter<krait::io::Limit> : PassByValue<io::Limit> {
  static Status load(Thread& thread, Value value, io::Limit& out, Parameter /*parameter*/) {
    if (value.is_absent_or_none()) {
      return Ok;
    }
    if (!KR_TRY(has_index(thread, value))) {
      return raise(thread, TypeError, "argument should be integer or None, not '{!t}'", value);
    }
    out.given = value.is_small_int() ? value.small_int() : KR_TRY(to_int64(thread, value));
    return Ok;
  }
};
