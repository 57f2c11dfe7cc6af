// The C values that have a one-letter code: numbers, characters and untyped pointers.
#include <algorithm>
#include <cstdio>
#include <cwchar>

#include "ctypes.h"

namespace krait::ctypes {
namespace {

template <class T>
T read(const char* memory) {
  T value;
  std::memcpy(&value, memory, sizeof value);
  return value;
}

template <class T>
Ref write(char* memory, T value) {
  std::memcpy(memory, &value, sizeof value);
  return None;
}

bool is_among(char code, std::string_view codes) {
  return codes.find(code) != std::string_view::npos;
}

// Each half of a complex number is swapped on its own.
void copy_in_order(char code, bool is_swapped, const char* from, char* to) {
  const size_t size = simple_type(code)->size;
  const size_t unit = is_among(code, "FD") ? size / 2 : size;
  std::copy_n(from, size, to);
  for (size_t start = 0; is_swapped && start < size; start += unit) {
    std::reverse(to + start, to + start + unit);
  }
}

// The SDK has no view of a complex number, so these go through the class.
template <class T>
Ref load_complex(Thread& thread, const char* memory) {
  const Ref real = KR_TRY(make_float(thread, static_cast<double>(read<T>(memory))));
  const Ref imaginary =
      KR_TRY(make_float(thread, static_cast<double>(read<T>(memory + sizeof(T)))));
  return call(thread, builtin_type(KR_KIND_COMPLEX), {real, imaginary});
}

template <class T>
Ref store_complex(Thread& thread, char* memory, Value value) {
  const Ref number =
      KR_TRY(call_method(thread, "from_number"_name, {builtin_type(KR_KIND_COMPLEX), value}));
  write<T>(memory, KR_TRY(to_double(thread, KR_TRY(get_attribute(thread, number, "real"_name)))));
  return write<T>(memory + sizeof(T),
                  KR_TRY(to_double(thread, KR_TRY(get_attribute(thread, number, "imag"_name)))));
}

Ref load_pointer(Thread& thread, char code, const char* pointer) {
  if (pointer == nullptr) {
    return code == 'O' ? raise(thread, ValueError, "PyObject is NULL") : Ref(None);
  }
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  switch (code) {
    case 'z':
      return make_bytes(thread, pointer);
    case 'Z':
      return narrow(thread, pointer, std::wcslen(reinterpret_cast<const wchar_t*>(pointer)));
    case 'O':
      return Value::from_bits(address);
    default:
      return make_unsigned(thread, address);
  }
}

Ref store_pointer(Thread& thread, char code, char* memory, Value value) {
  if (value.is_none() || value.is_int()) {
    return write<uint64_t>(memory, value.is_none() ? 0 : KR_TRY(to_bits(thread, value)));
  }
  Ref text;
  if (code == 'z' && value.is_bytes()) {
    text = value;
  } else if (code == 'Z' && value.is_str()) {
    const std::wstring wide = str_to_wide(value);
    text = KR_TRY(make_bytes(
        thread, {reinterpret_cast<const char*>(wide.data()), (wide.size() + 1) * sizeof(wchar_t)}));
  } else if (code == 'P') {
    return raise(thread, TypeError, "cannot be converted to pointer");
  } else {
    return raise(thread, TypeError, "{} or integer address expected instead of {!t} instance",
                 code == 'z' ? "bytes" : "unicode string", value);
  }
  write(memory, bytes_data(text).data());
  return text;
}

Ref store_byte(Thread& thread, char* memory, Value value) {
  constexpr const char* kExpected =
      "one character bytes, bytearray, or an integer in range(256) expected";
  if (value.is_bytes() || value.has_kind(KR_KIND_BYTEARRAY)) {
    const Buffer buffer = KR_TRY(Buffer::of(thread, value));
    return buffer.size == 1 ? write(memory, buffer.bytes()[0])
                            : raise(thread, TypeError, "{}, not {} of length {}", kExpected,
                                    value.is_bytes() ? "bytes" : "bytearray", buffer.size);
  }
  if (!value.is_int()) {
    return raise(thread, TypeError, "{}, not {!t}", kExpected, value);
  }
  const Ref number = KR_TRY(to_index(thread, value));
  if (!number.is_small_int() || number.small_int() < 0 || number.small_int() > UINT8_MAX) {
    return raise(thread, TypeError, "integer not in range(256)");
  }
  return write(memory, static_cast<char>(number.small_int()));
}

Ref store_wide_character(Thread& thread, char* memory, Value value) {
  if (!value.is_str()) {
    return raise(thread, TypeError, "a unicode character expected, not instance of {!t}", value);
  }
  const std::wstring wide = str_to_wide(value);
  return wide.size() == 1
             ? write(memory, wide[0])
             : raise(thread, TypeError, "a unicode character expected, not a string of length {}",
                     wide.size());
}

Ref store_native(Thread& thread, char code, char* memory, Value value) {
  switch (code) {
    case 'c':
      return store_byte(thread, memory, value);
    case 'u':
      return store_wide_character(thread, memory, value);
    case '?':
      return write<bool>(memory, KR_TRY(is_true(thread, value)));
    case 'v':
      return write<int16_t>(memory, KR_TRY(is_true(thread, value)) ? -1 : 0);
    case 'f':
      return write(memory, static_cast<float>(KR_TRY(to_double(thread, value))));
    case 'd':
      return write<double>(memory, KR_TRY(to_double(thread, value)));
    case 'g':
      return write<long double>(memory, KR_TRY(to_double(thread, value)));
    case 'F':
      return store_complex<float>(thread, memory, value);
    case 'D':
      return store_complex<double>(thread, memory, value);
    case 'G':
      return store_complex<long double>(thread, memory, value);
    case 'O':
      write(memory, value.bits);
      return value;
    case 'z':
    case 'Z':
    case 'P':
      return store_pointer(thread, code, memory, value);
    default:
      return write(memory, KR_TRY(to_bits(thread, value)));
  }
}

Ref get_value(Thread& thread, Data& self) {
  return load_simple(thread, self.info().code, self.info().is_swapped, self.memory);
}

Status set_value(Thread& thread, Data& self, Value value) {
  if (value.is_absent()) {
    return raise(thread, TypeError, "can't delete attribute");
  }
  const TypeInfo& info = self.info();
  return keep(thread, self, self.memory,
              KR_TRY(store_simple(thread, info.code, info.is_swapped, self.memory, value)));
}

Ref represent(Thread& thread, Data& self) {
  if (is_fundamental(type_of(self))) {
    return format(thread, "{!t}({!r})", Value(self), KR_TRY(get_value(thread, self)));
  }
  return represent_plainly(thread, self);
}

}  // namespace

Ref represent_plainly(Thread& thread, Data& self) {
  const Ref address = KR_TRY(format_value(thread, KR_TRY(make_address(thread, &self)), "#x"_name));
  return format(thread, "<{!t} object at {}>", Value(self), address);
}

ffi_type* simple_type(char code) {
  const std::pair<std::string_view, ffi_type*> types[] = {
      {"cb", &ffi_type_sint8},         {"B?", &ffi_type_uint8},
      {"hv", &ffi_type_sint16},        {"H", &ffi_type_uint16},
      {"iu", &ffi_type_sint32},        {"I", &ffi_type_uint32},
      {"lq", &ffi_type_sint64},        {"LQ", &ffi_type_uint64},
      {"f", &ffi_type_float},          {"d", &ffi_type_double},
      {"g", &ffi_type_longdouble},     {"F", &ffi_type_complex_float},
      {"D", &ffi_type_complex_double}, {"G", &ffi_type_complex_longdouble},
      {"zZPO", &ffi_type_pointer}};
  for (const auto& entry : types) {
    if (is_among(code, entry.first)) {
      return entry.second;
    }
  }
  return nullptr;
}

Ref load_simple(Thread& thread, char code, bool is_swapped, const char* memory) {
  const size_t size = simple_type(code)->size;
  char bytes[kLargestSimple]{};
  copy_in_order(code, is_swapped, memory, bytes);
  switch (code) {
    case 'c':
      return make_bytes(thread, {bytes, 1});
    case 'u':
      return narrow(thread, bytes, 1);
    case '?':
    case 'v':
      return Value::from_bool(read<uint16_t>(bytes) != 0);
    case 'f':
      return make_float(thread, read<float>(bytes));
    case 'd':
      return make_float(thread, read<double>(bytes));
    case 'g':
      return make_float(thread, static_cast<double>(read<long double>(bytes)));
    case 'F':
      return load_complex<float>(thread, bytes);
    case 'D':
      return load_complex<double>(thread, bytes);
    case 'G':
      return load_complex<long double>(thread, bytes);
    default:
      break;
  }
  if (is_among(code, "zZPO")) {
    return load_pointer(thread, code, read<const char*>(bytes));
  }
  const size_t unused = 64 - 8 * size;
  return is_among(code, "bhilq")
             ? make_int(thread, static_cast<int64_t>(read<uint64_t>(bytes) << unused) >> unused)
             : make_unsigned(thread, read<uint64_t>(bytes));
}

Ref store_simple(Thread& thread, char code, bool is_swapped, char* memory, Value value) {
  char bytes[kLargestSimple]{};
  Ref needed = KR_TRY(store_native(thread, code, bytes, value));
  copy_in_order(code, is_swapped, bytes, memory);
  return needed;
}

Result<uint64_t> to_bits(Thread& thread, Value value) {
  const Ref integer = KR_TRY(to_index(thread, value));
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(integer, &scratch);
  const uint64_t magnitude = limbs.count == 0 ? 0 : limbs.data[0];
  return limbs.negative ? -magnitude : magnitude;
}

Ref narrow(Thread& thread, const char* memory, size_t length) {
  std::vector<uint32_t> characters(length);
  for (size_t i = 0; i < length; ++i) {
    characters[i] = read<uint32_t>(memory + i * sizeof(wchar_t));
    if (characters[i] > 0x10FFFF) {
      char digits[sizeof "ffffffff"];
      std::snprintf(digits, sizeof digits, "%x", characters[i]);
      return raise(thread, ValueError, "character U+{} is not in range [U+0000; U+10ffff]", digits);
    }
  }
  return length == 0 ? make_str(thread, "")
                     : str_from_characters(thread, {characters.data(), length, sizeof(uint32_t)});
}

void define_simple(const TypeBuilder& type) {
  type.special("__init__(self, value=<unrepresentable>, /, **ignored)",
               [](Thread& thread, Data& self, Value value) {
                 return value.is_absent() ? Ok : set_value(thread, self, value);
               });
  type.special("__repr__(self, /)", named<represent>);
  type.special("__bool__(self, /)", [](Data& self) {
    return std::any_of(self.memory, self.memory + self.size, [](char byte) { return byte != 0; });
  });
  type.special("__ctypes_from_outparam__(self, /)", [](Thread& thread, Data& self) {
    return is_fundamental(type_of(self)) ? get_value(thread, self) : Ref(self);
  });
  type.property("value", "The C value, as a Python one.", named<get_value>, named<set_value>);
}

}  // namespace krait::ctypes
