// The twin of an `array.array`, whose struct Cython knows. It owns the storage from the first
// crossing on, and the Krait half works on it there.
#include <support/array_storage.h>

#include "forms/form.h"

namespace krait::cpython {
namespace {

struct CArray {
  PyObject header;
  ArrayStorage storage;
  PyObject* weak_references;  // neither of these is used
  Py_ssize_t loans;
};

static_assert(offsetof(CArray, storage.length) == offsetof(PyVarObject, ob_size));

Status fill_array(Thread& /*thread*/, Value value, PyObject* object) {
  auto& array = value.as<ArrayHead>();
  array.storage = &(as<CArray>(object).storage = std::exchange(array.at_home, {}));
  return Ok;
}

// One that has come straight from `tp_alloc` has no item type yet.
Ref build_array(Thread& thread, PyObject* object, Type& type) {
  Ref value = KR_TRY(construct_natively(thread, type, {"B"_name}));
  auto& array = value.as<ArrayHead>();
  array.storage = &as<CArray>(object).storage;
  if (array.storage->item_type == nullptr) {
    array.storage->item_type = array.at_home.item_type;
  }
  return value;
}

constexpr Form kArrayForm = {
    .size = sizeof(CArray),
    .fill = fill_array,
    .build = build_array,
    .release = [](PyObject* object) { PyMem_Free(as<CArray>(object).storage.data); }};

}  // namespace

const Form* find_array_form(const Type& type) {
  const bool is_array =
      !type.has(kHeapType | kForeign) && std::string_view(type.display_name) == "array.array";
  return is_array ? &kArrayForm : nullptr;
}

}  // namespace krait::cpython
