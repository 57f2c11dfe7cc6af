// Indexing, slicing and iterating over an array. Converting an index or a value may run Python code
// that resizes the array, so bounds are checked last.
#include <algorithm>

#include "array.h"

namespace krait::array {
namespace {

Result<int64_t> to_subscript(Thread& thread, Value key) {
  if (KR_TRY(find_special_method(thread, key, "__index__"_name)).is_absent()) {
    return raise(thread, TypeError, "array indices must be integers");
  }
  const Ref index = KR_TRY(to_index(thread, key));
  Result<int64_t> fitted = to_int64(thread, index);
  if (!fitted.ok() && catch_exception(thread, OverflowError)) {
    return raise(thread, IndexError, "cannot fit '{!t}' into an index-sized integer", key);
  }
  return fitted;
}

// Not below the length, if the index is out of range either way.
size_t position_of(const Array& self, int64_t index) {
  return index < 0 ? self.length() + index : index;
}

[[gnu::noinline]] Ref get_slice(Thread& thread, Array& self, Value slice) {
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, slice, &bounds));
  const int64_t count = bounds.fit(static_cast<int64_t>(self.length()));
  RefTo<Array> result = KR_TRY(make_array(thread, self.item_type()));
  KR_TRY(resize(thread, *result, count));
  if (bounds.step == 1 && count > 0) {
    std::memcpy(result->data(), self.at(bounds.start), result->bytes().size());
    return result;
  }
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(result->at(i), self.at(bounds.start + i * bounds.step), self.item_type().size);
  }
  return result;
}

Ref get(Thread& thread, Array& self, Value key) {
  if (key.has_kind(KR_KIND_SLICE)) {
    return get_slice(thread, self, key);
  }
  const size_t position =
      position_of(self, key.is_small_int() ? key.small_int() : KR_TRY(to_subscript(thread, key)));
  if (position >= self.length()) {
    return raise(thread, IndexError, "array index out of range");
  }
  return self.load(thread, position);
}

// Closes the gaps from the left, then cuts the spare items off the end.
Status delete_every(Thread& thread, Array& self, SliceBounds bounds, size_t count) {
  if (count == 0) {
    return Ok;
  }
  if (self.loans != 0) {
    return resize(thread, self, self.length() - count);  // which fails, before any item has moved
  }
  const size_t stride = std::abs(bounds.step);
  const size_t first = bounds.step > 0 ? bounds.start : bounds.start - (count - 1) * stride;
  for (size_t i = 0; i < count; ++i) {
    const size_t from = first + i * stride + 1;
    const size_t kept = i + 1 < count ? stride - 1 : self.length() - from;
    std::memmove(self.at(from - i - 1), self.at(from), kept * self.item_type().size);
  }
  return resize(thread, self, self.length() - count);
}

[[gnu::noinline]] Status set_slice(Thread& thread, Array& self, Value slice, Value value) {
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, slice, &bounds));
  const size_t count = bounds.fit(static_cast<int64_t>(self.length()));
  if (!value.is_absent() && !is_native<Array>(value)) {
    return raise(thread, TypeError, "can only assign array (not \"{!t}\") to array slice", value);
  }
  if (!value.is_absent() && &value.as<Array>().item_type() != &self.item_type()) {
    return raise(thread, TypeError, "bad argument type for built-in operation");
  }
  if (value.is_absent() || value.as<Array>().length() == 0) {
    return bounds.step == 1 ? splice(thread, self, bounds.start, count, 0)
                            : delete_every(thread, self, bounds, count);
  }
  RefTo<Array> source = value.as<Array>();
  if (value == self) {
    source = KR_TRY(make_array(thread, self.item_type()));
    KR_TRY(append_array(thread, *source, self));
  }
  if (bounds.step == 1) {
    KR_TRY(splice(thread, self, bounds.start, count, source->length()));
    std::memcpy(self.at(bounds.start), source->data(), source->bytes().size());
    return Ok;
  }
  if (source->length() != count) {
    return raise(thread, ValueError,
                 "attempt to assign array of size {} to extended slice of size {}",
                 source->length(), count);
  }
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(self.at(bounds.start + i * bounds.step), source->at(i), self.item_type().size);
  }
  return Ok;
}

Status check_assignable(Thread& thread, const Array& self, size_t position) {
  if (position >= self.length()) {
    return raise(thread, IndexError, "array assignment index out of range");
  }
  return Ok;
}

// A `value` of Absent deletes.
Status set(Thread& thread, Array& self, Value key, Value value) {
  if (key.has_kind(KR_KIND_SLICE)) {
    return set_slice(thread, self, key, value);
  }
  const size_t position =
      position_of(self, key.is_small_int() ? key.small_int() : KR_TRY(to_subscript(thread, key)));
  KR_TRY(check_assignable(thread, self, position));
  if (value.is_absent()) [[unlikely]] {
    return splice(thread, self, position, 1, 0);
  }
  const RawItem item = KR_TRY(self.item_type().convert(thread, value));
  KR_TRY(check_assignable(thread, self, position));
  self.store(position, item);
  return Ok;
}

struct Iterator : Object {
  RefTo<Array> array;  // null once the iterator is exhausted
  size_t index = 0;

  void traverse(Visitor& visit) { visit(array); }
};

Ref next(Thread& thread, Iterator& self) {
  if (self.array && self.index < self.array->length()) [[likely]] {
    return self.array->load(thread, self.index++);
  }
  self.array.reset();
  return Absent;
}

Ref reduce(Thread& thread, Iterator& self) {
  const Ref builtins = KR_TRY(import_module(thread, "builtins"));
  const Ref iter = KR_TRY(get_attribute(thread, builtins, "iter"_name));
  const Ref iterable = self.array ? Ref(self.array) : KR_TRY(make_tuple(thread, {}));
  const Ref arguments = KR_TRY(make_tuple(thread, {iterable}));
  return self.array ? make_tuple(thread, {iter, arguments, Value::from_small_int(self.index)})
                    : make_tuple(thread, {iter, arguments});
}

}  // namespace

void define_subscripts(const TypeBuilder& type) {
  type.special("__getitem__(self, key, /)", named<get>);
  type.special("__setitem__(self, key, value, /)", named<set>);
  type.special("__delitem__(self, key, /)", [](Thread& thread, Array& self, Value key) {
    return set(thread, self, key, Absent);
  });
  type.special("__iter__(self, /)", [](Thread& thread, Array& self) -> Ref {
    RefTo<Iterator> iterator = KR_TRY(create<Iterator>(thread));
    iterator->array = self;
    return iterator;
  });

  const TypeBuilder iterator =
      define_native_type<Iterator>(type.thread(), "array.arrayiterator", nullptr);
  iterator.iterator(named<next>);
  iterator.special("__reduce__(self, /)", named<reduce>);
  iterator.special("__setstate__(self, state, /)", [](Iterator& self, int64_t index) {
    if (self.array) {
      self.index = std::min<size_t>(std::max<int64_t>(index, 0), self.array->length());
    }
  });
}

}  // namespace krait::array
