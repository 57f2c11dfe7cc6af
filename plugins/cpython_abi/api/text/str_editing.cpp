// Changing and resizing strs that nobody else has seen.
#include "api/text/text.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// One that has a hash may be a key somewhere. Every interned str has one.
bool may_change(PyObject* str) {
  return PyUnicode_CheckExact(str) && as<PyASCIIObject>(str).hash == Str::kNoHash && claim(str);
}

bool require_changeable(PyObject* str) {
  if (!may_change(str)) {
    fail(SystemError, "Cannot modify a string currently used");
    return false;
  }
  return true;
}

const char* kind_name(PyObject* str) {
  if (PyUnicode_KIND(str) == 1) {
    return PyUnicode_IS_ASCII(str) ? "ascii" : "latin1";
  }
  return PyUnicode_KIND(str) == 2 ? "UCS2" : "UCS4";
}

// The str may change, and it may move. On failure it is as it was.
int resize_in_place(PyObject*& str, size_t length) {
  forget_utf8(str);
  void* const moved =
      PyObject_Realloc(str, compact_str_size(length, PyUnicode_MAX_CHAR_VALUE(str)));
  if (moved == nullptr) {
    return fail_no_memory();
  }
  str = static_cast<PyObject*>(moved);
  as<PyASCIIObject>(str).length = static_cast<Py_ssize_t>(length);
  store_character(PyUnicode_DATA(str), PyUnicode_KIND(str), length, 0);
  return 0;
}

bool can_grow_by(PyObject* head, PyObject* tail) {
  return head != tail && PyUnicode_MAX_CHAR_VALUE(tail) <= PyUnicode_MAX_CHAR_VALUE(head) &&
         may_change(head);
}

}  // namespace

bool krait::cpython::claim(PyObject* object) {
  if (object->ob_refcnt != 1) {
    return false;
  }
  Record* const record = find_record(object);
  if (record == nullptr || !record->twin) [[likely]] {
    return true;
  }
  if (!record->has(kIsAlias) && (!record->has(kOwnsTwin) || count_references(object) != 1)) {
    return false;
  }
  kr_release(separate(object, *record));
  tidy_record(object, *record);
  return true;
}

int PyUnicode_WriteChar(PyObject* str, Py_ssize_t index, Py_UCS4 character) {
  if (!require_str(str)) {
    return -1;
  }
  if (!has_character_at(str, index)) {
    return fail_index();
  }
  if (!require_changeable(str)) {
    return -1;
  }
  if (character > PyUnicode_MAX_CHAR_VALUE(str)) {
    return fail(ValueError, "character out of range");
  }
  store_character(PyUnicode_DATA(str), PyUnicode_KIND(str), index, character);
  return 0;
}

Py_ssize_t PyUnicode_Fill(PyObject* str, Py_ssize_t start, Py_ssize_t length, Py_UCS4 character) {
  if (!PyUnicode_Check(str)) {
    return fail_bad_call();
  }
  if (!require_changeable(str)) {
    return -1;
  }
  if (start < 0) {
    return fail_index();
  }
  if (character > PyUnicode_MAX_CHAR_VALUE(str)) {
    return fail(ValueError, "fill character is bigger than the string maximum character");
  }
  length = std::max<Py_ssize_t>(std::min(length, PyUnicode_GET_LENGTH(str) - start), 0);
  for (Py_ssize_t i = 0; i < length; ++i) {
    store_character(PyUnicode_DATA(str), PyUnicode_KIND(str), start + i, character);
  }
  return length;
}

Py_ssize_t PyUnicode_CopyCharacters(PyObject* to, Py_ssize_t to_start, PyObject* from,
                                    Py_ssize_t from_start, Py_ssize_t length) {
  if (!PyUnicode_Check(to) || !PyUnicode_Check(from)) {
    return fail_bad_call();
  }
  if (from_start < 0 || from_start > PyUnicode_GET_LENGTH(from) || to_start < 0 ||
      to_start > PyUnicode_GET_LENGTH(to)) {
    return fail_index();
  }
  if (length < 0) {
    return fail(SystemError, "how_many cannot be negative");
  }
  length = std::min(length, PyUnicode_GET_LENGTH(from) - from_start);
  if (to_start + length > PyUnicode_GET_LENGTH(to)) {
    return fail(SystemError, "Cannot write {} characters at {} in a string of {} characters",
                length, to_start, PyUnicode_GET_LENGTH(to));
  }
  if (length != 0 && !require_changeable(to)) {
    return -1;
  }
  const KrCharacters part = part_of(characters_of(from), from_start, length);
  const Py_UCS4 limit = PyUnicode_MAX_CHAR_VALUE(to);
  if (PyUnicode_MAX_CHAR_VALUE(from) > limit && bound_of(part) > limit) {
    return fail(SystemError, "Cannot copy {} characters into a string of {} characters",
                kind_name(from), kind_name(to));
  }
  copy_characters(to, to_start, part);
  return length;
}

int PyUnicode_Resize(PyObject** str, Py_ssize_t length) {
  if (str == nullptr || *str == nullptr || !PyUnicode_Check(*str) || length < 0) {
    return fail_bad_call();
  }
  const Py_ssize_t old_length = PyUnicode_GET_LENGTH(*str);
  if (length == old_length) {
    return 0;
  }
  if (length != 0 && may_change(*str)) {
    return resize_in_place(*str, length);
  }
  PyObject* const copy = PyUnicode_New(length, PyUnicode_MAX_CHAR_VALUE(*str));
  if (copy == nullptr) {
    return -1;
  }
  copy_characters(copy, 0, part_of(characters_of(*str), 0, std::min(length, old_length)));
  Py_SETREF(*str, copy);
  return 0;
}

void PyUnicode_Append(PyObject** head, PyObject* tail) {
  if (head == nullptr) {
    fail_bad_call();
    return;
  }
  if (*head == nullptr || tail == nullptr || !PyUnicode_Check(*head) || !PyUnicode_Check(tail)) {
    if (PyErr_Occurred() == nullptr) {
      fail_bad_call();
    }
    Py_CLEAR(*head);
    return;
  }
  const Py_ssize_t start = PyUnicode_GET_LENGTH(*head);
  if (!can_grow_by(*head, tail)) {
    Py_SETREF(*head, PyUnicode_Concat(*head, tail));
  } else if (resize_in_place(*head, start + PyUnicode_GET_LENGTH(tail)) == 0) {
    copy_characters(*head, start, characters_of(tail));
  } else {
    Py_CLEAR(*head);
  }
}

void PyUnicode_AppendAndDel(PyObject** head, PyObject* tail) {
  PyUnicode_Append(head, tail);
  Py_XDECREF(tail);
}
