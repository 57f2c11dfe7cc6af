// Strs and bytes from patterns like those of `printf`.
#include <krait/utf8.h>

#include <charconv>

#include "api/text/writer.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// Every size but `int` is that of a word, so they are all read alike.
static_assert(sizeof(long) == sizeof(intmax_t) && sizeof(long) == sizeof(size_t));

// One conversion: %[flags][width][.precision][size]code.
struct Field {
  bool is_left_aligned = false;
  bool pads_with_zeros = false;
  bool is_alternate = false;
  Py_ssize_t width = -1;  // this and the next are -1 if they are not given
  Py_ssize_t precision = -1;
  std::string_view size;
  char code = 0;

  bool has_code(std::string_view codes) const { return codes.find(code) != codes.npos; }
  bool is_plain() const { return width < 0 && precision < 0; }
  size_t limit() const { return precision < 0 ? SIZE_MAX : precision; }
  size_t padding_for(size_t length) const {
    return std::cmp_greater(width, length) ? width - length : 0;
  }
};

// A function that returns an int gives 0; or -1, with an exception on C's thread.
class Formatter {
 public:
  Formatter(const char* pattern, va_list arguments) : next_(pattern) {
    va_copy(arguments_, arguments);
  }
  Formatter(const Formatter&) = delete;
  ~Formatter() { va_end(arguments_); }

  PyObject* make_str() {
    while (true) {
      const std::string_view literal = take_literal();
      if (const size_t valid = ascii_prefix_length(literal); valid != literal.size()) {
        return PyErr_Format(PyExc_ValueError,
                            "PyUnicode_FromFormatV() expects an ASCII-encoded format string, got "
                            "a non-ASCII byte: 0x%02x",
                            static_cast<uint8_t>(literal[valid]));
      }
      if (*next_ == '\0') {
        return out_.finish();
      }
      const char* const start = next_;
      Field field;
      if (read_field(field) < 0) {
        return nullptr;
      }
      if (!suits_str(field) || (field.code == '%' && start[1] != '%')) {
        return fail(SystemError, "invalid format string: {}", start);
      }
      if (write_to_str(field) < 0) {
        return nullptr;
      }
    }
  }

  // Flags and widths are ignored. From a conversion that is not known, the rest is copied.
  PyObject* make_bytes() {
    for (take_literal(); *next_ != '\0'; take_literal()) {
      const char* const start = next_;
      Field field;
      if (read_field(field) < 0) {
        return nullptr;
      }
      if (!field.has_code(field.size.empty() ? "%cdiuxsp" : "du")) {
        out_.text.append(as_latin1(start));
        break;
      }
      if (write_to_bytes(field) < 0) {
        return nullptr;
      }
    }
    KrCharacters bytes;
    return out_.view(bytes) ? PyBytes_FromStringAndSize(static_cast<const char*>(bytes.data),
                                                        static_cast<Py_ssize_t>(bytes.length))
                            : nullptr;
  }

 private:
  template <class T>
  T take() {
    return va_arg(arguments_, T);
  }

  // ---- Reading the pattern ----

  std::string_view take_literal() {
    const std::string_view literal(next_, std::strcspn(next_, "%"));
    out_.text.append(as_latin1(literal));
    next_ += literal.size();
    return literal;
  }

  std::string_view take_any_of(const char* characters) {
    const std::string_view run(next_, std::strspn(next_, characters));
    next_ += run.size();
    return run;
  }

  bool take_character(char wanted) {
    const bool is_next = *next_ == wanted;
    next_ += is_next ? 1 : 0;
    return is_next;
  }

  // False if it is too large. With no digits, `number` stays as it is.
  bool take_number(Py_ssize_t& number) {
    const std::string_view digits = take_any_of("0123456789");
    return std::from_chars(digits.begin(), digits.end(), number).ec !=
           std::errc::result_out_of_range;
  }

