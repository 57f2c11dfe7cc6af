// Bytes and bytearrays.
#include "api/text/text.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// A buffer that is given back at the end of the scope.
class Loan {
 public:
  Loan() = default;
  Loan(const Loan&) = delete;
  ~Loan() {
    if (is_held_) {
      PyBuffer_Release(&view);
    }
  }

  bool take(PyObject* object, int request = PyBUF_SIMPLE) {
    is_held_ = PyObject_GetBuffer(object, &view, request) == 0;
    return is_held_;
  }
  char* copy_to(char* out) const {
    return std::copy_n(static_cast<const char*>(view.buf), view.len, out);
  }

  Py_buffer view{};

 private:
  bool is_held_ = false;
};

bool require_bytes(PyObject* object) {
  if (!PyBytes_Check(object)) [[unlikely]] {
    fail(TypeError, "expected bytes, {} found", type_name_of(object));
    return false;
  }
  return true;
}

// `make(nullptr, size)` gives the result, and `storage_of` its memory.
PyObject* concatenate(PyObject* left, PyObject* right, PyObject* (*make)(const char*, Py_ssize_t),
                      char* (*storage_of)(PyObject*)) {
  Loan head;
  Loan tail;
  if (!head.take(left) || !tail.take(right)) {
    return fail(TypeError, "can't concat {} to {}", type_name_of(right), type_name_of(left));
  }
  if (head.view.len > PY_SSIZE_T_MAX - tail.view.len) {
    return fail_no_memory();
  }
  PyObject* const result = make(nullptr, head.view.len + tail.view.len);
  if (result != nullptr) {
    tail.copy_to(head.copy_to(storage_of(result)));
  }
  return result;
}

PyObject* copy_of_buffer(PyObject* object) {
  Loan loan;
  if (!loan.take(object, PyBUF_FULL_RO)) {
    return nullptr;
  }
  Owned bytes(PyBytes_FromStringAndSize(nullptr, loan.view.len));
  if (bytes == nullptr ||
      PyBuffer_ToContiguous(bytes_storage(bytes), &loan.view, loan.view.len, 'C') < 0) {
    return nullptr;
  }
  return bytes.leak();
}

// Given an iterator, `bytes` does not look for the iterable's `__bytes__` or `__index__`.
Ref collect_bytes(Thread& thread, Value iterable) {
  if (!iterable.is_str()) {
    if (const Ref iterator = get_iterator(thread, iterable)) {
      return call(thread, builtin_type(KR_KIND_BYTES), {iterator});
    }
    KR_TRY(Status(catch_exception(thread, TypeError)));
  }
  return raise(thread, TypeError, "cannot convert '{!t}' object to bytes", iterable);
}

// A new reference to bytes of this size that start as `bytes` do, which it takes over.
PyObject* resized(Owned bytes, Py_ssize_t size) {
  if (!PyBytes_CheckExact(bytes.get()) || !claim(bytes)) {
    PyObject* const copy = PyBytes_FromStringAndSize(nullptr, size);
    if (copy != nullptr) {
      bytes_in(bytes).copy(bytes_storage(copy), size);
    }
    return copy;
  }
  auto* const moved = static_cast<PyObject*>(PyObject_Realloc(bytes, kBytesHeaderSize + size + 1));
  if (moved == nullptr) {
    return fail_no_memory();
  }
  bytes.leak();
  as<PyVarObject>(moved).ob_size = size;
  as<PyBytesObject>(moved).ob_shash = Str::kNoHash;
  bytes_storage(moved)[size] = '\0';
  return moved;
}

Ref make_bytearray(Thread& thread, Value source) {
  return call(thread, builtin_type(KR_KIND_BYTEARRAY), {source});
}

}  // namespace

// ---- Bytes ----

PyObject* PyBytes_FromStringAndSize(const char* data, Py_ssize_t size) {
  if (size < 0) [[unlikely]] {
    return fail(SystemError, "Negative size passed to PyBytes_FromStringAndSize");
  }
  if (size > PY_SSIZE_T_MAX - Py_ssize_t{kBytesHeaderSize + 1}) [[unlikely]] {
    return fail(OverflowError, "byte string is too large");
  }
  PyObject* const bytes = allocate_bytes(size);
  if (bytes == nullptr) [[unlikely]] {
    return fail_no_memory();
  }
  if (data != nullptr) {
    std::memcpy(bytes_storage(bytes), data, size);
  }
  return bytes;
}

PyObject* PyBytes_FromString(const char* text) {
  return PyBytes_FromStringAndSize(text, static_cast<Py_ssize_t>(std::strlen(text)));
}

