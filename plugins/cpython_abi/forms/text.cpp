// How strs, bytes and bytearrays cross. Each half of a str or bytes has its own copy. The twin of a
// bytearray points into Krait's memory.
#include "forms/text.h"

char _PyByteArray_empty_string[] = "";

namespace krait::cpython {
namespace {

template <class T>
RefTo<T> allocate_derived(Thread& thread, Type& type, size_t payload) {
  RefTo<T> instance(Ref::adopt(Value(*KR_TRY(allocate_subclass_instance(thread, type, payload)))));
  instance->hash = Str::kNoHash;
  return instance;
}

PyObject* or_no_memory(Thread& thread, PyObject* object) {
  if (object == nullptr) [[unlikely]] {
    raise_no_memory(thread);
  }
  return object;
}

// ---- Strs ----

Py_UCS4 bound_of(const Str& str) {
  if (str.width == 1) {
    return str.is_ascii ? kLastAscii : 0xFF;
  }
  return str.width == 2 ? 0xFFFF : kLastCharacter;
}

// Cython reads the hash of an interned str with no test. Krait knows that of every one.
void refresh_str(Value value, PyObject* object) {
  const Str& str = value.as<Str>();
  PyASCIIObject& head = as<PyASCIIObject>(object);
  if (str.hash != Str::kNoHash) {
    head.hash = str.hash;
  }
  head.state.interned = str.is_interned ? SSTATE_INTERNED_MORTAL : SSTATE_NOT_INTERNED;
}

// A subclass's fields follow the struct, so the characters are in a block of their own.
PyObject* allocate_derived_str(Thread& thread, const Str& str, PyTypeObject* type) {
  void* const data = PyMem_Malloc(str.payload_size());
  PyObject* const twin =
      data != nullptr ? allocate_for(thread, type, 0) : or_no_memory(thread, nullptr);
  if (twin == nullptr) {
    PyMem_Free(data);
    return nullptr;
  }
  PyASCIIObject& head = as<PyASCIIObject>(twin);
  head.length = static_cast<Py_ssize_t>(str.length);
  head.hash = Str::kNoHash;
  head.state = {.kind = str.width, .ascii = str.is_ascii};
  as<PyUnicodeObject>(twin).data.any = data;
  if (str.is_ascii) {
    as<PyCompactUnicodeObject>(twin).utf8 = static_cast<char*>(data);
    as<PyCompactUnicodeObject>(twin).utf8_length = head.length;
  }
  return twin;
}

PyObject* allocate_str_twin(Thread& thread, Value value, PyTypeObject* type) {
  const Str& str = value.as<Str>();
  PyObject* const twin = type == &PyUnicode_Type
                             ? or_no_memory(thread, allocate_str(str.length, bound_of(str)))
                             : allocate_derived_str(thread, str, type);
  if (twin != nullptr) [[likely]] {
    std::memcpy(PyUnicode_DATA(twin), str.data(), str.payload_size());
    refresh_str(value, twin);
  }
  return twin;
}

// An instance that has come straight from `tp_alloc` has no characters to point to.
Ref move_str(Thread& thread, PyObject* object) {
  const bool is_empty = PyUnicode_GET_LENGTH(object) == 0;
  return str_from_characters(thread, is_empty ? KrCharacters{"", 0, 1} : characters_of(object));
}

Ref build_str(Thread& thread, PyObject* object, Type& type) {
  Ref exact = KR_TRY(move_str(thread, object));
  const Str& str = exact.as<Str>();
  if (PyUnicode_CheckExact(object)) [[likely]] {
    // A shared str keeps its twin for good, so one that is too wide must become only an alias.
    if (str.is_interned && PyUnicode_MAX_CHAR_VALUE(object) != bound_of(str)) {
      KR_TRY(borrow_twin(thread, exact));
    }
    return exact;
  }
  RefTo<Str> copy = KR_TRY(allocate_derived<Str>(thread, type, str.payload_size()));
  copy->length = str.length;
  copy->width = str.width;
  copy->is_ascii = str.is_ascii;
  std::memcpy(copy->data(), str.data(), str.payload_size());
  return copy;
}

void release_str(PyObject* object) {
  forget_utf8(object);
  if (!PyUnicode_IS_COMPACT(object)) {
    PyMem_Free(as<PyUnicodeObject>(object).data.any);
  }
}

// ---- Bytes ----

PyObject* allocate_bytes_twin(Thread& thread, Value value, PyTypeObject* type) {
  Bytes& bytes = value.as<Bytes>();
  PyObject* const twin = type == &PyBytes_Type ? or_no_memory(thread, allocate_bytes(bytes.size))
                                               : allocate_for(thread, type, bytes.size);
  if (twin != nullptr) [[likely]] {
    as<PyBytesObject>(twin).ob_shash = bytes.hash;
    std::memcpy(bytes_storage(twin), bytes.data(), bytes.payload_size());
  }
  return twin;
}

Ref move_bytes(Thread& thread, PyObject* object) {
  return make_bytes(thread, bytes_in(object));
}

Ref build_bytes(Thread& thread, PyObject* object, Type& type) {
  if (PyBytes_CheckExact(object)) [[likely]] {
    return move_bytes(thread, object);
  }
  const std::string_view contents = bytes_in(object);
  RefTo<Bytes> copy = KR_TRY(allocate_derived<Bytes>(thread, type, contents.size() + 1));
  copy->size = contents.size();
  contents.copy(copy->data(), contents.size());
  return copy;
}

// ---- Bytearrays ----

void refresh_bytearray(Value value, PyObject* object) {
  const Layout& layout = world().types[KR_KIND_BYTEARRAY]->layout;
  KrBuffer buffer{};
  layout.lend_buffer(value.object(), &buffer);
  layout.return_buffer(value.object());
  const auto size = static_cast<Py_ssize_t>(buffer.size);
  PyByteArrayObject& array = as<PyByteArrayObject>(object);
  array.ob_base.ob_size = size;
  array.ob_alloc = size + 1;
  array.ob_bytes = size != 0 ? static_cast<char*>(buffer.data) : _PyByteArray_empty_string;
  array.ob_start = array.ob_bytes;
  array.ob_start[size] = '\0';
}

Status fill_bytearray(Thread& /*thread*/, Value value, PyObject* object) {
  refresh_bytearray(value, object);
  return Ok;
}

// One that C has allocated is empty, since only Krait gives it memory.
Ref build_bytearray(Thread& thread, PyObject* /*object*/, Type& type) {
  if (&type == world().types[KR_KIND_BYTEARRAY]) {
    return call(thread, type, {});
  }
  return Ref::adopt(Value(*KR_TRY(allocate_subclass_instance(thread, type, 0))));
}

}  // namespace

const Form kStrForm = {.type = &PyUnicode_Type,
                       .size = sizeof(PyUnicodeObject),
                       .flags = Py_TPFLAGS_UNICODE_SUBCLASS,
                       .allocate = allocate_str_twin,
                       .build = build_str,
                       .move = move_str,
                       .refresh = refresh_str,
                       .release = release_str};

const Form kBytesForm = {.type = &PyBytes_Type,
                         .size = kBytesHeaderSize + 1,
                         .item_size = 1,
                         .flags = Py_TPFLAGS_BYTES_SUBCLASS,
                         .allocate = allocate_bytes_twin,
                         .build = build_bytes,
                         .move = move_bytes};

const Form kByteArrayForm = {.type = &PyByteArray_Type,
                             .size = sizeof(PyByteArrayObject),
                             .fill = fill_bytearray,
                             .build = build_bytearray,
                             .refresh = refresh_bytearray};

Status share_small_constants(Thread& thread) {
  const auto share = [&](Ref value) -> Result<PyObject*> {
    PyObject* const twin = KR_TRY(borrow_twin(thread, KR_TRY(value.leak())));
    make_immortal(twin);
    return twin;
  };
  for (uint32_t character = 0; character < std::size(one_character_strs); ++character) {
    one_character_strs[character] = KR_TRY(share(str_from_character(thread, character)));
  }
  empty_str = KR_TRY(share(make_str(thread, "")));
  KR_TRY(share(make_bytes(thread, "")));
  KR_TRY(share(world().empty_tuple));
  return Ok;
}

PyObject* pair_str(Thread& thread, Str& str) {
  Owned twin(allocate_str_twin(thread, str, &PyUnicode_Type));
  if (twin != nullptr) [[likely]] {
    join_builtin(str, twin, record_of(twin), Holder::kKrait);
  }
  return twin.leak();
}

PyObject* allocate_str(size_t length, Py_UCS4 largest) {
  if (largest <= kLastAscii) [[likely]] {
    return allocate_ascii(length);
  }
  PyObject* const str = allocate_instance_of(PyUnicode_Type, compact_str_size(length, largest));
  if (str == nullptr) [[unlikely]] {
    return nullptr;
  }
  PyASCIIObject& head = as<PyASCIIObject>(str);
  head.length = static_cast<Py_ssize_t>(length);
  head.hash = Str::kNoHash;
  head.state = {.kind = width_for(largest), .compact = 1};
  as<PyCompactUnicodeObject>(str).utf8 = nullptr;
  as<PyCompactUnicodeObject>(str).utf8_length = 0;
  store_character(PyUnicode_DATA(str), width_for(largest), length, 0);
  return str;
}

PyObject* allocate_bytes(size_t size) {
  assert(size <= PY_SSIZE_T_MAX);
  PyObject* const bytes = allocate_instance_of(PyBytes_Type, kBytesHeaderSize + size + 1);
  if (bytes != nullptr) [[likely]] {
    as<PyVarObject>(bytes).ob_size = static_cast<Py_ssize_t>(size);
    as<PyBytesObject>(bytes).ob_shash = Str::kNoHash;
    bytes_storage(bytes)[size] = '\0';
  }
  return bytes;
}

// That of an ASCII str is its characters.
void forget_utf8(PyObject* str) {
  if (!PyUnicode_IS_ASCII(str) && as<PyCompactUnicodeObject>(str).utf8 != nullptr) {
    PyMem_Free(std::exchange(as<PyCompactUnicodeObject>(str).utf8, nullptr));
    as<PyCompactUnicodeObject>(str).utf8_length = 0;
  }
}

}  // namespace krait::cpython
