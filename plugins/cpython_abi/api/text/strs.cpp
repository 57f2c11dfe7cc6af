// Making strs from characters, interning them and reading them.
#include <krait/utf8.h>

#include "api/text/text.h"

namespace krait::cpython {

Py_UCS4 bound_of(KrCharacters text) {
  if (text.width == 1) [[likely]] {
    return ascii_prefix_length(as_bytes(text)) == text.length ? kLastAscii : 0xFF;
  }
  return with_span(text, [](auto characters) -> Py_UCS4 {
    return characters.empty() ? 0 : std::ranges::max(characters);
  });
}

void copy_characters(PyObject* to, size_t start, KrCharacters text) {
  const uint32_t width = PyUnicode_KIND(to);
  void* const out = static_cast<char*>(PyUnicode_DATA(to)) + start * width;
  if (text.length == 0) {
    return;
  }
  if (width == text.width) [[likely]] {
    std::memmove(out, text.data, text.length * width);
    return;
  }
  with_span(text, [&](auto characters) {
    if (width == 1) {
      std::ranges::copy(characters, static_cast<Py_UCS1*>(out));
    } else if (width == 2) {
      std::ranges::copy(characters, static_cast<Py_UCS2*>(out));
    } else {
      std::ranges::copy(characters, static_cast<Py_UCS4*>(out));
    }
  });
}

PyObject* new_str(KrCharacters text, Py_UCS4 bound) {
  if (text.length == 1 && bound < std::size(one_character_strs)) {
    return one_character_strs[PyUnicode_READ(text.width, text.data, 0)];
  }
  PyObject* const str = PyUnicode_New(static_cast<Py_ssize_t>(text.length), bound);
  if (str != nullptr) [[likely]] {
    copy_characters(str, 0, text);
  }
  return str;
}

}  // namespace krait::cpython

using namespace krait;
using namespace krait::cpython;

// ---- Making ----

PyObject* PyUnicode_New(Py_ssize_t length, Py_UCS4 largest) {
  if (length < 0) [[unlikely]] {
    return fail(SystemError, "Negative size passed to PyUnicode_New");
  }
  if (largest > kLastCharacter && length != 0) [[unlikely]] {
    return fail(SystemError, "invalid maximum character passed to PyUnicode_New");
  }
  PyObject* const str = length != 0 ? allocate_str(length, largest) : empty_str;
  return str != nullptr ? str : fail_no_memory();
}

PyObject* PyUnicode_FromKindAndData(int kind, const void* data, Py_ssize_t length) {
  if (length < 0) {
    return fail(ValueError, "size must be positive");
  }
  if (kind != 1 && kind != 2 && kind != 4) {
    return fail(SystemError, "invalid kind");
  }
  return new_str({data, static_cast<size_t>(length), static_cast<uint32_t>(kind)});
}

PyObject* PyUnicode_FromOrdinal(int ordinal) {
  const auto character = static_cast<Py_UCS4>(ordinal);
  if (character > kLastCharacter) {
    return fail(ValueError, "chr() arg not in range(0x110000)");
  }
  return new_str({&character, 1, sizeof character}, character);
}

PyObject* PyUnicode_FromObject(PyObject* object) {
  if (!PyUnicode_Check(object)) {
    return fail(TypeError, "Can't convert '{}' object to str implicitly", type_name_of(object));
  }
  return PyUnicode_CheckExact(object) ? Py_NewRef(object) : new_str(characters_of(object));
}

PyObject* PyUnicode_Substring(PyObject* str, Py_ssize_t start, Py_ssize_t end) {
  if (start < 0 || end < 0) {
    return fail_index();
  }
  end = std::min(end, PyUnicode_GET_LENGTH(str));
  start = std::min(start, end);
  if (end - start == PyUnicode_GET_LENGTH(str)) {
    return PyUnicode_FromObject(str);
  }
  const KrCharacters part = part_of(characters_of(str), start, end - start);
  return new_str(part, PyUnicode_IS_ASCII(str) ? kLastAscii : bound_of(part));
}

// ---- Interning ----

// It cannot report a failure, so the str then stays as it is.
void PyUnicode_InternInPlace(PyObject** str) {
  if (*str == nullptr || !PyUnicode_CheckExact(*str) || PyUnicode_CHECK_INTERNED(*str) != 0) {
    return;
  }
  PyObject* const interned = api(intern_str, *str);
  if (interned == nullptr) {
    PyErr_Clear();
    return;
  }
  kStrForm.refresh(known_value_of(interned), interned);  // it may have crossed earlier
  Py_SETREF(*str, interned);
}

PyObject* PyUnicode_InternFromString(const char* text) {
  PyObject* const interned = api([&](Thread& thread) { return intern_text(thread, text); });
  if (interned != nullptr) {
    kStrForm.refresh(known_value_of(interned), interned);
  }
  return interned;
}

// The result is borrowed, and lasts as long as the process.
PyObject* _PyUnicode_FromId(_Py_Identifier* identifier) try {
  static std::vector<PyObject*>& known = *new std::vector<PyObject*>;
  if (identifier->index < 0) {
    Owned name(PyUnicode_InternFromString(identifier->string));
    if (name == nullptr) {
      return nullptr;
    }
    known.push_back(name);
    name.leak();
    identifier->index = std::ssize(known) - 1;
  }
  return known[identifier->index];
} catch (const std::bad_alloc&) {
  return fail_no_memory();
}

// ---- Reading ----

// The parentheses keep the macros of the same names away.
void*(PyUnicode_DATA)(PyObject* str) {
  if (!PyUnicode_Check(str)) {
    return fail(TypeError, "expect str, got {}", type_name_of(str));
  }
  return PyUnicode_DATA(str);
}

int(PyUnicode_KIND)(PyObject* str) {
  if (!PyUnicode_Check(str)) {
    return fail(TypeError, "expect str, got {}", type_name_of(str));
  }
  return PyUnicode_KIND(str);
}

Py_ssize_t PyUnicode_GetLength(PyObject* str) {
  return require_str(str) ? PyUnicode_GET_LENGTH(str) : -1;
}

Py_UCS4 PyUnicode_ReadChar(PyObject* str, Py_ssize_t index) {
  if (!require_str(str)) {
    return Failure{};
  }
  if (!has_character_at(str, index)) {
    return fail_index();
  }
  return PyUnicode_READ_CHAR(str, index);
}

Py_UCS4* PyUnicode_AsUCS4(PyObject* str, Py_UCS4* out, Py_ssize_t room, int terminates) {
  if (out == nullptr || room < 0) {
    return fail_bad_call();
  }
  const Py_ssize_t length = PyUnicode_GET_LENGTH(str);
  const bool fits = length + (terminates != 0 ? 1 : 0) <= room;
  if (terminates != 0 && room != 0) {
    out[fits ? length : 0] = 0;
  }
  if (!fits) {
    return fail(SystemError, "string is longer than the buffer");
  }
  with_span(characters_of(str), [&](auto characters) { std::ranges::copy(characters, out); });
  return out;
}

Py_UCS4* PyUnicode_AsUCS4Copy(PyObject* str) {
  const Py_ssize_t room = PyUnicode_GET_LENGTH(str) + 1;
  auto* const copy = static_cast<Py_UCS4*>(PyMem_Malloc(room * sizeof(Py_UCS4)));
  return copy != nullptr ? PyUnicode_AsUCS4(str, copy, room, 1) : fail_no_memory();
}
