// Between ints and C's own integers, doubles and text.
#include <cmath>

#include "api/numbers/numbers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

static_assert(sizeof(long) == sizeof(int64_t) && sizeof(void*) == sizeof(int64_t));

KR_ALWAYS_INLINE PyObject* from_signed(int64_t number) {
  return allocated(int_box(number));
}

KR_ALWAYS_INLINE PyObject* from_unsigned(uint64_t number) {
  return allocated(number <= kMostSharedInt ? int_box(static_cast<int64_t>(number))
                                            : allocate_magnitude(number, false));
}

// Each function has its own idea of what it accepts, and its own words for the rest.
struct Target {
  const char* too_large;
  const char* negative = nullptr;  // for an unsigned type
  bool uses_index = true;
  KrBuiltinException negative_error = OverflowError;
};

// A new reference, or null.
PyObject* integer_in(PyObject* object, bool uses_index) {
  if (object == nullptr) {
    return fail_bad_call();
  }
  if (uses_index || PyLong_Check(object)) {
    return _PyNumber_Index(object);
  }
  return fail(TypeError, "an integer is required");
}

KR_ALWAYS_INLINE bool is_compact(PyObject* object) {
  return object != nullptr && PyLong_Check(object) && _PyLong_IsCompact(&as<PyLongObject>(object));
}

KR_ALWAYS_INLINE int64_t compact_value(PyObject* object) {
  return _PyLong_CompactValue(&as<PyLongObject>(object));
}

template <class T>
[[gnu::noinline]] int read_slowly(PyObject* object, T* out, Target target) {
  const Owned integer(integer_in(object, target.uses_index));
  if (integer == nullptr) {
    return -1;
  }
  const Digits digits(integer);
  if (digits.fits<T>()) {
    *out = static_cast<T>(digits.low_bits());
    return 0;
  }
  return digits.negative && std::is_unsigned_v<T> ? fail(target.negative_error, target.negative)
                                                  : fail(OverflowError, target.too_large);
}

template <class T>
KR_ALWAYS_INLINE T read_as(PyObject* object, Target target) {
  if (is_compact(object) && std::in_range<T>(compact_value(object))) [[likely]] {
    return static_cast<T>(compact_value(object));
  }
  auto number = static_cast<T>(-1);
  read_slowly(object, &number, target);
  return number;
}

int sign_of(PyObject* integer) {
  return 1 - static_cast<int>(as<PyLongObject>(integer).long_value.lv_tag & _PyLong_SIGN_MASK);
}

int has_sign(PyObject* object, int wanted) {
  int sign = 0;
  return PyLong_GetSign(object, &sign) < 0 ? -1 : static_cast<int>(sign == wanted);
}

// Where a literal that is not valid stops making sense.
const char* end_of_digits(const char* text, int base) {
  constexpr const char* kSpaces = " \t\n\v\f\r";
  text += std::strspn(text, kSpaces);
  text += *text == '+' || *text == '-' ? 1 : 0;
  char* end = nullptr;
  PyOS_strtoul(text, &end, base);
  return end == text ? end : end + std::strspn(end, kSpaces);
}

}  // namespace

// ---- Making ints ----

PyObject* PyBool_FromLong(long truth) {
  return truth != 0 ? Py_True : Py_False;
}

#define KR_FROM(name, type, make)            \
  PyObject* PyLong_From##name(type number) { \
    return make(number);                     \
  }
KR_FROM(Long, long, from_signed)
KR_FROM(LongLong, long long, from_signed)
KR_FROM(Ssize_t, Py_ssize_t, from_signed)
KR_FROM(Int32, int32_t, from_signed)
KR_FROM(Int64, int64_t, from_signed)
KR_FROM(UnsignedLong, unsigned long, from_unsigned)
KR_FROM(UnsignedLongLong, unsigned long long, from_unsigned)
KR_FROM(Size_t, size_t, from_unsigned)
KR_FROM(UInt32, uint32_t, from_unsigned)
KR_FROM(UInt64, uint64_t, from_unsigned)
#undef KR_FROM

PyObject* PyLong_FromVoidPtr(void* pointer) {
  return from_unsigned(reinterpret_cast<uintptr_t>(pointer));
}

PyObject* PyLong_FromDouble(double number) {
  if (std::fabs(number) < 0x1p63) [[likely]] {
    return from_signed(static_cast<int64_t>(number));
  }
  return api([&](Thread& thread) { return int_from_double(thread, number); });
}

PyObject* PyLong_FromString(const char* text, char** end, int base) {
  if ((base != 0 && base < 2) || base > 36) {
    return fail(ValueError, "int() arg 2 must be >= 2 and <= 36");
  }
  const std::string_view literal = text;
  PyObject* const integer = api([&](Thread& thread) -> Ref {
    const Ref str = KR_TRY(decode_utf8(thread, literal));
    if (!str.as<Str>().is_ascii) {  // `int` would accept the digits of any script
      return raise(thread, ValueError, "invalid literal for int() with base {}: {!r}", base, str);
    }
    return call(thread, builtin_type(KR_KIND_INT), {str, Value::from_small_int(base)});
  });
  if (end != nullptr) {
    *end =
        const_cast<char*>(integer != nullptr ? text + literal.size() : end_of_digits(text, base));
  }
  return integer;
}

