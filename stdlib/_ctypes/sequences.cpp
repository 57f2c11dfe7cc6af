// Arrays and pointers.
#include <algorithm>

#include "ctypes.h"

namespace krait::ctypes {
namespace {

bool is_text(char code) {
  return code == 'c' || code == 'u';
}

char* item_at(Data& self, char* first, int64_t index) {
  return first + index * static_cast<int64_t>(find_info(self.info().element)->size);
}

// Characters are joined; any other items come in a list.
Ref load_run(Thread& thread, Data& self, char* first, const SliceBounds& bounds, int64_t count) {
  const Value element = self.info().element;
  const char code = code_of(element);
  std::string text;
  RefVector items;
  if (static_cast<uint64_t>(count) > items.max_size()) {
    return no_memory(thread);
  }
  is_text(code) ? text.reserve(count) : items.reserve(count);
  for (int64_t i = 0; i < count; ++i) {
    char* item = item_at(self, first, bounds.start + i * bounds.step);
    if (is_text(code)) {
      text.append(item, find_info(element)->size);
    } else {
      items.push_back(KR_TRY(load(thread, self, element, item)));
    }
  }
  if (!is_text(code)) {
    return make_list(thread, items);
  }
  return code == 'c' ? make_bytes(thread, text) : narrow(thread, text.data(), count);
}

Result<int64_t> to_position(Thread& thread, Value key, const char* complaint) {
  if (!KR_TRY(has_index(thread, key))) {
    return raise(thread, TypeError, complaint);
  }
  Result<int64_t> index = to_int64(thread, key);
  return index.ok() || !catch_exception(thread, OverflowError)
             ? index
             : raise(thread, IndexError, "cannot fit '{!t}' into an index-sized integer", key);
}

// ---- Arrays ----

// The descriptors, which only the classes of arrays of characters get.
Value value_property;
Value raw_property;

Result<char*> locate(Thread& thread, Data& self, int64_t index) {
  const auto length = static_cast<int64_t>(self.info().length);
  if (index < -length || index >= length) {
    return raise(thread, IndexError, "invalid index");
  }
  return item_at(self, self.memory, index < 0 ? index + length : index);
}

Ref get_from_array(Thread& thread, Data& self, Value key) {
  if (!key.has_kind(KR_KIND_SLICE)) {
    return load(
        thread, self, self.info().element,
        KR_TRY(locate(thread, self, KR_TRY(to_position(thread, key, "indices must be integers")))));
  }
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, key, &bounds));
  const int64_t count = bounds.fit(static_cast<int64_t>(self.info().length));
  return load_run(thread, self, self.memory, bounds, count);
}

Status set_at(Thread& thread, Data& self, int64_t index, Value value) {
  return store(thread, self, self.info().element, KR_TRY(locate(thread, self, index)), value);
}

Status set_in_array(Thread& thread, Data& self, Value key, Value value) {
  if (value.is_absent()) {
    return raise(thread, TypeError, "Array does not support item deletion");
  }
  if (!key.has_kind(KR_KIND_SLICE)) {
    return set_at(thread, self, KR_TRY(to_position(thread, key, "indices must be integer")), value);
  }
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, key, &bounds));
  const int64_t count = bounds.fit(static_cast<int64_t>(self.info().length));
  if (KR_TRY(length_of(thread, value)) != count) {
    return raise(thread, ValueError, "Can only assign sequence of same size");
  }
  for (int64_t i = 0; i < count; ++i) {
    const Ref item = KR_TRY(get_item(thread, value, Value::from_small_int(i)));
    KR_TRY(set_at(thread, self, bounds.start + i * bounds.step, item));
  }
  return Ok;
}

// `value` and `raw` exist only in arrays of these characters.
Result<char> text_code(Thread& thread, Data& self, std::string_view codes, const char* name) {
  const char code = code_of(self.info().element);
  if (codes.find(code) == std::string_view::npos) {
    return raise(thread, AttributeError, "'{!t}' object has no attribute '{}'", Value(self), name);
  }
  return code;
}

