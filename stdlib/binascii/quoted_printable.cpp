// Quoted-printable text (RFC 2045): "=XX" is one byte, and "=" at a line's end joins the next to
// it.
#include "common.h"

namespace krait::binascii {
namespace {

Ref decode(Thread& thread, Ascii data, std::optional<bool> is_header) {
  std::string bytes;
  for (std::string_view rest = data.text; !rest.empty();) {
    size_t length = 1;
    if (rest[0] != '=') {
      bytes += rest[0] == '_' && is_header.value_or(false) ? ' ' : rest[0];
    } else if (rest.size() == 1 || rest[1] == '\n' || rest[1] == '\r') {
      length = std::min(rest.find('\n'), rest.size() - 1) + 1;
    } else if (rest.size() > 2 && hex_value(rest[1]) >= 0 && hex_value(rest[2]) >= 0) {
      bytes += static_cast<char>(hex_value(rest[1]) << 4 | hex_value(rest[2]));
      length = 3;
    } else {
      bytes += '=';
      length = rest[1] == '=' ? 2 : 1;  // some old encoders double it
    }
    rest.remove_prefix(length);
  }
  return make_bytes(thread, bytes);
}

bool is_blank(char character) {
  return character == ' ' || character == '\t';
}

class Encoder {
 public:
  Encoder(bool quotes_blanks, bool is_text, bool is_header)
      : quotes_blanks_(quotes_blanks), is_text_(is_text), is_header_(is_header) {}

  std::string encode(std::string_view rest) {
    const size_t first_end = rest.find('\n');
    ending_ = first_end != std::string_view::npos && first_end > 0 && rest[first_end - 1] == '\r'
                  ? "\r\n"
                  : "\n";
    while (!rest.empty()) {
      rest.remove_prefix(encode_first(rest));
    }
    return std::move(text_);
  }

 private:
  static constexpr size_t kLongestLine = 76;

  bool needs_quoting(std::string_view rest) const {
    const auto byte = static_cast<uint8_t>(rest[0]);
    if (byte == '\r' || byte == '\n') {
      return !is_text_;
    }
    if (is_blank(rest[0])) {
      return quotes_blanks_ || rest.size() == 1;
    }
    if (byte == '.') {  // alone on a line, it would end a mail
      return column_ == 0 &&
             (rest.size() == 1 || rest[1] == '\n' || rest[1] == '\r' || rest[1] == '\0');
    }
    return byte < ' ' || byte > '~' || byte == '=' || (is_header_ && byte == '_');
  }

  // Returns how many bytes it took.
  size_t encode_first(std::string_view rest) {
    if (needs_quoting(rest)) {
      make_room(3);
      quote(rest[0]);
      column_ += 3;
      return 1;
    }
    if (rest.starts_with('\n') || rest.starts_with("\r\n")) {
      end_line();
      return rest.find('\n') + 1;
    }
    if (rest.size() > 1 && rest[1] != '\n') {
      make_room(1);
    }
    text_ += is_header_ && rest[0] == ' ' ? '_' : rest[0];
    ++column_;
    return 1;
  }

  void make_room(size_t width) {
    if (column_ + width >= kLongestLine) {
      text_ += '=';
      end_line();
    }
  }

  // Mail may drop a blank at the end of a line, so it is quoted after all.
  void end_line() {
    if (!text_.empty() && is_blank(text_.back())) {
      const char blank = text_.back();
      text_.pop_back();
      quote(blank);
    }
    text_ += ending_;
    column_ = 0;
  }

  void quote(uint8_t byte) {
    constexpr std::string_view kDigits = "0123456789ABCDEF";
    text_ += {'=', kDigits[byte >> 4], kDigits[byte & 15]};
  }

  bool quotes_blanks_;
  bool is_text_;
  bool is_header_;
  std::string text_;
  std::string_view ending_;  // as the input's first line has it
  size_t column_ = 0;
};

Ref encode(Thread& thread, Buffer data, std::optional<bool> quotes_blanks,
           std::optional<bool> is_text, std::optional<bool> is_header) {
  Encoder encoder(quotes_blanks.value_or(false), is_text.value_or(true), is_header.value_or(false));
  return make_bytes(thread, encoder.encode(data.bytes()));
}

}  // namespace

void define_quoted_printable(const ModuleBuilder& module) {
  module.function("a2b_qp(data, header=False)",
                  "Decode quoted-printable text. In a header, _ is a space.", named<decode>);
  module.function("b2a_qp(data, quotetabs=False, istext=True, header=False)",
                  "Encode as quoted-printable text. Line endings stay as such if istext is true.",
                  named<encode>);
}

}  // namespace krait::binascii
