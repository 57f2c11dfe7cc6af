// From str to bytes.
#include <krait/utf8.h>

#include "codecs/codecs.h"

namespace krait {
namespace {

class Encoder {
 public:
  Encoder(Thread& thread, const Codec& codec, const Str& text, std::string_view errors)
      : thread_(thread), codec_(codec), text_(text), errors_(errors) {}

  Ref run() {
    out_.reserve(text_.length * codec_.unit_size);
    if (codec_.has_byte_order_mark) {
      write(kByteOrderMark);
    }
    for (size_t index = 0; index < text_.length;) {
      if (can_encode(text_.at(index))) [[likely]] {
        write(text_.at(index++));
      } else {
        CodecProblem problem = problem_at(index);
        KR_TRY(recover(problem));
        index = problem.stop;
      }
    }
    return out_.finish_bytes(thread_);
  }

 private:
  bool can_encode(uint32_t character) const {
    return character < codec_.limit && !is_surrogate(character);
  }

  void write_unit(uint32_t unit) {
    for (int i = 0; i < codec_.unit_size; ++i) {
      const int place = codec_.is_big_endian ? codec_.unit_size - 1 - i : i;
      out_.append_character(unit >> (8 * place) & 0xFF);
    }
  }

  void write(uint32_t character) {
    if (codec_.unit_size == 1 && (character < 0x80 || !codec_.is_unicode())) {
      out_.append_character(character);
    } else if (codec_.unit_size == 1) {
      char bytes[4];
      out_.append(TextView(bytes, write_utf8(bytes, character) - bytes, 1));
    } else if (codec_.unit_size == 2 && character > 0xFFFF) {
      write_unit(0xD800 + ((character - 0x10000) >> 10));
      write_unit(0xDC00 + (character & 0x3FF));
    } else {
      write_unit(character);
    }
  }

  CodecProblem problem_at(size_t start) const {
    size_t stop = start + 1;
    while (codec_.unit_size == 1 && stop < text_.length && !can_encode(text_.at(stop))) {
      ++stop;
    }
    if (codec_.is_unicode()) {
      return {start, stop, "surrogates not allowed"};
    }
    return {start, stop,
            codec_.limit == 0x80 ? "ordinal not in range(128)" : "ordinal not in range(256)"};
  }

  Error fail(CodecProblem problem) {
    return raise_codec_error(thread_, codec_.name, text_, problem);
  }

  Status recover(CodecProblem& problem) {
    if (errors_ == "strict" || (errors_ == "surrogatepass" && !codec_.is_unicode())) {
      return fail(problem);
    }
    if (errors_ == "surrogateescape") {
      return restore_bytes(problem);
    }
    StrBuilder replacement;
    for (size_t i = problem.start; i < problem.stop; ++i) {
      if (errors_ == "surrogatepass") {
        write(text_.at(i));
      } else if (errors_ == "replace") {
        replacement.append("?");
      } else if (errors_ == "backslashreplace") {
        replacement.append_escape(text_.at(i));
      } else if (errors_ == "xmlcharrefreplace") {
        replacement.append("&#");
        replacement.append_integer(text_.at(i));
        replacement.append(";");
      } else if (errors_ != "ignore") {
        return ask_handler(problem);
      }
    }
    return write_replacement(KR_TRY(replacement.view(thread_)), problem);
  }

  // Undoes what "surrogateescape" does in decoding.
  Status restore_bytes(CodecProblem& problem) {
    for (; problem.start < problem.stop; ++problem.start) {
      const uint32_t character = text_.at(problem.start);
      if (character < 0xDC80 || character > 0xDCFF || codec_.unit_size != 1) {
        return fail(problem);
      }
      out_.append_character(character & 0xFF);
    }
    return Ok;
  }

  Status ask_handler(CodecProblem& problem) {
    const CodecProblem original = problem;
    Ref input = text_;
    const Ref replacement =
        KR_TRY(call_error_handler(thread_, codec_.name, input, problem, errors_));
    if (replacement.is_str()) {
      return write_replacement(replacement.as<Str>(), original);
    }
    if (bytes_data(replacement).size() % codec_.unit_size != 0) {
      return fail(original);
    }
    out_.append(TextView(bytes_data(replacement)));
    return Ok;
  }

  Status write_replacement(TextView replacement, CodecProblem problem) {
    if (replacement.combined_bits() >= (codec_.is_unicode() ? 0x80 : codec_.limit)) {
      return fail(problem);
    }
    for (size_t i = 0; i < replacement.length; ++i) {
      write(replacement[i]);
    }
    return Ok;
  }

  Thread& thread_;
  const Codec& codec_;
  const Str& text_;
  std::string_view errors_;
  StrBuilder out_;
};

// Absent if the text has a surrogate.
template <class Unit>
Ref encode_valid_utf8(Thread& thread, const Unit* characters, size_t length) {
  size_t size = 0;
  for (size_t i = 0; i < length; ++i) {
    if (is_surrogate(characters[i])) {
      return Absent;
    }
    size += utf8_size(characters[i]);
  }
  RefTo<Bytes> bytes = KR_TRY(allocate_bytes(thread, size));
  char* out = bytes->data();
  for (size_t i = 0; i < length; ++i) {
    out = write_utf8(out, characters[i]);
  }
  return bytes;
}

}  // namespace

Ref encode_str(Thread& thread, Value str, std::string_view encoding, std::string_view errors) {
  KR_TRY(check_names_in_development(thread, encoding, errors));
  const Codec* codec = find_codec(encoding);
  if (codec == nullptr) {
    return call_library_codec(thread, str, encoding, errors);
  }
  const Str& text = str.as<Str>();
  if (codec->unit_size == 1 && (text.is_ascii || (text.width == 1 && codec->limit == 0x100))) {
    return make_bytes(thread, TextView(text).bytes());
  }
  if (codec->is_utf8()) {
    Ref bytes = with_units(text.data(), text.width, [&](auto* characters) {
      return encode_valid_utf8(thread, characters, text.length);
    });
    if (!bytes.is_absent()) {
      return bytes;
    }
  }
  return Encoder(thread, *codec, text, errors).run();
}

}  // namespace krait
