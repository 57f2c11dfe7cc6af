// The type bytearray. Converting an argument may run Python code that resizes the array, so each
// method converts first, and looks at the array afterwards.
#include "text/text.h"

namespace krait {
namespace {

Status check_resizable(Thread& thread, const ByteArray& self) {
  if (self.loans != 0) {
    return raise(thread, BufferError, "Existing exports of data: object cannot be re-sized");
  }
  return Ok;
}

// Added bytes are left unwritten.
Status resize(Thread& thread, ByteArray& self, size_t size) {
  if (size == self.size && self.loans != 0) {
    return Ok;
  }
  KR_TRY(check_resizable(thread, self));
  constexpr size_t kSlack = 16;
  if (self.start + size > self.capacity || size + kSlack < self.capacity / 4) {
    const size_t capacity = self.size == 0 ? size : size + size / 4 + kSlack;
    // The byte to spare is for a twin, which ends its text with a zero.
    auto* memory =
        static_cast<char*>(size <= kLongestText ? allocate_plain_memory(capacity + 1) : nullptr);
    if (memory == nullptr && size > self.size) {
      return no_memory(thread);
    }
    if (memory != nullptr) {
      std::memcpy(memory, self.data(), std::min(size, self.size));
      free_memory(std::exchange(self.memory, memory));
      self.start = 0;
      self.capacity = capacity;
    }
  }
  self.size = size;
  tell_twin(self);
  return Ok;
}

// Replaces `count` bytes at `index`. `bytes` does not lie in the array.
Status splice(Thread& thread, ByteArray& self, size_t index, size_t count, std::string_view bytes) {
  const size_t tail = self.size - index - count;
  const size_t size = self.size - count + bytes.size();
  if (size > self.size) {
    KR_TRY(resize(thread, self, size));
  } else if (size < self.size) {
    KR_TRY(check_resizable(thread, self));
  }
  if (index == 0 && size < self.size) {
    self.start += self.size - size;
    self.size = size;
  } else if (count != bytes.size()) {
    std::memmove(self.data() + index + bytes.size(), self.data() + index + count, tail);
  }
  std::copy(bytes.begin(), bytes.end(), self.data() + index);
  return resize(thread, self, size);
}

Status initialize(Thread& thread, ByteArray& self, Value source, OptionalName encoding,
                  OptionalName errors) {
  KR_TRY(resize(thread, self, 0));
  if (source.is_small_int() && source.small_int() > 0 && !encoding && !errors) {
    KR_TRY(resize(thread, self, source.small_int()));
    zero_memory(self.data(), self.size);
    return Ok;
  }
  const Ref bytes = KR_TRY(bytes_from_arguments(thread, source, encoding, errors, "bytearray"));
  return splice(thread, self, 0, self.size, bytes_data(bytes));
}

Result<size_t> checked_index(Thread& thread, const ByteArray& self, int64_t position,
                             const char* name) {
  const size_t index = position < 0 ? position + self.size : position;
  if (index >= self.size) {
    return raise(thread, IndexError, "{} index out of range", name);
  }
  return index;
}

Status delete_stepped(Thread& thread, ByteArray& self, SliceBounds bounds, int64_t count) {
  KR_TRY(check_resizable(thread, self));
  size_t next = bounds.step > 0 ? bounds.start : bounds.start + (count - 1) * bounds.step;
  size_t kept = next;
  for (size_t i = next; i < self.size; ++i) {
    if (i == next && count-- > 0) {
      next += std::abs(bounds.step);
    } else {
      self.data()[kept++] = self.data()[i];
    }
  }
  return resize(thread, self, kept);
}

Status assign_slice(Thread& thread, ByteArray& self, Value slice, Value source) {
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, slice, &bounds));
  if (source.is_str() || source.is_int() || source.is_float()) {
    return raise(thread, TypeError,
                 "can assign only bytes, buffers, or iterables of ints in range(0, 256)");
  }
  const Ref holder = KR_TRY(source.is_absent() ? make_bytes(thread, "")
                                               : collect_bytes(thread, source, "bytearray"));
  const std::string_view bytes = bytes_data(holder);
  const int64_t count = bounds.fit(static_cast<int64_t>(self.size));
  if (bounds.step == 1) {
    return splice(thread, self, bounds.start, count, bytes);
  }
  if (bytes.empty()) {
    return count == 0 ? Ok : delete_stepped(thread, self, bounds, count);
  }
  if (bytes.size() != static_cast<size_t>(count)) {
    return raise(thread, ValueError,
                 "attempt to assign bytes of size {} to extended slice of size {}", bytes.size(),
                 count);
  }
  for (int64_t i = 0; i < count; ++i) {
    self.data()[bounds.start + i * bounds.step] = bytes[i];
  }
  return Ok;
}

