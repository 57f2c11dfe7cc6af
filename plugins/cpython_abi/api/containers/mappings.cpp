// Subscripts and lengths of any object, and the mapping protocol. Each goes by the slots.
#include "api/containers/containers.h"

#undef PyObject_Length
#undef PyMapping_Length

using namespace krait;
using namespace krait::cpython;

namespace {

using Sequence = PySequenceMethods;
using Mapping = PyMappingMethods;

bool is_plain_index(PyObject* key) {
  return PyLong_CheckExact(key) && _PyLong_IsCompact(&as<PyLongObject>(key)) != 0;
}

// Calls `body(index)`, for an object that has only the slots of a sequence.
template <class Body>
auto with_index(PyObject* key, Body body) -> decltype(body(0)) {
  if (PyIndex_Check(key) == 0) {
    return fail(TypeError, "sequence index must be integer, not '{}'", type_name_of(key));
  }
  const Py_ssize_t index = PyNumber_AsSsize_t(key, PyExc_IndexError);
  return index == -1 && PyErr_Occurred() != nullptr ? Failure{} : body(index);
}

// Calls `body(key)` with a str of the text.
template <class Body>
auto with_text(const char* text, Body body) -> decltype(body(nullptr)) {
  if (text == nullptr) {
    return fail_null_argument();
  }
  const Owned key(PyUnicode_FromString(text));
  return key == nullptr ? Failure{} : body(key);
}

// A null `item` deletes.
int assign(PyObject* container, PyObject* key, PyObject* item) {
  if (container == nullptr || key == nullptr) {
    return fail_null_argument();
  }
  if (PyDict_CheckExact(container)) {
    return item != nullptr ? PyDict_SetItem(container, key, item) : PyDict_DelItem(container, key);
  }
  const bool is_simple = PyList_CheckExact(container) && is_plain_index(key) &&
                         _PyLong_CompactValue(&as<PyLongObject>(key)) >= 0;
  if (const objobjargproc slot = slot_of(container, &Mapping::mp_ass_subscript);
      slot != nullptr && !is_simple) {
    return slot(container, key, item);
  }
  if (slot_of(container, &Sequence::sq_ass_item) == nullptr) {
    return fail(TypeError, "'{}' object does not support item {}", type_name_of(container),
                item != nullptr ? "assignment" : "deletion");
  }
  return with_index(key,
                    [&](Py_ssize_t index) { return PySequence_SetItem(container, index, item); });
}

// For the functions that cannot fail.
int report_failure(int outcome, const char* name, const char* suffix) {
  if (outcome < 0) {
    PyErr_FormatUnraisable(
        "Exception ignored in %s(); consider using %sWithError(), PyMapping_GetOptionalItem%s() or "
        "%s()",
        name, name, suffix, *suffix != '\0' ? "PyMapping_GetItemString" : "PyObject_GetItem");
  }
  return outcome > 0;
}

PyObject* list_view(PyObject* mapping, Value method, unaryfunc of_dict) {
  if (mapping == nullptr) {
    return fail_null_argument();
  }
  if (PyDict_CheckExact(mapping)) {
    return of_dict(mapping);
  }
  Owned view(PyObject_CallMethodNoArgs(mapping, c_name(method)));
  if (view == nullptr || PyList_CheckExact(view.get())) {
    return view.leak();
  }
  const Owned iterator(PyObject_GetIter(view));
  if (iterator == nullptr && PyErr_ExceptionMatches(PyExc_TypeError) != 0) {
    return fail(TypeError, "{}.{}() returned a non-iterable (type {})", type_name_of(mapping),
                method, type_name_of(view));
  }
  return iterator != nullptr ? PySequence_List(iterator) : nullptr;
}

}  // namespace

Py_ssize_t PyObject_Size(PyObject* object) {
  const bool is_sequence = object != nullptr && slot_of(object, &Sequence::sq_length) != nullptr;
  return is_sequence ? PySequence_Size(object) : PyMapping_Size(object);
}

Py_ssize_t PyObject_Length(PyObject* object) {
  return PyObject_Size(object);
}

Py_ssize_t PyObject_LengthHint(PyObject* object, Py_ssize_t fallback) {
  if (is_plain_sequence(object)) {
    return PySequence_Size(object);
  }
  return api([&](Thread& thread, Value value) { return length_hint(thread, value, fallback); },
             object);
}

