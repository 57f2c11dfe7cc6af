// What the files of the API for strs and bytes share.
#pragma once

#include "api/api.h"
#include "forms/text.h"

namespace krait::cpython {

// Calls `body` with a span of the characters.
template <class Body>
KR_ALWAYS_INLINE auto with_span(KrCharacters text, Body body) {
  if (text.width == 1) [[likely]] {
    return body(std::span(static_cast<const Py_UCS1*>(text.data), text.length));
  }
  return text.width == 2 ? body(std::span(static_cast<const Py_UCS2*>(text.data), text.length))
                         : body(std::span(static_cast<const Py_UCS4*>(text.data), text.length));
}

inline KrCharacters part_of(KrCharacters text, size_t start, size_t length) {
  return {static_cast<const char*>(text.data) + start * text.width, length, text.width};
}

inline KrCharacters as_latin1(std::string_view bytes) {
  return {bytes.data(), bytes.size(), 1};
}

// For characters whose width is one.
inline std::string_view as_bytes(KrCharacters text) {
  return {static_cast<const char*>(text.data), text.length};
}

// Text that C passes with its size, which is not negative.
inline std::string_view sized_text(const char* data, Py_ssize_t size) {
  return {data != nullptr ? data : "", static_cast<size_t>(size)};
}

// No character is larger, and a str for them needs to be as wide as one for this.
Py_UCS4 bound_of(KrCharacters text);
// `to` is wide enough.
void copy_characters(PyObject* to, size_t start, KrCharacters text);

// These give a new reference; or null, with an exception on C's thread.
PyObject* new_str(KrCharacters text, Py_UCS4 bound);
inline PyObject* new_str(KrCharacters text) {
  return new_str(text, bound_of(text));
}
// The parts are strs.
PyObject* join_strs(KrCharacters separator, std::span<PyObject* const> parts);

// Whether the caller has the only reference to a str or bytes, and so may change it. If it has, a
// Krait half is dropped, since that would keep the old contents.
bool claim(PyObject* object);

// Both raise TypeError for anything but a str, in the words that the function has in CPython.
inline bool require_str(PyObject* object) {
  return PyUnicode_Check(object) || PyErr_BadArgument() != 0;
}
inline bool require_str_operand(PyObject* object) {
  if (!PyUnicode_Check(object)) [[unlikely]] {
    fail(TypeError, "must be str, not {}", type_name_of(object));
    return false;
  }
  return true;
}

inline bool has_character_at(PyObject* str, Py_ssize_t index) {
  return index >= 0 && index < PyUnicode_GET_LENGTH(str);
}

inline Failure fail_index() {
  return fail(IndexError, "string index out of range");
}

// Calls a method of a built-in type with the objects, and then with the plain ints.
template <class... Objects>
PyObject* call_text_method(KrKind kind, Value name, std::initializer_list<int64_t> numbers,
                           Objects... objects) {
  return api(
      [&](Thread& thread, auto... values) -> Ref {
        constexpr size_t kMostNumbers = 2;
        assert(numbers.size() <= kMostNumbers);
        Ref arguments[sizeof...(Objects) + kMostNumbers] = {Ref(values)...};
        size_t count = sizeof...(Objects);
        for (const int64_t number : numbers) {
          arguments[count++] = KR_TRY(make_int(thread, number));
        }
        return call_builtin(thread, kind, name, Items(arguments, count));
      },
      objects...);
}

// Calls a function of `_codecs`, with arguments as for Py_BuildValue.
template <class... Fields>
PyObject* call_codecs(const char* function, const char* pattern, Fields... fields) {
  const Owned module(api([](Thread& thread) { return import_module(thread, "_codecs"); }));
  return module != nullptr ? PyObject_CallMethod(module, function, pattern, fields...) : nullptr;
}

// Takes over what an encoder or decoder has returned, or null, and gives its output.
PyObject* output_of(PyObject* outcome, Py_ssize_t* consumed = nullptr);

}  // namespace krait::cpython
