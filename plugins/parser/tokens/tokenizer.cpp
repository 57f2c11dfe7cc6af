// Lines, indentation, names and operators.
#include "tokens/tokenizer.h"

#include <algorithm>
#include <cstdio>

#include "tokens/characters.h"

namespace krait::parser {
namespace {

using enum TokenKind;

constexpr int kTabSize = 8;
constexpr size_t kTypicalBytesPerToken = 6;
constexpr std::string_view kInconsistentTabs = "inconsistent use of tabs and spaces in indentation";

std::string code_point_name(uint32_t character) {
  char name[16];
  std::snprintf(name, sizeof(name), "U+%04X", character);
  return name;
}

TokenKind closer_of(TokenKind opener) {
  return opener == LeftParen ? RightParen : opener == LeftBracket ? RightBracket : RightBrace;
}

}  // namespace

Tokenizer::Tokenizer(Host host, Source source)
    : host_(host),
      source_(source),
      cursor_(source.text.data()),
      line_start_(cursor_),
      indents_(1) {}

std::vector<Token> Tokenizer::run() {
  tokens_.reserve(source_.text.size() / kTypicalBytesPerToken + 8);
  try {
    scan_indentation();
    while (scan_token()) {
    }
    finish();
  } catch (TokenError& error) {
    error_ = std::move(error);
    begin_token();
    emit(Error);
  }
  return std::move(tokens_);
}

// Moves to the first token of the next line that has one.
void Tokenizer::scan_indentation() {
  Indentation found;
  int64_t continued = 0;  // a backslash fixes the indentation at its own column
  while (true) {
    switch (*cursor_) {
      case ' ':
        ++found.wide;
        ++found.narrow;
        ++cursor_;
        break;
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
        cursor_ = std::strchr(cursor_, '\n');
        [[fallthrough]];
      case '\n':
        take_newline();
        found = {};
        continued = 0;
        break;
      case '\0':
        return;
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
                     std::strchr(cursor_, '\n') - line_start_);
  }
  if (found.narrow != indents_[level].narrow) {
    fail_indentation(KR_TAB_ERROR, kInconsistentTabs, 0);
  }
  for (; indents_.size() > level + 1; indents_.pop_back()) {
    emit(Dedent);
  }
}

// False at the end of the source.
bool Tokenizer::scan_token() {
  if (!formats_.empty() && formats_.back().in_text) {
    scan_format_text();
    return true;
  }
  while (is_blank(*cursor_)) {
    ++cursor_;
  }
  begin_token();
  char first = *cursor_;
  if (is_digit(first) || (first == '.' && is_digit(cursor_[1]))) {
    scan_number();
  } else if (is_name_byte(first)) {
    scan_word();
  } else if (first == '\n' || first == '#') {
    cursor_ = first == '#' ? std::strchr(cursor_, '\n') : cursor_;
    if (!brackets_.empty()) {
      take_newline();
      return true;
    }
    emit(Newline);
    ++tokens_.back().span.end_column;
    take_newline();
    scan_indentation();
  } else if (first == '"' || first == '\'') {
    scan_string({});
  } else if (first == '\\') {
    continue_line();
  } else if (first != '\0') {
    scan_operator();
  }
  return first != '\0';
}

void Tokenizer::continue_line() {
  ++cursor_;
  if (*cursor_ != '\n') {
    KrSpan span = {line_, column(), line_, -1};
    throw TokenError{
        {KR_SYNTAX_ERROR, "unexpected character after line continuation character", span}};
  }
  if (cursor_[1] == '\0') {
    fail_at_end();
  }
  take_newline();
}

void Tokenizer::finish() {
  // What follows belongs to the end of the last line.
  std::string_view lines = source_.text.substr(0, source_.text.size() - 1);
  line_start_ = lines.data() + (lines.rfind('\n') + 1);
  --line_;
  if (!brackets_.empty()) {
    fail_at_end();
  }
  begin_token();
  for (; indents_.size() > 1; indents_.pop_back()) {
    emit(Dedent);
  }
  emit(End);
}

void Tokenizer::scan_word() {
  const char* end = cursor_;
  char seen = 0;
  while (is_name_byte(*end)) {
    seen |= *end++;
  }
  cursor_ = end;
  if ((*end == '"' || *end == '\'') && scan_prefixed_string()) {
    return;
  }
  if (!is_ascii(seen)) {
    check_name();
  }
  emit(classify_word({start_, end}));
}

void Tokenizer::check_name() {
  for (const char* next = start_; next != cursor_;) {
    const char* start = next;
    uint32_t character = take_character(next);
    if (character < 0x80 ||
        host_.ask<&KrCompileHost::is_identifier_character>(character, start == start_)) {
      continue;
    }
    KrSpan span = point(start - line_start_);
    if (host_.ask<&KrCompileHost::is_printable>(character)) {
      throw make_error(span, {"invalid character '", std::string_view(start, next), "' (",
                              code_point_name(character), ")"});
    }
    throw make_error(span, {"invalid non-printable character ", code_point_name(character)});
  }
}

void Tokenizer::scan_operator() {
  // This comes before `:=` is recognized: `f"{x:=5}"` has a format specification.
  if (*cursor_ == ':' && directly_in_field()) {
    ++cursor_;
    formats_.back().in_text = true;
    emit(Colon);
    return;
  }
  TokenKind kind = take_operator(cursor_);
  switch (kind) {
    case LeftParen:
    case LeftBracket:
    case LeftBrace:
      open_bracket(kind);
      break;
    case RightParen:
    case RightBracket:
    case RightBrace:
      close_bracket(kind);
      break;
    case Unknown:
      ++cursor_;
      if (*start_ < ' ' || *start_ > '~') {
        fail({"invalid non-printable character ", code_point_name(*start_)});
      }
      [[fallthrough]];
    default:
      emit(kind);
  }
}

void Tokenizer::open_bracket(TokenKind kind) {
  if (brackets_.size() >= kMostBrackets) {
    fail({"too many nested parentheses"});
  }
  brackets_.push_back(tokens_.size());
  emit(kind);
}

void Tokenizer::close_bracket(TokenKind kind) {
  std::string_view closer(start_, 1);
  if (brackets_.empty()) {
    fail({"unmatched '", closer, "'"});
  }
  const Token& opener = tokens_[brackets_.back()];
  if (directly_in_field()) {
    FormatString& format = formats_.back();
    if (kind != RightBrace) {
      fail({format.prefix.noun(), ": unmatched '", closer, "'"});
    }
    --format.open_fields;
    format.in_text = true;
  } else if (kind != closer_of(opener.kind)) {
    fail({"closing parenthesis '", closer, "' does not match opening parenthesis '",
          opener.spelling(), "'",
          opener.span.line == line_ ? "" : " on line " + std::to_string(opener.span.line)});
  }
  brackets_.pop_back();
  emit(kind);
}

TokenError Tokenizer::make_error(KrSpan span, std::initializer_list<std::string_view> parts) const {
  TokenError error{{KR_SYNTAX_ERROR, join(parts), span}};
  // A mistake in a replacement field derails the tokenizer, so the parser knows better there.
  error.overrides_parser = formats_.empty();
  return error;
}

void Tokenizer::fail(std::initializer_list<std::string_view> parts) const {
  throw make_error(point(column() - 1), parts);
}

void Tokenizer::fail_indentation(KrDiagnostic kind, std::string_view message,
                                 int32_t column) const {
  throw TokenError{{kind, std::string(message), {line_, column, line_, -1}}};
}

void Tokenizer::fail_at_end() const {
  TokenError error{{KR_SYNTAX_ERROR, "unexpected EOF while parsing", {line_, column(), line_, -1}}};
  error.wants_more_input = true;
  if (!brackets_.empty()) {
    const Token& opener = tokens_[brackets_.back()];
    error.message = join({"'", opener.spelling(), "' was never closed"});
    error.span = opener.span;
    error.span.end_column = -1;
    error.is_unclosed_bracket = formats_.empty();
  }
  throw error;
}

}  // namespace krait::parser
