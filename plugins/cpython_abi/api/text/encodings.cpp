// Encoding and decoding strs. Valid UTF-8, ASCII and Latin-1 are handled on the C structs. Anything
// else, and every error, is left to Krait's codecs.
#include <krait/utf8.h>

#include <optional>

#include "api/text/text.h"

using namespace krait;
using namespace krait::cpython;

namespace {

bool is_utf8(const char* encoding) {
  return encoding == nullptr || PyOS_mystricmp(encoding, "utf-8") == 0 ||
         PyOS_mystricmp(encoding, "utf8") == 0;
}

const char* or_strict(const char* errors) {
  return errors != nullptr ? errors : "strict";
}

PyObject* decode_in_krait(const char* data, Py_ssize_t size, const char* encoding,
                          const char* errors) {
  if (size < 0) {
    return fail_bad_call();
  }
  return api([&](Thread& thread) {
    return decode_bytes(thread, sized_text(data, size), encoding, or_strict(errors));
  });
}

PyObject* encode_in_krait(PyObject* str, const char* encoding, const char* errors) {
  if (!require_str(str)) {
    return nullptr;
  }
  return api([&](Thread& thread,
                 Value text) { return encode_str(thread, text, encoding, or_strict(errors)); },
             str);
}

// For the decoders of `_codecs` that take `final`.
PyObject* decode_partly(const char* decoder, const char* data, Py_ssize_t size, const char* errors,
                        Py_ssize_t* consumed) {
  return output_of(call_codecs(decoder, "y#zi", sized_text(data, size).data(), size, errors,
                               static_cast<int>(consumed == nullptr)),
                   consumed);
}

// ---- UTF-8 ----

// Calls `take(character)` for each. False at the first sequence that is not valid.
template <class Take>
KR_ALWAYS_INLINE bool read_characters(std::string_view bytes, Take take) {
  while (!bytes.empty()) {
    const auto lead = static_cast<uint8_t>(bytes[0]);
    const Utf8Sequence next = lead < 0x80 ? Utf8Sequence{lead, 1, nullptr} : read_utf8(bytes);
    if (next.problem != nullptr) [[unlikely]] {
      return false;
    }
    take(next.character);
    bytes.remove_prefix(next.size);
  }
  return true;
}

// Nothing if there is a surrogate.
std::optional<size_t> utf8_size_of(PyObject* str) {
  return with_span(characters_of(str), [](auto characters) {
    size_t size = 0;
    bool has_surrogate = false;
    for (const Py_UCS4 character : characters) {
      size += utf8_size(character);
      has_surrogate |= Py_UNICODE_IS_SURROGATE(character) != 0;
    }
    return has_surrogate ? std::nullopt : std::optional(size);
  });
}

void write_as_utf8(PyObject* str, char* out) {
  with_span(characters_of(str), [&](auto characters) {
    for (const Py_UCS4 character : characters) {
      out = write_utf8(out, character);
    }
  });
  *out = '\0';
}

PyObject* copy_to_bytes(PyObject* str) {
  return PyBytes_FromStringAndSize(static_cast<const char*>(PyUnicode_DATA(str)),
                                   PyUnicode_GET_LENGTH(str));
}

PyObject* encode_utf8(PyObject* str, const char* errors) {
  if (!require_str(str)) {
    return nullptr;
  }
  if (PyUnicode_IS_ASCII(str)) [[likely]] {
    return copy_to_bytes(str);
  }
  const std::optional<size_t> size = utf8_size_of(str);
  if (!size) {
    return encode_in_krait(str, "utf-8", errors);
  }
  PyObject* const bytes = PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(*size));
  if (bytes != nullptr) {
    write_as_utf8(str, bytes_storage(bytes));
  }
  return bytes;
}

[[gnu::noinline]] int remember_utf8(PyObject* str) {
  const std::optional<size_t> size = utf8_size_of(str);
  if (!size) {
    Py_XDECREF(encode_in_krait(str, "utf-8", "strict"));  // for its exception
    return -1;
  }
  auto* const text = static_cast<char*>(PyMem_Malloc(*size + 1));
  if (text == nullptr) {
    return fail_no_memory();
  }
  write_as_utf8(str, text);
  as<PyCompactUnicodeObject>(str).utf8 = text;
  as<PyCompactUnicodeObject>(str).utf8_length = static_cast<Py_ssize_t>(*size);
  return 0;
}

// ---- UTF-16 and UTF-32 ----

struct WideCodec {
  const char* marked;
  const char* little_endian;
  const char* big_endian;
  const char* decoder;
};

constexpr WideCodec kUtf16 = {"utf-16", "utf-16-le", "utf-16-be", "utf_16_ex_decode"};
constexpr WideCodec kUtf32 = {"utf-32", "utf-32-le", "utf-32-be", "utf_32_ex_decode"};

