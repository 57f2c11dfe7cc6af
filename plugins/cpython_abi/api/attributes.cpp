// Reading and writing attributes, and the `__dict__` of an instance.
#include "types/bindings.h"
#include "types/slots.h"
#include "types/types.h"

using namespace krait;
using namespace krait::cpython;

namespace {

Failure fail_for_name(PyObject* name) {
  return fail(TypeError, "attribute name must be string, not '{}'", type_name_of(name));
}

Owned name_from(const char* text) {
  return Owned(api([&](Thread& thread) { return intern_text(thread, text); }));
}

// The object as Krait's generic functions must see it.
Value with_dict_shared(Thread& thread, PyObject* object) {
  const Value value = value_of(thread, object);
  const bool is_ready =
      value && (!has_own_dict_slot(Py_TYPE(object)) || share_dict(thread, value, object).ok());
  return is_ready ? value : Value();
}

// Sets `result`, if a descriptor that an extension defines gives the attribute. So an object that
// only C uses needs no twin.
bool read_in_c(PyObject* object, PyObject* name, PyObject*& result) {
  PyTypeObject* const type = Py_TYPE(object);
  const Value key = known_value_of(name);
  if (type->tp_subclasses == nullptr || !key.is_exact<Str>() || !key.as<Str>().is_interned) {
    return false;
  }
  Type& owner = krait_type_of(type);
  const Value found = find_in_type(owner, key);
  const Binding* const binding = found.is<NativeProperty>() ? binding_of(found) : nullptr;
  if (binding != nullptr && is_subtype(owner, krait_type_of(binding->owner))) {
    if (binding->member != nullptr) {
      result = PyMember_GetOne(reinterpret_cast<char*>(object), binding->member);
      return true;
    }
    if (binding->getset->get != nullptr) {
      result = binding->getset->get(object, binding->getset->closure);
      return true;
    }
  }
  if (!is_paired(found) || !class_of(found).has(kForeign)) {
    return false;
  }
  const Owned descriptor = Owned::retain(twin_of(*found.object()));
  const PyTypeObject& kind = *Py_TYPE(descriptor.get());
  if (kind.tp_descr_get == nullptr || (kind.tp_descr_set == nullptr && owner.dict_offset != 0)) {
    return false;
  }
  result = kind.tp_descr_get(descriptor, object, as_object(type));
  return true;
}

// Extensions on the stable ABI ask for these by name, in order to lay out their subclasses.
PyObject* layout_fact(const PyTypeObject& type, std::string_view name) {
  const std::pair<std::string_view, Py_ssize_t> facts[] = {{"__basicsize__", type.tp_basicsize},
                                                           {"__itemsize__", type.tp_itemsize},
                                                           {"__dictoffset__", type.tp_dictoffset}};
  for (const auto& [known, number] : facts) {
    if (name == known) {
      return PyLong_FromSsize_t(number);
    }
  }
  return nullptr;
}

// mypyc does this before it has given the type its bases, so the type must not cross.
int set_in_unready_type(PyTypeObject& type, PyObject* name, PyObject* value) {
  if (type.tp_dict == nullptr && (type.tp_dict = PyDict_New()) == nullptr) {
    return -1;
  }
  return value != nullptr ? PyDict_SetItem(type.tp_dict, name, value)
                          : PyDict_DelItem(type.tp_dict, name);
}

int report_unless_found(int found, const char* function) {
  if (found < 0) {
    PyErr_FormatUnraisable("Exception ignored in %s()", function);
  }
  return found > 0;
}

}  // namespace

