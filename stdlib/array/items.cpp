// The item types, and the memory that holds the items.
#include <bit>
#include <limits>

#include "array.h"

namespace krait::array {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(long) == 8,
              "RawItem and the table of item types assume a little-endian, 64-bit machine");

constexpr uint32_t kLastCharacter = 0x10ffff;

template <class T>
Ref load_number(Thread& thread, const char* items, size_t index) {
  const T item = reinterpret_cast<const T*>(items)[index];
  if constexpr (std::integral<T> && sizeof(T) < 8) {
    return Value::from_small_int(item);
  } else {
    return to_python(thread, item);
  }
}

Ref load_character(Thread& thread, const char* items, size_t index) {
  const uint32_t* character = reinterpret_cast<const uint32_t*>(items) + index;
  if (*character > kLastCharacter) {
    return raise(thread, ValueError, "chr() arg not in range(0x110000)");
  }
  return str_from_characters(thread, {character, 1, sizeof *character});
}

// CPython narrows an int in stages, and its message names the first stage that is too narrow.
[[gnu::cold]] Error raise_overflow(Thread& thread, char code, KrLimbs limbs) {
  const uint64_t magnitude = limbs.count > 1 ? UINT64_MAX : limbs.data[0] - limbs.negative;
  if (code == 'q' || code == 'Q') {
    const bool lacks_sign = code == 'Q' && limbs.negative;
    return raise(thread, OverflowError,
                 lacks_sign ? "can't convert negative int to unsigned" : "int too big to convert");
  }
  if (code == 'I' || code == 'L') {
    if (limbs.negative) {
      return raise(thread, OverflowError, "can't convert negative value to unsigned int");
    }
    return raise(thread, OverflowError,
                 limbs.count > 1 ? "Python int too large to convert to C unsigned long"
                                 : "unsigned int is greater than maximum");
  }
  if (magnitude > INT64_MAX) {
    return raise(thread, OverflowError, "Python int too large to convert to C long");
  }
  const char* name = "signed integer";
  if (code == 'B') {
    name = "unsigned byte integer";
  } else if (code == 'b' || code == 'h') {
    name = magnitude > INT16_MAX ? "signed short integer" : "signed char";
  } else if (code == 'H' && magnitude <= INT32_MAX) {
    name = "unsigned short";
  }
  return raise(thread, OverflowError, "{} is {}", name,
               limbs.negative ? "less than minimum" : "greater than maximum");
}

[[gnu::noinline]] Result<RawItem> convert_any_integer(Thread& thread, Value value, char code,
                                                      bool is_signed, uint64_t most) {
  const Ref integer = KR_TRY(to_index(thread, value));
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(integer, &scratch);
  const uint64_t magnitude = limbs.count == 0 ? 0 : limbs.data[0];
  const bool fits = limbs.negative ? is_signed && magnitude - 1 <= most : magnitude <= most;
  if (limbs.count > 1 || !fits) {
    return raise_overflow(thread, code, limbs);
  }
  return limbs.negative ? -magnitude : magnitude;
}

template <class T, char kCode>
Result<RawItem> convert_integer(Thread& thread, Value value) {
  if (value.is_small_int() && std::in_range<T>(value.small_int())) [[likely]] {
    return static_cast<RawItem>(value.small_int());
  }
  return convert_any_integer(thread, value, kCode, std::is_signed_v<T>,
                             std::numeric_limits<T>::max());
}

template <class T, class Bits>
Result<RawItem> convert_real(Thread& thread, Value value) {
  const double number =
      value.is_immediate_float() ? value.immediate_float() : KR_TRY(to_double(thread, value));
  return std::bit_cast<Bits>(static_cast<T>(number));
}

Result<RawItem> convert_character(Thread& thread, Value value) {
  return KR_TRY(to_character(thread, value, "array item"));
}

template <class T, char kCode>
constexpr ItemType integer_type(uint8_t machine_format, const char* buffer_format) {
  return {{kCode, {}, sizeof(T)},
          machine_format,
          buffer_format,
          load_number<T>,
          convert_integer<T, kCode>};
}

