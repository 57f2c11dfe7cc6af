// From bytes to str.
#include <krait/utf8.h>

#include "codecs/codecs.h"

namespace krait {
namespace {

constexpr const char* kCutShort = "unexpected end of data";

// What the bytes of one character gave, in any encoding.
using Sequence = Utf8Sequence;

uint32_t read_unit(const Codec& codec, std::string_view bytes) {
  uint32_t unit = 0;
  for (int i = 0; i < codec.unit_size; ++i) {
    unit =
        unit << 8 | static_cast<uint8_t>(bytes[codec.is_big_endian ? i : codec.unit_size - 1 - i]);
  }
  return unit;
}

Sequence read_utf16(const Codec& codec, std::string_view bytes, bool allow_surrogates) {
  const uint32_t first = read_unit(codec, bytes);
  if (!is_surrogate(first)) {
    return {first, 2, nullptr};
  }
  const uint32_t second = bytes.size() >= 4 ? read_unit(codec, bytes.substr(2)) : 0;
  if (first < 0xDC00 && is_surrogate(second) && second >= 0xDC00) {
    return {0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF)), 4, nullptr};
  }
  if (allow_surrogates) {
    return {first, 2, nullptr};
  }
  if (first >= 0xDC00) {
    return {0, 2, "illegal encoding"};
  }
  return bytes.size() < 4 ? Sequence{0, bytes.size(), kCutShort}
                          : Sequence{0, 2, "illegal UTF-16 surrogate"};
}

Sequence read_utf32(const Codec& codec, std::string_view bytes, bool allow_surrogates) {
  const uint32_t character = read_unit(codec, bytes);
  if (character > kLastCharacter) {
    return {0, 4, "code point not in range(0x110000)"};
  }
  if (is_surrogate(character) && !allow_surrogates) {
    return {0, 4, "code point in surrogate code point range(0xd800, 0xe000)"};
  }
  return {character, 4, nullptr};
}

// In UTF-8 and ASCII, the first byte is not ASCII.
Sequence read(const Codec& codec, std::string_view bytes, bool allow_surrogates) {
  if (codec.unit_size == 1) {
    return codec.is_utf8() ? read_utf8(bytes, allow_surrogates)
                           : Sequence{0, 1, "ordinal not in range(128)"};
  }
  if (bytes.size() < codec.unit_size) {
    return {0, bytes.size(), "truncated data"};
  }
  return (codec.unit_size == 2 ? read_utf16 : read_utf32)(codec, bytes, allow_surrogates);
}

// Whether more input could still make a character of the end of `rest`.
bool is_cut_short(const Codec& codec, std::string_view rest) {
  if (codec.is_utf8()) {
    const Sequence sequence = read_utf8(rest, true);
    return sequence.problem != nullptr && std::string_view(sequence.problem) == kCutShort;
  }
  return rest.size() < codec.unit_size ||
         read(codec, rest, false).problem == std::string_view(kCutShort);
}

// The handlers that file names and source text use, without the cost of an exception. Returns how
// many bytes it dealt with.
size_t recover_quickly(Decoding& decoding, const Codec& codec, std::string_view rest, size_t bad) {
  if (decoding.errors == "surrogateescape" && codec.unit_size == 1) {
    for (const uint8_t byte : rest.substr(0, bad)) {
      decoding.out.append_character(0xDC00 + byte);
    }
    return bad;
  }
  const Sequence sequence = read(codec, rest, decoding.errors == "surrogatepass");
  if (sequence.problem != nullptr) {
    return 0;
  }
  decoding.out.append_character(sequence.character);
  return sequence.size;
}

Result<size_t> decode_from(Decoding& decoding, const Codec& codec, size_t index) {
  decoding.out.reserve(decoding.bytes.size() / codec.unit_size);
  while (index < decoding.bytes.size()) {
    const std::string_view rest = decoding.bytes.substr(index);
    if (codec.unit_size == 1 && static_cast<uint8_t>(rest[0]) < 0x80) {
      const size_t plain = ascii_prefix_length(rest);
      decoding.out.append(TextView(rest.substr(0, plain)));
      index += plain;
    } else if (const Sequence sequence = read(codec, rest, false); sequence.problem == nullptr) {
      decoding.out.append_character(sequence.character);
      index += sequence.size;
    } else if (!decoding.is_final && is_cut_short(codec, rest)) {
      break;
    } else if (const size_t size = recover_quickly(decoding, codec, rest, sequence.size)) {
      index += size;
    } else {
      index =
          KR_TRY(decoding.recover(codec.name, {index, index + sequence.size, sequence.problem}));
    }
  }
  return index;
}

}  // namespace

Result<size_t> Decoding::recover(const char* encoding, CodecProblem problem) {
  if (errors == "replace") {
    out.append_character(kReplacementCharacter);
  } else if (errors != "ignore") {
    if (!input_) {
      input_ = KR_TRY(make_bytes(thread, bytes));
    }
    out.append(KR_TRY(call_error_handler(thread, encoding, input_, problem, errors)));
    bytes = bytes_data(input_);
  }
  return problem.stop;
}

uint32_t read_surrogate(const Codec& codec, std::string_view bytes) {
  const std::string_view first = bytes.substr(0, codec.is_utf8() ? 3 : codec.unit_size);
  const Sequence sequence = first.empty() ? Sequence{} : read(codec, first, true);
  return is_surrogate(sequence.character) ? sequence.character : 0;
}

const Codec* read_byte_order_mark(const Codec& codec, std::string_view bytes) {
  if (codec.has_byte_order_mark && bytes.size() >= codec.unit_size) {
    for (const bool is_big_endian : {false, true}) {
      const Codec& ordered = with_byte_order(codec, is_big_endian);
      if (read_unit(ordered, bytes) == kByteOrderMark) {
        return &ordered;
      }
    }
  }
  return nullptr;
}

Result<size_t> decode_units(Decoding& decoding, const Codec& codec) {
  if (const Codec* marked = read_byte_order_mark(codec, decoding.bytes)) {
    return decode_from(decoding, *marked, codec.unit_size);
  }
  return decode_from(decoding, codec.has_byte_order_mark ? with_byte_order(codec, false) : codec,
                     0);
}

Ref decode_bytes(Thread& thread, std::string_view bytes, std::string_view encoding,
                 std::string_view errors) {
  KR_TRY(check_names_in_development(thread, encoding, errors));
  if (bytes.empty()) {
    return str_from_view(thread, {});
  }
  const Codec* codec = find_codec(encoding);
  if (codec == nullptr) {
    return call_library_codec(thread, KR_TRY(make_bytes(thread, bytes)), encoding, errors);
  }
  if (codec->limit == 0x100 ||
      (codec->unit_size == 1 && ascii_prefix_length(bytes) == bytes.size())) {
    return str_from_view(thread, TextView(bytes));
  }
  Decoding decoding(thread, bytes, errors);
  KR_TRY(decode_units(decoding, *codec));
  return decoding.out.finish(thread);
}

}  // namespace krait
