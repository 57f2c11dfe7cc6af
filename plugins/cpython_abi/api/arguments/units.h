// The format of PyArg_ParseTuple has a *unit* for each argument, such as "i", "s#" or "(OO)", which
// says how to convert it and what pointers to take for the result.
#pragma once

#include "api/api.h"

namespace krait::cpython {

inline bool ends_units(char code) {
  return code == '\0' || code == ':' || code == ';';
}

// Where the unit that starts here ends.
const char* end_of_unit(const char* unit);

// The parsers fail with zero.
template <class... Fields>
int refuse(KrBuiltinException type, const char* pattern, const Fields&... fields) {
  fail(type, pattern, fields...);
  return 0;
}

// These three are for messages. `name` may be null.
inline std::string title_of(const char* name, const char* fallback = "function") {
  return name != nullptr ? std::string(name) + "()" : fallback;
}

inline const char* plural(Py_ssize_t count) {
  return count == 1 ? "" : "s";
}

inline const char* kind_of(PyObject* argument) {
  return argument == Py_None ? "None" : type_name_of(argument);
}

// Converts arguments one by one. Unless it is told to `keep` them, it frees the results in the end.
class UnitReader {
 public:
  UnitReader(const char* format, va_list targets) : format_(format) { va_copy(targets_, targets); }
  UnitReader(const UnitReader&) = delete;
  ~UnitReader();

  const char* rest() const { return format_; }
  bool accept(char code) {
    const bool is_next = *format_ == code;
    format_ += is_next ? 1 : 0;
    return is_next;
  }

  // What follows the units: the function's name after ':', or a message after ';'. Else null.
  const char* ending(char mark) const;

  // Converts by the next unit. `position` counts from one, or is zero for PyArg_Parse's only
  // argument. False, with an exception on C's thread, on failure. It may throw std::bad_alloc.
  bool read(PyObject* argument, Py_ssize_t position);
  // Passes over the next unit and its pointers.
  void skip();
  void keep() { cleanups_.clear(); }

 private:
  // An "O&" converter is one too, when it is given null.
  using Function = int (*)(PyObject*, void*);
  struct Cleanup {
    Function function;
    void* target;
  };

  template <class T>
  T take() {
    return va_arg(targets_, T);
  }

  // These two say what is wrong with an argument, unless there is an exception already.
  bool reject(std::string complaint, KrBuiltinException type = TypeError);
  bool reject_type(const char* expected, PyObject* argument);

  bool convert(PyObject* argument);
  bool convert_group(PyObject* argument);
  template <class Target, class Source>
  bool store(Source number);
  template <class Target>
  bool store_within_range(PyObject* argument, const char* name);
  bool convert_byte(PyObject* argument);
  bool convert_character(PyObject* argument);
  bool convert_object(PyObject* argument);
  bool store_instance(PyObject* argument, PyTypeObject* type);
  bool convert_buffer(PyObject* argument, char code);
  bool convert_text(PyObject* argument, char code);
  bool convert_encoded(PyObject* argument);

  const char* format_;
  va_list targets_;
  std::vector<Cleanup> cleanups_;
  std::string complaint_;  // such as ", item 0 must be int, not str"
  KrBuiltinException complaint_type_ = TypeError;
};

}  // namespace krait::cpython