// An order of zero is replaced by what a mark says.
PyObject* decode_wide(const WideCodec& codec, const char* data, Py_ssize_t size, const char* errors,
                      int* order, Py_ssize_t* consumed) {
  if (consumed == nullptr && order == nullptr) {
    return decode_in_krait(data, size, codec.marked, errors);
  }
  if (consumed == nullptr && *order != 0) {
    return decode_in_krait(data, size, *order < 0 ? codec.little_endian : codec.big_endian, errors);
  }
  PyObject* const outcome =
      call_codecs(codec.decoder, "y#zii", sized_text(data, size).data(), size, errors,
                  order != nullptr ? *order : 0, static_cast<int>(consumed == nullptr));
  if (outcome != nullptr && order != nullptr) {
    *order = PyLong_AsInt(PyTuple_GET_ITEM(outcome, 2));
  }
  return output_of(outcome, consumed);
}

}  // namespace

PyObject* krait::cpython::output_of(PyObject* outcome, Py_ssize_t* consumed) {
  const Owned owned(outcome);
  if (outcome == nullptr) {
    return nullptr;
  }
  if (consumed != nullptr) {
    *consumed = PyLong_AsSsize_t(PyTuple_GET_ITEM(outcome, 1));
  }
  return Py_NewRef(PyTuple_GET_ITEM(outcome, 0));
}

// ---- UTF-8 ----

PyObject* PyUnicode_DecodeUTF8Stateful(const char* data, Py_ssize_t size, const char* errors,
                                       Py_ssize_t* consumed) {
  if (size < 0) [[unlikely]] {
    return fail_bad_call();
  }
  const std::string_view bytes = sized_text(data, size);
  const size_t prefix = ascii_prefix_length(bytes);
  if (prefix == bytes.size() && size > 1 && consumed == nullptr) [[likely]] {
    PyObject* const ascii = allocate_ascii(prefix);
    if (ascii == nullptr) [[unlikely]] {
      return fail_no_memory();
    }
    std::memcpy(&as<PyASCIIObject>(ascii) + 1, bytes.data(), prefix);
    return ascii;
  }
  size_t length = prefix;
  Py_UCS4 largest = 0;
  const bool is_valid = read_characters(bytes.substr(prefix), [&](Py_UCS4 character) {
    ++length;
    largest = std::max(largest, character);
  });
  if (!is_valid) [[unlikely]] {
    return consumed != nullptr ? decode_partly("utf_8_decode", data, size, errors, consumed)
                               : decode_in_krait(data, size, "utf-8", errors);
  }
  PyObject* const str = allocate_str(length, largest);
  if (str == nullptr) [[unlikely]] {
    return fail_no_memory();
  }
  copy_characters(str, 0, as_latin1(bytes.substr(0, prefix)));
  void* const out = PyUnicode_DATA(str);
  size_t position = prefix;
  read_characters(bytes.substr(prefix), [&](Py_UCS4 character) {
    store_character(out, width_for(largest), position++, character);
  });
  if (consumed != nullptr) {
    *consumed = size;
  }
  return str;
}

PyObject* PyUnicode_DecodeUTF8(const char* data, Py_ssize_t size, const char* errors) {
  return PyUnicode_DecodeUTF8Stateful(data, size, errors, nullptr);
}

PyObject* PyUnicode_FromStringAndSize(const char* data, Py_ssize_t size) {
  if (size < 0) [[unlikely]] {
    return fail(SystemError, "Negative size passed to PyUnicode_FromStringAndSize");
  }
  if (data == nullptr && size != 0) [[unlikely]] {
    return fail(SystemError,
                "NULL string with positive size with NULL passed to PyUnicode_FromStringAndSize");
  }
  return PyUnicode_DecodeUTF8(data, size, nullptr);
}

PyObject* PyUnicode_FromString(const char* text) {
  return PyUnicode_DecodeUTF8(text, static_cast<Py_ssize_t>(std::strlen(text)), nullptr);
}

const char* PyUnicode_AsUTF8AndSize(PyObject* str, Py_ssize_t* size) {
  Py_ssize_t unwanted = 0;
  Py_ssize_t& out = size != nullptr ? *size : unwanted;
  out = -1;
  if (!require_str(str)) [[unlikely]] {
    return nullptr;
  }
  if (PyUnicode_IS_ASCII(str)) [[likely]] {
    out = PyUnicode_GET_LENGTH(str);
    return static_cast<const char*>(PyUnicode_DATA(str));
  }
  const PyCompactUnicodeObject& cache = as<PyCompactUnicodeObject>(str);
  if (cache.utf8 == nullptr && remember_utf8(str) < 0) {
    return nullptr;
  }
  out = cache.utf8_length;
  return cache.utf8;
}

const char* PyUnicode_AsUTF8(PyObject* str) {
  return PyUnicode_AsUTF8AndSize(str, nullptr);
}

PyObject* PyUnicode_AsUTF8String(PyObject* str) {
  return encode_utf8(str, nullptr);
}

