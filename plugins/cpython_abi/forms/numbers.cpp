// How ints, floats and complex numbers cross. They cannot change, so each half has its own copy.
#include "forms/numbers.h"

namespace krait::cpython {
namespace {

constexpr int kLimbBits = 64;

template <class T>
RefTo<T> allocate_number(Thread& thread, Type& type, size_t payload = 0) {
  if (&type == world().types[T::kKind]) {
    return allocate_builtin<T>(thread, type, payload);
  }
  return RefTo<T>(Ref::adopt(Value(*KR_TRY(allocate_subclass_instance(thread, type, payload)))));
}

// ---- Ints ----

struct Limbs {
  uint64_t operator[](size_t index) const { return index < count ? data[index] : 0; }
  size_t bit_length() const {
    return count == 0 ? 0 : (count - 1) * kLimbBits + std::bit_width(data[count - 1]);
  }

  const uint64_t* data;
  size_t count;
};

PyObject* allocate_int_twin(Thread& thread, Value value, PyTypeObject* type) {
  const Int& integer = value.as<Int>();
  const Limbs limbs{integer.limbs(), integer.count()};
  const size_t count = digits_for(limbs.bit_length());
  const size_t room = std::max<size_t>(count, 1);  // C reads the first digit even of zero
  PyObject* const twin = allocate_for(thread, type, room);
  if (twin != nullptr) {
    set_digit_count(twin, count, integer.signed_count < 0);
    regroup_bits<kLimbBits, PyLong_SHIFT>(limbs, std::span(digit_storage(twin), room));
  }
  return twin;
}

// An exact int comes here only if `find_small_int` has refused it.
Ref build_int(Thread& thread, PyObject* object, Type& type) {
  const Digits digits(object);
  const size_t count = (digits.bit_length() + kLimbBits - 1) / kLimbBits;
  RefTo<Int> integer = KR_TRY(allocate_number<Int>(thread, type, count * sizeof(uint64_t)));
  integer->signed_count = static_cast<int64_t>(digits.negative ? -count : count);
  regroup_bits<PyLong_SHIFT, kLimbBits>(digits, std::span(integer->limbs(), count));
  return integer;
}

// ---- Floats and complex numbers ----

PyObject* allocate_float_twin(Thread& thread, Value value, PyTypeObject* type) {
  PyObject* const twin = allocate_for(thread, type, 0);
  if (twin != nullptr) {
    as<PyFloatObject>(twin).ob_fval = float_value(value);
  }
  return twin;
}

// An exact float comes here only if it cannot be immediate.
Ref build_float(Thread& thread, PyObject* object, Type& type) {
  RefTo<Float> number = KR_TRY(allocate_number<Float>(thread, type));
  number->value = as<PyFloatObject>(object).ob_fval;
  return number;
}

PyObject* allocate_complex_twin(Thread& thread, Value value, PyTypeObject* type) {
  PyObject* const twin = allocate_for(thread, type, 0);
  if (twin != nullptr) {
    as<PyComplexObject>(twin).cval = {value.as<Complex>().real, value.as<Complex>().imaginary};
  }
  return twin;
}

Ref build_complex(Thread& thread, PyObject* object, Type& type) {
  RefTo<Complex> number = KR_TRY(allocate_number<Complex>(thread, type));
  number->real = as<PyComplexObject>(object).cval.real;
  number->imaginary = as<PyComplexObject>(object).cval.imag;
  return number;
}

template <auto kBuild, KrKind kKind>
Ref move_number(Thread& thread, PyObject* object) {
  return kBuild(thread, object, *world().types[kKind]);
}

}  // namespace

const Form kIntForm = {.type = &PyLong_Type,
                       .size = kIntHeaderSize,
                       .item_size = sizeof(digit),
                       .flags = Py_TPFLAGS_LONG_SUBCLASS,
                       .allocate = allocate_int_twin,
                       .build = build_int,
                       .move = move_number<build_int, KR_KIND_INT>};

const Form kFloatForm = {.type = &PyFloat_Type,
                         .size = sizeof(PyFloatObject),
                         .allocate = allocate_float_twin,
                         .build = build_float,
                         .move = move_number<build_float, KR_KIND_FLOAT>};

const Form kComplexForm = {.type = &PyComplex_Type,
                           .size = sizeof(PyComplexObject),
                           .allocate = allocate_complex_twin,
                           .build = build_complex,
                           .move = move_number<build_complex, KR_KIND_COMPLEX>};

PyLongObject shared_ints[kMostSharedInt - kLeastSharedInt + 1];

void make_shared_ints() {
  for (int64_t number = kLeastSharedInt; number <= kMostSharedInt; ++number) {
    PyObject* const integer = as_object(&shared_ints[number - kLeastSharedInt]);
    make_immortal(integer);
    integer->ob_type = &PyLong_Type;
    set_digit_count(integer, number != 0 ? 1 : 0, number < 0);
    as<PyLongObject>(integer).long_value.lv_tag |= kSharedMark;
    *digit_storage(integer) = std::abs(number);
  }
}

PyObject* allocate_digits(size_t count, bool negative) {
  if (count > PY_SSIZE_T_MAX / (2 * sizeof(digit))) [[unlikely]] {
    return nullptr;
  }
  const size_t size = kIntHeaderSize + std::max<size_t>(count, 1) * sizeof(digit);
  PyObject* const integer = allocate_instance_of(PyLong_Type, size);
  if (integer != nullptr) [[likely]] {
    set_digit_count(integer, count, negative);
    *digit_storage(integer) = 0;
  }
  return integer;
}

// Two digits take no more room than one, and a constant size makes the allocation short.
PyObject* allocate_magnitude(uint64_t magnitude, bool negative) {
  const bool is_long = magnitude >> 2 * PyLong_SHIFT != 0;
  PyObject* const integer =
      is_long ? allocate_digits(3, negative)
              : allocate_instance_of(PyLong_Type, kIntHeaderSize + 2 * sizeof(digit));
  if (integer == nullptr) [[unlikely]] {
    return nullptr;
  }
  set_digit_count(integer, digits_for(std::bit_width(magnitude)), negative);
  digit* const digits = digit_storage(integer);
  digits[0] = magnitude & PyLong_MASK;
  digits[1] = magnitude >> PyLong_SHIFT & PyLong_MASK;
  if (is_long) {
    digits[2] = magnitude >> 2 * PyLong_SHIFT;
  }
  return integer;
}

PyObject* allocate_int(int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  return allocate_magnitude(number < 0 ? -bits : bits, number < 0);
}

Value find_small_int(PyObject* integer) {
  const Digits digits(integer);
  const auto number = static_cast<int64_t>(digits.low_bits());
  return digits.fits<int64_t>() && fits_small_int(number) ? Value::from_small_int(number) : Value();
}

}  // namespace krait::cpython