// A `value` of Absent deletes.
Status assign(Thread& thread, ByteArray& self, Value key, Value value) {
  if (key.is<Slice>()) {
    return assign_slice(thread, self, key, value);
  }
  if (!has_special(key, Special::Index)) {
    return raise(thread, TypeError, "bytearray indices must be integers or slices, not {!t}", key);
  }
  const int64_t position = KR_TRY(to_size(thread, key, IndexError));
  const uint8_t byte = value.is_absent() ? 0 : KR_TRY(to_byte(thread, value));
  const size_t index = KR_TRY(checked_index(thread, self, position, "bytearray"));
  if (value.is_absent()) {
    return splice(thread, self, index, 1, "");
  }
  self.data()[index] = static_cast<char>(byte);
  return Ok;
}

Status append(Thread& thread, ByteArray& self, Value item) {
  const uint8_t byte = KR_TRY(to_byte(thread, item));
  KR_TRY(resize(thread, self, self.size + 1));
  self.data()[self.size - 1] = static_cast<char>(byte);
  return Ok;
}

Status extend(Thread& thread, ByteArray& self, Value source) {
  if (source.is_str() && source.as<Str>().length != 0) {
    return raise(thread, TypeError, "expected iterable of integers; got: 'str'");
  }
  if (!is_bytes_like(source) && !has_special(source, Special::Iter) &&
      !has_special(source, Special::GetItem)) {
    return raise(thread, TypeError, "can't extend bytearray with {!t}", source);
  }
  if (source.is_str()) {
    return Ok;
  }
  if (!is_bytes_like(source)) {
    KR_TRY(length_hint(thread, source, 0));
  }
  const Ref bytes = KR_TRY(collect_bytes(thread, source, "bytearray"));
  return splice(thread, self, self.size, 0, bytes_data(bytes));
}

Status insert(Thread& thread, ByteArray& self, int64_t position, Value item) {
  const auto byte = static_cast<char>(KR_TRY(to_byte(thread, item)));
  const auto size = static_cast<int64_t>(self.size);
  const int64_t index = std::clamp<int64_t>(position < 0 ? position + size : position, 0, size);
  return splice(thread, self, index, 0, std::string_view(&byte, 1));
}

Result<uint8_t> pop(Thread& thread, ByteArray& self, std::optional<int64_t> position) {
  if (self.size == 0) {
    return raise(thread, IndexError, "pop from empty bytearray");
  }
  const size_t index = KR_TRY(checked_index(thread, self, position.value_or(-1), "pop"));
  const uint8_t byte = self.data()[index];
  KR_TRY(splice(thread, self, index, 1, ""));
  return byte;
}

Status remove_byte(Thread& thread, ByteArray& self, Value item) {
  const auto byte = static_cast<char>(KR_TRY(to_byte(thread, item)));
  const size_t index = self.view().find(byte);
  if (index == kNotFound) {
    return raise(thread, ValueError, "value not found in bytearray");
  }
  return splice(thread, self, index, 1, "");
}

Status resize_with_zeros(Thread& thread, ByteArray& self, int64_t size) {
  if (size < 0) {
    return raise(thread, ValueError, "Can only resize to positive sizes, got {}", size);
  }
  const size_t kept = std::min<size_t>(self.size, size);
  KR_TRY(resize(thread, self, size));
  std::memset(self.data() + kept, 0, size - kept);
  return Ok;
}

Ref add_in_place(Thread& thread, ByteArray& self, Value other) {
  if (!is_run_of_bytes(other)) {
    return raise(thread, TypeError, "can't concat {!t} to {!t}", other, Value(self));
  }
  KR_TRY(extend(thread, self, other));
  return self;
}