namespace krait::cpython {

PyObject** own_dict_slot(PyObject* object) {
  const PyTypeObject& type = *Py_TYPE(object);
  Py_ssize_t offset = type.tp_dictoffset;
  if (offset < 0) {  // from the end
    offset += round_up_to_word(type.tp_basicsize + std::abs(Py_SIZE(object)) * type.tp_itemsize);
  }
  return reinterpret_cast<PyObject**>(reinterpret_cast<char*>(object) + offset);
}

// C may replace its dict without a call, so its field wins.
Status share_dict(Thread& thread, Value value, PyObject* object) {
  PyObject*& theirs = *own_dict_slot(object);
  KrValue& ours = field_at(*value.object(), class_of(value).dict_offset);
  if (theirs == nullptr) {
    return fill_field(thread, theirs, ours);
  }
  const Value dict = KR_TRY(value_of(thread, theirs));
  if (dict != ours && dict.is_dict()) {
    value.object()->flags |= kHasDict;
    replace(ours, dict);
  }
  return Ok;
}

Ref generic_attribute(Thread& thread, PyObject* object, Value name) {
  const Ref key = KR_TRY(attribute_name(thread, name));
  return plain_get_attribute(thread, KR_TRY(with_dict_shared(thread, object)), key);
}

}  // namespace krait::cpython

PyObject* PyObject_GenericGetAttr(PyObject* object, PyObject* name) {
  if (PyObject* result = nullptr; read_in_c(object, name, result)) {
    return result;
  }
  return api(
      [&](Thread& thread, Value self, Value spelled) {
        Ref found = generic_attribute(thread, object, spelled);
        return found.is_absent() ? raise_missing_attribute(thread, self, spelled)
                                 : std::move(found);
      },
      object, name);
}

int PyObject_GenericSetAttr(PyObject* object, PyObject* name, PyObject* value) {
  const int outcome = api(
      [&](Thread& thread, Value spelled, Value given) -> Status {
        const Ref key = KR_TRY(attribute_name(thread, spelled));
        const Value self = KR_TRY(with_dict_shared(thread, object));
        KR_TRY(plain_set_attribute(thread, self, key, given));
        KR_TRY(with_dict_shared(thread, object));  // that may have made the dict
        return Ok;
      },
      name, Optional{value});
  if (outcome == 0 && value != nullptr) {
    let_krait_hold(value);
  }
  return outcome;
}

PyObject* PyObject_GetAttr(PyObject* object, PyObject* name) {
  const PyTypeObject& type = *Py_TYPE(object);
  if (!PyUnicode_Check(name)) {
    return fail_for_name(name);
  }
  if (type.tp_getattro != nullptr) [[likely]] {
    return type.tp_getattro(object, name);
  }
  if (type.tp_getattr == nullptr) {
    return PyObject_GenericGetAttr(object, name);
  }
  const char* const text = PyUnicode_AsUTF8(name);
  return text != nullptr ? type.tp_getattr(object, const_cast<char*>(text)) : nullptr;
}

int PyObject_GetOptionalAttr(PyObject* object, PyObject* name, PyObject** result) {
  *result = nullptr;
  const PyTypeObject* const type = Py_TYPE(object);
  const bool is_generic = type->tp_getattro == PyObject_GenericGetAttr;
  const bool is_kraits =
      type->tp_getattro != nullptr && !is_foreign(object) && is_bounce(Py_tp_getattro, type);
  if (!is_generic && !is_kraits) {
    *result = PyObject_GetAttr(object, name);
  } else if (!is_generic || !read_in_c(object, name, *result)) {
    *result = api(
        [&](Thread& thread, Value spelled) -> Result<PyObject*> {
          const Ref key = KR_TRY(attribute_name(thread, spelled));
          const Ref found =
              KR_TRY(is_generic ? generic_attribute(thread, object, key)
                                : find_attribute(thread, KR_TRY(value_of(thread, object)), key));
          return found.is_absent() ? nullptr : KR_TRY(to_c(thread, found));
        },
        name);
  }
  if (*result == nullptr && PyErr_ExceptionMatches(PyExc_AttributeError) != 0) {
    PyErr_Clear();
  }
  return *result != nullptr ? 1 : (PyErr_Occurred() != nullptr ? -1 : 0);
}

int PyObject_SetAttr(PyObject* object, PyObject* name, PyObject* value) {
  const PyTypeObject& type = *Py_TYPE(object);
  if (!PyUnicode_Check(name)) {
    return fail_for_name(name);
  }
  if (PyType_Check(object) && as<PyTypeObject>(object).tp_subclasses == nullptr) [[unlikely]] {
    return set_in_unready_type(as<PyTypeObject>(object), name, value);
  }
  if (type.tp_setattro != nullptr) [[likely]] {
    return type.tp_setattro(object, name, value);
  }
  if (type.tp_setattr == nullptr) {
    return PyObject_GenericSetAttr(object, name, value);
  }
  const char* const text = PyUnicode_AsUTF8(name);
  return text != nullptr ? type.tp_setattr(object, const_cast<char*>(text), value) : -1;
}

