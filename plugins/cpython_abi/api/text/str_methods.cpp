// Comparing, searching, joining and splitting strs. What is simple is done on the C structs, and
// the rest by Krait's own methods.
#include <krait/utf8.h>

#include "api/text/text.h"

using namespace krait;
using namespace krait::cpython;

namespace {

constexpr Py_ssize_t kSearchFailed = -2;

// -1, 0 or 1.
int order_of(KrCharacters left, KrCharacters right) {
  const auto as_int = [](auto order) { return (order > 0) - (order < 0); };
  if (left.width == 1 && right.width == 1) [[likely]] {
    return as_int(as_bytes(left).compare(as_bytes(right)));
  }
  return with_span(left, [&](auto first) {
    return with_span(right, [&](auto second) {
      return as_int(std::lexicographical_compare_three_way(first.begin(), first.end(),
                                                           second.begin(), second.end()));
    });
  });
}

bool are_equal(KrCharacters left, KrCharacters right) {
  if (left.length != right.length) {
    return false;
  }
  return left.width == right.width
             ? std::memcmp(left.data, right.data, left.length * left.width) == 0
             : order_of(left, right) == 0;
}

// As for `str.find`. Afterwards, `start` may lie past `end`.
void clip(PyObject* str, Py_ssize_t& start, Py_ssize_t& end) {
  const Py_ssize_t length = PyUnicode_GET_LENGTH(str);
  start = start < 0 ? std::max<Py_ssize_t>(start + length, 0) : start;
  end = end < 0 ? std::max<Py_ssize_t>(end + length, 0) : std::min(end, length);
}

template <class... Objects>
PyObject* call_str_method(Value name, std::initializer_list<int64_t> numbers, Objects... strs) {
  if (!(require_str_operand(strs) && ...)) {
    return nullptr;
  }
  return call_text_method(KR_KIND_STR, name, numbers, strs...);
}

Py_ssize_t search(Value method, PyObject* str, PyObject* wanted, Py_ssize_t start, Py_ssize_t end) {
  const Owned answer(call_str_method(method, {start, end}, str, wanted));
  return answer != nullptr ? PyLong_AsSsize_t(answer) : kSearchFailed;
}

PyObject* split(Value method, PyObject* str, PyObject* separator, Py_ssize_t most) {
  if (separator != nullptr) {
    return call_str_method(method, {most}, str, separator);
  }
  return require_str_operand(str) ? call_text_method(KR_KIND_STR, method, {most}, str, Py_None)
                                  : nullptr;
}

}  // namespace

// ---- Comparing ----

int PyUnicode_Compare(PyObject* left, PyObject* right) {
  if (!PyUnicode_Check(left) || !PyUnicode_Check(right)) {
    return fail(TypeError, "Can't compare {} and {}", type_name_of(left), type_name_of(right));
  }
  return left == right ? 0 : order_of(characters_of(left), characters_of(right));
}

int PyUnicode_CompareWithASCIIString(PyObject* str, const char* text) {
  return order_of(characters_of(str), as_latin1(text));
}

int PyUnicode_Equal(PyObject* left, PyObject* right) {
  if (!PyUnicode_Check(left)) {
    return fail(TypeError, "first argument must be str, not {}", type_name_of(left));
  }
  if (!PyUnicode_Check(right)) {
    return fail(TypeError, "second argument must be str, not {}", type_name_of(right));
  }
  return left == right || are_equal(characters_of(left), characters_of(right));
}

int PyUnicode_EqualToUTF8AndSize(PyObject* str, const char* text, Py_ssize_t size) {
  std::string_view rest = sized_text(text, size);
  if (PyUnicode_IS_ASCII(str)) [[likely]] {
    return as_bytes(characters_of(str)) == rest;
  }
  return with_span(characters_of(str), [&](auto characters) {
    for (const Py_UCS4 character : characters) {
      char buffer[4];
      const std::string_view encoded(buffer, write_utf8(buffer, character));
      if (Py_UNICODE_IS_SURROGATE(character) != 0 || !rest.starts_with(encoded)) {
        return false;
      }
      rest.remove_prefix(encoded.size());
    }
    return rest.empty();
  });
}

int PyUnicode_EqualToUTF8(PyObject* str, const char* text) {
  return PyUnicode_EqualToUTF8AndSize(str, text, static_cast<Py_ssize_t>(std::strlen(text)));
}

