// The codecs that write text and bytes with backslash escapes, as Python's literals do.
#include <charconv>

#include "codecs/codecs.h"

namespace krait {
namespace {

// The letters that follow a backslash, and in the same order what they mean.
constexpr std::string_view kLetters = "\\'\"abfnrtv";
constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";

struct Digits {
  uint32_t value = 0;
  size_t count = 0;
};

Digits read_digits(std::string_view text, size_t most, int base) {
  Digits digits;
  const char* end = text.data() + std::min(most, text.size());
  digits.count = std::from_chars(text.data(), end, digits.value, base).ptr - text.data();
  return digits;
}

// Keeps the first escape that means nothing, to warn of it once the input has been read.
class Oddity {
 public:
  void note(std::string_view escape) {
    if (escape_.empty()) {
      escape_.append(escape);
    }
  }

  Status report(Thread& thread, const char* prefix) const {
    if (escape_.empty()) {
      return Ok;
    }
    const Ref escape = KR_TRY(str_from_view(thread, TextView(escape_)));
    const Ref message = KR_TRY(format(
        thread,
        "{}\"\\{}\" is an invalid {}escape sequence. Such sequences will not work in the future. ",
        prefix, escape, escape_.size() > 1 ? "octal " : ""));
    return warn(thread, builtin_exception(DeprecationWarning), message);
  }

