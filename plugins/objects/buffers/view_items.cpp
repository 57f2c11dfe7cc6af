// Reading and writing the items of a memoryview. Converting an index or a value may run
// Python code that releases the view, so that is checked again just before memory is touched.
#include <bit>
#include <cmath>

#include "buffers/buffers.h"
#include "containers/common.h"

namespace krait {
namespace {

constexpr std::string_view kCodes = "c?bBhHiIlLqQnNPefd";
constexpr uint8_t kSizes[] = {1, 1, 1, 1, 2, 2, 4, 4, 8, 8, 8, 8, 8, 8, 8, 2, 4, 8};

bool is_signed(char code) {
  return std::string_view("bhilqn").find(code) != std::string_view::npos;
}

// A half has a sign, five bits of exponent and ten of fraction.
constexpr uint64_t kHalfSign = 0x8000;
constexpr uint64_t kHalfInfinity = 0x7C00;

double from_half(uint64_t bits) {
  const auto exponent = static_cast<int>((bits & kHalfInfinity) >> 10);
  const auto fraction = static_cast<double>(bits & 0x3FF);
  double magnitude =
      std::ldexp(exponent == 0 ? fraction : fraction + 0x400, std::max(exponent, 1) - 25);
  if ((bits & kHalfInfinity) == kHalfInfinity) {
    magnitude = fraction == 0 ? HUGE_VAL : std::nan("");
  }
  return (bits & kHalfSign) != 0 ? -magnitude : magnitude;
}

// A fraction that rounds up to the next power of two carries into the exponent by itself.
Result<uint64_t> to_half(Thread& thread, double number) {
  const uint64_t sign = std::signbit(number) ? kHalfSign : 0;
  if (!std::isfinite(number)) {
    return sign | kHalfInfinity | (std::isnan(number) ? 0x200 : 0);
  }
  const int exponent = std::max(std::ilogb(number), -14);
  const auto significand =
      static_cast<uint64_t>(std::nearbyint(std::ldexp(std::fabs(number), 10 - exponent)));
  const uint64_t bits = (static_cast<uint64_t>(exponent + 14) << 10) + significand;
  if (bits >= kHalfInfinity) {
    return raise(thread, OverflowError, "out of range");
  }
  return sign | bits;
}

Result<char> code_of(Thread& thread, const MemoryView& view) {
  KR_TRY(check_not_released(thread, view));
  if (size_of_format(view.format) != view.item_size || view.item_size == 0) {
    return raise(thread, NotImplementedError,
                 plain_format(view.format).size() == 1 ? "memoryview: format {} not supported"
                                                       : "memoryview: unsupported format {}",
                 view.format);
  }
  return view.format.back();
}

Ref load(Thread& thread, const MemoryView& view, const char* item) {
  const char code = KR_TRY(code_of(thread, view));
  char copy[sizeof(uint64_t)];
  KR_TRY(view.access_item(thread, item, false, [&] { std::memcpy(copy, item, view.item_size); }));
  return unpack_item(thread, code, view.item_size, copy);
}

// The bytes of an item. A value of the wrong type raises TypeError, and one out of range ValueError
// or OverflowError.
Result<uint64_t> to_bits(Thread& thread, char code, size_t size, Value value) {
  if (code == '?') {
    return KR_TRY(is_true(thread, value));
  }
  if (code == 'c') {
    if (!value.is_bytes() || bytes_data(value).size() != 1) {
      return raise(thread, value.is_bytes() ? ValueError : TypeError, "expected one byte");
    }
    return bytes_data(value)[0];
  }
  if (code == 'e' || code == 'f' || code == 'd') {
    const double number = KR_TRY(to_double(thread, value));
    if (code != 'e') {
      return code == 'd' ? std::bit_cast<uint64_t>(number)
                         : std::bit_cast<uint32_t>(static_cast<float>(number));
    }
    return to_half(thread, number);
  }
  const Ref integer = KR_TRY(to_index(thread, value));
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(integer, &scratch);
  const uint64_t magnitude = limbs.count == 0 ? 0 : limbs.data[0];
  const uint64_t most = UINT64_MAX >> (64 - 8 * size + (is_signed(code) ? 1 : 0));
  if (limbs.count > 1 || (limbs.negative && !is_signed(code)) ||
      magnitude - limbs.negative > most) {
    return raise(thread, OverflowError, "out of range");
  }
  return limbs.negative ? -magnitude : magnitude;
}

Status store(Thread& thread, MemoryView& view, char* item, Value value) {
  Result<uint64_t> bits = to_bits(thread, KR_TRY(code_of(thread, view)), view.item_size, value);
  const bool is_wrong_type = catch_exception(thread, TypeError);
  if (is_wrong_type || catch_exception(thread, ValueError) ||
      catch_exception(thread, OverflowError)) {
    return raise(thread, is_wrong_type ? TypeError : ValueError,
                 "memoryview: invalid {} for format '{}'", is_wrong_type ? "type" : "value",
                 plain_format(view.format));
  }
  KR_TRY(bits);
  KR_TRY(check_not_released(thread, view));
  return view.access_item(thread, item, true,
                          [&] { std::memcpy(item, &bits.value(), view.item_size); });
}

bool is_index(Value key) {
  return has_special(key, Special::Index);
}

bool is_slice(Value key) {
  return key.is_exact<Slice>();
}

// The item that a key other than one slice selects.
Result<char*> locate(Thread& thread, MemoryView& view, const Value& key) {
  const size_t count = view.dimensions.size();
  const Items indices = key.is_tuple() ? tuple_items(key) : Items(&key, 1);
  if (count == 0 && !indices.empty() && key != Ellipsis) {
    return raise(thread, TypeError, "invalid indexing of 0-dim memory");
  }
  if (count != 0 && !std::all_of(indices.begin(), indices.end(), is_index)) {
    return std::all_of(indices.begin(), indices.end(), is_slice)
               ? raise(thread, NotImplementedError, "multi-dimensional slicing is not implemented")
               : raise(thread, TypeError, "memoryview: invalid slice key");
  }
  if (indices.size() < count) {
    return raise(thread, NotImplementedError, "{}sub-views are not implemented",
                 key.is_tuple() ? "" : "multi-dimensional ");
  }
  if (count != 0 && indices.size() > count) {
    return raise(thread, TypeError, "cannot index {}-dimension view with {}-element tuple", count,
                 indices.size());
  }
  char* item = view.start;
  for (size_t i = 0; i < count; ++i) {
    const auto [length, stride] = view.dimensions[i];
    const int64_t index = KR_TRY(to_clamped_int64(thread, indices[i]));
    if (index < -length || index >= length) {
      return raise(thread, IndexError, "index out of bounds on dimension {}", i + 1);
    }
    item += (index < 0 ? index + length : index) * stride;
  }
  return item;
}

RefTo<MemoryView> slice_of(Thread& thread, MemoryView& self, Value slice) {
  RefTo<MemoryView> view = KR_TRY(derive_view(thread, self));
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, slice, &bounds));
  Dimension& first = view->dimensions[0];
  first.length = bounds.fit(first.length);
  view->start += first.length > 0 ? bounds.start * first.stride : 0;
  if (int64_t stride = 0; !__builtin_mul_overflow(first.stride, bounds.step, &stride)) {
    first.stride = stride;  // one that overflows selects at most one item, and is never used
  }
  return view;
}

