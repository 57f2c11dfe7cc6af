// The module `binascii`: base64, uuencoding, hexadecimal and checksums.
#include <krait/exception_class.h>

#include <array>

#include "common.h"

namespace krait::binascii {
namespace {

Value incomplete;

// ---- Six bits to a character ----

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view kUnix =
    " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_";

constexpr auto kBase64Values = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (int8_t i = 0; i < 64; ++i) {
    values[kBase64[i]] = i;
  }
  return values;
}();

// Four characters for each three bytes. The last group is filled up with zeros.
std::string encode_groups(std::string_view bytes, std::string_view alphabet) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  char* next = text.data();
  const auto byte = [&](size_t index) -> uint32_t {
    return index < bytes.size() ? static_cast<uint8_t>(bytes[index]) : 0;
  };
  for (size_t i = 0; i < bytes.size(); i += 3) {
    const uint32_t group = byte(i) << 16 | byte(i + 1) << 8 | byte(i + 2);
    *next++ = alphabet[group >> 18];
    *next++ = alphabet[group >> 12 & 63];
    *next++ = alphabet[group >> 6 & 63];
    *next++ = alphabet[group & 63];
  }
  return text;
}

// Gathers values of six bits into bytes.
class Gatherer {
 public:
  explicit Gatherer(char* target) : end(target) {}

  void add(uint32_t value) {
    bits_ = bits_ << 6 | value;
    if (const size_t place = count++ % 4; place != 0) {
      *end++ = static_cast<char>(bits_ >> (6 - 2 * place));
    }
  }

  char* end;
  size_t count = 0;

 private:
  uint32_t bits_ = 0;
};

Ref to_base64(Thread& thread, Buffer data, std::optional<bool> adds_newline) {
  std::string text = encode_groups(data.bytes(), kBase64);
  std::fill_n(text.rbegin(), (3 - data.size % 3) % 3, '=');
  return make_bytes(thread, text += adds_newline.value_or(true) ? "\n" : "");
}

// What strict mode has against a character, which follows `count` digits and `padding` signs.
const char* strict_objection(char character, size_t count, size_t padding) {
  if (character == '=') {
    if (count % 4 >= 2 ? count % 4 + padding < 4 : count % 4 == 1) {
      return nullptr;
    }
    return count == 0 ? "Leading padding not allowed" : "Excess padding not allowed";
  }
  if (kBase64Values[static_cast<uint8_t>(character)] < 0) {
    return "Only base64 data is allowed";
  }
  if (padding == 0) {
    return nullptr;
  }
  return count % 4 + padding == 4 ? "Excess data after padding"
                                  : "Discontinuous padding not allowed";
}

Ref from_base64(Thread& thread, Ascii data, std::optional<bool> given) {
  const bool is_strict = given.value_or(false);
  std::string bytes(data.text.size() / 4 * 3 + 3, '\0');
  Gatherer gatherer(bytes.data());
  size_t padding = 0;
  for (const char character : data.text) {
    const int8_t value = kBase64Values[static_cast<uint8_t>(character)];
    if (is_strict && (value < 0 || padding != 0)) [[unlikely]] {
      if (const char* objection = strict_objection(character, gatherer.count, padding)) {
        return raise(thread, error, objection);
      }
      if (gatherer.count % 4 == 1) {
        break;
      }
    }
    if (value >= 0) [[likely]] {
      gatherer.add(value);
      padding = 0;
    } else if (character == '=') {
      ++padding;
    }
  }
  if (gatherer.count % 4 == 1) {
    return raise(thread, error,
                 "Invalid base64-encoded string: number of data characters ({}) cannot be 1 more "
                 "than a multiple of 4",
                 gatherer.count);
  }
  if (gatherer.count % 4 != 0 && gatherer.count % 4 + padding < 4) {
    return raise(thread, error, "Incorrect padding");
  }
  return make_bytes(thread, {bytes.data(), gatherer.end});
}

Ref to_uuencoding(Thread& thread, Buffer data, std::optional<bool> uses_backtick) {
  if (data.size > 45) {
    return raise(thread, error, "At most 45 bytes at once");
  }
  std::string line = kUnix[data.size] + encode_groups(data.bytes(), kUnix) + '\n';
  std::ranges::replace(line, ' ', uses_backtick.value_or(false) ? '`' : ' ');
  return make_bytes(thread, line);
}

// The first character gives the length. Mail may have eaten the spaces at the line's end.
Ref from_uuencoding(Thread& thread, Ascii data) {
  if (data.text.empty()) {
    return raise(thread, error, "Missing length byte");
  }
  std::string bytes((data.text[0] - ' ') & 63, '\0');
  Gatherer gatherer(bytes.data());
  for (const char character : data.text.substr(1)) {
    const bool is_line_end = character == '\n' || character == '\r';
    if (gatherer.end == bytes.data() + bytes.size()) {
      KR_TRY(is_line_end || character == ' ' || character == '`'
                 ? Ok
                 : raise(thread, error, "Trailing garbage"));
    } else if (is_line_end || (character >= ' ' && character <= '`')) {
      gatherer.add(is_line_end ? 0 : (character - ' ') & 63);
    } else {
      return raise(thread, error, "Illegal char");
    }
  }
  while (gatherer.end != bytes.data() + bytes.size()) {
    gatherer.add(0);
  }
  return make_bytes(thread, bytes);
}

