#include "api/arguments/units.h"

#include "api/containers/containers.h"

namespace krait::cpython {
namespace {

bool is_modifier(char code) {
  return code == '#' || code == '*' || code == '!' || code == '&';
}

// Whether some result of these units lasts only as long as the argument.
bool borrows(std::string_view units) {
  for (size_t i = 0; i < units.size(); ++i) {
    const char next = i + 1 < units.size() ? units[i + 1] : '\0';
    if (units[i] == 'e') {
      ++i;
    } else if (std::strchr("OSUYszy", units[i]) != nullptr && next != '*' && next != '&') {
      return true;
    }
  }
  return false;
}

int release_lent_buffer(PyObject* /*unused*/, void* buffer) {
  PyBuffer_Release(static_cast<Py_buffer*>(buffer));
  return 0;
}

int free_copy(PyObject* /*unused*/, void* place) {
  PyMem_Free(std::exchange(*static_cast<char**>(place), nullptr));
  return 0;
}

bool is_byte_string(PyObject* object) {
  return PyBytes_Check(object) || PyByteArray_Check(object);
}

std::string_view bytes_in(PyObject* object) {
  return {PyBytes_Check(object) ? PyBytes_AS_STRING(object) : PyByteArray_AsString(object),
          static_cast<size_t>(PyBytes_Check(object) ? Py_SIZE(object) : PyByteArray_Size(object))};
}

}  // namespace

const char* end_of_unit(const char* unit) {
  if (*unit == '(') {
    ++unit;
    while (*unit != ')' && !ends_units(*unit)) {
      unit = end_of_unit(unit);
    }
    return unit + (*unit == ')' ? 1 : 0);
  }
  unit += unit[0] == 'e' && (unit[1] == 's' || unit[1] == 't') ? 2 : 1;
  return unit + (is_modifier(*unit) ? 1 : 0);
}

UnitReader::~UnitReader() {
  for (const auto [function, target] : cleanups_) {
    function(nullptr, target);
  }
  va_end(targets_);
}

const char* UnitReader::ending(char mark) const {
  const char* const end = format_ + std::strcspn(format_, ":;");
  return *end == mark ? end + 1 : nullptr;
}

bool UnitReader::read(PyObject* argument, Py_ssize_t position) {
  if (convert(argument)) [[likely]] {
    return true;
  }
  if (PyErr_Occurred() != nullptr) {
    return false;
  }
  const char* const name = ending(':');
  std::string message = name != nullptr ? std::string(name) + "() argument" : "argument";
  message += position != 0 ? " " + std::to_string(position) + complaint_ : complaint_;
  fail(complaint_type_, "{}", ending(';') != nullptr ? ending(';') : message.c_str());
  return false;
}

// Each letter takes a pointer, and so does each modifier but '*'.
void UnitReader::skip() {
  for (const char* const end = end_of_unit(format_); format_ != end; ++format_) {
    if (*format_ != '(' && *format_ != ')' && *format_ != '*') {
      take<void*>();
    }
  }
}

bool UnitReader::reject(std::string complaint, KrBuiltinException type) {
  complaint_ = " " + std::move(complaint);
  complaint_type_ = type;
  return false;
}

bool UnitReader::reject_type(const char* expected, PyObject* argument) {
  return reject(std::string("must be ") + expected + ", not " + kind_of(argument));
}

// ---- Numbers and characters ----

template <class Target, class Source>
bool UnitReader::store(Source number) {
  if (number == static_cast<Source>(-1) && PyErr_Occurred() != nullptr) {
    return false;
  }
  *take<Target*>() = static_cast<Target>(number);
  return true;
}

template <class Target>
bool UnitReader::store_within_range(PyObject* argument, const char* name) {
  const long number = PyLong_AsLong(argument);
  if (!std::in_range<Target>(number) && PyErr_Occurred() == nullptr) {
    fail(OverflowError, "{} integer is {}", name,
         number < 0 ? "less than minimum" : "greater than maximum");
    return false;
  }
  return store<Target>(number);
}

bool UnitReader::convert_byte(PyObject* argument) {
  if (!is_byte_string(argument)) {
    return reject_type("a byte string of length 1", argument);
  }
  const std::string_view bytes = bytes_in(argument);
  if (bytes.size() != 1) {
    return reject(std::string("must be a byte string of length 1, not a ") +
                  (PyBytes_Check(argument) ? "bytes" : "bytearray") + " object of length " +
                  std::to_string(bytes.size()));
  }
  *take<char*>() = bytes[0];
  return true;
}

bool UnitReader::convert_character(PyObject* argument) {
  if (!PyUnicode_Check(argument)) {
    return reject_type("a unicode character", argument);
  }
  if (const Py_ssize_t length = PyUnicode_GET_LENGTH(argument); length != 1) {
    return reject("must be a unicode character, not a string of length " + std::to_string(length));
  }
  return store<int>(PyUnicode_READ_CHAR(argument, 0));
}

// ---- Objects ----

bool UnitReader::store_instance(PyObject* argument, PyTypeObject* type) {
  if (PyObject_TypeCheck(argument, type) == 0) {
    return reject_type(type->tp_name, argument);
  }
  *take<PyObject**>() = argument;
  return true;
}

bool UnitReader::convert_object(PyObject* argument) {
  if (accept('!')) {
    return store_instance(argument, take<PyTypeObject*>());
  }
  if (!accept('&')) {
    *take<PyObject**>() = argument;
    return true;
  }
  const auto converter = take<Function>();
  void* const target = take<void*>();
  const int outcome = converter(argument, target);
  if (outcome == Py_CLEANUP_SUPPORTED) {
    cleanups_.push_back({converter, target});
  }
  return outcome != 0 || reject("(unspecified)", SystemError);
}

bool UnitReader::convert_group(PyObject* argument) {
  const char* end = format_;
  Py_ssize_t count = 0;
  for (; *end != ')' && !ends_units(*end); end = end_of_unit(end)) {
    ++count;
  }
  const bool is_tuple = PyTuple_Check(argument);
  if (!is_tuple &&
      (PySequence_Check(argument) == 0 || PyUnicode_Check(argument) || is_byte_string(argument))) {
    return reject_type((std::to_string(count) + "-item tuple").c_str(), argument);
  }
  const bool is_risky = !is_tuple && borrows({format_, end});
  if (is_risky &&
      PyErr_WarnFormat(PyExc_DeprecationWarning, 0, "argument must be %zd-item tuple, not %T",
                       count, argument) < 0) {
    return false;
  }
  const Owned tuple(is_tuple ? Py_NewRef(argument) : PySequence_Tuple(argument));
  if (tuple == nullptr) {
    return false;
  }
  const Objects items = array_of(tuple);
  if (std::ssize(items) != count) {
    return reject(std::string("must be ") + (is_tuple || is_risky ? "tuple" : "sequence") +
                  " of length " + std::to_string(count) + ", not " + std::to_string(items.size()));
  }
  for (Py_ssize_t i = 0; i < count; ++i) {
    if (!convert(items[i])) {
      complaint_.insert(0, ", item " + std::to_string(i));
      return false;
    }
  }
  return accept(')') || reject("(missing ')' in getargs format)", SystemError);
}

// ---- Text and bytes ----

bool UnitReader::convert_buffer(PyObject* argument, char code) {
  auto* const buffer = take<Py_buffer*>();
  if (code == 'z' && argument == Py_None) {
    return PyBuffer_FillInfo(buffer, nullptr, nullptr, 0, 1, PyBUF_SIMPLE) == 0;
  }
  if ((code == 's' || code == 'z') && PyUnicode_Check(argument)) {
    Py_ssize_t size = 0;
    const char* const text = PyUnicode_AsUTF8AndSize(argument, &size);
    if (text == nullptr ||
        PyBuffer_FillInfo(buffer, argument, const_cast<char*>(text), size, 1, PyBUF_SIMPLE) < 0) {
      return false;
    }
  } else if (PyObject_GetBuffer(argument, buffer, code == 'w' ? PyBUF_WRITABLE : PyBUF_SIMPLE) <
             0) {
    if (code == 'w') {
      PyErr_Clear();
    }
    return reject_type("read-write bytes-like object", argument);
  }
  cleanups_.push_back({release_lent_buffer, buffer});
  return true;
}

bool UnitReader::convert_text(PyObject* argument, char code) {
  const bool has_size = accept('#');
  const char* text = nullptr;
  Py_ssize_t size = 0;
  if (code != 'y' && PyUnicode_Check(argument)) {
    if ((text = PyUnicode_AsUTF8AndSize(argument, &size)) == nullptr) {
      return false;
    }
  } else if (code == 'z' && argument == Py_None) {
    text = nullptr;
  } else if (code != 'y' && !has_size) {
    return reject_type(code == 'z' ? "str or None" : "str", argument);
  } else if (PyBytes_Check(argument)) {
    text = PyBytes_AS_STRING(argument);
    size = Py_SIZE(argument);
  } else if (slot_in(Py_TYPE(argument)->tp_as_buffer, &PyBufferProcs::bf_releasebuffer) !=
             nullptr) {
    return reject_type("read-only bytes-like object", argument);
  } else {
    Py_buffer buffer;
    if (PyObject_GetBuffer(argument, &buffer, PyBUF_SIMPLE) < 0) {
      return false;
    }
    text = static_cast<const char*>(buffer.buf);
    size = buffer.len;
    PyBuffer_Release(&buffer);
  }
  if (!has_size && text != nullptr && std::memchr(text, 0, size) != nullptr) {
    fail(ValueError, "embedded null {}", code == 'y' ? "byte" : "character");
    return false;
  }
  *take<const char**>() = text;
  return !has_size || store<Py_ssize_t>(size);
}

bool UnitReader::convert_encoded(PyObject* argument) {
  const bool takes_bytes = accept('t');
  if (!takes_bytes && !accept('s')) {
    return reject("(unknown parser marker combination)", SystemError);
  }
  const auto* const encoding = take<const char*>();
  auto* const place = take<char**>();
  Py_ssize_t* const size = accept('#') ? take<Py_ssize_t*>() : nullptr;
  const bool is_text = PyUnicode_Check(argument);
  if (!is_text && !(takes_bytes && is_byte_string(argument))) {
    return reject_type(takes_bytes ? "str, bytes or bytearray" : "str", argument);
  }
  const Owned encoded(is_text ? PyUnicode_AsEncodedString(argument, encoding, nullptr)
                              : Py_NewRef(argument));
  if (encoded == nullptr) {
    return false;
  }
  const std::string_view bytes = bytes_in(encoded);
  if (size == nullptr && bytes.find('\0') != std::string_view::npos) {
    return reject_type("encoded string without null bytes", argument);
  }
  if (size == nullptr || *place == nullptr) {
    if ((*place = static_cast<char*>(PyMem_Malloc(bytes.size() + 1))) == nullptr) {
      throw std::bad_alloc();
    }
    cleanups_.push_back({free_copy, place});
  } else if (std::ssize(bytes) >= *size) {
    fail(ValueError, "encoded string too long ({}, maximum length {})", bytes.size(), *size - 1);
    return false;
  }
  *std::ranges::copy(bytes, *place).out = '\0';
  if (size != nullptr) {
    *size = std::ssize(bytes);
  }
  return true;
}

bool UnitReader::convert(PyObject* argument) {
  switch (const char code = *format_++) {
    case 'O':
      return convert_object(argument);
    case 'S':
      return store_instance(argument, &PyBytes_Type);
    case 'Y':
      return store_instance(argument, &PyByteArray_Type);
    case 'U':
      return store_instance(argument, &PyUnicode_Type);
    case 'b':
      return store_within_range<unsigned char>(argument, "unsigned byte");
    case 'h':
      return store_within_range<short>(argument, "signed short");
    case 'i':
      return store_within_range<int>(argument, "signed");
    case 'B':
      return store<unsigned char>(PyLong_AsUnsignedLongMask(argument));
    case 'H':
      return store<unsigned short>(PyLong_AsUnsignedLongMask(argument));
    case 'I':
      return store<unsigned>(PyLong_AsUnsignedLongMask(argument));
    case 'l':
      return store<long>(PyLong_AsLong(argument));
    case 'L':
      return store<long long>(PyLong_AsLongLong(argument));
    case 'k':
    case 'K':
      return PyIndex_Check(argument) != 0 ? store<uint64_t>(PyLong_AsUnsignedLongMask(argument))
                                          : reject_type("int", argument);
    case 'n': {
      const Owned index(PyNumber_Index(argument));
      return index != nullptr && store<Py_ssize_t>(PyLong_AsSsize_t(index));
    }
    case 'p':
      return store<int>(PyObject_IsTrue(argument));
    case 'f':
      return store<float>(PyFloat_AsDouble(argument));
    case 'd':
      return store<double>(PyFloat_AsDouble(argument));
    case 'D':
      *take<Py_complex*>() = PyComplex_AsCComplex(argument);
      return PyErr_Occurred() == nullptr;
    case 'c':
      return convert_byte(argument);
    case 'C':
      return convert_character(argument);
    case 's':
    case 'z':
    case 'y':
      return accept('*') ? convert_buffer(argument, code) : convert_text(argument, code);
    case 'w':
      return accept('*') ? convert_buffer(argument, code)
                         : reject("(invalid use of 'w' format character)", SystemError);
    case 'e':
      return convert_encoded(argument);
    case '(':
      return convert_group(argument);
    default:
      --format_;  // it may be the end
      return reject("(impossible<bad format char>)", SystemError);
  }
}

}  // namespace krait::cpython
