// Text as the system has it: wide characters, the locale's encoding, and the names of files.
#include <krait/locale_text.h>
#include <krait/system.h>

#include "api/services/services.h"
#include "api/text/text.h"

using namespace krait;
using namespace krait::cpython;

namespace {

static_assert(sizeof(wchar_t) == sizeof(Py_UCS4));

bool has_null(PyObject* str) {
  return PyUnicode_FindChar(str, 0, 0, PY_SSIZE_T_MAX, 1) >= 0;
}

bool is_escaped_byte(wchar_t character) {
  return character >= 0xDC80 && character <= 0xDCFF;
}

// The locale's codec knows only two error handlers.
Result<bool> escapes_bytes(Thread& thread, const char* errors) {
  const std::string_view name = errors != nullptr ? errors : "strict";
  if (name != "strict" && name != "surrogateescape") {
    return raise(thread, ValueError, "unsupported error handler");
  }
  return name != "strict";
}

Error raise_locale_error(Thread& thread, KrBuiltinException type, Value input, int64_t position,
                         Value reason) {
  const Ref error = KR_TRY(call(thread, builtin_exception(type),
                                {"locale"_name, input, Value::from_small_int(position),
                                 Value::from_small_int(position + 1), reason}));
  raise_exception(thread, error);
  return {};
}

// A zero follows the text.
Ref decode_by_locale(Thread& thread, std::string_view text, const char* errors) {
  if (!KR_TRY(escapes_bytes(thread, errors))) {
    std::wstring scratch(text.size() + 1, L'\0');
    std::mbstate_t state{};
    const char* stop = text.data();
    if (std::mbsrtowcs(scratch.data(), &stop, scratch.size(), &state) == SIZE_MAX) {
      return raise_locale_error(thread, UnicodeDecodeError, KR_TRY(make_bytes(thread, text)),
                                stop - text.data(), "decoding error"_name);
    }
  }
  return decode_locale_text(thread, text);
}

Ref encode_by_locale(Thread& thread, Value str, const char* errors) {
  const bool escapes = KR_TRY(escapes_bytes(thread, errors));
  std::string bytes;
  std::mbstate_t state{};
  int64_t position = 0;
  for (const wchar_t character : str_to_wide(str)) {
    char encoded[MB_LEN_MAX];
    if (escapes && is_escaped_byte(character)) {
      bytes += static_cast<char>(character);
    } else if (const size_t size = std::wcrtomb(encoded, character, &state); size != SIZE_MAX) {
      bytes.append(encoded, size);
    } else {
      return raise_locale_error(thread, UnicodeEncodeError, str, position, "encoding error"_name);
    }
    ++position;
  }
  return make_bytes(thread, bytes);
}

Ref path_as_bytes(Thread& thread, Value path) {
  return KR_TRY(SystemText::of(thread, path)).bytes;
}

// The end of a converter for PyArg_Parse, which calls it again with null to undo its work.
int finish_conversion(PyObject* result, void* address) {
  if (result == nullptr) {
    return 0;
  }
  *static_cast<PyObject**>(address) = result;
  return Py_CLEANUP_SUPPORTED;
}

int undo_conversion(void* address) {
  Py_CLEAR(*static_cast<PyObject**>(address));
  return 1;
}

// For a function that may be called without the GIL, and that raises nothing.
template <class Body>
auto quietly_with_gil(Body body) {
  const PyGILState_STATE before = PyGILState_Ensure();
  const auto result = [&] {
    const KeptException kept;
    return body();
  }();
  PyGILState_Release(before);
  return result;
}

}  // namespace

// ---- Wide characters ----

PyObject* PyUnicode_FromWideChar(const wchar_t* text, Py_ssize_t length) {
  if ((text == nullptr && length != 0) || length < -1) {
    return fail_bad_call();
  }
  if (length > PY_SSIZE_T_MAX / Py_ssize_t{sizeof(wchar_t)}) {
    return fail_no_memory();
  }
  const KrCharacters characters = {
      text, length == -1 ? std::wcslen(text) : static_cast<size_t>(length), sizeof(wchar_t)};
  const Py_UCS4 bound = bound_of(characters);
  if (bound > kLastCharacter) {
    return PyErr_Format(PyExc_ValueError, "character U+%x is not in range [U+0000; U+10ffff]",
                        bound);
  }
  return new_str(characters, bound);
}

