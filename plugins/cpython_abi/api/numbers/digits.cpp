// Ints of any size, as arrays of digits or of bytes.
#include "api/numbers/numbers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

static_assert(std::endian::native == std::endian::little);

// Takes over an int whose digits have just been written, and gives it its one proper form.
PyObject* finish_digits(PyObject* integer) {
  const Digits digits(integer);
  set_digit_count(integer, digits.count, digits.negative);
  const auto number = static_cast<int64_t>(digits.low_bits());
  if (digits.count > 1 || number < kLeastSharedInt || number > kMostSharedInt) {
    return integer;
  }
  Py_DECREF(integer);
  return int_box(number);
}

PyObject* from_digits(const digit* digits, size_t count, bool negative) {
  PyObject* const integer = allocate_digits(count, negative);
  if (integer == nullptr) {
    return fail_no_memory();
  }
  std::copy_n(digits, count, digit_storage(integer));
  return finish_digits(integer);
}

// The bytes of a number, least significant first, and inverted if it is negative.
struct ByteSource {
  uint8_t operator[](size_t index) const {
    if (index >= bytes.size()) {
      return 0;
    }
    const uint8_t byte = bytes[is_little_endian ? index : bytes.size() - 1 - index];
    return negative ? ~byte : byte;
  }

  std::span<const uint8_t> bytes;
  bool is_little_endian;
  bool negative = false;
};

bool is_power_of_two(const Digits& digits) {
  return std::has_single_bit(digits[digits.count - 1]) &&
         std::all_of(digits.data, digits.data + digits.count - 1, std::logical_not());
}

// A negative number needs a sign bit either way.
bool fits_in_bytes(const Digits& digits, size_t size, bool is_signed) {
  if (digits.count == 0 || digits.bit_length() != 8 * size) {
    return digits.bit_length() <= 8 * size;
  }
  return digits.negative ? is_power_of_two(digits) : !is_signed;
}

// As much of the two's complement as there is room for.
void write_bytes(const Digits& digits, std::span<uint8_t> bytes, bool is_little_endian) {
  regroup_bits<PyLong_SHIFT, 8>(digits, bytes);
  if (digits.negative) {
    bool carries = true;
    for (uint8_t& byte : bytes) {
      byte = ~byte + (carries ? 1 : 0);
      carries = carries && byte == 0;
    }
  }
  if (!is_little_endian) {
    std::ranges::reverse(bytes);
  }
}

// Both the defaults and the native order include this bit.
bool means_little_endian(int flags) {
  return (flags & Py_ASNATIVEBYTES_NATIVE_ENDIAN) != Py_ASNATIVEBYTES_BIG_ENDIAN;
}

bool is_chosen(int flags, int flag) {
  return flags != Py_ASNATIVEBYTES_DEFAULTS && (flags & flag) != 0;
}

PyObject* from_native_bytes(const void* buffer, size_t size, int flags, bool is_signed) {
  if (buffer == nullptr) {
    return fail_bad_call();
  }
  return _PyLong_FromByteArray(static_cast<const uint8_t*>(buffer), size,
                               means_little_endian(flags), is_signed);
}

}  // namespace

// ---- Digits ----

const PyLongLayout* PyLong_GetNativeLayout() {
  static constexpr PyLongLayout kLayout = {.bits_per_digit = PyLong_SHIFT,
                                           .digit_size = sizeof(digit),
                                           .digits_order = -1,
                                           .digit_endianness = -1};
  return &kLayout;
}

int PyLong_Export(PyObject* object, PyLongExport* out) {
  *out = {};
  if (!PyLong_Check(object)) {
    return fail(TypeError, "expect int, got {}", type_name_of(object));
  }
  const Digits digits(object);
  if (digits.fits<int64_t>()) {
    out->value = static_cast<int64_t>(digits.low_bits());
  } else {
    *out = {.negative = digits.negative,
            .ndigits = static_cast<Py_ssize_t>(digits.count),
            .digits = digits.data,
            ._reserved = reinterpret_cast<uintptr_t>(Py_NewRef(object))};
  }
  return 0;
}

void PyLong_FreeExport(PyLongExport* exported) {
  Py_XDECREF(reinterpret_cast<PyObject*>(std::exchange(exported->_reserved, 0)));
}

// A writer is the unfinished int.
PyLongWriter* PyLongWriter_Create(int negative, Py_ssize_t count, void** digits) {
  *digits = nullptr;
  if (count <= 0) {
    return fail(ValueError, "ndigits must be positive");
  }
  PyObject* const integer = allocate_digits(count, negative != 0);
  if (integer == nullptr) {
    return fail_no_memory();
  }
  *digits = digit_storage(integer);
  return reinterpret_cast<PyLongWriter*>(integer);
}

