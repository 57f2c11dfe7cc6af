// Indentation, continued lines and the end of the source.
#include <algorithm>

#include "tokens/tokenizer.h"

namespace krait::parser {
namespace {

using enum TokenKind;

constexpr int kTabSize = 8;
constexpr std::string_view kInconsistentTabs = "inconsistent use of tabs and spaces in indentation";

}  // namespace

// Moves to the first token of a line. The indentation of a blank one does not count.
void Tokenizer::scan_indentation() {
  Indentation found;
  int64_t continued = 0;  // a backslash fixes the indentation at its own column
  while (true) {
    switch (*cursor_) {
      case ' ': {
        const auto spaces = static_cast<int64_t>(std::strspn(cursor_, " "));
        found.wide += spaces;
        found.narrow += spaces;
        cursor_ += spaces;
        break;
      }
      case '\t':
        found.wide = (found.wide / kTabSize + 1) * kTabSize;
        ++found.narrow;
        ++cursor_;
        break;
      case '\f':
        found = {};
        ++cursor_;
        break;
      case '\\':
        continued = continued != 0 ? continued : found.wide;
        continue_line();
        break;
      case '#':
      case '\n':
        if (at_missing_newline()) {
          return change_indentation(found);
        }
        is_line_blank_ = true;
        return;
      case '\0':
        if (!read_line()) {
          return;
        }
        break;
      default:
        change_indentation(continued != 0 ? Indentation{continued, continued} : found);
        return;
    }
  }
}

void Tokenizer::change_indentation(Indentation found) {
  begin_token();
  if (found.wide > indents_.back().wide) {
    if (indents_.size() >= kMostIndents) {
      fail_indentation(KR_INDENTATION_ERROR, "too many levels of indentation", 0);
    }
    if (found.narrow <= indents_.back().narrow) {
      fail_indentation(KR_TAB_ERROR, kInconsistentTabs, 0);
    }
    indents_.push_back(found);
    emit(Indent);
    return;
  }
  size_t level = indents_.size() - 1;
  while (found.wide < indents_[level].wide) {
    --level;
  }
  if (found.wide != indents_[level].wide) {
    fail_indentation(KR_INDENTATION_ERROR, "unindent does not match any outer indentation level",
                     std::min(std::strchr(cursor_, '\n'), end_ - 1) - line_start_);
  }
  if (found.narrow != indents_[level].narrow) {
    fail_indentation(KR_TAB_ERROR, kInconsistentTabs, 0);
  }
  for (; indents_.size() > level + 1; indents_.pop_back()) {
    emit(Dedent);
  }
}

void Tokenizer::continue_line() {
  ++cursor_;
  if (*cursor_ != '\n' || at_missing_newline()) {
    KrSpan span = {line_, column() - (at_missing_newline() ? 1 : 0), line_, -1};
    throw TokenError{
        {KR_SYNTAX_ERROR, "unexpected character after line continuation character", span}};
  }
  if (cursor_[1] == '\0' && !read_line()) {
    fail_at_end();
  }
  take_newline();
}

void Tokenizer::finish() {
  bool is_line_open = at_missing_newline();
  if (!is_line_open) {
    // What follows belongs to the end of the last line.
    std::string_view lines = source_.text.substr(0, source_.text.size() - 1);
    line_start_ = lines.data() + (lines.rfind('\n') + 1);
    --line_;
  } else if (cursor_ == source_.text.data()) {
    line_ = 0;  // an empty source has no lines
  }
  if (!brackets_.empty()) {
    fail_at_end();
  }
  begin_token();
  if (!is_line_open) {
    close_blocks();
  }
  // At a prompt, the end of the input is the blank line that ends a statement.
  if (is_interactive_ && !tokens_.empty()) {
    emit(Newline);
    if (implies_dedents_ && indents_.size() > 1) {
      close_blocks();
      emit(Newline);
    }
  }
  emit(End);
}

void Tokenizer::close_blocks() {
  for (; indents_.size() > 1; indents_.pop_back()) {
    emit(Dedent);
  }
}

void Tokenizer::fail_indentation(KrDiagnostic kind, std::string_view message,
                                 int32_t column) const {
  throw TokenError{{kind, std::string(message), {line_, column, line_, -1}}};
}

void Tokenizer::fail_at_end() const {
  TokenError error{{KR_SYNTAX_ERROR, "unexpected EOF while parsing", {line_, column(), line_, -1}}};
  error.wants_more_input = true;
  if (is_streaming_) {
    error.message = "unexpected EOF in multi-line statement";
  } else if (!brackets_.empty()) {
    const Token& opener = tokens_[brackets_.back()];
    error.message = join({"'", opener.spelling(), "' was never closed"});
    error.span = opener.span;
    error.span.end_column = -1;
    error.is_unclosed_bracket = formats_.empty();
  }
  throw error;
}

}  // namespace krait::parser
