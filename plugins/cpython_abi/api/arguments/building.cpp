// Py_BuildValue. It reads the whole format even after a failure, since it owns what "N" was given.
#include "api/arguments/building.h"

#include "api/api.h"

using namespace krait;
using namespace krait::cpython;

namespace {

bool is_separator(char character) {
  return character == ' ' || character == '\t' || character == ',' || character == ':';
}

// How many values come before the `closer` of this level; or -1, if there is no such closer.
Py_ssize_t count_values(const char* format, char closer) {
  Py_ssize_t count = 0;
  for (int depth = 0; depth > 0 || *format != closer; ++format) {
    const char code = *format;
    if (code == ')' || code == ']' || code == '}') {
      --depth;
    } else if (depth == 0 && code != '#' && code != '&' && !is_separator(code)) {
      ++count;
    }
    if (code == '\0' || depth < 0) {
      return fail(SystemError, "unmatched paren in format");
    }
    depth += code == '(' || code == '[' || code == '{' ? 1 : 0;
  }
  return count;
}

class ValueBuilder {
 public:
  ValueBuilder(const char* format, va_list values) : format_(format) { va_copy(values_, values); }
  ValueBuilder(const ValueBuilder&) = delete;
  ~ValueBuilder() { va_end(values_); }

  // None for no values, a value for one, and a tuple for more.
  PyObject* build() {
    const Py_ssize_t count = count_values(format_, '\0');
    if (count <= 0) {
      return count == 0 ? Py_None : nullptr;
    }
    return finish(count == 1 ? next() : group(PyTuple_New, '\0', count));
  }

  PyObject* build_arguments() {
    Owned tuple(finish(group(PyTuple_New, '\0')));
    if (tuple != nullptr && Py_SIZE(tuple.get()) == 1) {
      PyObject* const only = PyTuple_GET_ITEM(tuple.get(), 0);
      return PyTuple_Check(only) ? Py_NewRef(only) : tuple.leak();
    }
    return tuple.leak();
  }

 private:
  template <class T>
  T take() {
    return va_arg(values_, T);
  }

  bool accept(char code) {
    const bool is_next = *format_ == code;
    format_ += is_next ? 1 : 0;
    return is_next;
  }

  void skip_separators() {
    while (is_separator(*format_)) {
      ++format_;
    }
  }

  // The first exception is put aside, and later ones are dropped.
  KR_ALWAYS_INLINE Owned noted(PyObject* value) {
    if (value == nullptr) [[unlikely]] {
      Owned error(PyErr_GetRaisedException());
      if (!std::exchange(has_failed_, true)) {
        error_ = std::move(error);
      }
    }
    return Owned(value);
  }

  PyObject* finish(Owned value) {
    if (has_failed_) [[unlikely]] {
      value = Owned();
      PyErr_SetRaisedException(error_.leak());
    }
    return value.leak();
  }

  // A tuple or a list. After a failure it has gaps.
  Owned group(PyObject* (*make)(Py_ssize_t), char closer) {
    return group(make, closer, count_values(format_, closer));
  }

  Owned group(PyObject* (*make)(Py_ssize_t), char closer, Py_ssize_t count) {
    Owned sequence = noted(count >= 0 ? make(count) : nullptr);
    for (Py_ssize_t i = 0; i < count; ++i) {
      Owned item = next();
      if (sequence != nullptr) {
        PySequence_Fast_ITEMS(sequence.get())[i] = item.leak();
      }
    }
    skip_separators();
    if (count >= 0 && (*format_ != closer || (closer != '\0' && !accept(closer)))) {
      return noted(fail(SystemError, "Unmatched paren in format"));
    }
    return sequence;
  }

