#include "tokens/source.h"

#include <algorithm>
#include <cstdio>

#include "tokens/characters.h"

namespace krait::parser {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr size_t kNowhere = std::string_view::npos;

Source normalize_newlines(Host host, std::string_view original) {
  if (original.size() > kLargestSource) {
    host.fail(KR_OUT_OF_MEMORY, "source code is too large", kNoSpan);
  }
  char* start = host.allocate<char>(original.size() + 2);
  char* end = start;
  for (size_t found = original.find('\r'); found != kNowhere; found = original.find('\r')) {
    end += original.copy(end, found);
    *end++ = '\n';
    original.remove_prefix(found + (original.substr(found).starts_with("\r\n") ? 2 : 1));
  }
  end += original.copy(end, original.size());
  bool had_final_newline = end != start && end[-1] == '\n';
  if (!had_final_newline) {
    *end++ = '\n';
  }
  return {{start, end}, had_final_newline};
}

// The NAME of the first `coding: NAME` or `coding=NAME`.
std::string_view encoding_in_comment(std::string_view comment) {
  constexpr std::string_view kMarker = "coding";
  for (size_t found = comment.find(kMarker); found != kNowhere; found = comment.find(kMarker)) {
    comment.remove_prefix(found + kMarker.size());
    if (!comment.starts_with(':') && !comment.starts_with('=')) {
      continue;
    }
    auto start = std::find_if_not(comment.begin() + 1, comment.end(), is_blank);
    auto end = std::find_if_not(start, comment.end(), [](char byte) {
      return (is_ascii(byte) && is_name_byte(byte)) || byte == '-' || byte == '.';
    });
    if (start != end) {
      return {start, end};
    }
  }
  return {};
}

struct Declaration {
  std::string_view encoding;
  KrSpan span;
};

// A declaration is a comment in the first two lines, with no code before it.
Declaration find_declaration(std::string_view source) {
  for (int number = 1; number <= 2 && !source.empty(); ++number) {
    std::string_view line = source.substr(0, source.find('\n') + 1);
    source.remove_prefix(line.size());
    char first = *std::find_if_not(line.begin(), line.end(), is_blank);
    if (first != '#' && first != '\n') {
      break;
    }
    if (std::string_view name = encoding_in_comment(line); !name.empty()) {
      return {name, {number, -1, number, static_cast<int32_t>(line.size()) - 2}};
    }
  }
  return {};
}

// Editors add suffixes that no codec knows, as in `utf-8-unix`.
std::string_view usual_name(std::string_view encoding) {
  std::string folded;
  for (char character : encoding) {
    folded += character == '_' ? '-' : to_lower(character);
  }
  folded += '-';
  if (folded.starts_with("utf-8-")) {
    return "utf-8";
  }
  bool is_latin = folded.starts_with("latin-1-") || folded.starts_with("iso-8859-1-") ||
                  folded.starts_with("iso-latin-1-");
  return is_latin ? "iso-8859-1" : encoding;
}

// The size of the multi-byte character at `bytes`, or zero if it is malformed.
int sequence_size(const unsigned char* bytes, bool allow_surrogates) {
  unsigned lead = bytes[0];
  if (lead < 0xc2 || lead > 0xf4) {
    return 0;
  }
  unsigned lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  unsigned highest = lead == 0xf4 ? 0x8f : lead == 0xed && !allow_surrogates ? 0x9f : 0xbf;
  if (bytes[1] < lowest || bytes[1] > highest) {
    return 0;
  }
  int size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  for (int i = 2; i < size; ++i) {
    if ((bytes[i] & 0xc0) != 0x80) {
      return 0;
    }
  }
  return size;
}

size_t find_invalid_utf8(std::string_view source, bool allow_surrogates) {
  if (is_ascii(source)) {
    return kNowhere;
  }
  const auto* bytes = reinterpret_cast<const unsigned char*>(source.data());
  for (size_t offset = 0; offset < source.size();) {
    int size = bytes[offset] < 0x80 ? 1 : sequence_size(bytes + offset, allow_surrogates);
    if (size == 0) {
      return offset;
    }
    offset += size;
  }
  return kNowhere;
}

[[noreturn]] void reject_byte(Host host, std::string_view source, size_t offset,
                              std::string_view filename) {
  std::string_view before = source.substr(0, offset);
  int32_t line = 1 + std::count(before.begin(), before.end(), '\n');
  int32_t column = offset - (before.rfind('\n') + 1);
  KrSpan span = {line, column, line, column};
  char byte[3];
  std::snprintf(byte, sizeof(byte), "%02x", static_cast<unsigned char>(source[offset]));
  std::string place = filename.starts_with('<') ? "" : join({" in file ", filename});
  host.syntax_error(span, {"Non-UTF-8 code starting with '\\x", byte, "'", place, " on line ",
                           std::to_string(line), ", but no encoding declared; ",
                           "see https://peps.python.org/pep-0263/ for details"});
}

void reject_null_bytes(Host host, std::string_view source) {
  if (source.find('\0') != kNowhere) {
    host.syntax_error(kNoSpan, {"source code string cannot contain null bytes"});
  }
}

}  // namespace

Source prepare_source(Host host, std::string_view original, bool is_bytes,
                      std::string_view filename) {
  reject_null_bytes(host, original);
  bool has_mark = is_bytes && original.starts_with(kByteOrderMark);
  Source source = normalize_newlines(host, original.substr(has_mark ? kByteOrderMark.size() : 0));

  Declaration declaration = is_bytes ? find_declaration(source.text) : Declaration{};
  std::string_view encoding = usual_name(declaration.encoding);
  if (!encoding.empty() && encoding != "utf-8") {
    if (has_mark) {
      host.syntax_error(declaration.span, {"encoding problem: ", encoding, " with BOM"});
    }
    KrText decoded = host.ask<&KrCompileHost::decode>(text(encoding), text(source.text));
    if (decoded.data == nullptr) {
      throw Stopped();
    }
    reject_null_bytes(host, view(decoded));
    source.text = normalize_newlines(host, view(decoded)).text;
  }
  if (size_t offset = find_invalid_utf8(source.text, !is_bytes); offset != kNowhere) {
    reject_byte(host, source.text, offset, filename);
  }
  return source;
}

}  // namespace krait::parser