Py_ssize_t PyUnicode_AsWideChar(PyObject* str, wchar_t* out, Py_ssize_t room) {
  if (str == nullptr) {
    return fail_bad_call();
  }
  if (!require_str(str)) {
    return -1;
  }
  const Py_ssize_t length = PyUnicode_GET_LENGTH(str);
  if (out == nullptr) {
    return length + 1;
  }
  // A zero follows the characters, and is copied if there is room.
  with_span(part_of(characters_of(str), 0, std::min(length + 1, room)),
            [&](auto characters) { std::ranges::copy(characters, out); });
  return std::min(length, room);
}

wchar_t* PyUnicode_AsWideCharString(PyObject* str, Py_ssize_t* length) {
  if (str == nullptr) {
    return fail_bad_call();
  }
  if (!require_str(str)) {
    return nullptr;
  }
  if (length != nullptr) {
    *length = PyUnicode_GET_LENGTH(str);
  } else if (has_null(str)) {
    return fail(ValueError, "embedded null character");
  }
  return reinterpret_cast<wchar_t*>(PyUnicode_AsUCS4Copy(str));
}

// ---- The locale ----

PyObject* PyUnicode_DecodeLocaleAndSize(const char* text, Py_ssize_t size, const char* errors) {
  if (std::cmp_not_equal(std::strlen(text), size)) {
    return fail(ValueError, "embedded null byte");
  }
  return PyUnicode_DecodeLocale(text, errors);
}

PyObject* PyUnicode_DecodeLocale(const char* text, const char* errors) {
  return api([&](Thread& thread) { return decode_by_locale(thread, text, errors); });
}

PyObject* PyUnicode_EncodeLocale(PyObject* str, const char* errors) {
  if (!require_str(str)) {
    return nullptr;
  }
  if (has_null(str)) {
    return fail(ValueError, "embedded null character");
  }
  return api([&](Thread& thread, Value text) { return encode_by_locale(thread, text, errors); },
             str);
}

// ---- The names of files ----

PyObject* PyUnicode_DecodeFSDefaultAndSize(const char* text, Py_ssize_t size) {
  return PyUnicode_DecodeUTF8(text, size, "surrogateescape");
}

PyObject* PyUnicode_DecodeFSDefault(const char* text) {
  return PyUnicode_DecodeFSDefaultAndSize(text, static_cast<Py_ssize_t>(std::strlen(text)));
}

PyObject* PyUnicode_EncodeFSDefault(PyObject* str) {
  return PyUnicode_AsEncodedString(str, "utf-8", "surrogateescape");
}

// Despite their names, these two use the encoding of file names.
wchar_t* Py_DecodeLocale(const char* text, size_t* length) {
  wchar_t* const wide = quietly_with_gil([&] {
    const Owned str(PyUnicode_DecodeFSDefault(text));
    return str != nullptr ? PyUnicode_AsWideCharString(str, nullptr) : nullptr;
  });
  if (length != nullptr) {
    *length = wide != nullptr ? std::wcslen(wide) : SIZE_MAX;
  }
  return wide;
}

char* Py_EncodeLocale(const wchar_t* text, size_t* error_position) {
  Py_ssize_t position = -1;
  char* const encoded = quietly_with_gil([&] {
    const Owned str(PyUnicode_FromWideChar(text, -1));
    const Owned bytes(str != nullptr ? PyUnicode_EncodeFSDefault(str) : nullptr);
    if (PyErr_ExceptionMatches(PyExc_UnicodeEncodeError) != 0) {
      PyUnicodeEncodeError_GetStart(Owned(PyErr_GetRaisedException()), &position);
    }
    return bytes != nullptr ? strdup(bytes_storage(bytes)) : nullptr;  // PyMem_Free is `free`
  });
  if (error_position != nullptr) {
    *error_position = position;
  }
  return encoded;
}

int PyUnicode_FSConverter(PyObject* object, void* address) {
  return object != nullptr ? finish_conversion(api(path_as_bytes, object), address)
                           : undo_conversion(address);
}

int PyUnicode_FSDecoder(PyObject* object, void* address) {
  if (object == nullptr) {
    return undo_conversion(address);
  }
  Owned path(api(to_path, object));
  if (path != nullptr && PyBytes_Check(path.get())) {
    path = Owned(PyUnicode_DecodeFSDefaultAndSize(bytes_storage(path), Py_SIZE(path.get())));
  }
  if (path != nullptr && has_null(path)) {
    fail(ValueError, "embedded null character");
    return 0;
  }
  return finish_conversion(path.leak(), address);
}
