// File objects, paths, and `marshal`'s data in C's streams.
#include "api/services/services.h"

// It needs what Python.h defines.
#include <marshal.h>

#include <bit>

using namespace krait;
using namespace krait::cpython;

namespace {

// For a negative `limit`, the line loses its newline, and the end of the file is an error.
Ref read_line(Thread& thread, Value file, int limit) {
  const Value values[] = {file, Value::from_small_int(limit)};
  Ref line = KR_TRY(call_method(thread, "readline"_name, Items(values, limit > 0 ? 2 : 1)));
  if (!line.is_str() && !line.is_bytes()) {
    return raise(thread, TypeError, "object.readline() returned non-string");
  }
  if (limit >= 0) {
    return line;
  }
  if (KR_TRY(length_of(thread, line)) == 0) {
    return raise(thread, EOFError, "EOF when reading a line");
  }
  const Ref newline = line.is_str() ? Ref("\n"_name) : KR_TRY(make_bytes(thread, "\n"));
  return call_method(thread, "removesuffix"_name, {line, newline});
}

// Marshal's integers are signed, with the lowest byte first.
template <class Integer>
Integer read_integer(FILE* file) {
  static_assert(std::endian::native == std::endian::little);
  Integer number = 0;
  if (std::fread(&number, sizeof number, 1, file) != 1) {
    return fail(EOFError, "EOF read where not expected");
  }
  return number;
}

}  // namespace

Ref krait::cpython::read_rest(Thread& thread, FILE* file) {
  std::string data;
  char block[BUFSIZ];
  while (const size_t size = std::fread(block, 1, sizeof block, file)) {
    data.append(block, size);
  }
  return std::ferror(file) == 0 ? make_bytes(thread, data) : os_error(thread);
}

// ---- File objects ----

PyObject* PyFile_FromFd(int descriptor, const char* /*name*/, const char* mode, int buffering,
                        const char* encoding, const char* errors, const char* newline, int closes) {
  const Owned open(PyImport_ImportModuleAttrString("_io", "open"));
  if (open == nullptr) {
    return nullptr;
  }
  return PyObject_CallFunction(open, "isisssp", descriptor, mode, buffering, encoding, errors,
                               newline, closes);
}

PyObject* PyFile_OpenCodeObject(PyObject* path) {
  return api([](Thread& thread,
                Value name) { return call_in_module(thread, "_io", "open_code"_name, {name}); },
             path);
}

PyObject* PyFile_OpenCode(const char* path) {
  return PyFile_OpenCodeObject(Owned(PyUnicode_FromString(path)));
}

PyObject* PyFile_GetLine(PyObject* file, int limit) {
  return api([&](Thread& thread, Value source) { return read_line(thread, source, limit); }, file);
}

int PyFile_WriteObject(PyObject* object, PyObject* file, int flags) {
  if (file == nullptr) {
    return fail(TypeError, "writeobject with NULL file");
  }
  const Owned write(PyObject_GetAttr(file, c_name("write"_name)));
  if (write == nullptr) {
    return -1;
  }
  const Owned text((flags & Py_PRINT_RAW) != 0 ? PyObject_Str(object) : PyObject_Repr(object));
  return text != nullptr && Owned(PyObject_CallOneArg(write, text)) != nullptr ? 0 : -1;
}

int PyFile_WriteString(const char* text, PyObject* file) {
  if (PyErr_Occurred() != nullptr) {
    return -1;
  }
  if (file == nullptr) {
    return fail(SystemError, "null file for PyFile_WriteString");
  }
  const Owned str(PyUnicode_FromString(text));
  return str != nullptr ? PyFile_WriteObject(str, file, Py_PRINT_RAW) : -1;
}

int PyObject_AsFileDescriptor(PyObject* object) {
  return api(to_descriptor, object);
}

// ---- Paths ----

PyObject* PyOS_FSPath(PyObject* path) {
  return api(to_path, path);
}

FILE* Py_fopen(PyObject* path, const char* mode) {
  return api(
      [&](Thread& thread, Value name) -> Result<FILE*> {
        const Ref mode_text = KR_TRY(decode_utf8(thread, mode));
        KR_TRY(audit(thread, {"open"_name, name, mode_text, Value::from_small_int(0)}));
        const SystemText encoded = KR_TRY(SystemText::of(thread, name));
        const std::string closing_on_exec = std::string(mode) + "e";
        FILE* file = nullptr;
        const auto open = [&] {
          file = std::fopen(encoded.text, closing_on_exec.c_str());
          return file != nullptr ? 0 : -1;
        };
        KR_TRY(perform(thread, open, name));
        return file;
      },
      path);
}

int Py_fclose(FILE* file) {
  return std::fclose(file);
}

// ---- Marshal ----

PyObject* PyMarshal_WriteObjectToString(PyObject* object, int version) {
  return api(
      [&](Thread& thread, Value value) {
        return call_in_module(thread, "marshal", "dumps"_name,
                              {value, Value::from_small_int(version)});
      },
      object);
}

PyObject* PyMarshal_ReadObjectFromString(const char* data, Py_ssize_t size) {
  return api(
      [&](Thread& thread) { return unmarshal(thread, std::string_view(data, size), false); });
}

void PyMarshal_WriteObjectToFile(PyObject* object, FILE* file, int version) {
  const Owned bytes(PyMarshal_WriteObjectToString(object, version));
  if (bytes != nullptr) {
    std::fwrite(PyBytes_AS_STRING(bytes.get()), 1, Py_SIZE(bytes.get()), file);
  }
}

void PyMarshal_WriteLongToFile(long number, FILE* file, int /*version*/) {
  const auto low = static_cast<int32_t>(number);
  std::fwrite(&low, sizeof low, 1, file);
}

long PyMarshal_ReadLongFromFile(FILE* file) {
  return read_integer<int32_t>(file);
}

int PyMarshal_ReadShortFromFile(FILE* file) {
  return read_integer<int16_t>(file);
}

PyObject* PyMarshal_ReadLastObjectFromFile(FILE* file) {
  return api([&](Thread& thread) -> Ref {
    const Ref data = KR_TRY(read_rest(thread, file));
    return unmarshal(thread, bytes_data(data), false);
  });
}

// It reads to the end, and then goes back to just after the object.
PyObject* PyMarshal_ReadObjectFromFile(FILE* file) {
  return api([&](Thread& thread) -> Ref {
    const Ref data = KR_TRY(read_rest(thread, file));
    const Ref stream = KR_TRY(call_in_module(thread, "_io", "BytesIO"_name, {data}));
    Ref object = KR_TRY(call_in_module(thread, "marshal", "load"_name, {stream}));
    const int64_t used =
        KR_TRY(to_int64(thread, KR_TRY(call_method(thread, "tell"_name, {stream}))));
    const int64_t unused = std::ssize(bytes_data(data)) - used;
    KR_TRY(unused != 0 ? check(thread, std::fseek(file, -unused, SEEK_CUR)) : Ok);
    return object;
  });
}