PyObject* PyUnicode_RichCompare(PyObject* left, PyObject* right, int comparison) {
  if (!PyUnicode_Check(left) || !PyUnicode_Check(right)) {
    return Py_NotImplemented;
  }
  if (comparison == Py_EQ || comparison == Py_NE) {
    return PyBool_FromLong((PyUnicode_Equal(left, right) != 0) == (comparison == Py_EQ));
  }
  if (comparison < Py_LT || comparison > Py_GE) {
    PyErr_BadArgument();
    return nullptr;
  }
  const int order = PyUnicode_Compare(left, right);
  Py_RETURN_RICHCOMPARE(order, 0, comparison);
}

// ---- Searching ----

Py_ssize_t PyUnicode_FindChar(PyObject* str, Py_UCS4 wanted, Py_ssize_t start, Py_ssize_t end,
                              int direction) {
  clip(str, start, end);
  if (start >= end || wanted > PyUnicode_MAX_CHAR_VALUE(str)) {
    return -1;
  }
  const size_t found =
      with_span(part_of(characters_of(str), start, end - start), [&](auto characters) {
        if constexpr (sizeof characters[0] == 1) {
          const std::string_view bytes = as_bytes({characters.data(), characters.size(), 1});
          const auto byte = static_cast<char>(wanted);
          return direction > 0 ? bytes.find(byte) : bytes.rfind(byte);
        } else if (direction > 0) {
          return static_cast<size_t>(std::ranges::find(characters, wanted) - characters.begin());
        } else {
          const auto last = std::find(characters.rbegin(), characters.rend(), wanted);
          return static_cast<size_t>(characters.rend() - last - 1);
        }
      });
  return std::cmp_less(found, end - start) ? start + static_cast<Py_ssize_t>(found) : -1;
}

Py_ssize_t PyUnicode_Find(PyObject* str, PyObject* wanted, Py_ssize_t start, Py_ssize_t end,
                          int direction) {
  if (!require_str_operand(str) || !require_str_operand(wanted)) {
    return kSearchFailed;
  }
  if (PyUnicode_GET_LENGTH(wanted) == 1) {
    return PyUnicode_FindChar(str, PyUnicode_READ_CHAR(wanted, 0), start, end, direction);
  }
  clip(str, start, end);
  if (end - start < PyUnicode_GET_LENGTH(wanted)) {
    return -1;
  }
  if (direction <= 0 || PyUnicode_KIND(str) != 1 || PyUnicode_KIND(wanted) != 1) {
    return search(direction > 0 ? "find"_name : "rfind"_name, str, wanted, start, end);
  }
  const auto* const text = static_cast<const char*>(PyUnicode_DATA(str));
  const void* const found =
      memmem(text + start, end - start, PyUnicode_DATA(wanted), PyUnicode_GET_LENGTH(wanted));
  return found != nullptr ? static_cast<const char*>(found) - text : -1;
}

int PyUnicode_Contains(PyObject* str, PyObject* wanted) {
  if (!PyUnicode_Check(wanted)) {
    return fail(TypeError, "'in <string>' requires string as left operand, not {}",
                type_name_of(wanted));
  }
  const Py_ssize_t index = PyUnicode_Find(str, wanted, 0, PY_SSIZE_T_MAX, 1);
  return index == kSearchFailed ? -1 : static_cast<int>(index >= 0);
}

Py_ssize_t PyUnicode_Count(PyObject* str, PyObject* wanted, Py_ssize_t start, Py_ssize_t end) {
  return std::max<Py_ssize_t>(search("count"_name, str, wanted, start, end), -1);
}

Py_ssize_t PyUnicode_Tailmatch(PyObject* str, PyObject* wanted, Py_ssize_t start, Py_ssize_t end,
                               int direction) {
  if (!require_str_operand(str) || !require_str_operand(wanted)) {
    return -1;
  }
  clip(str, start, end);
  const Py_ssize_t length = PyUnicode_GET_LENGTH(wanted);
  return end - start >= length &&
         are_equal(part_of(characters_of(str), direction > 0 ? end - length : start, length),
                   characters_of(wanted));
}