Ref repeat_in_place_method(Thread& thread, ByteArray& self, Value times) {
  const size_t count = KR_TRY(repeat_count(thread, times));
  const size_t unit = self.size;
  if (unit != 0) {
    KR_TRY(count > kLongestText / unit ? no_memory(thread) : resize(thread, self, unit * count));
    repeat_in_place(self.data(), unit, self.size);
  }
  return self;
}

Ref repr(Thread& thread, ByteArray& self) {
  StrBuilder out;
  out.append(class_of(self).name);
  out.append("(");
  write_bytes_repr(out, self.view(), true);
  out.append(")");
  return out.finish(thread);
}

// Before protocol 3, pickles have no bytes.
Ref reduce(Thread& thread, ByteArray& self, std::optional<int64_t> protocol) {
  const Ref state = KR_TRY(call_method(thread, "__getstate__"_name, {self}));
  Ref arguments = world().empty_tuple;
  if (self.size != 0 && protocol.value_or(0) < 3) {
    const Ref text = KR_TRY(str_from_view(thread, TextView(self.view())));
    arguments = KR_TRY(make_tuple(thread, {text, "latin-1"_name}));
  } else if (self.size != 0) {
    arguments = KR_TRY(make_tuple(thread, {KR_TRY(make_bytes(thread, self.view()))}));
  }
  return make_tuple(thread, {class_of(self), arguments, state});
}

}  // namespace

RefTo<ByteArray> allocate_bytearray(Thread& thread, size_t size) {
  RefTo<ByteArray> array = KR_TRY(allocate<ByteArray>(thread));
  KR_TRY(resize(thread, *array, size));
  return array;
}

Ref make_bytearray(Thread& thread, std::string_view bytes) {
  RefTo<ByteArray> array = KR_TRY(allocate_bytearray(thread, bytes.size()));
  std::copy(bytes.begin(), bytes.end(), array->data());
  return array;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<ByteArray>(
      thread, "bytearray", "bytearray(source=b'', encoding, errors): a mutable sequence of bytes.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_MATCHES_SELF);
  publish(type);
  type.constructor("__new__(cls, /, *args, **kwargs)", [](Thread& thread, Value cls, Arguments) {
    return allocate_as<ByteArray>(thread, cls);
  });
  type.special("__init__(self, /, source=b'', encoding='utf-8', errors='strict')",
               named<initialize>);
  define_text_methods(type);
  define_byte_methods(type);

  type.attribute("__hash__", None);
  type.special("__repr__(self, /)", named<repr>);
  type.special("__str__(self, /)", named<repr>);
  type.special("__setitem__(self, key, value, /)", named<assign>);
  type.special("__delitem__(self, key, /)", [](Thread& thread, ByteArray& self, Value key) {
    return assign(thread, self, key, Absent);
  });
  type.sequence_operator("__iadd__(self, value, /)", named<add_in_place>);
  type.sequence_operator("__imul__(self, value, /)", named<repeat_in_place_method>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__reduce_ex__(self, proto=0, /)", named<reduce>);
  type.special("__sizeof__(self, /)", [](ByteArray& self) { return sizeof self + self.capacity; });
  type.method("__alloc__(self, /)", "Return how many bytes are allocated.",
              [](ByteArray& self) { return self.capacity; });

  type.method("append(self, item, /)", "Add a byte at the end.", named<append>);
  type.method("extend(self, iterable_of_ints, /)", "Add bytes at the end.", named<extend>);
  type.method("insert(self, index, item, /)", "Add a byte before index.", named<insert>);
  type.method("pop(self, index=-1, /)", "Take out the byte at index, and return it.", named<pop>);
  type.method("remove(self, value, /)", "Take out the first such byte.", named<remove_byte>);
  type.method("resize(self, size, /)", "Cut the array short, or lengthen it with zeros.",
              named<resize_with_zeros>);
  type.method("clear(self, /)", "Take out every byte.",
              [](Thread& thread, ByteArray& self) { return resize(thread, self, 0); });
  type.method("copy(self, /)", "Return a new bytearray with the same bytes.",
              [](Thread& thread, ByteArray& self) { return make_bytearray(thread, self.view()); });
  type.method("reverse(self, /)", "Reverse the order of the bytes, in place.",
              [](ByteArray& self) { std::reverse(self.data(), self.data() + self.size); });
}

}  // namespace krait
