// The fields of a C struct that a PyMemberDef shows as attributes.
#include "api/api.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// Calls `action` with a null pointer to the integer type that `type` stands for. False if none.
template <class Action>
bool with_integer_type(int type, Action action) {
  const auto offer = [&]<class T>(int wanted, T* tag) {
    if (type == wanted) {
      action(tag);
    }
    return type == wanted;
  };
  return offer(Py_T_INT, static_cast<int*>(nullptr)) ||
         offer(Py_T_PYSSIZET, static_cast<Py_ssize_t*>(nullptr)) ||
         offer(Py_T_LONG, static_cast<long*>(nullptr)) ||
         offer(Py_T_LONGLONG, static_cast<long long*>(nullptr)) ||
         offer(Py_T_SHORT, static_cast<short*>(nullptr)) ||
         offer(Py_T_BYTE, static_cast<signed char*>(nullptr)) ||
         offer(Py_T_UINT, static_cast<unsigned*>(nullptr)) ||
         offer(Py_T_ULONG, static_cast<unsigned long*>(nullptr)) ||
         offer(Py_T_ULONGLONG, static_cast<unsigned long long*>(nullptr)) ||
         offer(Py_T_USHORT, static_cast<unsigned short*>(nullptr)) ||
         offer(Py_T_UBYTE, static_cast<unsigned char*>(nullptr));
}

template <class T>
T& field(const char* object, const PyMemberDef& member) {
  return *reinterpret_cast<T*>(const_cast<char*>(object) + member.offset);
}

// A value that does not fit is cut, with a warning.
template <class T>
int store_integer(T& place, PyObject* value) {
  const Owned integer(PyNumber_Index(value));
  if (integer == nullptr) {
    return -1;
  }
  const bool is_negative = PyLong_IsNegative(integer) == 1;
  const bool is_wide = std::is_unsigned_v<T> && sizeof(T) >= sizeof(int) && !is_negative;
  const uint64_t bits = is_wide ? PyLong_AsUnsignedLong(integer) : PyLong_AsLong(integer);
  if (PyErr_Occurred() != nullptr) {
    return -1;
  }
  place = static_cast<T>(bits);
  if (std::is_unsigned_v<T> && sizeof(T) >= sizeof(int) && is_negative) {
    return PyErr_WarnEx(PyExc_RuntimeWarning, "Writing negative value into unsigned field", 1);
  }
  return static_cast<uint64_t>(place) == bits
             ? 0
             : PyErr_WarnEx(PyExc_RuntimeWarning, "Truncation of value to fit its field", 1);
}

template <class T>
int store_real(T& place, PyObject* value) {
  const double number = PyFloat_AsDouble(value);
  if (number == -1 && PyErr_Occurred() != nullptr) {
    return -1;
  }
  place = static_cast<T>(number);
  return 0;
}

int store_character(char& place, PyObject* value) {
  Py_ssize_t size = 0;
  const char* const text = PyUnicode_AsUTF8AndSize(value, &size);
  if (text == nullptr || size != 1) {
    return PyErr_BadArgument() - 1;
  }
  place = text[0];
  return 0;
}

}  // namespace

PyObject* PyMember_GetOne(const char* object, PyMemberDef* member) {
  switch (member->type) {
    case _Py_T_OBJECT: {
      PyObject* const value = field<PyObject*>(object, *member);
      return Py_NewRef(value != nullptr ? value : Py_None);
    }
    case Py_T_OBJECT_EX: {
      PyObject* const value = field<PyObject*>(object, *member);
      return value != nullptr
                 ? Py_NewRef(value)
                 : fail(AttributeError, "'{}' object has no attribute '{}'",
                        type_name_of(as_object(const_cast<char*>(object))), member->name);
    }
    case Py_T_BOOL:
      return PyBool_FromLong(field<char>(object, *member));
    case Py_T_FLOAT:
      return PyFloat_FromDouble(field<float>(object, *member));
    case Py_T_DOUBLE:
      return PyFloat_FromDouble(field<double>(object, *member));
    case Py_T_STRING: {
      const char* const text = field<const char*>(object, *member);
      return text != nullptr ? PyUnicode_FromString(text) : Py_None;
    }
    case Py_T_STRING_INPLACE:
      return PyUnicode_FromString(&field<char>(object, *member));
    case Py_T_CHAR:
      return PyUnicode_FromStringAndSize(&field<char>(object, *member), 1);
    case _Py_T_NONE:
      return Py_None;
    default:
      PyObject* result = nullptr;
      const bool is_integer = with_integer_type(member->type, [&]<class T>(T* /*tag*/) {
        const T number = field<T>(object, *member);
        result = std::is_signed_v<T> ? PyLong_FromLong(number) : PyLong_FromUnsignedLong(number);
      });
      return is_integer ? result : fail(SystemError, "bad memberdescr type");
  }
}

int PyMember_SetOne(char* object, PyMemberDef* member, PyObject* value) {
  if ((member->flags & Py_READONLY) != 0) {
    return fail(AttributeError, "readonly attribute");
  }
  if (member->type == _Py_T_OBJECT || member->type == Py_T_OBJECT_EX) {
    PyObject*& place = field<PyObject*>(object, *member);
    if (value == nullptr && place == nullptr && member->type == Py_T_OBJECT_EX) {
      return fail(AttributeError, "{}", member->name);
    }
    Py_XSETREF(place, Py_XNewRef(value));
    return 0;
  }
  if (value == nullptr) {
    return fail(TypeError, "can't delete numeric/char attribute");
  }
  switch (member->type) {
    case Py_T_BOOL:
      if (!PyBool_Check(value)) {
        return fail(TypeError, "attribute value type must be bool");
      }
      field<char>(object, *member) = value == Py_True ? 1 : 0;
      return 0;
    case Py_T_FLOAT:
      return store_real(field<float>(object, *member), value);
    case Py_T_DOUBLE:
      return store_real(field<double>(object, *member), value);
    case Py_T_CHAR:
      return store_character(field<char>(object, *member), value);
    case Py_T_STRING:
    case Py_T_STRING_INPLACE:
      return fail(TypeError, "readonly attribute");
    default:
      int outcome = 0;
      const bool is_integer = with_integer_type(member->type, [&]<class T>(T* /*tag*/) {
        outcome = store_integer(field<T>(object, *member), value);
      });
      return is_integer ? outcome : fail(SystemError, "bad memberdescr type for {}", member->name);
  }
}