  Owned dict() {
    const Owned parts = group(PyTuple_New, '}');
    if (has_failed_) {
      return {};
    }
    if (Py_SIZE(parts.get()) % 2 != 0) {
      return noted(fail(SystemError, "Bad dict format"));
    }
    Owned result = noted(PyDict_New());
    PyObject* const* const items = as<PyTupleObject>(parts).ob_item;
    for (Py_ssize_t i = 0; result != nullptr && i < Py_SIZE(parts.get()); i += 2) {
      if (PyDict_SetItem(result, items[i], items[i + 1]) < 0) {
        return noted(nullptr);
      }
    }
    return result;
  }

  KR_ALWAYS_INLINE Owned next() {
    skip_separators();
    if (accept('(')) {
      return group(PyTuple_New, ')');
    }
    if (accept('[')) {
      return group(PyList_New, ']');
    }
    return accept('{') ? dict() : noted(unit(*format_ != '\0' ? *format_++ : '\0'));
  }

  template <class Character>
  PyObject* text(PyObject* (*make)(const Character*, Py_ssize_t)) {
    const auto* const start = take<const Character*>();
    const Py_ssize_t size = accept('#') ? take<Py_ssize_t>() : -1;
    if (start == nullptr) {
      return Py_None;
    }
    return make(start, size >= 0 ? size : std::ssize(std::basic_string_view(start)));
  }

  PyObject* object(bool is_stolen) {
    if (accept('&')) {
      const auto convert = take<PyObject* (*)(void*)>();
      return convert(take<void*>());
    }
    PyObject* const given = take<PyObject*>();
    if (given == nullptr && PyErr_Occurred() == nullptr) {
      return fail(SystemError, "NULL object passed to Py_BuildValue");
    }
    return is_stolen ? given : Py_XNewRef(given);
  }

  PyObject* unit(char code) {
    switch (code) {
      case 'O':
      case 'S':
      case 'N':
        return object(code == 'N');
      case 'b':
      case 'B':
      case 'h':
      case 'i':
        return PyLong_FromLong(take<int>());
      case 'H':
      case 'I':
        return PyLong_FromUnsignedLong(take<unsigned>());
      case 'n':
      case 'l':
        return PyLong_FromLong(take<long>());
      case 'k':
        return PyLong_FromUnsignedLong(take<unsigned long>());
      case 'L':
        return PyLong_FromLongLong(take<long long>());
      case 'K':
        return PyLong_FromUnsignedLongLong(take<unsigned long long>());
      case 'p':
        return PyBool_FromLong(take<int>());
      case 'f':
      case 'd':
        return PyFloat_FromDouble(take<double>());
      case 'D':
        return PyComplex_FromCComplex(*take<Py_complex*>());
      case 'c': {
        const char byte = static_cast<char>(take<int>());
        return PyBytes_FromStringAndSize(&byte, 1);
      }
      case 'C':
        return PyUnicode_FromOrdinal(take<int>());
      case 's':
      case 'z':
      case 'U':
        return text(PyUnicode_FromStringAndSize);
      case 'y':
        return text(PyBytes_FromStringAndSize);
      case 'u':
        return text(PyUnicode_FromWideChar);
      default:
        return fail(SystemError, "bad format char passed to Py_BuildValue");
    }
  }

  const char* format_;
  va_list values_;
  bool has_failed_ = false;
  Owned error_;
};

}  // namespace

PyObject* krait::cpython::build_arguments(const char* format, va_list values) {
  return ValueBuilder(format != nullptr ? format : "", values).build_arguments();
}

PyObject* Py_VaBuildValue(const char* format, va_list values) {
  return ValueBuilder(format, values).build();
}

PyObject* Py_BuildValue(const char* format, ...) {
  va_list values;
  va_start(values, format);
  PyObject* const result = Py_VaBuildValue(format, values);
  va_end(values);
  return result;
}

// What modules for the stable ABI import, if they were built before 3.13.
extern "C" {
[[gnu::alias("Py_BuildValue")]] Py_EXPORTED_SYMBOL decltype(Py_BuildValue) _Py_BuildValue_SizeT;
[[gnu::alias(
    "Py_VaBuildValue")]] Py_EXPORTED_SYMBOL decltype(Py_VaBuildValue) _Py_VaBuildValue_SizeT;
}
