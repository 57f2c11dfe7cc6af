#include "syntax/docstring.h"

#include <algorithm>

namespace krait::codegen {
namespace {

constexpr size_t kTabWidth = 8;
constexpr size_t kNone = std::string_view::npos;

std::string expand_tabs(std::string_view source) {
  std::string expanded;
  size_t column = 0;
  for (char byte : source) {
    if (byte == '\t') {
      expanded.append(kTabWidth - column % kTabWidth, ' ');
      column = 0;
      continue;
    }
    expanded.push_back(byte);
    if (byte == '\n' || byte == '\r') {
      column = 0;
    } else if ((byte & 0xc0) != 0x80) {
      ++column;
    }
  }
  return expanded;
}

// Removes the first line of `rest` and returns it, with its newline.
std::string_view take_line(std::string_view& rest) {
  std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
  rest.remove_prefix(line.size());
  return line;
}

size_t indentation(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

}  // namespace

std::string clean_docstring(std::string_view source) {
  if (source.find('\t') != kNone) {
    return clean_docstring(expand_tabs(source));
  }
  std::string_view first = take_line(source);
  size_t margin = kNone;
  for (std::string_view rest = source; !rest.empty();) {
    std::string_view line = take_line(rest);
    if (line.find_first_not_of(" \n") != kNone) {
      margin = std::min(margin, indentation(line));
    }
  }
  margin = margin == kNone ? 0 : margin;

  std::string cleaned(first.substr(indentation(first)));
  cleaned.reserve(cleaned.size() + source.size());
  while (!source.empty()) {
    std::string_view line = take_line(source);
    cleaned += line.substr(std::min(margin, indentation(line)));
  }
  return cleaned;
}

}  // namespace krait::codegen
