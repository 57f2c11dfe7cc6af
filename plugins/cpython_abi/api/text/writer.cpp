// PyUnicodeWriter. A call that fails adds nothing.
#include "api/text/writer.h"

#include <krait/utf8.h>

using namespace krait;
using namespace krait::cpython;

int PyUnicodeWriter::append_new(PyObject* str) {
  if (str == nullptr) {
    return -1;
  }
  text.append(characters_of(str));
  Py_DECREF(str);
  return 0;
}

bool PyUnicodeWriter::view(KrCharacters& out) const {
  Result<KrCharacters> characters = text.view(running_thread());
  if (!characters.ok()) {
    pass_error_to_c(running_thread());
  }
  out = characters.value();
  return characters.ok();
}

PyObject* PyUnicodeWriter::finish() const {
  KrCharacters characters;
  return view(characters) ? new_str(characters) : nullptr;
}

PyUnicodeWriter* PyUnicodeWriter_Create(Py_ssize_t length) {
  if (length < 0) {
    return fail(ValueError, "length must be positive");
  }
  auto* const writer = new (std::nothrow) PyUnicodeWriter;
  if (writer == nullptr) {
    return fail_no_memory();
  }
  writer->text.reserve(length);
  return writer;
}

void PyUnicodeWriter_Discard(PyUnicodeWriter* writer) {
  delete writer;
}

PyObject* PyUnicodeWriter_Finish(PyUnicodeWriter* writer) {
  return std::unique_ptr<PyUnicodeWriter>(writer)->finish();
}

int PyUnicodeWriter_WriteChar(PyUnicodeWriter* writer, Py_UCS4 character) {
  if (character > kLastCharacter) {
    return fail(ValueError, "character must be in range(0x110000)");
  }
  writer->text.append_character(character);
  return 0;
}

int PyUnicodeWriter_DecodeUTF8Stateful(PyUnicodeWriter* writer, const char* text, Py_ssize_t size,
                                       const char* errors, Py_ssize_t* consumed) {
  const std::string_view bytes = size < 0 ? text : sized_text(text, size);
  const bool is_ascii = ascii_prefix_length(bytes) == bytes.size();
  if (consumed != nullptr) {
    *consumed = is_ascii ? std::ssize(bytes) : 0;
  }
  if (is_ascii) [[likely]] {
    writer->text.append(as_latin1(bytes));
    return 0;
  }
  return writer->append_new(
      PyUnicode_DecodeUTF8Stateful(text, std::ssize(bytes), errors, consumed));
}

int PyUnicodeWriter_WriteUTF8(PyUnicodeWriter* writer, const char* text, Py_ssize_t size) {
  return PyUnicodeWriter_DecodeUTF8Stateful(writer, text, size, nullptr, nullptr);
}

int PyUnicodeWriter_WriteASCII(PyUnicodeWriter* writer, const char* text, Py_ssize_t size) {
  writer->text.append(as_latin1(size < 0 ? text : sized_text(text, size)));
  return 0;
}

int PyUnicodeWriter_WriteWideChar(PyUnicodeWriter* writer, const wchar_t* text, Py_ssize_t length) {
  return writer->append_new(PyUnicode_FromWideChar(text, std::max<Py_ssize_t>(length, -1)));
}

int PyUnicodeWriter_WriteUCS4(PyUnicodeWriter* writer, Py_UCS4* text, Py_ssize_t length) {
  return writer->append_new(PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text, length));
}

int PyUnicodeWriter_WriteStr(PyUnicodeWriter* writer, PyObject* object) {
  return writer->append_new(PyObject_Str(object));
}

int PyUnicodeWriter_WriteRepr(PyUnicodeWriter* writer, PyObject* object) {
  return writer->append_new(PyObject_Repr(object));
}

int PyUnicodeWriter_WriteSubstring(PyUnicodeWriter* writer, PyObject* str, Py_ssize_t start,
                                   Py_ssize_t end) {
  if (!PyUnicode_Check(str)) {
    return fail(TypeError, "expect str, not {}", type_name_of(str));
  }
  if (start < 0 || start > end) {
    return fail(ValueError, "invalid start argument");
  }
  if (end > PyUnicode_GET_LENGTH(str)) {
    return fail(ValueError, "invalid end argument");
  }
  writer->text.append(part_of(characters_of(str), start, end - start));
  return 0;
}

int PyUnicodeWriter_Format(PyUnicodeWriter* writer, const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  PyObject* const str = PyUnicode_FromFormatV(pattern, arguments);
  va_end(arguments);
  return writer->append_new(str);
}
