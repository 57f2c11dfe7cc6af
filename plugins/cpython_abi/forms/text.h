// The contents of C's strs and bytes. Unlike Krait's, a str may be wider than its characters need.
#pragma once

#include "forms/form.h"

namespace krait::cpython {

inline constexpr Py_UCS4 kLastAscii = 0x7F;
inline constexpr Py_UCS4 kLastCharacter = 0x10FFFF;
inline constexpr size_t kBytesHeaderSize = offsetof(PyBytesObject, ob_sval);

KR_ALWAYS_INLINE KrCharacters characters_of(PyObject* str) {
  const PyASCIIObject& head = as<PyASCIIObject>(str);
  return {PyUnicode_DATA(str), static_cast<size_t>(head.length), head.state.kind};
}

inline char* bytes_storage(PyObject* bytes) {
  return reinterpret_cast<char*>(bytes) + kBytesHeaderSize;
}

inline std::string_view bytes_in(PyObject* bytes) {
  return {bytes_storage(bytes), static_cast<size_t>(Py_SIZE(bytes))};
}

// The size of a compact str; or SIZE_MAX, which no allocator grants, if there can be no such str.
constexpr size_t compact_str_size(size_t length, Py_UCS4 largest) {
  const size_t header =
      largest <= kLastAscii ? sizeof(PyASCIIObject) : sizeof(PyCompactUnicodeObject);
  return length < PY_SSIZE_T_MAX / 8 ? header + (length + 1) * width_for(largest) : SIZE_MAX;
}

// `allocate_str`, for the commonest kind.
KR_ALWAYS_INLINE PyObject* allocate_ascii(size_t length) {
  PyObject* const str = allocate_instance_of(PyUnicode_Type, compact_str_size(length, kLastAscii));
  if (str != nullptr) [[likely]] {
    PyASCIIObject& head = as<PyASCIIObject>(str);
    head.length = static_cast<Py_ssize_t>(length);
    head.hash = Str::kNoHash;
    head.state = {.kind = 1, .compact = 1, .ascii = 1};
    reinterpret_cast<char*>(&head + 1)[length] = '\0';
  }
  return str;
}

// The twin of an exact str that has none yet, borrowed from it. Null on failure. It may throw
// std::bad_alloc.
PyObject* pair_str(Thread& thread, Str& str);

// Most strs that C makes are of this kind. Krait shares those that are shorter still.
KR_ALWAYS_INLINE bool is_short_ascii(PyObject* object) {
  constexpr Py_ssize_t kLongest = 256;
  return PyUnicode_CheckExact(object) && PyUnicode_IS_COMPACT_ASCII(object) &&
         PyUnicode_GET_LENGTH(object) > 1 && PyUnicode_GET_LENGTH(object) <= kLongest;
}

KR_ALWAYS_INLINE Ref copy_short_ascii(Thread& thread, PyObject* object) {
  const auto length = static_cast<size_t>(PyUnicode_GET_LENGTH(object));
  RefTo<Str> str = KR_TRY(allocate_builtin<Str>(thread, *world().types[KR_KIND_STR], length + 1));
  str->length = length;
  std::memcpy(str->data(), &as<PyASCIIObject>(object) + 1, length);
  static_cast<char*>(str->data())[length] = '\0';
  return str;
}

// An exact bytes object whose contents are unwritten. Null, with no exception, if memory runs out.
PyObject* allocate_bytes(size_t size);

// Frees the UTF-8 that was made for a str, if any was.
void forget_utf8(PyObject* str);

}  // namespace krait::cpython