PyObject* PyObject_GetItem(PyObject* container, PyObject* key) {
  if (container == nullptr || key == nullptr) {
    return fail_null_argument();
  }
  if (is_plain_sequence(container) && is_plain_index(key)) {
    return PySequence_GetItem(container, _PyLong_CompactValue(&as<PyLongObject>(key)));
  }
  if (PyDict_CheckExact(container)) {
    PyObject* item = nullptr;
    if (PyDict_GetItemRef(container, key, &item) == 0) {
      _PyErr_SetKeyError(key);
    }
    return item;
  }
  if (const binaryfunc slot = slot_of(container, &Mapping::mp_subscript)) {
    return slot(container, key);
  }
  if (slot_of(container, &Sequence::sq_item) != nullptr) {
    return with_index(key, [&](Py_ssize_t index) { return PySequence_GetItem(container, index); });
  }
  if (PyType_Check(container)) {  // it may have `__class_getitem__`
    return api(get_item, container, key);
  }
  return fail(TypeError, "'{}' object is not subscriptable", type_name_of(container));
}

int PyObject_SetItem(PyObject* container, PyObject* key, PyObject* item) {
  return item != nullptr ? assign(container, key, item) : fail_null_argument();
}

int PyObject_DelItem(PyObject* container, PyObject* key) {
  return assign(container, key, nullptr);
}

int PyObject_DelItemString(PyObject* container, const char* text) {
  return with_text(text, [&](PyObject* key) { return PyObject_DelItem(container, key); });
}

int PyMapping_Check(PyObject* object) {
  return object != nullptr && slot_of(object, &Mapping::mp_subscript) != nullptr;
}

Py_ssize_t PyMapping_Size(PyObject* mapping) {
  if (mapping == nullptr) {
    return fail_null_argument();
  }
  if (const lenfunc measure = slot_of(mapping, &Mapping::mp_length)) {
    return PyDict_CheckExact(mapping) ? PyDict_Size(mapping) : measure(mapping);
  }
  const bool is_sequence = slot_of(mapping, &Sequence::sq_length) != nullptr;
  return fail(TypeError, is_sequence ? "{} is not a mapping" : "object of type '{}' has no len()",
              type_name_of(mapping));
}

Py_ssize_t PyMapping_Length(PyObject* mapping) {
  return PyMapping_Size(mapping);
}

PyObject* PyMapping_GetItemString(PyObject* mapping, const char* text) {
  return with_text(text, [&](PyObject* key) { return PyObject_GetItem(mapping, key); });
}

int PyMapping_SetItemString(PyObject* mapping, const char* text, PyObject* item) {
  return with_text(text, [&](PyObject* key) { return PyObject_SetItem(mapping, key, item); });
}

int PyMapping_GetOptionalItem(PyObject* mapping, PyObject* key, PyObject** result) {
  if (mapping != nullptr && PyDict_CheckExact(mapping)) {
    return PyDict_GetItemRef(mapping, key, result);
  }
  *result = PyObject_GetItem(mapping, key);
  if (*result != nullptr) {
    return 1;
  }
  if (PyErr_ExceptionMatches(PyExc_KeyError) == 0) {
    return -1;
  }
  PyErr_Clear();
  return 0;
}

int PyMapping_GetOptionalItemString(PyObject* mapping, const char* text, PyObject** result) {
  *result = nullptr;
  return with_text(text,
                   [&](PyObject* key) { return PyMapping_GetOptionalItem(mapping, key, result); });
}

int PyMapping_HasKeyWithError(PyObject* mapping, PyObject* key) {
  PyObject* item = nullptr;
  const int outcome = PyMapping_GetOptionalItem(mapping, key, &item);
  Py_XDECREF(item);
  return outcome;
}

int PyMapping_HasKeyStringWithError(PyObject* mapping, const char* text) {
  return with_text(text, [&](PyObject* key) { return PyMapping_HasKeyWithError(mapping, key); });
}

int PyMapping_HasKey(PyObject* mapping, PyObject* key) {
  return report_failure(PyMapping_HasKeyWithError(mapping, key), "PyMapping_HasKey", "");
}

int PyMapping_HasKeyString(PyObject* mapping, const char* text) {
  return report_failure(PyMapping_HasKeyStringWithError(mapping, text), "PyMapping_HasKeyString",
                        "String");
}

PyObject* PyMapping_Keys(PyObject* mapping) {
  return list_view(mapping, "keys"_name, PyDict_Keys);
}

PyObject* PyMapping_Values(PyObject* mapping) {
  return list_view(mapping, "values"_name, PyDict_Values);
}

PyObject* PyMapping_Items(PyObject* mapping) {
  return list_view(mapping, "items"_name, PyDict_Items);
}
