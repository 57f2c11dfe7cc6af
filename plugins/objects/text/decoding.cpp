// From bytes to str.
#include "text/codecs.h"
#include "text/utf8.h"

namespace krait {
namespace {

constexpr uint32_t kReplacementCharacter = 0xFFFD;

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
  return bytes.size() < 4 ? Sequence{0, bytes.size(), "unexpected end of data"}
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

class Decoder {
 public:
  Decoder(Thread& thread, const Codec& codec, std::string_view bytes, std::string_view errors)
      : thread_(thread), codec_(codec), bytes_(bytes), errors_(errors) {}

  Ref run(size_t index) {
    out_.reserve(bytes_.size() / codec_.unit_size);
    while (index < bytes_.size()) {
      const std::string_view rest = bytes_.substr(index);
      if (codec_.unit_size == 1 && static_cast<uint8_t>(rest[0]) < 0x80) {
        const size_t plain = ascii_prefix_length(rest);
        out_.append(TextView(rest.substr(0, plain)));
        index += plain;
      } else if (const Sequence sequence = read(codec_, rest, false); sequence.problem == nullptr) {
        out_.append_character(sequence.character);
        index += sequence.size;
      } else {
        CodecProblem problem{index, index + sequence.size, sequence.problem};
        KR_TRY(recover(problem));
        index = problem.stop;
      }
    }
    return out_.finish(thread_);
  }

 private:
  // The input as an object, for an exception to hold.
  Value input() {
    if (!input_) {
      input_ = make_bytes(thread_, bytes_);
    }
    return input_;
  }

  Error fail(CodecProblem problem) {
    return raise_codec_error(thread_, codec_, KR_TRY(input()), problem);
  }

  Status recover(CodecProblem& problem) {
    const std::string_view bad = bytes_.substr(problem.start, problem.stop - problem.start);
    if (errors_ == "strict") {
      return fail(problem);
    }
    if (errors_ == "replace") {
      out_.append_character(kReplacementCharacter);
    } else if (errors_ == "backslashreplace") {
      for (const uint8_t byte : bad) {
        out_.append_escape(byte);
      }
    } else if (errors_ == "surrogateescape") {
      size_t count = 0;
      for (; count < bad.size() && static_cast<uint8_t>(bad[count]) >= 0x80; ++count) {
        out_.append_character(0xDC00 + static_cast<uint8_t>(bad[count]));
      }
      if (count == 0) {
        return fail(problem);
      }
      problem.stop = problem.start + count;
    } else if (errors_ == "surrogatepass") {
      const Sequence sequence = read(codec_, bytes_.substr(problem.start), true);
      if (sequence.problem != nullptr) {
        return fail(problem);
      }
      out_.append_character(sequence.character);
      problem.stop = problem.start + sequence.size;
    } else if (errors_ == "xmlcharrefreplace" || errors_ == "namereplace") {
      return raise(thread_, TypeError,
                   "don't know how to handle UnicodeDecodeError in error callback");
    } else if (errors_ != "ignore") {
      out_.append(KR_TRY(call_error_handler(thread_, codec_, KR_TRY(input()), problem, errors_)));
    }
    return Ok;
  }

  Thread& thread_;
  const Codec& codec_;
  std::string_view bytes_;
  std::string_view errors_;
  Ref input_;
  StrBuilder out_;
};

}  // namespace

Ref decode_bytes(Thread& thread, std::string_view bytes, std::string_view encoding,
                 std::string_view errors) {
  if (bytes.empty()) {
    return str_from_view(thread, {});
  }
  const Codec* codec = find_codec(encoding);
  if (codec == nullptr) {
    const Ref input = KR_TRY(make_bytes(thread, bytes));
    return call_library_codec(thread, "decode"_name, input, encoding, errors);
  }
  if (codec->limit == 0x100 ||
      (codec->unit_size == 1 && ascii_prefix_length(bytes) == bytes.size())) {
    return str_from_view(thread, TextView(bytes));
  }
  if (!codec->has_byte_order_mark) {
    return Decoder(thread, *codec, bytes, errors).run(0);
  }
  for (const bool is_big_endian : {false, true}) {
    const Codec& ordered = with_byte_order(*codec, is_big_endian);
    if (bytes.size() >= ordered.unit_size && read_unit(ordered, bytes) == kByteOrderMark) {
      return Decoder(thread, ordered, bytes, errors).run(ordered.unit_size);
    }
  }
  return Decoder(thread, with_byte_order(*codec, false), bytes, errors).run(0);
}

}  // namespace krait