int PyUnicode_IsIdentifier(PyObject* str) {
  const Owned answer(call_str_method("isidentifier"_name, {}, str));
  return answer != nullptr ? static_cast<int>(answer == Py_True) : -1;
}

// ---- Joining ----

PyObject* krait::cpython::join_strs(KrCharacters separator, std::span<PyObject* const> parts) {
  if (parts.size() == 1) {
    return PyUnicode_FromObject(parts[0]);
  }
  Py_UCS4 bound = bound_of(separator);
  __int128 length = 0;
  for (PyObject* const& part : parts) {
    bound = std::max(bound, PyUnicode_MAX_CHAR_VALUE(part));
    length += PyUnicode_GET_LENGTH(part) + (&part != parts.data() ? separator.length : 0);
  }
  if (length > PY_SSIZE_T_MAX) {
    return fail(OverflowError, "join() result is too long for a Python string");
  }
  PyObject* const result = PyUnicode_New(static_cast<Py_ssize_t>(length), bound);
  if (result == nullptr) {
    return nullptr;
  }
  size_t position = 0;
  for (PyObject* const& part : parts) {
    if (separator.length != 0 && &part != parts.data()) {
      copy_characters(result, position, separator);
      position += separator.length;
    }
    copy_characters(result, position, characters_of(part));
    position += PyUnicode_GET_LENGTH(part);
  }
  return result;
}

PyObject* PyUnicode_Concat(PyObject* left, PyObject* right) {
  if (!require_str_operand(left)) {
    return nullptr;
  }
  if (!PyUnicode_Check(right)) {
    return fail(TypeError, "can only concatenate str (not \"{}\") to str", type_name_of(right));
  }
  if (PyUnicode_GET_LENGTH(left) == 0 || PyUnicode_GET_LENGTH(right) == 0) {
    return PyUnicode_FromObject(PyUnicode_GET_LENGTH(left) == 0 ? right : left);
  }
  return join_strs(as_latin1(""), std::array{left, right});
}

// The items of a list or tuple that C has seen are here already.
PyObject* PyUnicode_Join(PyObject* separator, PyObject* iterable) {
  if (separator == nullptr) {
    separator = c_name(" "_name);
  } else if (!PyUnicode_Check(separator)) {
    return fail(TypeError, "separator: expected str instance, {} found", type_name_of(separator));
  }
  if (iterable != nullptr && (PyList_CheckExact(iterable) || PyTuple_CheckExact(iterable))) {
    const Owned sequence(PySequence_Fast(iterable, "can only join an iterable"));
    if (sequence == nullptr) {
      return nullptr;
    }
    const std::span parts(PySequence_Fast_ITEMS(sequence.get()),
                          PySequence_Fast_GET_SIZE(sequence.get()));
    if (std::ranges::all_of(parts, [](PyObject* part) { return PyUnicode_Check(part); })) {
      return join_strs(characters_of(separator), parts);
    }
  }
  return call_text_method(KR_KIND_STR, "join"_name, {}, separator, iterable);
}

// ---- Splitting and replacing ----

PyObject* PyUnicode_Split(PyObject* str, PyObject* separator, Py_ssize_t most) {
  return split("split"_name, str, separator, most);
}

PyObject* PyUnicode_RSplit(PyObject* str, PyObject* separator, Py_ssize_t most) {
  return split("rsplit"_name, str, separator, most);
}

PyObject* PyUnicode_Splitlines(PyObject* str, int keeps_ends) {
  return call_str_method("splitlines"_name, {keeps_ends}, str);
}

PyObject* PyUnicode_Partition(PyObject* str, PyObject* separator) {
  return call_str_method("partition"_name, {}, str, separator);
}

PyObject* PyUnicode_RPartition(PyObject* str, PyObject* separator) {
  return call_str_method("rpartition"_name, {}, str, separator);
}

PyObject* PyUnicode_Replace(PyObject* str, PyObject* old, PyObject* replacement, Py_ssize_t most) {
  return call_str_method("replace"_name, {most}, str, old, replacement);
}

PyObject* PyUnicode_Format(PyObject* pattern, PyObject* arguments) {
  if (pattern == nullptr || arguments == nullptr) {
    return fail_bad_call();
  }
  return require_str_operand(pattern)
             ? call_text_method(KR_KIND_STR, "__mod__"_name, {}, pattern, arguments)
             : nullptr;
}