constexpr ItemType kItemTypes[] = {
    integer_type<int8_t, 'b'>(1, "b"),
    integer_type<uint8_t, 'B'>(0, "B"),
    integer_type<int16_t, 'h'>(4, "h"),
    integer_type<uint16_t, 'H'>(2, "H"),
    integer_type<int32_t, 'i'>(8, "i"),
    integer_type<uint32_t, 'I'>(6, "I"),
    integer_type<int64_t, 'l'>(12, "l"),
    integer_type<uint64_t, 'L'>(10, "L"),
    integer_type<int64_t, 'q'>(12, "q"),
    integer_type<uint64_t, 'Q'>(10, "Q"),
    {{'f', {}, 4}, 14, "f", load_number<float>, convert_real<float, uint32_t>},
    {{'d', {}, 8}, 16, "d", load_number<double>, convert_real<double, uint64_t>},
    {{'u', {}, 4}, 20, "w", load_character, convert_character},
    {{'w', {}, 4}, 20, "w", load_character, convert_character},
};

Status check_resizable(Thread& thread, const Array& self) {
  if (self.loans != 0) {
    return raise(thread, BufferError, "cannot resize an array that is exporting buffers");
  }
  return Ok;
}

}  // namespace

const ItemType* find_item_type(uint32_t code) {
  for (const ItemType& item_type : kItemTypes) {
    if (static_cast<uint32_t>(item_type.code) == code) {
      return &item_type;
    }
  }
  return nullptr;
}

Result<uint32_t> to_character(Thread& thread, Value value, const char* subject) {
  if (!value.is_str()) {
    return raise(thread, TypeError, "{} must be a unicode character, not {!t}", subject, value);
  }
  const KrCharacters characters = str_characters(value);
  if (characters.length != 1) {
    return raise(thread, TypeError, "{} must be a unicode character, not a string of length {}",
                 subject, characters.length);
  }
  uint32_t character = 0;
  std::memcpy(&character, characters.data, characters.width);
  return character;
}

void Array::lend_buffer(KrBuffer& buffer) {
  ++loans;
  buffer.data = const_cast<char*>(bytes().data());
  buffer.size = bytes().size();
  buffer.item_size = item_type().size;
  buffer.format = item_type().buffer_format;
  buffer.writable = true;
}

RefTo<Array> make_array(Thread& thread, const ItemType& item_type, Value cls) {
  RefTo<Array> self = KR_TRY(create<Array>(thread, cls));
  self->storage->item_type = &item_type;
  return self;
}

// Room is kept for growth, and given back once less than half is in use.
Status resize(Thread& thread, Array& self, size_t length) {
  if (length == self.length()) {
    return Ok;
  }
  KR_TRY(check_resizable(thread, self));
  if (length > self.storage->capacity || length < self.storage->capacity / 2) {
    constexpr size_t kMostBytes = size_t{1} << 62;
    if (length > kMostBytes / self.item_type().size) {
      return no_memory(thread);
    }
    const size_t capacity = self.length() == 0 ? length : length + length / 8 + 4;
    if (void* data = std::realloc(self.data(), capacity * self.item_type().size)) {
      self.storage->data = static_cast<char*>(data);
      self.storage->capacity = capacity;
    } else if (length > self.storage->capacity) {
      return no_memory(thread);
    }
  }
  self.storage->length = length;
  return Ok;
}

Status splice(Thread& thread, Array& self, size_t start, size_t removed, size_t added) {
  if (removed == added) {
    return Ok;
  }
  KR_TRY(check_resizable(thread, self));
  const size_t tail = self.length() - start - removed;
  const size_t length = start + added + tail;
  if (added > removed) {
    KR_TRY(resize(thread, self, length));
  }
  std::memmove(self.at(start + added), self.at(start + removed), tail * self.item_type().size);
  return resize(thread, self, length);
}

Status append_bytes(Thread& thread, Array& self, std::string_view bytes) {
  if (bytes.size() % self.item_type().size != 0) {
    return raise(thread, ValueError, "bytes length not a multiple of item size");
  }
  const size_t start = self.length();
  KR_TRY(resize(thread, self, start + bytes.size() / self.item_type().size));
  bytes.copy(self.at(start), bytes.size());
  return Ok;
}

Status append_array(Thread& thread, Array& self, const Array& other) {
  const size_t start = self.length();
  const size_t size = other.bytes().size();
  KR_TRY(resize(thread, self, start + other.length()));
  other.bytes().copy(self.at(start), size);
  return Ok;
}

Status append_item(Thread& thread, Array& self, Value value) {
  const RawItem item = KR_TRY(self.item_type().convert(thread, value));
  KR_TRY(resize(thread, self, self.length() + 1));
  self.store(self.length() - 1, item);
  return Ok;
}

}  // namespace krait::array