 private:
  std::string escape_;
};

// Reads an escape that text and bytes share, and returns its length after the backslash.
size_t read_common_escape(StrBuilder& out, std::string_view rest, uint32_t mask, Oddity& oddity) {
  if (const size_t known = kLetters.find(rest[0]); known != kNotFound) {
    out.append_character(kMeanings[known]);
  } else if (const Digits octal = read_digits(rest, 3, 8); octal.count > 0) {
    if (octal.value > 0xFF) {
      oddity.note(rest.substr(0, octal.count));
    }
    out.append_character(octal.value & mask);
    return octal.count;
  } else if (rest[0] != '\n') {
    oddity.note(rest.substr(0, 1));
    out.append_character('\\');
    out.append_character(static_cast<uint8_t>(rest[0]));
  }
  return 1;
}

// How far an escape reaches after its backslash, and what is wrong with it.
struct Escape {
  size_t length = 0;
  const char* problem = nullptr;
  bool is_cut_short = false;
};

Escape read_numbered_escape(StrBuilder& out, std::string_view rest, bool is_raw) {
  const size_t wanted = rest[0] == 'x' ? 2 : (rest[0] == 'u' ? 4 : 8);
  const Digits digits = read_digits(rest.substr(1), wanted, 16);
  const size_t length = 1 + digits.count;
  if (digits.count < wanted) {
    constexpr const char* kProblems[] = {"truncated \\xXX escape", "truncated \\uXXXX escape",
                                         "truncated \\UXXXXXXXX escape"};
    return {length, kProblems[wanted / 4], length == rest.size()};
  }
  if (digits.value > kLastCharacter) {
    return {length, is_raw ? "\\Uxxxxxxxx out of range" : "illegal Unicode character"};
  }
  out.append_character(digits.value);
  return {length};
}

Result<Escape> read_named_escape(Thread& thread, StrBuilder& out, std::string_view rest) {
  constexpr const char* kMalformed = "malformed \\N character escape";
  if (!rest.starts_with("N{")) {
    return Escape{1, kMalformed, rest.size() == 1};
  }
  const size_t close = rest.find('}');
  if (close == kNotFound || close == 2) {
    return Escape{std::min(close, rest.size()), kMalformed, close == kNotFound};
  }
  const Ref name = KR_TRY(str_from_view(thread, TextView(rest.substr(2, close - 2))));
  const Ref database = KR_TRY(import_module(thread, "unicodedata"));
  const Ref found = call_method(thread, "lookup"_name, {database, name});
  KR_TRY(Status(found || catch_exception(thread, KeyError)));
  if (!found.is_str() || found.as<Str>().length != 1) {
    return Escape{close + 1, "unknown Unicode character name"};
  }
  out.append(found.as<Str>());
  return Escape{close + 1};
}

Result<Escape> read_escape(Decoding& decoding, std::string_view rest, bool is_raw, Oddity& oddity) {
  if (rest.empty() && !(is_raw && decoding.is_final)) {
    return Escape{0, "\\ at end of string", true};
  }
  if (rest.starts_with('u') || rest.starts_with('U') || (!is_raw && rest[0] == 'x')) {
    return read_numbered_escape(decoding.out, rest, is_raw);
  }
  if (is_raw) {
    decoding.out.append_character('\\');
    decoding.out.append(TextView(rest.substr(0, 1)));
    return Escape{rest.substr(0, 1).size()};
  }
  if (rest[0] == 'N') {
    return read_named_escape(decoding.thread, decoding.out, rest);
  }
  return Escape{read_common_escape(decoding.out, rest, UINT32_MAX, oddity)};
}

// `special` lists the printable characters that get a backslash.
void write_escaped(StrBuilder& out, TextView text, std::string_view special) {
  for (size_t i = 0; i < text.length; ++i) {
    const uint32_t character = text[i];
    const bool has_letter = character == '\t' || character == '\n' || character == '\r' ||
                            (character < 0x80 && special.find(character) != kNotFound);
    if (has_letter) {
      out.append_character('\\');
      out.append_character(kLetters[kMeanings.find(character)]);
    } else if (character < ' ' || character > '~') {
      out.append_escape(character);
    } else {
      out.append_character(character);
    }
  }
}

}  // namespace

Result<size_t> decode_escapes(Decoding& decoding, bool is_raw) {
  Oddity oddity;
  size_t index = 0;
  while (index < decoding.bytes.size()) {
    const size_t backslash = std::min(decoding.bytes.find('\\', index), decoding.bytes.size());
    decoding.out.append(TextView(decoding.bytes.substr(index, backslash - index)));
    index = backslash;
    if (index == decoding.bytes.size()) {
      break;
    }
    const Escape escape =
        KR_TRY(read_escape(decoding, decoding.bytes.substr(index + 1), is_raw, oddity));
    if (escape.is_cut_short && !decoding.is_final) {
      break;
    }
    index += 1 + escape.length;
    if (escape.problem != nullptr) {
      index = KR_TRY(decoding.recover(is_raw ? "rawunicodeescape" : "unicodeescape",
                                      {backslash, index, escape.problem}));
    }
  }
  KR_TRY(oddity.report(decoding.thread, ""));
  return index;
}

Ref encode_with_escapes(Thread& thread, TextView text, bool is_raw) {
  StrBuilder out;
  if (!is_raw) {
    write_escaped(out, text, "\\");
    return out.finish_bytes(thread);
  }
  for (size_t i = 0; i < text.length; ++i) {
    text[i] <= 0xFF ? out.append_character(text[i]) : out.append_escape(text[i]);
  }
  return out.finish_bytes(thread);
}

Ref escape_bytes(Thread& thread, std::string_view bytes) {
  StrBuilder out;
  write_escaped(out, TextView(bytes), "\\'");
  return out.finish_bytes(thread);
}

Ref unescape_bytes(Thread& thread, std::string_view bytes, std::string_view errors) {
  StrBuilder out;
  Oddity oddity;
  for (size_t index = 0; index < bytes.size(); ++index) {
    const std::string_view rest = bytes.substr(index + 1);
    if (bytes[index] != '\\') {
      out.append_character(static_cast<uint8_t>(bytes[index]));
    } else if (rest.empty()) {
      return raise(thread, ValueError, "Trailing \\ in string");
    } else if (rest[0] != 'x') {
      index += read_common_escape(out, rest, 0xFF, oddity);
    } else if (const Escape escape = read_numbered_escape(out, rest, false);
               escape.problem == nullptr) {
      index += escape.length;
    } else if (errors == "replace" || errors == "ignore") {
      out.append(errors == "replace" ? "?" : "");
      index += escape.length;
    } else if (errors == "strict") {
      return raise(thread, ValueError, "invalid \\x escape at position {}", index);
    } else {
      return raise(thread, ValueError, "decoding error; unknown error handling code: {}", errors);
    }
  }
  KR_TRY(oddity.report(thread, "b"));
  return out.finish_bytes(thread);
}

}  // namespace krait