Ref get(Thread& thread, MemoryView& self, Value key) {
  KR_TRY(check_not_released(thread, self));
  if (is_slice(key) && !self.dimensions.empty()) {
    return slice_of(thread, self, key);
  }
  return load(thread, self, KR_TRY(locate(thread, self, key)));
}

Status set_slice(Thread& thread, MemoryView& self, Value slice, Value value) {
  if (self.dimensions.size() != 1) {
    return raise(thread, NotImplementedError,
                 "memoryview slice assignments are currently restricted to ndim = 1");
  }
  if (!is_bytes_like(value)) {
    return raise(thread, TypeError, "a bytes-like object is required, not '{!t}'", value);
  }
  const RefTo<MemoryView> source = KR_TRY(make_memory_view(thread, value));
  const RefTo<MemoryView> target = KR_TRY(slice_of(thread, self, slice));
  KR_TRY(check_not_released(thread, self));
  if (plain_format(source->format) != plain_format(self.format) ||
      source->item_size != self.item_size || !have_same_shape(*source, *target)) {
    return raise(thread, ValueError,
                 "memoryview assignment: lvalue and rvalue have different structures");
  }
  if (source->is_contiguous() && target->is_contiguous() && !source->is_guarded()) {
    return target->access_all(thread, true, [&] {
      std::char_traits<char>::move(target->start, source->start, target->byte_count());
    });
  }
  const Ref copy = KR_TRY(source->gather(thread));  // the two may overlap
  const std::string_view bytes = bytes_data(copy);
  return target->access_all(thread, true, [&] {
    if (target->is_contiguous()) {
      bytes.copy(target->start, bytes.size());
      return;
    }
    for (int64_t i = 0; i < target->dimensions[0].length; ++i) {
      bytes.copy(target->start + i * target->dimensions[0].stride, self.item_size,
                 i * self.item_size);
    }
  });
}

Status set(Thread& thread, MemoryView& self, Value key, Value value) {
  KR_TRY(code_of(thread, self));
  if (!self.is_writable || value.is_absent()) {
    return raise(thread, TypeError,
                 self.is_writable ? "cannot delete memory" : "cannot modify read-only memory");
  }
  if (is_slice(key) && !self.dimensions.empty()) {
    return set_slice(thread, self, key, value);
  }
  return store(thread, self, KR_TRY(locate(thread, self, key)), value);
}

