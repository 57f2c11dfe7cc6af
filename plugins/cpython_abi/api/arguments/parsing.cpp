// PyArg_Parse and its family, for arguments that are given by position.
#include "api/arguments/units.h"
#include "api/containers/containers.h"

extern "C" {

PyAPI_FUNC(int) _PyArg_NoPositional(const char*, PyObject*);
PyAPI_FUNC(int) _PyArg_NoKeywords(const char*, PyObject*);
PyAPI_FUNC(int) _PyArg_CheckPositional(const char*, Py_ssize_t, Py_ssize_t, Py_ssize_t);
PyAPI_FUNC(void) _PyArg_BadArgument(const char*, const char*, const char*, PyObject*);
PyAPI_FUNC(int) _PyArg_ParseStack(PyObject* const*, Py_ssize_t, const char*, ...);
}

using namespace krait;
using namespace krait::cpython;

namespace {

struct UnitCounts {
  explicit UnitCounts(const char* format) {
    while (!ends_units(*format)) {
      if (*format == '|') {
        fewest = most;
        ++format;
      } else {
        most += Py_ISALPHA(*format) || *format == '(' ? 1 : 0;
        format = end_of_unit(format);
      }
    }
    fewest = fewest < 0 ? most : fewest;
  }

  Py_ssize_t fewest = -1;
  Py_ssize_t most = 0;
};

int refuse_count(const UnitReader& reader, UnitCounts counts, Py_ssize_t given) {
  if (const char* const message = reader.ending(';')) {
    return refuse(TypeError, "{}", message);
  }
  const char* const bound = given < counts.fewest ? "at least" : "at most";
  const Py_ssize_t limit = std::clamp(given, counts.fewest, counts.most);
  return refuse(TypeError, "{} takes {} {} argument{} ({} given)", title_of(reader.ending(':')),
                counts.fewest == counts.most ? "exactly" : bound, limit, plural(limit), given);
}

int parse_positional(Objects arguments, const char* format, va_list targets) try {
  UnitReader reader(format, targets);
  const UnitCounts counts(format);
  if (std::ssize(arguments) < counts.fewest || std::ssize(arguments) > counts.most) {
    return refuse_count(reader, counts, std::ssize(arguments));
  }
  Py_ssize_t position = 0;
  for (PyObject* const argument : arguments) {
    reader.accept('|');
    if (!reader.read(argument, ++position)) {
      return 0;
    }
  }
  if (const char next = *reader.rest();
      !ends_units(next) && !Py_ISALPHA(next) && next != '(' && next != '|') {
    return refuse(SystemError, "bad format string: {}", format);
  }
  reader.keep();
  return 1;
} catch (const std::bad_alloc&) {
  PyErr_NoMemory();
  return 0;
}

// `argument` may be null, for a format with no unit.
int parse_one(PyObject* argument, const char* format, va_list targets) try {
  UnitReader reader(format, targets);
  const UnitCounts counts(format);
  if (counts.most > 1 || counts.fewest != counts.most) {
    return refuse(SystemError, "old style getargs format uses new features");
  }
  if ((argument != nullptr) != (counts.most == 1)) {
    return refuse(TypeError, "{} takes {}", title_of(reader.ending(':')),
                  argument != nullptr ? "no arguments" : "at least one argument");
  }
  if (argument != nullptr && !reader.read(argument, 0)) {
    return 0;
  }
  reader.keep();
  return 1;
} catch (const std::bad_alloc&) {
  PyErr_NoMemory();
  return 0;
}

}  // namespace

int PyArg_VaParse(PyObject* arguments, const char* format, va_list targets) {
  if (arguments == nullptr || !PyTuple_Check(arguments)) {
    return refuse(SystemError, "new style getargs format but argument is not a tuple");
  }
  return parse_positional(array_of(arguments), format, targets);
}

int PyArg_ParseTuple(PyObject* arguments, const char* format, ...) {
  va_list targets;
  va_start(targets, format);
  const int outcome = PyArg_VaParse(arguments, format, targets);
  va_end(targets);
  return outcome;
}

int _PyArg_ParseStack(PyObject* const* arguments, Py_ssize_t count, const char* format, ...) {
  va_list targets;
  va_start(targets, format);
  const int outcome = parse_positional(Objects(arguments, count), format, targets);
  va_end(targets);
  return outcome;
}

int PyArg_Parse(PyObject* argument, const char* format, ...) {
  va_list targets;
  va_start(targets, format);
  const int outcome = parse_one(argument, format, targets);
  va_end(targets);
  return outcome;
}

int PyArg_UnpackTuple(PyObject* arguments, const char* name, Py_ssize_t fewest, Py_ssize_t most,
                      ...) {
  if (!PyTuple_Check(arguments)) {
    return refuse(SystemError, "PyArg_UnpackTuple() argument list is not a tuple");
  }
  if (_PyArg_CheckPositional(name, Py_SIZE(arguments), fewest, most) == 0) {
    return 0;
  }
  va_list targets;
  va_start(targets, most);
  for (PyObject* const argument : array_of(arguments)) {
    *va_arg(targets, PyObject**) = argument;
  }
  va_end(targets);
  return 1;
}

int _PyArg_CheckPositional(const char* name, Py_ssize_t given, Py_ssize_t fewest, Py_ssize_t most) {
  if (given >= fewest && given <= most) {
    return 1;
  }
  const Py_ssize_t limit = given < fewest ? fewest : most;
  const char* const side = given < fewest ? "at least " : "at most ";
  const char* const bound = fewest == most ? "" : side;
  if (name == nullptr) {
    return refuse(TypeError, "unpacked tuple should have {}{} element{}, but has {}", bound, limit,
                  plural(limit), given);
  }
  return refuse(TypeError, "{} expected {}{} argument{}, got {}", name, bound, limit, plural(limit),
                given);
}

int _PyArg_NoPositional(const char* name, PyObject* arguments) {
  const bool has_some = arguments != nullptr && PyTuple_Size(arguments) != 0;
  return has_some ? refuse(TypeError, "{}() takes no positional arguments", name) : 1;
}

int _PyArg_NoKeywords(const char* name, PyObject* keywords) {
  const bool has_some = keywords != nullptr && PyDict_Size(keywords) != 0;
  return has_some ? refuse(TypeError, "{}() takes no keyword arguments", name) : 1;
}

void _PyArg_BadArgument(const char* name, const char* parameter, const char* expected,
                        PyObject* argument) {
  fail(TypeError, "{}() {} must be {}, not {}", name, parameter, expected, kind_of(argument));
}

// What modules for the stable ABI import, if they were built before 3.13.
extern "C" {
[[gnu::alias("PyArg_Parse")]] Py_EXPORTED_SYMBOL decltype(PyArg_Parse) _PyArg_Parse_SizeT;
[[gnu::alias("PyArg_VaParse")]] Py_EXPORTED_SYMBOL decltype(PyArg_VaParse) _PyArg_VaParse_SizeT;
[[gnu::alias(
    "PyArg_ParseTuple")]] Py_EXPORTED_SYMBOL decltype(PyArg_ParseTuple) _PyArg_ParseTuple_SizeT;
}
