// The object protocol: text, comparison, hashing, truth and classes. Each goes by the slots, so
// that a call from C to C stays in C.
#include "api/api.h"
#include "types/types.h"

using namespace krait;
using namespace krait::cpython;

namespace {

PyObject* text_from(reprfunc slot, PyObject* object, const char* name, const char* activity) {
  if (Py_EnterRecursiveCall(activity) != 0) {
    return nullptr;
  }
  Owned text(slot(object));
  if (text != nullptr && !PyUnicode_Check(text.get())) {
    return fail(TypeError, "{} returned non-string (type {})", name, type_name_of(text));
  }
  return text.leak();
}

constexpr int kMirrored[] = {Py_GT, Py_GE, Py_EQ, Py_NE, Py_LT, Py_LE};
constexpr const char* kSymbols[] = {"<", "<=", "==", "!=", ">", ">="};

// NotImplemented is immortal, so one that is dropped needs no release.
PyObject* ask(PyObject* self, PyObject* other, int comparison) {
  const richcmpfunc slot = Py_TYPE(self)->tp_richcompare;
  return slot != nullptr ? slot(self, other, comparison) : Py_NotImplemented;
}

PyObject* compare_by_slots(PyObject* left, PyObject* right, int comparison) {
  const bool right_goes_first =
      Py_TYPE(left) != Py_TYPE(right) && PyType_IsSubtype(Py_TYPE(right), Py_TYPE(left)) != 0;
  PyObject* result = right_goes_first ? ask(right, left, kMirrored[comparison]) : Py_NotImplemented;
  if (result == Py_NotImplemented) {
    result = ask(left, right, comparison);
  }
  if (result == Py_NotImplemented && !right_goes_first) {
    result = ask(right, left, kMirrored[comparison]);
  }
  if (result != Py_NotImplemented) {
    return result;
  }
  if (comparison == Py_EQ || comparison == Py_NE) {
    return PyBool_FromLong((left == right) == (comparison == Py_EQ));
  }
  return fail(TypeError, "'{}' not supported between instances of '{}' and '{}'",
              kSymbols[comparison], type_name_of(left), type_name_of(right));
}

PyObject* call_builtin_function(Value name, PyObject* object) {
  return api(
      [&](Thread& thread, Value argument) -> Ref {
        const Ref function = KR_TRY(builtin_function(thread, name));
        return call(thread, function, Items(&argument, argument.is_absent() ? 0 : 1));
      },
      Optional{object});
}

}  // namespace

PyObject* PyObject_Repr(PyObject* object) {
  if (object == nullptr) {
    return PyUnicode_FromString("<NULL>");
  }
  const reprfunc slot = Py_TYPE(object)->tp_repr;
  return text_from(slot != nullptr ? slot : PyBaseObject_Type.tp_repr, object, "__repr__",
                   " while getting the repr of an object");
}

PyObject* PyObject_Str(PyObject* object) {
  if (object == nullptr || Py_TYPE(object)->tp_str == nullptr) {
    return PyObject_Repr(object);
  }
  if (PyUnicode_CheckExact(object)) {
    return Py_NewRef(object);
  }
  return text_from(Py_TYPE(object)->tp_str, object, "__str__",
                   " while getting the str of an object");
}

PyObject* PyObject_ASCII(PyObject* object) {
  return object != nullptr ? api(ascii_of, object) : PyObject_Repr(object);
}

PyObject* PyObject_Bytes(PyObject* object) {
  if (object == nullptr) {
    return PyBytes_FromString("<NULL>");
  }
  if (PyBytes_CheckExact(object)) {
    return Py_NewRef(object);
  }
  // `bytes(3)` would be three zeros.
  const bool has_method = _PyType_Lookup(Py_TYPE(object), c_name("__bytes__"_name)) != nullptr;
  return has_method ? call_builtin_function("bytes"_name, object) : PyBytes_FromObject(object);
}

PyObject* PyObject_Format(PyObject* object, PyObject* specification) {
  return api(
      [](Thread& thread, Value value, Value given) -> Ref {
        if (!given.is_absent() && !given.is_str()) {
          return raise(thread, SystemError, "Format specifier must be a string, not {!t}", given);
        }
        return format_value(thread, value, given.or_else({}));
      },
      object, Optional{specification});
}

