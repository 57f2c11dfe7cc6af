// The buffer protocol, and memoryview.
#pragma once

#include "model.h"

namespace krait {

// The flags of `__buffer__`, as in `inspect.BufferFlags`.
enum BufferFlag : int64_t {
  kWantsWritable = 0x1,
  kWantsFormat = 0x4,
  kWantsShape = 0x8,
  kWantsStrides = 0x18,
  kWantsAnything = 0x11c
};

// One loan of an object's memory, which all the views that derive from it share.
struct Loan : Object {
  Buffer buffer;

  // A cycle through a loan also passes through the lender's attributes, and is broken there.
  void traverse(Visitor& visit) { visit(buffer.owner); }
  void clear_references() {}
};

struct Dimension {
  int64_t length;
  int64_t stride;  // in bytes
};

struct MemoryView : Object {
  RefTo<Loan> loan;  // null once the view is released
  char* start = nullptr;
  std::vector<Dimension> dimensions;
  std::string format;
  size_t item_size = 1;
  bool is_writable = false;
  size_t loans = 0;  // of this view's own
  int64_t hash = -1;

  size_t byte_count() const;
  // With the last index varying fastest, or for Fortran the first.
  bool is_contiguous(bool as_fortran = false) const;
  // A copy of the items, in that order.
  std::string gather(bool as_fortran = false) const;

  void traverse(Visitor& visit) { visit(loan); }
  void lend_buffer(KrBuffer& buffer) {
    buffer = {buffer.owner, start, byte_count(), item_size, format.c_str(), is_writable};
    ++loans;
  }
  void return_buffer() { --loans; }
};

inline bool is_memory_view(Value value) {
  return &class_of(value) == &builtin<MemoryView>();
}

// Whether `acquire_buffer` would try to take the value's memory.
inline bool is_bytes_like(Value value) {
  Type& type = class_of(value);
  return type.layout.lend_buffer != nullptr || find_in_type(type, "__buffer__"_name);
}

// `memoryview(object)`.
RefTo<MemoryView> make_memory_view(Thread& thread, Value object, int64_t flags = kWantsAnything);
// Another view of the same memory.
RefTo<MemoryView> derive_view(Thread& thread, const MemoryView& source);
Status check_not_released(Thread& thread, const MemoryView& view);
Status release_view(Thread& thread, MemoryView& view);
// The object whose memory a view shows.
Value lender_of(const MemoryView& view);
// The contents of any bytes-like object, even a view with gaps.
Ref copy_of_buffer(Thread& thread, Value object);

// Adds `__buffer__`, and `__release_buffer__` if it counts its loans, to a type that lends memory.
void define_buffer_methods(const TypeBuilder& type);

// ---- Items ----

// The size of an item of a native format, such as "@i". Zero for any other.
size_t size_of_format(std::string_view format);
// Without the "@".
std::string_view plain_format(std::string_view format);
void define_view_items(const TypeBuilder& type);

}  // namespace krait