PyObject* PyLong_FromUnicodeObject(PyObject* text, int base) {
  const Owned radix(from_signed(base));
  return convert_to(KR_KIND_INT, text, radix.get());
}

PyObject* PyLong_GetInfo() {
  return api([](Thread& thread) { return import_attribute(thread, "sys", "int_info"_name); });
}

// ---- Reading ints ----

int PyLong_AsInt(PyObject* object) {
  return read_as<int>(object, {"Python int too large to convert to C int"});
}

long PyLong_AsLong(PyObject* object) {
  return read_as<long>(object, {"Python int too large to convert to C long"});
}

long long PyLong_AsLongLong(PyObject* object) {
  return read_as<long long>(object, {"int too big to convert"});
}

Py_ssize_t PyLong_AsSsize_t(PyObject* object) {
  return read_as<Py_ssize_t>(
      object, {.too_large = "Python int too large to convert to C ssize_t", .uses_index = false});
}

unsigned long PyLong_AsUnsignedLong(PyObject* object) {
  return read_as<unsigned long>(object,
                                {.too_large = "Python int too large to convert to C unsigned long",
                                 .negative = "can't convert negative value to unsigned int",
                                 .uses_index = false});
}

unsigned long long PyLong_AsUnsignedLongLong(PyObject* object) {
  return read_as<unsigned long long>(object, {.too_large = "int too big to convert",
                                              .negative = "can't convert negative int to unsigned",
                                              .uses_index = false});
}

size_t PyLong_AsSize_t(PyObject* object) {
  return read_as<size_t>(object, {.too_large = "Python int too large to convert to C size_t",
                                  .negative = "can't convert negative value to size_t",
                                  .uses_index = false});
}

int PyLong_AsInt32(PyObject* object, int32_t* out) {
  return read_slowly(object, out, {"Python int too large to convert to C int32_t"});
}

int PyLong_AsInt64(PyObject* object, int64_t* out) {
  return read_slowly(object, out, {"Python int too large to convert to C int64_t"});
}

int PyLong_AsUInt32(PyObject* object, uint32_t* out) {
  return read_slowly(object, out,
                     {.too_large = "Python int too large to convert to C uint32_t",
                      .negative = "Cannot convert negative int",
                      .negative_error = ValueError});
}

int PyLong_AsUInt64(PyObject* object, uint64_t* out) {
  return read_slowly(object, out,
                     {.too_large = "Python int too large to convert to C uint64_t",
                      .negative = "Cannot convert negative int",
                      .negative_error = ValueError});
}

long PyLong_AsLongAndOverflow(PyObject* object, int* overflow) {
  *overflow = 0;
  if (is_compact(object)) [[likely]] {
    return compact_value(object);
  }
  const Owned integer(integer_in(object, true));
  if (integer == nullptr) {
    return -1;
  }
  const Digits digits(integer);
  if (!digits.fits<long>()) {
    *overflow = digits.negative ? -1 : 1;
    return -1;
  }
  return static_cast<long>(digits.low_bits());
}

long long PyLong_AsLongLongAndOverflow(PyObject* object, int* overflow) {
  return PyLong_AsLongAndOverflow(object, overflow);
}

unsigned long PyLong_AsUnsignedLongMask(PyObject* object) {
  if (is_compact(object)) [[likely]] {
    return compact_value(object);
  }
  const Owned integer(integer_in(object, true));
  return integer != nullptr ? Digits(integer).low_bits() : ULONG_MAX;
}

unsigned long long PyLong_AsUnsignedLongLongMask(PyObject* object) {
  return PyLong_AsUnsignedLongMask(object);
}

void* PyLong_AsVoidPtr(PyObject* object) {
  const bool is_negative = PyLong_Check(object) && sign_of(object) < 0;
  const uintptr_t address = is_negative ? PyLong_AsLong(object) : PyLong_AsUnsignedLong(object);
  const bool has_failed = address == UINTPTR_MAX && PyErr_Occurred() != nullptr;
  return has_failed ? nullptr : reinterpret_cast<void*>(address);
}

double PyLong_AsDouble(PyObject* object) {
  if (is_compact(object)) [[likely]] {
    return static_cast<double>(compact_value(object));
  }
  const Owned integer(integer_in(object, false));
  if (integer == nullptr) {
    return -1;
  }
  if (const Digits digits(integer); digits.fits<int64_t>()) {
    return static_cast<double>(static_cast<int64_t>(digits.low_bits()));
  }
  return api(
      [](Thread& thread, Value value) -> Result<double> {
        return to_double(thread, KR_TRY(to_index(thread, value)));
      },
      object);
}

// ---- Signs ----

int _PyLong_Sign(PyObject* integer) {
  return sign_of(integer);
}

int PyLong_GetSign(PyObject* object, int* sign) {
  if (!PyLong_Check(object)) {
    return fail(TypeError, "expect int, got {}", type_name_of(object));
  }
  *sign = sign_of(object);
  return 0;
}

int PyLong_IsPositive(PyObject* object) {
  return has_sign(object, 1);
}

int PyLong_IsNegative(PyObject* object) {
  return has_sign(object, -1);
}

int PyLong_IsZero(PyObject* object) {
  return has_sign(object, 0);
}