Status set_raw(Thread& thread, Data& self, Value value) {
  KR_TRY(text_code(thread, self, "c", "raw"));
  if (value.is_absent()) {
    return raise(thread, AttributeError, "cannot delete attribute");
  }
  const Buffer bytes = KR_TRY(Buffer::of(thread, value));
  if (bytes.size > self.size) {
    return raise(thread, ValueError, "byte string too long");
  }
  std::memmove(self.memory, bytes.data, bytes.size);
  return Ok;
}

Status take_text_properties(Thread& thread, Value root) {
  value_property = KR_TRY(get_attribute(thread, root, "value"_name)).leak();
  raw_property = KR_TRY(get_attribute(thread, root, "raw"_name)).leak();
  KR_TRY(set_attribute(thread, root, "value"_name, Absent));
  return set_attribute(thread, root, "raw"_name, Absent);
}

// ---- Pointers ----

Result<char*> target_of(Thread& thread, Data& self) {
  if (self.pointer() == nullptr || !self.info().element) {
    return raise(thread, ValueError, "NULL pointer access");
  }
  return self.pointer();
}

Status set_contents(Thread& thread, Data& self, Value target) {
  if (target.is_absent()) {
    return raise(thread, TypeError, "Pointer does not support item deletion");
  }
  const Value element = self.info().element;
  if (!element) {
    return raise(thread, TypeError, "Cannot create instance: has no _type_");
  }
  if (!has_type(target, element)) {
    return raise(thread, TypeError, "expected {} instead of {!t}", type_name(element), target);
  }
  self.pointer() = target.as<Data>().memory;
  return keep(thread, self, self.memory, target);
}

// A pointer has no length, so a slice must say where it ends.
Ref slice_pointer(Thread& thread, Data& self, Value slice) {
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, slice, &bounds));
  if (bounds.step < 0 && KR_TRY(get_attribute(thread, slice, "start"_name)).is_none()) {
    return raise(thread, ValueError, "slice start is required for step < 0");
  }
  if (KR_TRY(get_attribute(thread, slice, "stop"_name)).is_none()) {
    return raise(thread, ValueError, "slice stop is required");
  }
  const __int128_t span = (__int128_t{bounds.stop} - bounds.start) * (bounds.step > 0 ? 1 : -1);
  const auto count = static_cast<int64_t>(span > 0 ? (span - 1) / std::abs(bounds.step) + 1 : 0);
  return load_run(thread, self, count > 0 ? KR_TRY(target_of(thread, self)) : nullptr, bounds,
                  count);
}

Ref get_from_pointer(Thread& thread, Data& self, Value key) {
  if (key.has_kind(KR_KIND_SLICE)) {
    return slice_pointer(thread, self, key);
  }
  const int64_t index = KR_TRY(to_position(thread, key, "Pointer indices must be integer"));
  return load(thread, self, self.info().element,
              item_at(self, KR_TRY(target_of(thread, self)), index));
}

Status set_in_pointer(Thread& thread, Data& self, int64_t index, Value value) {
  if (value.is_absent()) {
    return raise(thread, TypeError, "Pointer does not support item deletion");
  }
  return store(thread, self, self.info().element,
               item_at(self, KR_TRY(target_of(thread, self)), index), value);
}

void make_generic(const TypeBuilder& type) {
  type.class_method("__class_getitem__(cls, item, /)", "Return the class with type arguments.",
                    named<make_generic_alias>);
}

}  // namespace

Ref load_text(Thread& thread, char code, const char* memory, size_t size) {
  if (code == 'c') {
    return make_bytes(thread, {memory, strnlen(memory, size)});
  }
  constexpr char kZero[sizeof(wchar_t)] = {};
  size_t length = 0;
  while (length < size / sizeof kZero &&
         std::memcmp(memory + length * sizeof kZero, kZero, sizeof kZero) != 0) {
    ++length;
  }
  return narrow(thread, memory, length);
}