int PyObject_Print(PyObject* object, FILE* file, int flags) {
  if (object == nullptr) {
    std::fputs("<nil>", file);
    return 0;
  }
  const Owned text((flags & Py_PRINT_RAW) != 0 ? PyObject_Str(object) : PyObject_Repr(object));
  Py_ssize_t size = 0;
  const char* const bytes = text != nullptr ? PyUnicode_AsUTF8AndSize(text, &size) : nullptr;
  if (bytes == nullptr) {
    return -1;
  }
  if (std::fwrite(bytes, 1, size, file) != static_cast<size_t>(size)) {
    PyErr_SetFromErrno(PyExc_OSError);
    std::clearerr(file);
    return -1;
  }
  return 0;
}

int Py_ReprEnter(PyObject* object) {
  return api(enter_repr, object);
}

void Py_ReprLeave(PyObject* object) {
  if (const Value value = known_value_of(object)) {
    leave_repr(running_thread(), value);
  }
}

PyObject* PyObject_RichCompare(PyObject* left, PyObject* right, int comparison) {
  if (left == nullptr || right == nullptr) {
    return PyErr_Occurred() != nullptr ? Failure{} : fail_bad_call();
  }
  if (Py_EnterRecursiveCall(" in comparison") != 0) {
    return nullptr;
  }
  return compare_by_slots(left, right, comparison);
}

int PyObject_RichCompareBool(PyObject* left, PyObject* right, int comparison) {
  if (left == right && (comparison == Py_EQ || comparison == Py_NE)) {
    return comparison == Py_EQ;
  }
  const Owned result(PyObject_RichCompare(left, right, comparison));
  return result != nullptr ? PyObject_IsTrue(result) : -1;
}

Py_hash_t PyObject_Hash(PyObject* object) {
  PyTypeObject* const type = Py_TYPE(object);
  if (type->tp_hash == nullptr && PyType_Ready(type) < 0) {
    return -1;
  }
  return type->tp_hash != nullptr ? type->tp_hash(object) : PyObject_HashNotImplemented(object);
}

Py_hash_t PyObject_GenericHash(PyObject* object) {
  return PyBaseObject_Type.tp_hash(object);
}

Py_hash_t PyObject_HashNotImplemented(PyObject* object) {
  return fail(TypeError, "unhashable type: '{}'", type_name_of(object));
}

int PyObject_IsTrue(PyObject* object) {
  if (object == Py_True || object == Py_False || object == Py_None) {
    return object == Py_True;
  }
  const PyTypeObject& type = *Py_TYPE(object);
  Py_ssize_t answer = 1;
  if (type.tp_as_number != nullptr && type.tp_as_number->nb_bool != nullptr) {
    answer = type.tp_as_number->nb_bool(object);
  } else if (type.tp_as_mapping != nullptr && type.tp_as_mapping->mp_length != nullptr) {
    answer = type.tp_as_mapping->mp_length(object);
  } else if (type.tp_as_sequence != nullptr && type.tp_as_sequence->sq_length != nullptr) {
    answer = type.tp_as_sequence->sq_length(object);
  }
  return answer < 0 ? -1 : static_cast<int>(answer != 0);
}

int PyObject_Not(PyObject* object) {
  const int truth = PyObject_IsTrue(object);
  return truth < 0 ? -1 : 1 - truth;
}

PyObject* PyObject_Type(PyObject* object) {
  return object != nullptr ? Py_NewRef(Py_TYPE(object)) : fail_null_argument();
}

int PyObject_IsInstance(PyObject* object, PyObject* classes) {
  if (as_object(Py_TYPE(object)) == classes) {
    return 1;
  }
  if (PyType_Check(classes) && Py_TYPE(object)->tp_subclasses != nullptr &&
      as<PyTypeObject>(classes).tp_subclasses != nullptr) {
    const Type& type = krait_type_of(Py_TYPE(object));
    const Value cls = krait_type_of(&as<PyTypeObject>(classes));
    if (class_of(cls).has(kPlainInstanceCheck) && type.has(kPlainClass)) {
      return is_subtype(type, cls);
    }
  }
  return api(is_instance, object, classes);
}

int PyObject_IsSubclass(PyObject* type, PyObject* classes) {
  return api(is_subclass, type, classes);
}

PyObject* PyObject_Dir(PyObject* object) {
  return call_builtin_function("dir"_name, object);
}

PyObject* PyObject_SelfIter(PyObject* object) {
  return Py_NewRef(object);
}

PyObject* _PyObject_NextNotImplemented(PyObject* object) {
  return fail(TypeError, "'{}' object is not iterable", type_name_of(object));
}

PyObject* Py_GenericAlias(PyObject* origin, PyObject* arguments) {
  return api(make_generic_alias, origin, arguments);
}
