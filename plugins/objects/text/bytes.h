// What the files that make bytes and bytearrays share.
#pragma once

#include "buffers/buffers.h"
#include "text/str.h"

namespace krait {

struct ByteArray : Object {
  static constexpr uint8_t kKind = KR_KIND_BYTEARRAY;

  ByteArray() = default;
  ByteArray(const ByteArray&) = delete;
  ~ByteArray() { free_memory(memory); }

  char* memory = nullptr;
  size_t start = 0;  // deleting from the front only moves this
  size_t size = 0;
  size_t capacity = 0;
  size_t loans = 0;  // while there are any, the size is fixed

  // Never null.
  char* data() { return memory != nullptr ? memory + start : reinterpret_cast<char*>(this); }
  std::string_view view() { return {data(), size}; }

  void lend_buffer(KrBuffer& buffer) {
    buffer = {buffer.owner, data(), size, 1, "B", true};
    ++loans;
  }
  void return_buffer() { --loans; }
};

// The caller must write all the bytes.
RefTo<Bytes> allocate_bytes(Thread& thread, size_t size);
RefTo<ByteArray> allocate_bytearray(Thread& thread, size_t size);
Ref make_bytearray(Thread& thread, std::string_view bytes);

// Through `__bytes__`, a buffer or an iterable of ints. The result may be of a subclass.
Ref to_bytes_object(Thread& thread, Value source);
// Absent if the value has no `__bytes__`.
Ref call_bytes_method(Thread& thread, Value value);
// The bytes of a buffer or of an iterable of ints. `target` is the type to name in errors.
Ref collect_bytes(Thread& thread, Value source, std::string_view target);

using OptionalName = std::optional<std::string_view>;
// What `bytes(source, encoding, errors)` and `bytearray(...)` hold, apart from `__bytes__`.
Ref bytes_from_arguments(Thread& thread, Value source, OptionalName encoding, OptionalName errors,
                         std::string_view target);

// An int from 0 to 255, through `__index__`.
Result<uint8_t> to_byte(Thread& thread, Value value, std::string_view name = "byte");
void write_bytes_repr(StrBuilder& out, std::string_view bytes, bool always_escapes_apostrophe);

// The methods that bytes and bytearray have, and str has not or has in another form.
void define_byte_methods(const TypeBuilder& type);

}  // namespace krait
