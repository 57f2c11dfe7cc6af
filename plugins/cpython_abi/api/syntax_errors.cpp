// Giving the pending exception a place in a source file, as parsers do. Nothing here raises.
#include <fstream>

#include "api/services/services.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// With its newline. Null, with no exception, if the file has no such line.
Ref read_line(Thread& thread, Value file, int number) {
  const SystemText path = KR_TRY(SystemText::of(thread, file));
  std::ifstream stream(path.text);
  std::string line;
  for (int count = 0; count < number && stream; ++count) {
    std::getline(stream, line);
  }
  if (number < 1 || !stream) {
    return {};
  }
  if (line.ends_with('\r')) {
    line.pop_back();
  }
  return decode_bytes(thread, stream.eof() ? line : line + '\n', "utf-8-sig", "replace");
}

Value number_or_none(int number) {
  return number >= 0 ? Value::from_small_int(number) : None;
}

Status set_if_missing(Thread& thread, Value object, Value name, Value value) {
  const Ref present = KR_TRY(find_attribute(thread, object, name));
  return present.is_absent() ? set_attribute(thread, object, name, value) : Ok;
}

}  // namespace

void PyErr_RangedSyntaxLocationObject(PyObject* file, int line, int column, int end_line,
                                      int end_column) {
  const Owned exception = Owned::retain(c_thread().current_exception);
  const KeptException kept;
  const auto place = [&](Thread& thread, Value error, Value path) -> Status {
    KR_TRY(set_attribute(thread, error, "lineno"_name, Value::from_small_int(line)));
    KR_TRY(set_attribute(thread, error, "offset"_name, number_or_none(column)));
    KR_TRY(set_attribute(thread, error, "end_lineno"_name, number_or_none(end_line)));
    KR_TRY(set_attribute(thread, error, "end_offset"_name, number_or_none(end_column)));
    // With these, an exception of any class is shown as a SyntaxError is.
    KR_TRY(set_if_missing(thread, error, "msg"_name, KR_TRY(str_of(thread, error))));
    KR_TRY(set_if_missing(thread, error, "print_file_and_line"_name, None));
    if (path.is_absent()) {
      return Ok;
    }
    KR_TRY(set_attribute(thread, error, "filename"_name, path));
    const Ref text = read_line(thread, path, line);
    return text ? set_attribute(thread, error, "text"_name, text) : Status(!is_raising(thread));
  };
  api(place, exception.get(), Optional{file});
}

void PyErr_SyntaxLocationObject(PyObject* file, int line, int column) {
  PyErr_RangedSyntaxLocationObject(file, line, column, line, -1);
}

void PyErr_SyntaxLocationEx(const char* file, int line, int column) {
  Owned name;
  if (file != nullptr) {
    const KeptException kept;
    name = Owned(PyUnicode_DecodeFSDefault(file));
  }
  PyErr_SyntaxLocationObject(name, line, column);
}

void PyErr_SyntaxLocation(const char* file, int line) {
  PyErr_SyntaxLocationEx(file, line, -1);
}
