// Arrays to and from lists, bytes, text, files and pickles.
#include <algorithm>

#include "array.h"

namespace krait::array {
namespace {

// All of the list's items are added, or none.
Status append_list(Thread& thread, Array& self, Value list) {
  if (!list.is_list()) {
    return raise(thread, TypeError, "arg must be list");
  }
  const RefTo<Array> staged = KR_TRY(make_array(thread, self.item_type()));
  const size_t size = list_items(list).size();
  for (size_t i = 0; i < size; ++i) {
    KR_TRY(append_item(thread, *staged, Ref(list_items(list)[i])));
    if (list_items(list).size() != size) {
      return raise(thread, RuntimeError, "list changed size during iteration");
    }
  }
  return append_array(thread, self, *staged);
}

Status append_buffer(Thread& thread, Array& self, Buffer buffer) {
  if (buffer.item_size != 1) {
    return raise(thread, TypeError, "a bytes-like object is required");
  }
  return append_bytes(thread, self, buffer.bytes());
}

Status read_file(Thread& thread, Array& self, Value file, int64_t count) {
  if (count < 0) {
    return raise(thread, ValueError, "negative count");
  }
  if (count > INT64_MAX / self.item_type().size) {
    return no_memory(thread);
  }
  const size_t size = count * self.item_type().size;
  const Ref wanted = KR_TRY(make_unsigned(thread, size));
  const Ref data = KR_TRY(call_method(thread, "read"_name, {file, wanted}));
  if (!data.is_bytes()) {
    return raise(thread, TypeError, "read() didn't return bytes");
  }
  KR_TRY(append_bytes(thread, self, bytes_data(data)));
  if (bytes_data(data).size() != size) {
    return raise(thread, EOFError, "read() didn't return enough bytes");
  }
  return Ok;
}

// `write` may resize the array.
Status write_file(Thread& thread, Array& self, Value file) {
  constexpr size_t kBlockSize = 64 * 1024;
  const size_t size = self.bytes().size();
  for (size_t start = 0; start < std::min(size, self.bytes().size()); start += kBlockSize) {
    const Ref block = KR_TRY(make_bytes(thread, self.bytes().substr(start, kBlockSize)));
    KR_TRY(call_method(thread, "write"_name, {file, block}));
  }
  return Ok;
}

Status check_holds_text(Thread& thread, const Array& self, const char* method) {
  if (!self.item_type().holds_text()) {
    return raise(thread, ValueError, "{}() may only be called on unicode type arrays ('u' or 'w')",
                 method);
  }
  return Ok;
}

void swap_bytes(Array& self) {
  for (size_t i = 0; i < self.length(); ++i) {
    std::reverse(self.at(i), self.at(i + 1));
  }
}

Ref buffer_info(Thread& thread, Array& self) {
  const Ref address = KR_TRY(make_unsigned(thread, reinterpret_cast<uintptr_t>(self.data())));
  return make_tuple(thread, {address, Value::from_small_int(self.length())});
}

Ref decode(Thread& thread, std::string_view bytes, Value encoding) {
  const Ref data = KR_TRY(make_bytes(thread, bytes));
  return call_method(thread, "decode"_name, {data, encoding, "surrogatepass"_name});
}

// A pickle names how its bytes are laid out, so that any machine can read them. Formats 0 and 1 are
// bytes; the others come in pairs, little-endian first.
constexpr std::string_view kNumberFormats = "BbHHhhIIiiLLllffdd";
constexpr int64_t kFormatCount = kNumberFormats.size() + 4;

Ref decode_items(Thread& thread, int64_t format, std::string_view bytes) {
  if (static_cast<size_t>(format) >= kNumberFormats.size()) {
    const Value encodings[] = {"utf-16-le"_name, "utf-16-be"_name, "utf-32-le"_name,
                               "utf-32-be"_name};
    return decode(thread, bytes, encodings[format - kNumberFormats.size()]);
  }
  RefTo<Array> items = KR_TRY(make_array(thread, *find_item_type(kNumberFormats[format])));
  KR_TRY(append_bytes(thread, *items, bytes));
  if (format % 2 == 1) {
    swap_bytes(*items);
  }
  return items;
}

Ref reconstruct(Thread& thread, Value cls, Value code, int64_t format, Value data) {
  const ItemType* item_type =
      find_item_type(KR_TRY(to_character(thread, code, "_array_reconstructor() argument 2")));
  if (!cls.is_type()) {
    return raise(thread, TypeError, "first argument must be a type object, not {!t}", cls);
  }
  if (!is_subtype(cls, native_type<Array>)) {
    return raise(thread, TypeError, "{} is not a subtype of array.array", type_name(cls));
  }
  if (item_type == nullptr) {
    return raise(thread, ValueError, "second argument must be a valid type code");
  }
  if (format < 0 || format >= kFormatCount) {
    return raise(thread, ValueError, "third argument must be a valid machine format code.");
  }
  if (!data.is_bytes()) {
    return raise(thread, TypeError, "fourth argument should be bytes, not {!t}", data);
  }
  const Ref items = format == item_type->machine_format
                        ? Ref(data)
                        : KR_TRY(decode_items(thread, format, bytes_data(data)));
  // Ints keep their size, which may belong to another code here than where they were pickled.
  Ref actual_code = code;
  if (is_native<Array>(items) && format < find_item_type('f')->machine_format) {
    actual_code = KR_TRY(make_str(thread, kNumberFormats.substr(format, 1)));
  }
  return call_method(thread, "__new__"_name, {native_type<Array>, cls, actual_code, items});
}

Ref reduce(Thread& thread, Array& self, Value protocol) {
  if (!protocol.is_int()) {
    return raise(thread, TypeError, "__reduce_ex__ argument should be an integer");
  }
  const Ref attributes = KR_TRY(find_attribute(thread, self, "__dict__"_name));
  const Ref code = KR_TRY(make_str(thread, {&self.item_type().code, 1}));
  // Before protocol 3, bytes did not survive between Python's versions.
  if (KR_TRY(to_int64(thread, protocol)) < 3) {
    const Ref items = KR_TRY(to_list(thread, self));
    const Ref arguments = KR_TRY(make_tuple(thread, {code, items}));
    return make_tuple(thread, {type_of(self), arguments, attributes.or_else(None)});
  }
  const Ref module = KR_TRY(import_module(thread, "array"));
  const Ref function = KR_TRY(get_attribute(thread, module, "_array_reconstructor"_name));
  const Ref data = KR_TRY(make_bytes(thread, self.bytes()));
  const Value format = Value::from_small_int(self.item_type().machine_format);
  const Ref arguments = KR_TRY(make_tuple(thread, {type_of(self), code, format, data}));
  return make_tuple(thread, {function, arguments, attributes.or_else(None)});
}

}  // namespace

Status append_text(Thread& thread, Array& self, Value text) {
  if (!text.is_str()) {
    return raise(thread, TypeError, "fromunicode() argument must be str, not {!t}", text);
  }
  KR_TRY(check_holds_text(thread, self, "fromunicode"));
  const KrCharacters characters = str_characters(text);
  const size_t start = self.length();
  KR_TRY(resize(thread, self, start + characters.length));
  for (size_t i = 0; i < characters.length; ++i) {
    RawItem item = 0;
    std::memcpy(&item, static_cast<const char*>(characters.data) + i * characters.width,
                characters.width);
    self.store(start + i, item);
  }
  return Ok;
}

Ref to_text(Thread& thread, Array& self) {
  KR_TRY(check_holds_text(thread, self, "tounicode"));
  if (self.item_type().code == 'w') {
    const Ref data = KR_TRY(make_bytes(thread, self.bytes()));
    return call_method(thread, "decode"_name, {data, "utf-32-le"_name});
  }
  const auto* characters = reinterpret_cast<const uint32_t*>(self.bytes().data());
  for (size_t i = 0; i < self.length(); ++i) {
    KR_TRY(self.load(thread, i));  // which refuses what is no character
  }
  return str_from_characters(thread, {characters, self.length(), sizeof *characters});
}

Ref to_list(Thread& thread, Array& self) {
  Ref list = KR_TRY(make_list(thread, {}));
  for (size_t i = 0; i < self.length(); ++i) {
    KR_TRY(list_append(thread, list, KR_TRY(self.load(thread, i))));
  }
  return list;
}

void define_conversions(const ModuleBuilder& module, const TypeBuilder& type) {
  type.property("typecode", "The character that names the type of the items.",
                [](Array& self) { return std::string_view(&self.item_type().code, 1); });
  type.property("itemsize", "The bytes in one item.",
                [](Array& self) { return self.item_type().size; });
  type.method("fromlist(self, list, /)", "Add a list's items, or none if one does not fit.",
              named<append_list>);
  type.method("tolist(self, /)", "Return a list of the items.", named<to_list>);
  type.method("frombytes(self, buffer, /)", "Add items from their bytes in this machine's order.",
              named<append_buffer>);
  type.method("tobytes(self, /)", "Return the bytes of the items.",
              [](Thread& thread, Array& self) { return make_bytes(thread, self.bytes()); });
  type.method("fromunicode(self, ustr, /)", "Add a str's characters to an array of characters.",
              named<append_text>);
  type.method("tounicode(self, /)", "Return an array of characters as a str.", named<to_text>);
  type.method("fromfile(self, f, n, /)", "Read n items from a binary file, and add them.",
              named<read_file>);
  type.method("tofile(self, f, /)", "Write the items to a binary file.", named<write_file>);
  type.method("byteswap(self, /)", "Reverse the bytes of each item.", named<swap_bytes>);
  type.method("buffer_info(self, /)", "Return the address of the items, and their number.",
              named<buffer_info>);
  type.special("__sizeof__(self, /)", [](Array& self) {
    return sizeof self + self.storage->capacity * self.item_type().size;
  });
  type.special("__reduce_ex__(self, protocol, /)", named<reduce>);
  module.function("_array_reconstructor(arraytype, typecode, mformat_code, items, /)",
                  "Rebuild a pickled array.", named<reconstruct>);
}

}  // namespace krait::array
