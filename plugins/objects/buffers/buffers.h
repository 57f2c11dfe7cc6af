// The buffer protocol, and memoryview.
#pragma once

#include <krait/view.h>

#include "model.h"

namespace krait {

// One loan of an object's memory, which all the views that derive from it share.
struct Loan : Object {
  View memory;

  // A cycle through a loan also passes through the lender's attributes, and is broken there.
  void traverse(Visitor& visit) { visit(memory.owner); }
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
  // A copy of the items, in that order, as bytes.
  Ref gather(Thread& thread, bool as_fortran = false) const;

  // The memory may be that of a mapped file, so it is only touched inside these two: see KrGuard.
  template <class Touch>
  Status access_item(Thread& thread, const char* item, bool writes, Touch touch) const {
    return access_memory(thread, loan->memory.guard, item, item_size, writes, touch);
  }
  template <class Touch>
  Status access_all(Thread& thread, bool writes, Touch touch) const {
    const std::string_view all = is_guarded() ? extent() : std::string_view();
    return access_memory(thread, loan->memory.guard, all.data(), all.size(), writes, touch);
  }
  bool is_guarded() const { return loan->memory.guard != nullptr; }
  // From the lowest item to the highest.
  std::string_view extent() const;

  void traverse(Visitor& visit) { visit(loan); }
  Status lend_view(Thread& thread, uint32_t request, KrView& view);
  void return_view(void* receipt);
};

// Whether `count` dimensions leave no gaps. `dimension(i)` gives one.
template <class Dimensions>
bool has_no_gaps(size_t item_size, size_t count, bool as_fortran, Dimensions dimension) {
  uint64_t expected = item_size;
  bool is_regular = true;
  for (size_t i = 0; i < count; ++i) {
    const auto [length, stride] = dimension(as_fortran ? i : count - 1 - i);
    is_regular = is_regular && (length == 1 || stride == static_cast<int64_t>(expected));
    expected *= length;
  }
  return is_regular || (expected == 0 && count > 1);
}

inline bool is_memory_view(Value value) {
  return &class_of(value) == &builtin<MemoryView>();
}

inline bool lends_natively(const Type& type) {
  return type.layout.lend_buffer != nullptr || type.layout.lend_view != nullptr;
}

// Whether `acquire_buffer` would try to take the value's memory.
inline bool is_bytes_like(Value value) {
  Type& type = class_of(value);
  return lends_natively(type) || find_in_type(type, "__buffer__"_name);
}

// The same, but false for a memoryview that is released or has gaps. Conversions and concatenation
// take such a view for a value of the wrong type.
inline bool is_run_of_bytes(Value value) {
  if (is_memory_view(value)) {
    return value.as<MemoryView>().loan && value.as<MemoryView>().is_contiguous();
  }
  return is_bytes_like(value);
}

// `memoryview(object)`.
RefTo<MemoryView> make_memory_view(Thread& thread, Value object, uint32_t request = KR_VIEW_ANY);
// Another view of the same memory.
RefTo<MemoryView> derive_view(Thread& thread, const MemoryView& source);
Status check_not_released(Thread& thread, const MemoryView& view);
Status release_memory_view(Thread& thread, MemoryView& view);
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
bool have_same_shape(const MemoryView& left, const MemoryView& right);
// The value of an item of a native format, which has been copied out of its view.
Ref unpack_item(Thread& thread, char code, size_t size, const char* item);
// `self == other`.
Ref compare_views(Thread& thread, MemoryView& self, Value other);
void define_view_items(const TypeBuilder& type);

}  // namespace krait
