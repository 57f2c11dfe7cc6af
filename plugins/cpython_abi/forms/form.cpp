// What all forms share.
#include "forms/form.h"

#include "api/calls.h"

namespace krait::cpython {
namespace {

PyObject*& reference_at(PyObject* object, size_t offset) {
  return *reinterpret_cast<PyObject**>(reinterpret_cast<char*>(object) + offset);
}

// The nearest type whose instances Krait makes itself.
Type& builtin_base(Type& type) {
  Type* base = &type;
  while (base->has(kForeign) || base->is_written_in_python()) {
    base = base->base;
  }
  return *base;
}

// `size` is a multiple of kSizeClassStep. One step is cleared sooner than `memset` is called.
KR_ALWAYS_INLINE void clear_after_header(PyObject* object, size_t size) {
  if (size == sizeof(PyObject) + kSizeClassStep) {
    std::memset(object + 1, 0, kSizeClassStep);
  } else if (size > sizeof(PyObject)) {
    std::memset(object + 1, 0, size - sizeof(PyObject));
  }
}

}  // namespace

const Form kPlainForm{};

void deallocate_by_form(PyObject* object) {
  PyTypeObject* const type = Py_TYPE(object);
  const Form& form = form_of(type);
  if (PyType_IS_GC(type)) {
    PyObject_GC_UnTrack(object);
  }
  if (form.release != nullptr) {
    form.release(object);
  }
  clear_references(object);
  type->tp_free(object);
}

int clear_references(PyObject* object) {
  for (const size_t offset : form_of(Py_TYPE(object)).references) {
    Py_CLEAR(reference_at(object, offset));
  }
  return 0;
}

int traverse_by_form(PyObject* object, visitproc visit, void* arg) {
  const Form& form = form_of(Py_TYPE(object));
  for (const size_t offset : form.references) {
    Py_VISIT(reference_at(object, offset));
  }
  return form.traverse != nullptr ? form.traverse(object, visit, arg) : 0;
}

int clear_by_form(PyObject* object) {
  const inquiry clear = form_of(Py_TYPE(object)).clear;
  return clear != nullptr ? clear(object) : 0;
}

// As in CPython, there is room for one more item, which a type may use as a sentinel.
PyObject* allocate_untracked(PyTypeObject* type, size_t item_count) {
  size_t size = 0;
  if (type->tp_itemsize != 0 && (item_count >= PY_SSIZE_T_MAX ||
                                 __builtin_mul_overflow(item_count + 1, type->tp_itemsize, &size) ||
                                 size >= PY_SSIZE_T_MAX)) {
    return nullptr;
  }
  size = round_up_to_step(size + type->tp_basicsize);
  auto* const object = static_cast<PyObject*>(allocate_object(size));
  if (object == nullptr) [[unlikely]] {
    return nullptr;
  }
  object->ob_refcnt_full = 1;
  object->ob_type = type;
  clear_after_header(object, size);
  if (type->tp_itemsize != 0) {
    as<PyVarObject>(object).ob_size = static_cast<Py_ssize_t>(item_count);
  }
  if (PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE)) {
    Py_INCREF(type);
  }
  return object;
}

Ref build_plainly(Thread& thread, PyObject* /*object*/, Type& type) {
  if (builtin_base(type).base != nullptr) {
    return construct_natively(thread, type, {});
  }
  if (type.base == nullptr) {
    return call(thread, type, {});
  }
  return Ref::adopt(Value(*KR_TRY(allocate_subclass_instance(thread, type, 0))));
}

Ref construct_natively(Thread& thread, Type& type, Arguments arguments) {
  const Value constructor = find_in_type(builtin_base(type), "__new__"_name);
  if (!constructor.is<NativeFunction>()) {
    return raise(thread, TypeError, "cannot create '{}' instances", type.display_name);
  }
  ShortVector<Value> values{Value(type)};
  values.insert(values.end(), arguments.begin(), arguments.end() + keyword_count(arguments));
  return call_native(thread, *constructor.as<NativeFunction>().native,
                     Arguments(values.data(), arguments.size() + 1, arguments.keywords));
}

Status fill_field(Thread& thread, PyObject*& field, Value value) {
  if (value) {
    field = KR_TRY(to_c(thread, value));
  }
  return Ok;
}

}  // namespace krait::cpython
