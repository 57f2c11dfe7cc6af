// Indexing, slicing, adding, repeating, comparing and iterating text.
#include "containers/common.h"
#include "text/text.h"

namespace krait {
namespace {

struct StrIterator : SequenceIterator {};
struct AsciiIterator : SequenceIterator {};
struct BytesIterator : SequenceIterator {};
struct ByteArrayIterator : SequenceIterator {};

// Valid only until Python code runs.
KR_ALWAYS_INLINE TextView current_view(Value text) {
  if (text.is_str()) {
    return text.as<Str>();
  }
  return TextView(text.is_bytes() ? text.as<Bytes>().view() : text.as<ByteArray>().view());
}

KR_ALWAYS_INLINE Ref as_item(Thread& thread, Value text, uint32_t character) {
  return text.is_str() ? str_from_character(thread, character)
                       : Ref::adopt(Value::from_small_int(character));
}

Ref get_slice(Thread& thread, Value self, Value slice) {
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, slice, &bounds));
  Text text;
  text.load(self);
  const int64_t count = bounds.fit(static_cast<int64_t>(text.length));
  if (count == 0) {
    return text.part(thread, 0, 0);
  }
  if (bounds.step == 1) {
    return text.part(thread, bounds.start, bounds.start + count);
  }
  StrBuilder picked;
  picked.reserve(count);
  for (int64_t i = 0; i < count; ++i) {
    picked.append_character(text[bounds.start + i * bounds.step]);
  }
  return text.make(thread, picked);
}

Error raise_wrong_key(Thread& thread, Value self, Value key) {
  if (self.is_str()) {
    return raise(thread, TypeError, "string indices must be integers, not '{!t}'", key);
  }
  return raise(thread, TypeError, "{} indices must be integers or slices, not {!t}",
               self.is_bytes() ? "byte" : "bytearray", key);
}

Ref item_at(Thread& thread, Value self, Value key) {
  if (key.is<Slice>()) {
    return get_slice(thread, self, key);
  }
  if (!key.is_small_int() && !has_special(key, Special::Index)) {
    return raise_wrong_key(thread, self, key);
  }
  const int64_t position =
      key.is_small_int() ? key.small_int() : KR_TRY(to_size(thread, key, IndexError));
  const TextView text = current_view(self);
  const size_t index = position < 0 ? position + text.length : position;
  if (index >= text.length) [[unlikely]] {
    const char* name = self.is_bytes() ? "" : "bytearray ";
    return raise(thread, IndexError, "{}index out of range", self.is_str() ? "string " : name);
  }
  return as_item(thread, self, text[index]);
}

Ref concatenate(Thread& thread, Self self, Value other) {
  if (self->is_str()) {
    if (!other.is_str()) {
      return raise(thread, TypeError, "can only concatenate str (not \"{!t}\") to str", other);
    }
    return concatenate_strs(thread, {self->owner(), other});
  }
  if (!is_run_of_bytes(other)) {
    return raise(thread, TypeError, "can't concat {!t} to {!t}", other, self->owner());
  }
  const Buffer tail = KR_TRY(Buffer::of(thread, other));
  if (tail.size == 0) {
    return self->whole(thread);
  }
  if (self->empty() && self->owner().is_bytes() && other.is_exact<Bytes>()) {
    return other;
  }
  char* out = nullptr;
  Ref result = KR_TRY(self->make_blank(thread, self->length + tail.size, out));
  std::copy_n(tail.bytes().data(), tail.size, std::copy_n(self->data, self->length, out));
  return result;
}

Ref repeat(Thread& thread, Value self, Value times) {
  const size_t count = KR_TRY(repeat_count(thread, times));
  Text text;
  text.load(self);
  if (count <= 1 || text.empty()) {
    return text.part(thread, 0, count == 1 ? text.length : 0);
  }
  if (count > INT64_MAX / text.length) {
    if (self.is<ByteArray>()) {
      return no_memory(thread);
    }
    return raise(thread, OverflowError, "repeated {} too long",
                 self.is_str() ? "string is" : "bytes are");
  }
  char* out = nullptr;
  Ref result = KR_TRY(text.make_blank(thread, text.length * count, out));
  text.copy_to(out, text.width);
  repeat_in_place(out, text.bytes().size(), text.bytes().size() * count);
  return result;
}