  int read_field(Field& field) {
    ++next_;
    for (const char flag : take_any_of("-0#")) {
      field.is_left_aligned |= flag == '-';
      field.pads_with_zeros |= flag == '0';
      field.is_alternate |= flag == '#';
    }
    if (take_character('*')) {
      const Py_ssize_t width = take<int>();
      field.is_left_aligned |= width < 0;
      field.width = std::abs(width);
    } else if (!take_number(field.width)) {
      return fail(ValueError, "width too big");
    }
    if (take_character('.')) {
      if (take_character('*')) {
        field.precision = std::max(take<int>(), -1);
      } else if (!take_number(field.precision)) {
        return fail(ValueError, "precision too big");
      }
    }
    field.size = take_any_of("lztj");
    field.code = *next_;
    next_ += field.code != '\0' ? 1 : 0;
    return 0;
  }

  static bool suits_str(const Field& field) {
    if (field.has_code("diuoxX")) {
      return field.size.size() <= 1 || field.size == "ll";
    }
    if (!field.size.empty()) {
      return field.size == "l" && field.has_code("sV");
    }
    return field.has_code("%sUVSRATN") || (field.has_code("cp") && field.is_plain());
  }

  // ---- Writing ----

  void write_padded(const Field& field, KrCharacters text) {
    const size_t padding = field.padding_for(text.length);
    out_.text.append_repeated(' ', field.is_left_aligned ? 0 : padding);
    out_.text.append(text);
    out_.text.append_repeated(' ', field.is_left_aligned ? padding : 0);
  }

  // Takes over a str, or null.
  int write_str(const Field& field, PyObject* given) {
    const Owned str(given);
    if (given == nullptr) {
      return -1;
    }
    const KrCharacters text = characters_of(str);
    write_padded(field, part_of(text, 0, std::min(text.length, field.limit())));
    return 0;
  }

  void write_number(const Field& field, uint64_t magnitude, bool negative) {
    const int base = field.has_code("xXp") ? 16 : (field.code == 'o' ? 8 : 10);
    char digits[24];
    char* const end = std::to_chars(digits, std::end(digits), magnitude, base).ptr;
    if (field.code == 'X') {
      std::transform(digits, end, digits, [](char digit) { return Py_TOUPPER(digit); });
    }
    const size_t count = end - digits;
    size_t zeros = std::cmp_greater(field.precision, count) ? field.precision - count : 0;
    size_t padding = field.padding_for((negative ? 1 : 0) + zeros + count);
    if (field.pads_with_zeros && !field.is_left_aligned) {
      zeros += std::exchange(padding, 0);
    }
    out_.text.append_repeated(' ', field.is_left_aligned ? 0 : padding);
    out_.text.append_repeated('-', negative ? 1 : 0);
    out_.text.append_repeated('0', zeros);
    out_.text.append(as_latin1({digits, count}));
    out_.text.append_repeated(' ', field.is_left_aligned ? padding : 0);
  }

  // For the conversions that strs and bytes have in common.
  void write_simple(const Field& field) {
    if (field.code == '%') {
      out_.text.append_character('%');
    } else if (field.code == 'p') {
      out_.text.append("0x");
      write_number(field, reinterpret_cast<uintptr_t>(take<void*>()), false);
    } else if (field.has_code("di")) {
      const int64_t number = field.size.empty() ? take<int>() : take<long>();
      write_number(field, number < 0 ? -static_cast<uint64_t>(number) : number, number < 0);
    } else {
      write_number(field, field.size.empty() ? take<unsigned>() : take<unsigned long>(), false);
    }
  }

