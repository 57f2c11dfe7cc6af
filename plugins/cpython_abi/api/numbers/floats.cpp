// Floats and complex numbers.
#include <cfloat>
#include <cmath>
#include <complex>

#include "api/numbers/numbers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
int write_float(T number, char* out, int is_little_endian) {
  std::memcpy(out, &number, sizeof number);
  if (is_little_endian == 0) {
    std::reverse(out, out + sizeof number);
  }
  return 0;
}

template <class T>
T read_float(const char* bytes, int is_little_endian) {
  std::array<char, sizeof(T)> copy;
  std::copy_n(bytes, sizeof(T), copy.begin());
  if (is_little_endian == 0) {
    std::ranges::reverse(copy);
  }
  return std::bit_cast<T>(copy);
}

// These two are for what the processor cannot convert, or would change.
int pack_by_struct(Value format, double number, char* out) {
  return api([&](Thread& thread) -> Status {
    const Ref pack = KR_TRY(import_attribute(thread, "_struct", "pack"_name));
    const Ref bytes = KR_TRY(call(thread, pack, {format, KR_TRY(make_float(thread, number))}));
    std::ranges::copy(bytes_data(bytes), out);
    return Ok;
  });
}

double unpack_by_struct(Value format, std::string_view bytes) {
  return api([&](Thread& thread) -> Result<double> {
    const Ref unpack = KR_TRY(import_attribute(thread, "_struct", "unpack"_name));
    const Ref items = KR_TRY(call(thread, unpack, {format, KR_TRY(make_bytes(thread, bytes))}));
    return to_double(thread, KR_TRY(get_item(thread, items, Value::from_small_int(0))));
  });
}

std::complex<double> standard(Py_complex number) {
  return {number.real, number.imag};
}

Py_complex plain(std::complex<double> number) {
  return {number.real(), number.imag()};
}

bool has_complex_method(PyObject* object) {
  return !PyFloat_CheckExact(object) && !PyLong_CheckExact(object) &&
         _PyType_Lookup(Py_TYPE(object), c_name("__complex__"_name)) != nullptr;
}

Ref call_complex_method(Thread& thread, Value value) {
  return call(thread, KR_TRY(find_special_method(thread, value, "__complex__"_name)), {});
}

}  // namespace

// ---- Floats ----

PyObject* PyFloat_FromDouble(double number) {
  return allocated(float_box(number));
}

// It parses the text even of a subclass that has `__float__`.
PyObject* PyFloat_FromString(PyObject* object) {
  if (!PyUnicode_Check(object) && PyObject_CheckBuffer(object) == 0) {
    return fail(TypeError, "float() argument must be a string or a real number, not '{}'",
                type_name_of(object));
  }
  const Owned text(PyUnicode_Check(object) ? PyUnicode_FromObject(object)
                                           : PyBytes_FromObject(object));
  return convert_to(KR_KIND_FLOAT, text.get());
}

double PyFloat_AsDouble(PyObject* object) {
  if (object == nullptr) [[unlikely]] {
    PyErr_BadArgument();
    return -1;
  }
  if (PyLong_CheckExact(object)) {
    return PyLong_AsDouble(object);
  }
  if (PyFloat_Check(object)) [[likely]] {
    return as<PyFloatObject>(object).ob_fval;
  }
  if (number_slot(object, &PyNumberMethods::nb_float) == nullptr && PyIndex_Check(object) == 0) {
    return fail(TypeError, "must be real number, not {}", type_name_of(object));
  }
  const Owned number(PyNumber_Float(object));
  return number != nullptr ? as<PyFloatObject>(number).ob_fval : -1;
}

double PyFloat_GetMax() {
  return DBL_MAX;
}

double PyFloat_GetMin() {
  return DBL_MIN;
}

PyObject* PyFloat_GetInfo() {
  return api([](Thread& thread) { return import_attribute(thread, "sys", "float_info"_name); });
}

int PyFloat_Pack2(double number, char* out, int is_little_endian) {
  return pack_by_struct(is_little_endian != 0 ? "<e"_name : ">e"_name, number, out);
}

int PyFloat_Pack4(double number, char* out, int is_little_endian) {
  const auto narrowed = static_cast<float>(number);
  if (issignaling(number) || std::isinf(narrowed) != std::isinf(number)) [[unlikely]] {
    return pack_by_struct(is_little_endian != 0 ? "<f"_name : ">f"_name, number, out);
  }
  return write_float(narrowed, out, is_little_endian);
}

