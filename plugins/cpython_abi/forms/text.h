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

// An exact bytes object whose contents are unwritten. Null, with no exception, if memory runs out.
PyObject* allocate_bytes(size_t size);

// Frees the UTF-8 that was made for a str, if any was.
void forget_utf8(PyObject* str);

}  // namespace krait::cpython