  // The precision counts bytes. A character that it cuts in two is left out.
  static PyObject* str_from_c_string(const Field& field, const void* text) {
    if (!field.size.empty()) {
      const auto* const wide = static_cast<const wchar_t*>(text);
      const size_t length =
          field.precision < 0 ? std::wcslen(wide) : wcsnlen(wide, field.precision);
      return PyUnicode_FromWideChar(wide, static_cast<Py_ssize_t>(length));
    }
    const auto* const bytes = static_cast<const char*>(text);
    const auto size = static_cast<Py_ssize_t>(
        field.precision < 0 ? std::strlen(bytes) : strnlen(bytes, field.precision));
    Py_ssize_t consumed = 0;
    return PyUnicode_DecodeUTF8Stateful(bytes, size, "replace",
                                        size == field.precision ? &consumed : nullptr);
  }

  static PyObject* qualified_name(const Field& field, PyObject* type) {
    if (!PyType_Check(type)) {
      return fail(TypeError, "%N argument must be a type");
    }
    Owned name(PyType_GetQualName(&as<PyTypeObject>(type)));
    const Owned module(name != nullptr ? PyType_GetModuleName(&as<PyTypeObject>(type)) : nullptr);
    if (module == nullptr) {
      return nullptr;
    }
    if (!PyUnicode_Check(module.get()) || PyUnicode_EqualToUTF8(module, "builtins") != 0 ||
        PyUnicode_EqualToUTF8(module, "__main__") != 0) {
      return name.leak();
    }
    return join_strs(as_latin1(field.is_alternate ? ":" : "."),
                     std::array{module.get(), name.get()});
  }

  int write_to_str(const Field& field) {
    switch (field.code) {
      case 'c': {
        const auto character = static_cast<Py_UCS4>(take<int>());
        if (character > kLastCharacter) {
          return fail(OverflowError, "character argument not in range(0x110000)");
        }
        out_.text.append_character(character);
        return 0;
      }
      case 's':
        return write_str(field, str_from_c_string(field, take<const void*>()));
      case 'U':
        return write_str(field, Py_NewRef(take<PyObject*>()));
      case 'V': {
        PyObject* const str = take<PyObject*>();
        const void* const fallback = take<const void*>();
        return write_str(field,
                         str != nullptr ? Py_NewRef(str) : str_from_c_string(field, fallback));
      }
      case 'S':
        return write_str(field, PyObject_Str(take<PyObject*>()));
      case 'R':
        return write_str(field, PyObject_Repr(take<PyObject*>()));
      case 'A':
        return write_str(field, PyObject_ASCII(take<PyObject*>()));
      case 'T':
        return write_str(field, qualified_name(field, Owned(PyObject_Type(take<PyObject*>()))));
      case 'N':
        return write_str(field, qualified_name(field, take<PyObject*>()));
      default:
        write_simple(field);
        return 0;
    }
  }

  int write_to_bytes(const Field& field) {
    if (field.code == 'c') {
      const auto byte = static_cast<unsigned>(take<int>());
      if (byte > 0xFF) {
        return fail(OverflowError,
                    "PyBytes_FromFormatV(): %c format expects an integer in range [0; 255]");
      }
      out_.text.append_character(byte);
    } else if (field.code == 's') {
      const char* const text = take<const char*>();
      const size_t size = field.precision > 0 ? strnlen(text, field.precision) : std::strlen(text);
      out_.text.append(as_latin1({text, size}));
    } else {
      write_simple({.size = field.size, .code = field.code});
    }
    return 0;
  }

  const char* next_;
  va_list arguments_;
  PyUnicodeWriter out_;
};

}  // namespace

PyObject* PyUnicode_FromFormatV(const char* pattern, va_list arguments) {
  return Formatter(pattern, arguments).make_str();
}

PyObject* PyUnicode_FromFormat(const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  PyObject* const str = PyUnicode_FromFormatV(pattern, arguments);
  va_end(arguments);
  return str;
}

PyObject* PyBytes_FromFormatV(const char* pattern, va_list arguments) {
  return Formatter(pattern, arguments).make_bytes();
}

PyObject* PyBytes_FromFormat(const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  PyObject* const bytes = PyBytes_FromFormatV(pattern, arguments);
  va_end(arguments);
  return bytes;
}
