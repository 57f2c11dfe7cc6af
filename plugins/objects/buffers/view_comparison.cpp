// A memoryview equals a buffer of the same shape whose items have equal values.
#include "buffers/buffers.h"

namespace krait {
namespace {

// Reads the items of a copy of a view. A format that is not native is left to `struct`.
class ItemReader {
 public:
  // False if `struct` does not know the format either.
  Result<bool> open(Thread& thread, const MemoryView& view) {
    size_ = view.item_size;
    items_ = KR_TRY(view.gather(thread));
    if (size_of_format(view.format) == size_ && size_ != 0) {
      code_ = view.format.back();
      return true;
    }
    const Ref module = KR_TRY(import_module(thread, "_struct"));
    const Ref format = KR_TRY(make_bytes(thread, view.format));
    unpacker_ = call_method(thread, "Struct"_name, {module, format});
    if (!unpacker_ && (is_raising(thread, MemoryError) || !catch_exception(thread, Exception))) {
      return Error{};
    }
    return static_cast<bool>(unpacker_);
  }

  Ref read(Thread& thread, size_t index) const {
    const char* item = bytes_data(items_).data() + index * size_;
    if (!unpacker_) {
      return unpack_item(thread, code_, size_, item);
    }
    const Ref bytes = KR_TRY(make_bytes(thread, {item, size_}));
    Ref fields = KR_TRY(call_method(thread, "unpack_from"_name, {unpacker_, bytes}));
    return fields.is_tuple() && tuple_items(fields).size() == 1 ? Ref(tuple_items(fields)[0])
                                                                : fields;
  }

 private:
  Ref items_;
  Ref unpacker_;
  size_t size_ = 0;
  char code_ = 0;
};

// Whether equal items, and only those, have equal bytes.
bool compare_as_bytes(const MemoryView& left, const MemoryView& right) {
  return plain_format(left.format) == plain_format(right.format) &&
         size_of_format(left.format) != 0 &&
         std::string_view("?efd").find(left.format.back()) == std::string_view::npos;
}

Result<bool> have_same_bytes(Thread& thread, const MemoryView& left, const MemoryView& right) {
  if (left.is_contiguous() && right.is_contiguous() && !left.is_guarded() && !right.is_guarded()) {
    return left.extent() == right.extent();
  }
  const Ref first = KR_TRY(left.gather(thread));
  const Ref second = KR_TRY(right.gather(thread));
  return bytes_data(first) == bytes_data(second);
}

Result<bool> have_same_values(Thread& thread, const MemoryView& left, const MemoryView& right) {
  ItemReader first;
  ItemReader second;
  if (!KR_TRY(first.open(thread, left)) || !KR_TRY(second.open(thread, right))) {
    return false;
  }
  size_t count = 1;
  for (const Dimension& dimension : left.dimensions) {
    count *= dimension.length;
  }
  for (size_t i = 0; i < count; ++i) {
    const Ref one = KR_TRY(first.read(thread, i));
    const Ref other = KR_TRY(second.read(thread, i));
    if (KR_TRY(compare(thread, KR_EQUAL, one, other)) != True) {
      return false;
    }
    KR_TRY(poll_interrupts(thread));
  }
  return true;
}

}  // namespace

// What lies inside an empty dimension does not count.
bool have_same_shape(const MemoryView& left, const MemoryView& right) {
  if (left.dimensions.size() != right.dimensions.size()) {
    return false;
  }
  for (size_t i = 0; i < left.dimensions.size(); ++i) {
    if (left.dimensions[i].length != right.dimensions[i].length) {
      return false;
    }
    if (left.dimensions[i].length == 0) {
      break;
    }
  }
  return true;
}

Ref compare_views(Thread& thread, MemoryView& self, Value other) {
  if (!self.loan || (is_memory_view(other) && !other.as<MemoryView>().loan)) {
    return Value::from_bool(other == self);
  }
  // Python code may run from here on, and cannot release a view that it has never seen.
  const RefTo<MemoryView> left = KR_TRY(derive_view(thread, self));
  const RefTo<MemoryView> right = make_memory_view(thread, other);
  if (!right) {
    return catch_exception(thread, Exception) ? Ref(NotImplemented) : Error{};
  }
  if (!have_same_shape(*left, *right)) {
    return False;
  }
  return Value::from_bool(KR_TRY(compare_as_bytes(*left, *right)
                                     ? have_same_bytes(thread, *left, *right)
                                     : have_same_values(thread, *left, *right)));
}

}  // namespace krait