int PyFloat_Pack8(double number, char* out, int is_little_endian) {
  return write_float(number, out, is_little_endian);
}

double PyFloat_Unpack2(const char* bytes, int is_little_endian) {
  return unpack_by_struct(is_little_endian != 0 ? "<e"_name : ">e"_name, {bytes, 2});
}

double PyFloat_Unpack4(const char* bytes, int is_little_endian) {
  const auto number = read_float<float>(bytes, is_little_endian);
  if (issignaling(number)) [[unlikely]] {
    return unpack_by_struct(is_little_endian != 0 ? "<f"_name : ">f"_name, {bytes, 4});
  }
  return number;
}

double PyFloat_Unpack8(const char* bytes, int is_little_endian) {
  return read_float<double>(bytes, is_little_endian);
}

// ---- Complex numbers ----

PyObject* PyComplex_FromCComplex(Py_complex number) {
  PyObject* const object = allocate_instance_of(PyComplex_Type, sizeof(PyComplexObject));
  if (object == nullptr) {
    return fail_no_memory();
  }
  as<PyComplexObject>(object).cval = number;
  return object;
}

PyObject* PyComplex_FromDoubles(double real, double imaginary) {
  return PyComplex_FromCComplex({real, imaginary});
}

Py_complex PyComplex_AsCComplex(PyObject* object) {
  if (PyComplex_Check(object)) {
    return as<PyComplexObject>(object).cval;
  }
  if (!has_complex_method(object)) {
    return {PyFloat_AsDouble(object), 0};
  }
  const Owned number(
      checked_conversion(api(call_complex_method, object), PyComplex_Type, "__complex__"));
  return number != nullptr ? as<PyComplexObject>(number).cval : Py_complex{-1, 0};
}

double PyComplex_RealAsDouble(PyObject* object) {
  return PyComplex_AsCComplex(object).real;
}

double PyComplex_ImagAsDouble(PyObject* object) {
  const Py_complex number = PyComplex_AsCComplex(object);
  const bool may_have_failed = number.real == -1 && !PyComplex_Check(object);
  return may_have_failed && PyErr_Occurred() != nullptr ? -1 : number.imag;
}

// ---- Complex arithmetic, which reports trouble through errno ----

Py_complex _Py_c_sum(Py_complex left, Py_complex right) {
  return plain(standard(left) + standard(right));
}

Py_complex _Py_c_diff(Py_complex left, Py_complex right) {
  return plain(standard(left) - standard(right));
}

Py_complex _Py_c_neg(Py_complex number) {
  return plain(-standard(number));
}

Py_complex _Py_c_prod(Py_complex left, Py_complex right) {
  return plain(standard(left) * standard(right));
}

Py_complex _Py_c_quot(Py_complex dividend, Py_complex divisor) {
  if (standard(divisor) == 0.0) {
    errno = EDOM;
    return {};
  }
  return plain(standard(dividend) / standard(divisor));
}

// `std::pow` goes by way of the logarithm, which spoils results that should be exact.
Py_complex _Py_c_pow(Py_complex base, Py_complex exponent) {
  if (standard(exponent) == 0.0) {
    return {1, 0};
  }
  if (standard(base) == 0.0) {
    if (exponent.imag != 0 || exponent.real < 0) {
      errno = EDOM;
    }
    return {};
  }
  const int earlier = errno;
  const double radius = std::abs(standard(base));
  const double angle = std::arg(standard(base));
  const bool is_real = exponent.imag == 0;
  const double length =
      std::pow(radius, exponent.real) * (is_real ? 1 : std::exp(-angle * exponent.imag));
  const double turn = angle * exponent.real + (is_real ? 0 : exponent.imag * std::log(radius));
  const Py_complex result = {length * std::cos(turn), length * std::sin(turn)};
  errno = std::isinf(result.real) || std::isinf(result.imag) ? ERANGE : earlier;
  return result;
}

double _Py_c_abs(Py_complex number) {
  const double length = std::hypot(number.real, number.imag);
  const bool is_finite = std::isfinite(number.real) && std::isfinite(number.imag);
  errno = is_finite && std::isinf(length) ? ERANGE : 0;
  return length;
}