PyObject* PyLongWriter_Finish(PyLongWriter* writer) {
  return finish_digits(as_object(writer));
}

void PyLongWriter_Discard(PyLongWriter* writer) {
  Py_XDECREF(as_object(writer));
}

PyLongObject* _PyLong_New(Py_ssize_t count) {
  return reinterpret_cast<PyLongObject*>(allocated(allocate_digits(count, false)));
}

PyLongObject* _PyLong_FromDigits(int negative, Py_ssize_t count, digit* digits) {
  return reinterpret_cast<PyLongObject*>(from_digits(digits, count, negative != 0));
}

PyObject* _PyLong_Copy(PyLongObject* integer) {
  const Digits digits(as_object(integer));
  return from_digits(digits.data, digits.count, digits.negative);
}

int64_t _PyLong_NumBits(PyObject* integer) {
  return static_cast<int64_t>(Digits(integer).bit_length());
}

#undef PyUnstable_Long_IsCompact
int PyUnstable_Long_IsCompact(const PyLongObject* integer) {
  return _PyLong_IsCompact(integer);
}

#undef PyUnstable_Long_CompactValue
Py_ssize_t PyUnstable_Long_CompactValue(const PyLongObject* integer) {
  return _PyLong_CompactValue(integer);
}

// ---- Bytes ----

PyObject* _PyLong_FromByteArray(const unsigned char* bytes, size_t size, int is_little_endian,
                                int is_signed) {
  ByteSource source{{bytes, size}, is_little_endian != 0};
  source.negative = is_signed != 0 && source[size - 1] >= 0x80;
  const size_t count = digits_for(8 * size);
  PyObject* const integer = allocate_digits(count, source.negative);
  if (integer == nullptr) {
    return fail_no_memory();
  }
  digit* next = digit_storage(integer);
  regroup_bits<8, PyLong_SHIFT>(source, std::span(next, count));
  // The inverted sign bit is zero, so the carry stops there at the latest.
  for (bool carries = source.negative; carries; ++next) {
    *next = (*next + 1) & PyLong_MASK;
    carries = *next == 0;
  }
  return finish_digits(integer);
}

PyObject* PyLong_FromNativeBytes(const void* buffer, size_t size, int flags) {
  return from_native_bytes(buffer, size, flags,
                           !is_chosen(flags, Py_ASNATIVEBYTES_UNSIGNED_BUFFER));
}

PyObject* PyLong_FromUnsignedNativeBytes(const void* buffer, size_t size, int flags) {
  return from_native_bytes(buffer, size, flags, false);
}

int _PyLong_AsByteArray(PyLongObject* integer, unsigned char* bytes, size_t size,
                        int is_little_endian, int is_signed, int raises) {
  const Digits digits(as_object(integer));
  if (digits.negative && is_signed == 0) {
    return raises != 0 ? fail(OverflowError, "can't convert negative int to unsigned") : Failure{};
  }
  write_bytes(digits, {bytes, size}, is_little_endian != 0);
  if (!fits_in_bytes(digits, size, is_signed != 0)) {
    return raises != 0 ? fail(OverflowError, "int too big to convert") : Failure{};
  }
  return 0;
}

// The result is a size that would do, and is more than `size` only if that does not.
Py_ssize_t PyLong_AsNativeBytes(PyObject* object, void* buffer, Py_ssize_t size, int flags) {
  if (object == nullptr || size < 0) {
    return fail_bad_call();
  }
  if (!PyLong_Check(object) && !is_chosen(flags, Py_ASNATIVEBYTES_ALLOW_INDEX)) {
    return fail(TypeError, "expect int, got {}", type_name_of(object));
  }
  const Owned integer(_PyNumber_Index(object));
  if (integer == nullptr) {
    return -1;
  }
  const Digits digits(integer);
  if (digits.negative && is_chosen(flags, Py_ASNATIVEBYTES_REJECT_NEGATIVE)) {
    return fail(ValueError, "Cannot convert negative int");
  }
  write_bytes(digits, {static_cast<uint8_t*>(buffer), static_cast<size_t>(size)},
              means_little_endian(flags));
  const bool is_signed = (flags & Py_ASNATIVEBYTES_UNSIGNED_BUFFER) == 0;
  const bool fits = size != 0 && fits_in_bytes(digits, size, is_signed);
  const auto bits = static_cast<Py_ssize_t>(digits.bit_length());
  // As in CPython, a short int asks for a whole word, unless it is positive and lacks only the sign
  // bit.
  const bool asks_for_word =
      digits.count <= 1 && (size == 0 || digits.negative || bits != 8 * size);
  const Py_ssize_t enough = asks_for_word ? Py_ssize_t{sizeof(Py_ssize_t)} : bits / 8 + 1;
  return fits ? std::min(enough, size) : enough;
}