// A zero follows the text, if there is room.
Status store_text(Thread& thread, char code, char* memory, size_t size, Value text) {
  if (text.is_absent()) {
    return raise(thread, TypeError, "can't delete attribute");
  }
  if (code == 'c' ? !text.is_bytes() : !text.is_str()) {
    return raise(thread, TypeError, "{} expected instead of {!t} instance",
                 code == 'c' ? "bytes" : "unicode string", text);
  }
  const std::wstring wide = code == 'c' ? L"" : str_to_wide(text);
  const size_t unit = code == 'c' ? 1 : sizeof(wchar_t);
  const std::string_view bytes =
      code == 'c'
          ? bytes_data(text)
          : std::string_view(reinterpret_cast<const char*>(wide.data()), wide.size() * unit);
  if (bytes.size() > size) {
    return raise(thread, ValueError, "{}string too long", code == 'c' ? "byte " : "");
  }
  std::memcpy(memory, bytes.data(), std::min(bytes.size() + unit, size));
  return Ok;
}

Status add_text_attributes(Thread& thread, Value cls, char code) {
  if (is_text(code) && KR_TRY(find_attribute(thread, cls, "value"_name)).is_absent()) {
    KR_TRY(set_attribute(thread, cls, "value"_name, value_property));
  }
  if (code == 'c' && KR_TRY(find_attribute(thread, cls, "raw"_name)).is_absent()) {
    KR_TRY(set_attribute(thread, cls, "raw"_name, raw_property));
  }
  return Ok;
}

void define_array(const TypeBuilder& type) {
  make_generic(type);
  type.special("__init__(self, /, *items, **ignored)",
               [](Thread& thread, Data& self, Arguments items) -> Status {
                 for (size_t i = 0; i < items.size(); ++i) {
                   KR_TRY(set_item(thread, self, Value::from_small_int(i), items[i]));
                 }
                 return Ok;
               });
  type.special("__len__(self, /)", [](Data& self) { return self.info().length; });
  type.special("__getitem__(self, key, /)", named<get_from_array>);
  type.special("__setitem__(self, key, value, /)", named<set_in_array>);
  type.special("__delitem__(self, key, /)", named<set_in_array>);
  type.property(
      "value", "The text of an array of characters, up to its first zero.",
      [](Thread& thread, Data& self) -> Ref {
        return load_text(thread, KR_TRY(text_code(thread, self, "cu", "value")), self.memory,
                         self.size);
      },
      [](Thread& thread, Data& self, Value text) -> Status {
        return store_text(thread, KR_TRY(text_code(thread, self, "cu", "value")), self.memory,
                          self.size, text);
      });
  type.property(
      "raw", "All the bytes of an array of c_char.",
      [](Thread& thread, Data& self) -> Ref {
        KR_TRY(text_code(thread, self, "c", "raw"));
        return make_bytes(thread, {self.memory, self.size});
      },
      named<set_raw>);
  if (!is_raising(type.thread())) {
    (void)take_text_properties(type.thread(), type.owner());
  }
}

void define_pointer(const TypeBuilder& type) {
  make_generic(type);
  type.special("__init__(self, target=<unrepresentable>, /)",
               [](Thread& thread, Data& self, Value target) {
                 return target.is_absent() && self.info().element
                            ? Ok
                            : set_contents(thread, self, target.or_else(None));
               });
  type.special("__bool__(self, /)", [](Data& self) { return self.pointer() != nullptr; });
  type.special("__getitem__(self, key, /)", named<get_from_pointer>);
  type.special("__setitem__(self, key, value, /)", named<set_in_pointer>);
  type.special("__delitem__(self, key, /)", named<set_in_pointer>);
  type.property(
      "contents", "The instance that it points to.",
      [](Thread& thread, Data& self) -> Ref {
        return make_view(thread, self.info().element, KR_TRY(target_of(thread, self)), self);
      },
      named<set_contents>);
}

}  // namespace krait::ctypes
