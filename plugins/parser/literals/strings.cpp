// Escape sequences.
#include <algorithm>

#include "literals/literals.h"
#include "tokens/characters.h"

namespace krait::parser {
namespace {

constexpr std::string_view kEscapeLetters = "\\'\"abfnrtv";
constexpr std::string_view kEscapeValues = "\\'\"\a\b\f\n\r\t\v";
constexpr uint32_t kLastCharacter = 0x10ffff;

class Decoder {
 public:
  Decoder(Host host, const Token& token, StringParts parts, bool warn, std::string& value)
      : host_(host),
        token_(token),
        prefix_(parts.prefix),
        body_(parts.body),
        warn_(warn),
        value_(value) {}

  void run() {
    if (prefix_.is_bytes && !is_ascii(body_)) {
      fail("bytes can only contain ASCII literal characters");
    }
    while (next_ < body_.size()) {
      size_t stop = std::min(find_special(), body_.size());
      value_ += body_.substr(next_, stop - next_);
      next_ = stop;
      if (peek() == '\\' && !prefix_.is_raw) {
        decode_escape();
      } else if (next_ < body_.size()) {
        // Braces come in pairs in the text of an f-string.
        value_ += peek();
        next_ += peek() == '\\' ? 1 : 2;
      }
    }
  }

 private:
  size_t find_special() const {
    return prefix_.has_fields() ? body_.find_first_of("\\{}", next_) : body_.find('\\', next_);
  }

  char peek() const { return next_ < body_.size() ? body_[next_] : '\0'; }

  void decode_escape() {
    escape_ = next_++;
    char letter = peek();
    if (size_t index = kEscapeLetters.find(letter); index != std::string_view::npos) {
      value_ += kEscapeValues[index];
      ++next_;
    } else if (letter == '\n') {
      ++next_;
    } else if (digit_value(letter) < 8) {
      decode_octal();
    } else if (letter == 'x') {
      decode_hexadecimal(2, "truncated \\xXX escape");
    } else if (letter == 'u' && !prefix_.is_bytes) {
      decode_hexadecimal(4, "truncated \\uXXXX escape");
    } else if (letter == 'U' && !prefix_.is_bytes) {
      decode_hexadecimal(8, "truncated \\UXXXXXXXX escape");
    } else if (letter == 'N' && !prefix_.is_bytes) {
      decode_name();
    } else {
      value_ += '\\';
      // The letter is past the body if it is the brace that opens a field.
      if (const char* after = body_.data() + next_; is_ascii(*after)) {
        warn_invalid("", {after, 1});
      }
    }
  }

  void decode_octal() {
    uint32_t character = 0;
    for (int count = 0; count < 3 && digit_value(peek()) < 8; ++count) {
      character = character * 8 + digit_value(body_[next_++]);
    }
    if (character > 0xff) {
      warn_invalid("octal ", body_.substr(escape_ + 1, 3));
    }
    append(character);
  }

  void decode_hexadecimal(int digits, std::string_view complaint) {
    ++next_;
    uint32_t character = 0;
    for (; digits > 0; --digits) {
      if (digit_value(peek()) >= 16) {
        fail_escape(complaint);
      }
      character = character * 16 + digit_value(body_[next_++]);
    }
    if (character > kLastCharacter) {
      fail_escape("illegal Unicode character");
    }
    append(character);
  }

  void decode_name() {
    size_t start = ++next_ + 1;
    if (peek() == '{') {
      next_ = std::min(body_.find('}', next_), body_.size());
    }
    if (next_ <= start || peek() != '}') {
      fail_escape("malformed \\N character escape");
    }
    std::string_view name = body_.substr(start, next_++ - start);
    int32_t character = host_.ask<&KrCompileHost::character_named>(text(name));
    if (character < 0) {
      fail_escape("unknown Unicode character name");
    }
    append(character);
  }

  void append(uint32_t character) {
    if (prefix_.is_bytes) {
      value_ += static_cast<char>(character);
    } else {
      append_utf8(value_, character);
    }
  }

  // Only the first in a literal is reported.
  void warn_invalid(std::string_view adjective, std::string_view escape) {
    if (!warn_) {
      return;
    }
    warn_ = false;
    KrSpan span = token_.span;
    for (char byte : std::string_view(token_.start, body_.data() + escape_)) {
      span.line += byte == '\n' ? 1 : 0;
      span.column = byte == '\n' ? 0 : span.column + 1;
    }
    span = {span.line, span.column, span.line, span.column + 2};
    std::string fault = join({"\"\\", escape, "\" is an invalid ", adjective, "escape sequence. "});
    std::string advice =
        join({"Did you mean \"\\\\", escape, "\"? A raw string is also an option."});
    std::string warning = fault + "Such sequences will not work in the future. " + advice;
    if (!host_.ask<&KrCompileHost::warn>(text(warning), span)) {
      host_.syntax_error(span, {fault, advice});
    }
  }

  // CPython counts a character beyond ASCII as the ten bytes of its `\U` escape.
  size_t reported_position(size_t offset) const {
    size_t position = 0;
    for (char byte : body_.substr(0, offset)) {
      position += is_ascii(byte) ? 1 : (byte & 0x40) != 0 ? 10 : 0;
    }
    return position;
  }

  [[noreturn]] void fail_escape(std::string_view reason) const {
    std::string start = std::to_string(reported_position(escape_));
    if (prefix_.is_bytes) {
      fail("(value error) invalid \\x escape at position " + start);
    }
    fail(join({"(unicode error) 'unicodeescape' codec can't decode bytes in position ", start, "-",
               std::to_string(reported_position(next_) - 1), ": ", reason}));
  }

  [[noreturn]] void fail(std::string message) const {
    throw SourceError{KR_SYNTAX_ERROR, std::move(message), token_.span};
  }

  Host host_;
  const Token& token_;
  StringPrefix prefix_;
  std::string_view body_;
  bool warn_;
  std::string& value_;
  size_t next_ = 0;
  size_t escape_ = 0;  // the backslash of the escape being decoded
};

}  // namespace

StringParts split_string(const Token& token) {
  StringParts parts;
  std::string_view rest = token.spelling();
  while (parts.prefix.add(rest.front())) {
    rest.remove_prefix(1);
  }
  if (token.kind == TokenKind::String) {
    size_t quotes = rest.size() >= 6 && rest[1] == rest[0] ? 3 : 1;
    parts.body = rest.substr(quotes, rest.size() - 2 * quotes);
  }
  return parts;
}

void append_string_value(Host host, const Token& token, StringParts parts, bool warn,
                         std::string& value) {
  Decoder(host, token, parts, warn, value).run();
}

}  // namespace krait::parser
