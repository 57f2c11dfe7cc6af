// The conversions of the number protocol: to an index, an int or a float.
#include "api/numbers/numbers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// Takes over any int, or null.
PyObject* exact_int(PyObject* given) {
  if (given == nullptr || PyLong_CheckExact(given)) [[likely]] {
    return given;
  }
  const Owned derived(given);
  return _PyLong_Copy(&as<PyLongObject>(given));
}

}  // namespace

PyObject* krait::cpython::checked_conversion(PyObject* result, PyTypeObject& wanted,
                                             const char* method, PyObject* owner) {
  if (result == nullptr || Py_TYPE(result) == &wanted) [[likely]] {
    return result;
  }
  Owned owned(result);
  const char* const prefix = owner != nullptr ? type_name_of(owner) : "";
  const char* const dot = owner != nullptr ? "." : "";
  if (!PyObject_TypeCheck(result, &wanted)) {
    return fail(TypeError, "{}{}{} returned non-{} (type {})", prefix, dot, method, wanted.tp_name,
                type_name_of(result));
  }
  const int status = PyErr_WarnFormat(
      PyExc_DeprecationWarning, 1,
      "%s%s%s returned non-%s (type %s).  The ability to return an instance of a strict subclass "
      "of %s is deprecated, and may be removed in a future version of Python.",
      prefix, dot, method, wanted.tp_name, type_name_of(result), wanted.tp_name);
  return status < 0 ? nullptr : owned.leak();
}

int PyIndex_Check(PyObject* object) {
  return number_slot(object, &PyNumberMethods::nb_index) != nullptr;
}

int PyNumber_Check(PyObject* object) {
  return object != nullptr &&
         (PyIndex_Check(object) != 0 || number_slot(object, &PyNumberMethods::nb_int) != nullptr ||
          number_slot(object, &PyNumberMethods::nb_float) != nullptr || PyComplex_Check(object));
}

PyObject* _PyNumber_Index(PyObject* object) {
  if (object == nullptr) {
    return fail_null_argument();
  }
  if (PyLong_Check(object)) [[likely]] {
    return Py_NewRef(object);
  }
  if (const unaryfunc slot = number_slot(object, &PyNumberMethods::nb_index)) {
    return checked_conversion(slot(object), PyLong_Type, "__index__");
  }
  return fail(TypeError, "'{}' object cannot be interpreted as an integer", type_name_of(object));
}

PyObject* PyNumber_Index(PyObject* object) {
  return exact_int(_PyNumber_Index(object));
}

// With no `exception`, an index that is too large is clipped.
Py_ssize_t PyNumber_AsSsize_t(PyObject* object, PyObject* exception) {
  const Owned integer(_PyNumber_Index(object));
  if (integer == nullptr) {
    return -1;
  }
  const Digits digits(integer);
  if (digits.fits<Py_ssize_t>()) [[likely]] {
    return static_cast<Py_ssize_t>(digits.low_bits());
  }
  if (exception == nullptr) {
    return digits.negative ? PY_SSIZE_T_MIN : PY_SSIZE_T_MAX;
  }
  PyErr_Format(exception, "cannot fit '%s' into an index-sized integer", type_name_of(object));
  return -1;
}

PyObject* PyNumber_Long(PyObject* object) {
  if (object == nullptr || PyLong_CheckExact(object)) {
    return _PyNumber_Index(object);
  }
  if (PyFloat_CheckExact(object)) {
    return PyLong_FromDouble(as<PyFloatObject>(object).ob_fval);
  }
  if (const unaryfunc slot = number_slot(object, &PyNumberMethods::nb_int)) {
    return exact_int(checked_conversion(slot(object), PyLong_Type, "__int__"));
  }
  return PyIndex_Check(object) != 0 ? PyNumber_Index(object) : convert_to(KR_KIND_INT, object);
}

PyObject* PyNumber_Float(PyObject* object) {
  if (object == nullptr) {
    return fail_null_argument();
  }
  if (PyFloat_CheckExact(object)) {
    return Py_NewRef(object);
  }
  const unaryfunc slot = number_slot(object, &PyNumberMethods::nb_float);
  if (slot != nullptr && !PyLong_CheckExact(object)) {
    Owned number(checked_conversion(slot(object), PyFloat_Type, "__float__", object));
    return number == nullptr || PyFloat_CheckExact(number.get())
               ? number.leak()
               : PyFloat_FromDouble(as<PyFloatObject>(number).ob_fval);
  }
  if (PyIndex_Check(object) == 0) {
    return convert_to(KR_KIND_FLOAT, object);
  }
  const Owned integer(_PyNumber_Index(object));
  const double number = integer != nullptr ? PyLong_AsDouble(integer) : -1;
  return number == -1 && PyErr_Occurred() != nullptr ? nullptr : PyFloat_FromDouble(number);
}

PyObject* PyNumber_ToBase(PyObject* object, int base) {
  if (base != 2 && base != 8 && base != 10 && base != 16) {
    return fail(SystemError, "PyNumber_ToBase: base must be 2, 8, 10 or 16");
  }
  const Value small_base = base == 2 ? "#b"_name : "#o"_name;
  const Value large_base = base == 10 ? "d"_name : "#x"_name;
  return api(
      [&](Thread& thread, Value value) -> Ref {
        const Ref integer = KR_TRY(to_index(thread, value));
        return format_value(thread, integer, base < 10 ? small_base : large_base);
      },
      object);
}
