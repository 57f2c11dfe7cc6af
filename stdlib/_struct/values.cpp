// Converts between Python values and the bytes of fields.
#include <krait/system.h>

#include <bit>
#include <cmath>

#include "format.h"

namespace krait::packing {
namespace {

static_assert(std::endian::native == std::endian::little);

// Each size has its own copy, so that it is one instruction.
void copy_word(void* target, const void* source, size_t size) {
  switch (size) {
    case 8:
      std::memcpy(target, source, 8);
      break;
    case 4:
      std::memcpy(target, source, 4);
      break;
    case 2:
      std::memcpy(target, source, 2);
      break;
    default:
      std::memcpy(target, source, 1);
  }
}

uint64_t in_order(const Format& format, uint64_t word, size_t size) {
  return format.is_big_endian ? __builtin_bswap64(word) >> (64 - 8 * size) : word;
}

void store(const Format& format, char* target, size_t size, uint64_t word) {
  word = in_order(format, word, size);
  copy_word(target, &word, size);
}

uint64_t load(const Format& format, const char* source, size_t size) {
  uint64_t word = 0;
  copy_word(&word, source, size);
  return in_order(format, word, size);
}

// ---- Floats. A NaN is converted by hand, since the processor would make a signalling one quiet
// ----

struct FloatShape {
  int fraction_bits;
  uint64_t sign;
  uint64_t infinity;
};

constexpr FloatShape kHalf{10, 0x8000, 0x7c00};
constexpr FloatShape kSingle{23, 0x8000'0000, 0x7f80'0000};
constexpr FloatShape kDouble{52, uint64_t{1} << 63, uint64_t{0x7ff} << 52};

// Of a magnitude. The sum carries into the exponent when the fraction rounds up.
uint64_t to_half(double magnitude) {
  if (magnitude >= 65520) {
    return kHalf.infinity;
  }
  const int exponent = std::max(std::ilogb(magnitude), -14);
  return ((exponent + 14) << 10) +
         static_cast<uint64_t>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
}

double from_half(uint64_t magnitude) {
  const auto exponent = static_cast<int>(magnitude >> 10);
  return std::ldexp(static_cast<double>((magnitude & 0x3ff) | (exponent != 0 ? 0x400 : 0)),
                    std::max(exponent, 1) - 25);
}

Result<uint64_t> narrow(Thread& thread, double number, size_t size) {
  const auto bits = std::bit_cast<uint64_t>(number);
  if (size == 8) {
    return bits;
  }
  const FloatShape& shape = size == 2 ? kHalf : kSingle;
  const uint64_t sign = std::signbit(number) ? shape.sign : 0;
  if (std::isnan(number)) {
    const uint64_t payload = bits << 12 >> (64 - shape.fraction_bits);
    return sign | shape.infinity |
           (payload != 0 ? payload : uint64_t{1} << (shape.fraction_bits - 1));
  }
  const uint64_t magnitude = size == 2
                                 ? to_half(std::abs(number))
                                 : std::bit_cast<uint32_t>(static_cast<float>(std::abs(number)));
  if (magnitude == shape.infinity && !std::isinf(number)) {
    return raise(thread, OverflowError, "float too large to pack with {} format",
                 size == 2 ? "e" : "f");
  }
  return sign | magnitude;
}

double widen(uint64_t bits, size_t size) {
  if (size == 8) {
    return std::bit_cast<double>(bits);
  }
  const FloatShape& shape = size == 2 ? kHalf : kSingle;
  const uint64_t magnitude = bits & ~shape.sign;
  const double number =
      magnitude >= shape.infinity
          ? std::bit_cast<double>(kDouble.infinity | (magnitude - shape.infinity)
                                                         << (52 - shape.fraction_bits))
      : size == 2 ? from_half(magnitude)
                  : std::bit_cast<float>(static_cast<uint32_t>(magnitude));
  return std::bit_cast<double>(std::bit_cast<uint64_t>(number) |
                               (bits == magnitude ? 0 : kDouble.sign));
}

// ---- Packing ----

Result<uint64_t> to_word(Thread& thread, const Field& field, Value value) {
  const uint64_t all = UINT64_MAX >> (64 - 8 * field.size);
  const uint64_t most = field.kind == Kind::kSigned ? all >> 1 : all;
  const int64_t least = field.kind == Kind::kUnsigned ? 0 : ~static_cast<int64_t>(all >> 1);
  if (value.is_small_int() && value.small_int() >= least &&
      value.small_int() <= static_cast<__int128>(most)) [[likely]] {
    return value.small_int();
  }
  if (!KR_TRY(has_index(thread, value))) {
    return raise(thread, error, "required argument is not an integer");
  }
  const Ref number = KR_TRY(to_index(thread, value));
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(number, &scratch);
  const uint64_t magnitude = limbs.count == 0 ? 0 : limbs.data[0];
  if (limbs.count > 1 || magnitude > (limbs.negative ? -static_cast<uint64_t>(least) : most)) {
    return raise(thread, error, "'{}' format requires {} <= number <= {}",
                 std::string_view(&field.code, 1), least, std::to_string(most));
  }
  return limbs.negative ? -magnitude : magnitude;
}

Status pack_float(Thread& thread, const Format& format, char* target, size_t size, Value value) {
  Result<double> number =
      value.is_immediate_float() ? value.immediate_float() : to_double(thread, value);
  if (!number.ok()) {
    take_exception(thread);
    return raise(thread, error, "required argument is not a float");
  }
  Result<uint64_t> bits = narrow(thread, number.value(), size);
  if (!bits.ok() && value.is_int() && catch_exception(thread, OverflowError)) {
    return raise(thread, error, "int too large to convert");
  }
  store(format, target, size, KR_TRY(bits));
  return Ok;
}

Status pack_complex(Thread& thread, const Format& format, char* target, size_t size, Value value) {
  const Ref number = value.is_str() ? Ref() : call(thread, builtin_type(KR_KIND_COMPLEX), {value});
  if (!number) {
    take_exception(thread);
    return raise(thread, error, "required argument is not a complex");
  }
  KR_TRY(pack_float(thread, format, target, size / 2,
                    KR_TRY(get_attribute(thread, number, "real"_name))));
  return pack_float(thread, format, target + size / 2, size / 2,
                    KR_TRY(get_attribute(thread, number, "imag"_name)));
}

Status pack_string(Thread& thread, const Field& field, char* target, Value value) {
  if (!value.is_bytes() && !value.has_kind(KR_KIND_BYTEARRAY)) {
    return raise(thread, error, "argument for '{}' must be a bytes object",
                 std::string_view(&field.code, 1));
  }
  const Buffer buffer = KR_TRY(Buffer::of(thread, value));
  if (field.kind == Kind::kString) {
    buffer.bytes().copy(target, field.size);
  } else if (field.size != 0) {
    target[0] =
        static_cast<char>(std::min<size_t>(buffer.bytes().copy(target + 1, field.size - 1), 255));
  }
  return Ok;
}

Status pack_value(Thread& thread, const Format& format, const Field& field, char* target,
                  Value value) {
  switch (field.kind) {
    case Kind::kBool:
      *target = KR_TRY(is_true(thread, value)) ? 1 : 0;
      return Ok;
    case Kind::kCharacter:
      if (!value.is_bytes() || bytes_data(value).size() != 1) {
        return raise(thread, error, "char format requires a bytes object of length 1");
      }
      *target = bytes_data(value)[0];
      return Ok;
    case Kind::kString:
    case Kind::kPascalString:
      return pack_string(thread, field, target, value);
    case Kind::kFloat:
      return pack_float(thread, format, target, field.size, value);
    case Kind::kComplex:
      return pack_complex(thread, format, target, field.size, value);
    default:
      store(format, target, field.size, KR_TRY(to_word(thread, field, value)));
      return Ok;
  }
}

// ---- Unpacking ----

Ref unpack_float(Thread& thread, const Format& format, const char* source, size_t size) {
  return make_float(thread, widen(load(format, source, size), size));
}

Ref unpack_value(Thread& thread, const Format& format, const Field& field, const char* source) {
  switch (field.kind) {
    case Kind::kSigned: {
      const size_t unused = 64 - 8 * field.size;
      return make_int(thread,
                      static_cast<int64_t>(load(format, source, field.size) << unused) >> unused);
    }
    case Kind::kBool:
      return Value::from_bool(*source != 0);
    case Kind::kCharacter:
    case Kind::kString:
      return make_bytes(thread, {source, field.size});
    case Kind::kPascalString:
      return make_bytes(
          thread,
          field.size == 0
              ? ""
              : std::string_view(source, field.size).substr(1, static_cast<uint8_t>(*source)));
    case Kind::kFloat:
      return unpack_float(thread, format, source, field.size);
    case Kind::kComplex: {
      const Ref real = KR_TRY(unpack_float(thread, format, source, field.size / 2));
      const Ref imaginary =
          KR_TRY(unpack_float(thread, format, source + field.size / 2, field.size / 2));
      return call(thread, builtin_type(KR_KIND_COMPLEX), {real, imaginary});
    }
    default:
      return make_unsigned(thread, load(format, source, field.size));
  }
}

}  // namespace

Status pack_values(Thread& thread, const Format& format, Items values, char* target) {
  const Value* next = values.begin();
  for (const Field& field : format.fields) {
    for (size_t i = 0; i < field.count; ++i) {
      KR_TRY(pack_value(thread, format, field, target + field.offset + i * field.size, *next++));
    }
  }
  return Ok;
}

Ref unpack_values(Thread& thread, const Format& format, const char* source) {
  constexpr size_t kFew = 8;
  Ref few[kFew];
  RefVector many(format.value_count > kFew ? format.value_count : 0);
  Ref* const values = many.empty() ? few : many.data();
  Ref* next = values;
  for (const Field& field : format.fields) {
    for (size_t i = 0; i < field.count; ++i) {
      *next++ = KR_TRY(unpack_value(thread, format, field, source + field.offset + i * field.size));
    }
  }
  return make_tuple(thread, Items(values, format.value_count));
}

}  // namespace krait::packing