Ref compare_text(Thread& thread, KrComparison comparison, Value self, Value other) {
  if (self == other) {
    return Value::from_bool(holds(comparison, 0, 0));
  }
  if (self.is_str()) {
    if (!other.is_str()) {
      return NotImplemented;
    }
    if (comparison == KR_EQUAL || comparison == KR_NOT_EQUAL) {
      return Value::from_bool(self.as<Str>().has_same_text(other.as<Str>()) ==
                              (comparison == KR_EQUAL));
    }
    return Value::from_bool(holds(comparison, order_of_strs(self.as<Str>(), other.as<Str>()), 0));
  }
  if (other.is_bytes()) {
    const int order = current_view(self).bytes().compare(other.as<Bytes>().view());
    return Value::from_bool(holds(comparison, order, 0));
  }
  if (self.is_bytes() || !is_bytes_like(other)) {
    return NotImplemented;
  }
  // A view with gaps lends no run of bytes, but can compare itself.
  Result<Buffer> buffer = Buffer::of(thread, other);
  if (!buffer.ok()) {
    const bool is_refusal = !is_raising(thread, OSError) && catch_exception(thread, Exception);
    return is_refusal ? Ref(NotImplemented) : Error{};
  }
  const int order = current_view(self).bytes().compare(buffer.value().bytes());
  return Value::from_bool(holds(comparison, order, 0));
}

template <class Iterator>
Ref start_iterator(Thread& thread, Value text) {
  RefTo<Iterator> iterator = KR_TRY(allocate<Iterator>(thread));
  iterator->sequence = text;
  return iterator;
}

Ref iterate(Thread& thread, Value self) {
  if (self.is_str()) {
    return self.as<Str>().is_ascii ? start_iterator<AsciiIterator>(thread, self)
                                   : start_iterator<StrIterator>(thread, self);
  }
  return self.is_bytes() ? start_iterator<BytesIterator>(thread, self)
                         : start_iterator<ByteArrayIterator>(thread, self);
}

Ref advance(Thread& thread, SequenceIterator& self) {
  if (self.sequence) {
    const TextView text = current_view(self.sequence);
    if (self.index < text.length) {
      return as_item(thread, self.sequence, text[self.index++]);
    }
    self.sequence.reset();
  }
  return Absent;
}

size_t full_length(const SequenceIterator& iterator) {
  return iterator.sequence ? current_view(iterator.sequence).length : 0;
}

Ref reduce(Thread& thread, SequenceIterator& self) {
  if (!self.sequence) {
    return reduce_to_builtin(thread, "iter"_name, {world().empty_tuple});
  }
  return reduce_to_builtin(thread, "iter"_name, {Ref(self.sequence)},
                           Value::from_small_int(static_cast<int64_t>(self.index)));
}

void define_iterator(const TypeBuilder& type) {
  type.iterator(named<advance>);
  type.special("__length_hint__(self, /)", [](SequenceIterator& self) {
    return full_length(self) - std::min(self.index, full_length(self));
  });
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__setstate__(self, state, /)", [](SequenceIterator& self, int64_t index) {
    self.index = std::min<size_t>(std::max<int64_t>(index, 0), full_length(self));
  });
}

}  // namespace

void define_sequence_methods(const TypeBuilder& type) {
  type.comparisons<compare_text>();
  type.special("__len__(self, /)", [](Value self) { return current_view(self).length; });
  type.special("__getitem__(self, key, /)", named<item_at>);
  type.special("__iter__(self, /)", named<iterate>);
  type.sequence_operator("__add__(self, value, /)", named<concatenate>);
  type.sequence_operator("__mul__(self, value, /)", named<repeat>);
  type.sequence_operator("__rmul__(self, value, /)", named<repeat>);
}

KR_AT_BOOT(thread) {
  define_iterator(define_type<StrIterator>(thread, "str_iterator", nullptr));
  define_iterator(define_type<AsciiIterator>(thread, "str_ascii_iterator", nullptr));
  define_iterator(define_type<BytesIterator>(thread, "bytes_iterator", nullptr));
  define_iterator(define_type<ByteArrayIterator>(thread, "bytearray_iterator", nullptr));
}

}  // namespace krait