// ---- Hexadecimal ----

Ref to_hex(Thread& thread, Buffer data, Value separator, Value group_size) {
  const Ref bytes = KR_TRY(make_bytes(thread, data.bytes()));
  const Value arguments[] = {bytes, separator, group_size.or_else(Value::from_small_int(1))};
  const Ref text =
      KR_TRY(call_method(thread, "hex"_name, Items(arguments, separator.is_absent() ? 1 : 3)));
  return make_bytes(thread, KR_TRY(str_text(thread, text)));
}

Ref from_hex(Thread& thread, Ascii data) {
  if (data.text.size() % 2 != 0) {
    return raise(thread, error, "Odd-length string");
  }
  std::string bytes(data.text.size() / 2, '\0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    const int byte = hex_value(data.text[2 * i]) << 4 | hex_value(data.text[2 * i + 1]);
    if (byte < 0) {
      return raise(thread, error, "Non-hexadecimal digit found");
    }
    bytes[i] = static_cast<char>(byte);
  }
  return make_bytes(thread, bytes);
}

// ---- Checksums ----

// Table n gives the remainder of a byte that n zero bytes follow, so eight go in one step.
constexpr auto kRemainders = [] {
  std::array<std::array<uint32_t, 256>, 8> tables{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) {
        remainder = (remainder >> 1) ^ (-(remainder & 1) & 0xedb88320);
      }
      table[byte] = remainder;
    }
  }
  return tables;
}();

Result<uint32_t> low_bits(Thread& thread, Value value) {
  const Ref number = KR_TRY(to_index(thread, value));
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(number, &scratch);
  return static_cast<uint32_t>(limbs.count == 0 ? 0
                               : limbs.negative ? -limbs.data[0]
                                                : limbs.data[0]);
}

Result<uint32_t> crc32(Thread& thread, Buffer data, Value start) {
  uint32_t crc = ~KR_TRY(low_bits(thread, start.or_else(False)));
  std::string_view rest = data.bytes();
  for (uint64_t word = 0; rest.size() >= sizeof word; rest.remove_prefix(sizeof word)) {
    std::memcpy(&word, rest.data(), sizeof word);
    word ^= std::exchange(crc, 0);
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof word; ++i) {
      crc ^= kRemainders[7 - i][word >> 8 * i & 0xff];
    }
  }
  for (const uint8_t byte : rest) {
    crc = (crc >> 8) ^ kRemainders[0][(crc ^ byte) & 0xff];
  }
  return ~crc;
}

// The polynomial is x^16 + x^12 + x^5 + 1.
Result<uint32_t> crc16(Thread& thread, Buffer data, Value start) {
  uint32_t crc = KR_TRY(low_bits(thread, start)) & 0xffff;
  for (const uint8_t byte : data.bytes()) {
    uint32_t quotient = (crc >> 8) ^ byte;
    quotient ^= quotient >> 4;
    crc = ((crc << 8) ^ (quotient << 12) ^ (quotient << 5) ^ quotient) & 0xffff;
  }
  return crc;
}

}  // namespace
}  // namespace krait::binascii

KRAIT_MODULE(binascii, module) {
  using namespace krait;
  using namespace krait::binascii;
  module.attribute("__doc__", "Converts between bytes and ways to write them in ASCII.");
  define_exception_class(module, error, "binascii.Error", "The input is not well formed.",
                         {builtin_exception(ValueError)});
  define_exception_class(module, incomplete, "binascii.Incomplete", "The input ends early.",
                         {builtin_exception(Exception)});
  module.function("b2a_base64(data, /, *, newline=True)", "Encode as one line of base64.",
                  named<to_base64>);
  module.function("a2b_base64(data, /, *, strict_mode=False)",
                  "Decode base64. Unless strict, skip stray characters.", named<from_base64>);
  module.function("b2a_uu(data, /, *, backtick=False)", "Uuencode one line, of at most 45 bytes.",
                  named<to_uuencoding>);
  module.function("a2b_uu(data, /)", "Decode one uuencoded line.", named<from_uuencoding>);
  module.function("b2a_hex(data, sep=<unrepresentable>, bytes_per_sep=1)",
                  "As bytes.hex, but gives bytes.", named<to_hex>);
  module.function("hexlify(data, sep=<unrepresentable>, bytes_per_sep=1)", "The same as b2a_hex.",
                  named<to_hex>);
  module.function("a2b_hex(hexstr, /)", "Decode pairs of hexadecimal digits.", named<from_hex>);
  module.function("unhexlify(hexstr, /)", "The same as a2b_hex.", named<from_hex>);
  module.function("crc32(data, crc=0, /)", "The CRC-32 of zip files, continued from crc.",
                  named<crc32>);
  module.function("crc_hqx(data, crc, /)", "The 16-bit CRC-CCITT, continued from crc.",
                  named<crc16>);
  define_quoted_printable(module);
}