PyObject* PyObject_GetAttrString(PyObject* object, const char* text) {
  if (PyObject* const fact =
          PyType_Check(object) ? layout_fact(as<PyTypeObject>(object), text) : nullptr) {
    return fact;
  }
  const Owned name = name_from(text);
  return name != nullptr ? PyObject_GetAttr(object, name) : nullptr;
}

int PyObject_GetOptionalAttrString(PyObject* object, const char* text, PyObject** result) {
  *result = nullptr;
  const Owned name = name_from(text);
  return name != nullptr ? PyObject_GetOptionalAttr(object, name, result) : -1;
}

int PyObject_SetAttrString(PyObject* object, const char* text, PyObject* value) {
  const Owned name = name_from(text);
  return name != nullptr ? PyObject_SetAttr(object, name, value) : -1;
}

int PyObject_DelAttr(PyObject* object, PyObject* name) {
  return PyObject_SetAttr(object, name, nullptr);
}

int PyObject_DelAttrString(PyObject* object, const char* text) {
  return PyObject_SetAttrString(object, text, nullptr);
}

int PyObject_HasAttrWithError(PyObject* object, PyObject* name) {
  PyObject* value = nullptr;
  const int found = PyObject_GetOptionalAttr(object, name, &value);
  Py_XDECREF(value);
  return found;
}

int PyObject_HasAttrStringWithError(PyObject* object, const char* text) {
  const Owned name = name_from(text);
  return name != nullptr ? PyObject_HasAttrWithError(object, name) : -1;
}

int PyObject_HasAttr(PyObject* object, PyObject* name) {
  return report_unless_found(PyObject_HasAttrWithError(object, name), "PyObject_HasAttr");
}

int PyObject_HasAttrString(PyObject* object, const char* text) {
  return report_unless_found(PyObject_HasAttrStringWithError(object, text),
                             "PyObject_HasAttrString");
}

PyObject* PyObject_GenericGetDict(PyObject* object, void* /*context*/) {
  return api([&](Thread& thread) -> Ref {
    const Value self = KR_TRY(with_dict_shared(thread, object));
    if (class_of(self).dict_offset == 0) {
      return raise(thread, AttributeError, "This object has no __dict__");
    }
    const Value dict = KR_TRY(instance_dict(thread, *self.object()));
    KR_TRY(with_dict_shared(thread, object));
    return dict;
  });
}

int PyObject_GenericSetDict(PyObject* object, PyObject* dict, void* /*context*/) {
  if (Owned(PyObject_GenericGetDict(object, nullptr)) == nullptr) {
    return -1;
  }
  if (dict == nullptr) {
    return fail(TypeError, "cannot delete __dict__");
  }
  if (!PyDict_Check(dict)) {
    return fail(TypeError, "__dict__ must be set to a dictionary, not a '{}'", type_name_of(dict));
  }
  if (has_own_dict_slot(Py_TYPE(object))) {
    Py_XSETREF(*own_dict_slot(object), Py_NewRef(dict));
  }
  return api(
      [](Thread& /*thread*/, Value self, Value replacement) {
        replace(field_at(*self.object(), class_of(self).dict_offset), replacement);
        return Ok;
      },
      object, dict);
}

// A managed dict has no field in C, so the answer is a copy that is good for reading at once.
PyObject** _PyObject_GetDictPtr(PyObject* object) {
  static PyObject* copy = nullptr;
  if (Py_TYPE(object)->tp_dictoffset == 0) {
    return nullptr;
  }
  if (has_own_dict_slot(Py_TYPE(object))) {
    return own_dict_slot(object);
  }
  PyObject* const pending = PyErr_GetRaisedException();
  copy = Owned(PyObject_GenericGetDict(object, nullptr));
  PyErr_SetRaisedException(pending);
  return copy != nullptr ? &copy : nullptr;
}