PyObject* PyBytes_FromObject(PyObject* object) {
  if (object == nullptr) {
    return fail_bad_call();
  }
  if (PyBytes_CheckExact(object)) {
    return Py_NewRef(object);
  }
  return PyObject_CheckBuffer(object) != 0 ? copy_of_buffer(object) : api(collect_bytes, object);
}

Py_ssize_t PyBytes_Size(PyObject* bytes) {
  return require_bytes(bytes) ? Py_SIZE(bytes) : -1;
}

char* PyBytes_AsString(PyObject* bytes) {
  return require_bytes(bytes) ? bytes_storage(bytes) : nullptr;
}

int PyBytes_AsStringAndSize(PyObject* bytes, char** data, Py_ssize_t* size) {
  if (data == nullptr) {
    return fail_bad_call();
  }
  if (!require_bytes(bytes)) {
    return -1;
  }
  *data = bytes_storage(bytes);
  if (size != nullptr) {
    *size = Py_SIZE(bytes);
  } else if (bytes_in(bytes).find('\0') != std::string_view::npos) {
    return fail(ValueError, "embedded null byte");
  }
  return 0;
}

int _PyBytes_Resize(PyObject** bytes, Py_ssize_t size) {
  if (!PyBytes_Check(*bytes) || size < 0) {
    Py_CLEAR(*bytes);
    return fail_bad_call();
  }
  if (size != Py_SIZE(*bytes)) {
    *bytes = resized(Owned(*bytes), size);
  }
  return *bytes != nullptr ? 0 : -1;
}

void PyBytes_Concat(PyObject** head, PyObject* tail) {
  if (*head == nullptr || tail == nullptr) {
    Py_CLEAR(*head);
    return;
  }
  if (!PyBytes_CheckExact(*head) || !PyBytes_CheckExact(tail) || *head == tail) {
    Py_SETREF(*head, concatenate(*head, tail, PyBytes_FromStringAndSize, bytes_storage));
    return;
  }
  const Py_ssize_t start = Py_SIZE(*head);
  if (_PyBytes_Resize(head, start + Py_SIZE(tail)) == 0) {
    std::ranges::copy(bytes_in(tail), bytes_storage(*head) + start);
  }
}

void PyBytes_ConcatAndDel(PyObject** head, PyObject* tail) {
  PyBytes_Concat(head, tail);
  Py_XDECREF(tail);
}

PyObject* PyBytes_Join(PyObject* separator, PyObject* iterable) {
  if (separator == nullptr) {
    return fail_bad_call();
  }
  if (!PyBytes_Check(separator)) {
    return fail(TypeError, "sep: expected bytes, got {}", type_name_of(separator));
  }
  return call_text_method(KR_KIND_BYTES, "join"_name, {}, separator, iterable);
}

PyObject* PyBytes_Repr(PyObject* bytes, int chooses_quotes) {
  if (chooses_quotes != 0) {
    return call_text_method(KR_KIND_BYTES, "__repr__"_name, {}, bytes);
  }
  const Owned escaped(output_of(call_codecs("escape_encode", "(O)", bytes)));
  return escaped != nullptr ? PyUnicode_FromFormat("b'%s'", bytes_storage(escaped)) : nullptr;
}

PyObject* PyBytes_DecodeEscape(const char* data, Py_ssize_t size, const char* errors,
                               Py_ssize_t /*unused*/, const char* /*unused*/) {
  return output_of(
      call_codecs("escape_decode", "y#z", sized_text(data, size).data(), size, errors));
}

// ---- Bytearrays ----

PyObject* PyByteArray_FromObject(PyObject* object) {
  return api(make_bytearray, object);
}

PyObject* PyByteArray_FromStringAndSize(const char* data, Py_ssize_t size) {
  if (size < 0) {
    return fail(SystemError, "Negative size passed to PyByteArray_FromStringAndSize");
  }
  PyObject* const array = api([&](Thread& thread) -> Ref {
    return make_bytearray(thread, KR_TRY(make_int(thread, size)));
  });
  if (array != nullptr && data != nullptr) {
    std::memcpy(PyByteArray_AsString(array), data, size);
  }
  return array;
}

PyObject* PyByteArray_Concat(PyObject* left, PyObject* right) {
  return concatenate(left, right, PyByteArray_FromStringAndSize, PyByteArray_AsString);
}

Py_ssize_t PyByteArray_Size(PyObject* array) {
  return Py_SIZE(array);
}

char* PyByteArray_AsString(PyObject* array) {
  return PyByteArray_AS_STRING(array);
}

int PyByteArray_Resize(PyObject* array, Py_ssize_t size) {
  const Owned result(call_text_method(KR_KIND_BYTEARRAY, "resize"_name, {size}, array));
  return result != nullptr ? 0 : -1;
}