Ref list_from(Thread& thread, MemoryView& self, const char* start, size_t depth) {
  if (depth == self.dimensions.size()) {
    return load(thread, self, start);
  }
  Ref list = KR_TRY(make_list(thread, {}));
  for (int64_t i = 0; i < self.dimensions[depth].length; ++i) {
    const char* part = start + i * self.dimensions[depth].stride;
    KR_TRY(list_append(thread, list, KR_TRY(list_from(thread, self, part, depth + 1))));
  }
  return list;
}

Result<int64_t> length(Thread& thread, MemoryView& self) {
  KR_TRY(check_not_released(thread, self));
  if (self.dimensions.empty()) {
    return raise(thread, TypeError, "0-dim memory has no length");
  }
  return self.dimensions[0].length;
}

struct Iterator : Object {
  RefTo<MemoryView> view;  // null once the iterator is exhausted
  int64_t index = 0;

  void traverse(Visitor& visit) { visit(view); }
};

Ref iterate(Thread& thread, MemoryView& self) {
  KR_TRY(code_of(thread, self));
  if (self.dimensions.size() != 1) {
    return self.dimensions.empty() ? raise(thread, TypeError, "invalid indexing of 0-dim memory")
                                   : raise(thread, NotImplementedError,
                                           "multi-dimensional sub-views are not implemented");
  }
  RefTo<Iterator> iterator = KR_TRY(allocate<Iterator>(thread));
  iterator->view = self;
  return iterator;
}

Ref next(Thread& thread, Iterator& self) {
  if (!self.view || self.index == self.view->dimensions[0].length) {
    self.view.reset();
    return Absent;
  }
  return load(thread, *self.view,
              self.view->start + self.index++ * self.view->dimensions[0].stride);
}

Result<int64_t> count(Thread& thread, MemoryView& self, Value value) {
  int64_t total = 0;
  KR_TRY(for_each(thread, self, [&](Value item) -> Status {
    total += KR_TRY(equals(thread, item, value)) ? 1 : 0;
    return Ok;
  }));
  return total;
}

Result<int64_t> index(Thread& thread, MemoryView& self, Value value, Value start, Value stop) {
  SliceBounds bounds{{0, INT64_MAX, 1}};
  bounds.start = start.is_absent() ? bounds.start : KR_TRY(to_clamped_int64(thread, start));
  bounds.stop = stop.is_absent() ? bounds.stop : KR_TRY(to_clamped_int64(thread, stop));
  bounds.fit(KR_TRY(length(thread, self)));
  for (int64_t i = bounds.start; i < bounds.stop; ++i) {
    if (KR_TRY(equals(thread, KR_TRY(get(thread, self, Value::from_small_int(i))), value))) {
      return i;
    }
  }
  return raise(thread, ValueError, "memoryview.index(x): x not found");
}

}  // namespace

Ref unpack_item(Thread& thread, char code, size_t size, const char* item) {
  uint64_t bits = 0;
  std::memcpy(&bits, item, size);
  switch (code) {
    case 'c':
      return make_bytes(thread, {item, 1});
    case '?':
      return Value::from_bool(bits != 0);
    case 'e':
      return make_float(thread, from_half(bits));
    case 'f':
      return make_float(thread, std::bit_cast<float>(static_cast<uint32_t>(bits)));
    case 'd':
      return make_float(thread, std::bit_cast<double>(bits));
    default:
      const size_t unused = 64 - 8 * size;
      return is_signed(code) ? make_int(thread, static_cast<int64_t>(bits << unused) >> unused)
                             : make_unsigned(thread, bits);
  }
}

std::string_view plain_format(std::string_view format) {
  return format.substr(format.starts_with('@') ? 1 : 0);
}

size_t size_of_format(std::string_view format) {
  const std::string_view code = plain_format(format);
  const size_t index = code.size() == 1 ? kCodes.find(code[0]) : std::string_view::npos;
  return index < kCodes.size() ? kSizes[index] : 0;
}

void define_view_items(const TypeBuilder& type) {
  type.special("__len__(self, /)", named<length>);
  type.special("__getitem__(self, key, /)", named<get>);
  type.special("__setitem__(self, key, value, /)", named<set>);
  type.special("__delitem__(self, key, /)", named<set>);
  type.special("__eq__(self, value, /)", named<compare_views>);
  type.special("__iter__(self, /)", named<iterate>);
  type.method("tolist(self, /)", "Return the items, in nested lists.",
              [](Thread& thread, MemoryView& self) -> Ref {
                KR_TRY(code_of(thread, self));
                return list_from(thread, self, self.start, 0);
              });
  type.method("count(self, value, /)", "Return how many items equal value.", named<count>);
  type.method("index(self, value, start=0, stop=sys.maxsize, /)",
              "Return the index of the first item that equals value.", named<index>);
  define_type<Iterator>(type.thread(), "memory_iterator", nullptr).iterator(named<next>);
}

}  // namespace krait