// ---- By name ----

const char* PyUnicode_GetDefaultEncoding() {
  return "utf-8";
}

PyObject* PyUnicode_Decode(const char* data, Py_ssize_t size, const char* encoding,
                           const char* errors) {
  return is_utf8(encoding) ? PyUnicode_DecodeUTF8(data, size, errors)
                           : decode_in_krait(data, size, encoding, errors);
}

PyObject* PyUnicode_FromEncodedObject(PyObject* object, const char* encoding, const char* errors) {
  if (object == nullptr) {
    return fail_bad_call();
  }
  if (PyBytes_Check(object)) {
    return PyUnicode_Decode(bytes_storage(object), Py_SIZE(object), encoding, errors);
  }
  if (PyUnicode_Check(object)) {
    return fail(TypeError, "decoding str is not supported");
  }
  Py_buffer view;
  if (PyObject_GetBuffer(object, &view, PyBUF_SIMPLE) < 0) {
    return fail(TypeError, "decoding to str: need a bytes-like object, {} found",
                type_name_of(object));
  }
  PyObject* const str = PyUnicode_Decode(static_cast<char*>(view.buf), view.len, encoding, errors);
  PyBuffer_Release(&view);
  return str;
}

PyObject* PyUnicode_AsEncodedString(PyObject* str, const char* encoding, const char* errors) {
  return is_utf8(encoding) ? encode_utf8(str, errors) : encode_in_krait(str, encoding, errors);
}

// ---- ASCII and Latin-1 ----

PyObject* PyUnicode_DecodeASCII(const char* data, Py_ssize_t size, const char* errors) {
  if (size >= 0 && std::cmp_equal(ascii_prefix_length(sized_text(data, size)), size)) [[likely]] {
    return new_str(as_latin1(sized_text(data, size)), kLastAscii);
  }
  return decode_in_krait(data, size, "ascii", errors);
}

PyObject* PyUnicode_DecodeLatin1(const char* data, Py_ssize_t size, const char* /*errors*/) {
  return PyUnicode_FromKindAndData(PyUnicode_1BYTE_KIND, data, size);
}

PyObject* PyUnicode_AsASCIIString(PyObject* str) {
  return PyUnicode_Check(str) && PyUnicode_IS_ASCII(str) ? copy_to_bytes(str)
                                                         : encode_in_krait(str, "ascii", nullptr);
}

PyObject* PyUnicode_AsLatin1String(PyObject* str) {
  return PyUnicode_Check(str) && PyUnicode_KIND(str) == 1
             ? copy_to_bytes(str)
             : encode_in_krait(str, "latin-1", nullptr);
}

// ---- The other forms of Unicode ----

#define KR_WIDE_CODEC(bits)                                                                      \
  PyObject* PyUnicode_DecodeUTF##bits##Stateful(                                                 \
      const char* data, Py_ssize_t size, const char* errors, int* order, Py_ssize_t* consumed) { \
    return decode_wide(kUtf##bits, data, size, errors, order, consumed);                         \
  }                                                                                              \
  PyObject* PyUnicode_DecodeUTF##bits(const char* data, Py_ssize_t size, const char* errors,     \
                                      int* order) {                                              \
    return decode_wide(kUtf##bits, data, size, errors, order, nullptr);                          \
  }                                                                                              \
  PyObject* PyUnicode_AsUTF##bits##String(PyObject* str) {                                       \
    return encode_in_krait(str, kUtf##bits.marked, nullptr);                                     \
  }
KR_WIDE_CODEC(16)
KR_WIDE_CODEC(32)
#undef KR_WIDE_CODEC

PyObject* PyUnicode_DecodeUTF7Stateful(const char* data, Py_ssize_t size, const char* errors,
                                       Py_ssize_t* consumed) {
  return decode_partly("utf_7_decode", data, size, errors, consumed);
}

PyObject* PyUnicode_DecodeUTF7(const char* data, Py_ssize_t size, const char* errors) {
  return PyUnicode_DecodeUTF7Stateful(data, size, errors, nullptr);
}

PyObject* PyUnicode_DecodeUnicodeEscape(const char* data, Py_ssize_t size, const char* errors) {
  return decode_partly("unicode_escape_decode", data, size, errors, nullptr);
}

PyObject* PyUnicode_DecodeRawUnicodeEscape(const char* data, Py_ssize_t size, const char* errors) {
  return decode_partly("raw_unicode_escape_decode", data, size, errors, nullptr);
}

PyObject* PyUnicode_AsUnicodeEscapeString(PyObject* str) {
  return require_str(str) ? output_of(call_codecs("unicode_escape_encode", "(O)", str)) : nullptr;
}

PyObject* PyUnicode_AsRawUnicodeEscapeString(PyObject* str) {
  return require_str(str) ? output_of(call_codecs("raw_unicode_escape_encode", "(O)", str))
                          : nullptr;
}
