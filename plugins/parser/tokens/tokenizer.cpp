// The main loop, and names, operators and brackets.
#include "tokens/tokenizer.h"

#include <cstdio>
#include <utility>

#include "tokens/characters.h"

namespace krait::parser {
namespace {

using enum TokenKind;

constexpr size_t kTypicalBytesPerToken = 6;

std::string code_point_name(uint32_t character) {
  char name[16];
  std::snprintf(name, sizeof(name), "U+%04X", character);
  return name;
}

TokenKind closer_of(TokenKind opener) {
  return opener == LeftParen ? RightParen : opener == LeftBracket ? RightBracket : RightBrace;
}

}  // namespace

Tokenizer::Tokenizer(Host host, const KrCompileOptions& options, Source source)
    : host_(host),
      is_interactive_(options.mode == KR_MODE_SINGLE),
      implies_dedents_((options.flags & KR_DONT_IMPLY_DEDENT) == 0),
      keeps_type_comments_((options.flags & KR_KEEP_TYPE_COMMENTS) != 0),
      source_(source),
      end_(source.text.data() + source.text.size() -
           (source.had_final_newline || options.mode == KR_MODE_EXEC ? 0 : 1)),
      cursor_(source.text.data()),
      line_start_(cursor_),
      start_(cursor_),
      indents_(1) {}

std::vector<Token> Tokenizer::run() {
  tokens_.reserve(source_.text.size() / kTypicalBytesPerToken + 8);
  try {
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

bool Tokenizer::touches_end(const Token& token) const {
  if (token.kind == Error) {
    return error_->wants_more_input;
  }
  bool ends_itself = token.kind == FormatEnd || (token.kind == String && token.size > 2);
  return token.end() >= end_ && !ends_itself;
}

// False at the end of the source.
bool Tokenizer::scan_token() {
  if (!formats_.empty() && formats_.back().in_text) {
    scan_format_text();
    return true;
  }
  if (std::exchange(expects_indentation_, false)) {
    scan_indentation();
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
    if (first == '#') {
      scan_comment();
    }
    if (at_missing_newline()) {
      return false;
    }
    end_line();
  } else if (first == '"' || first == '\'') {
    scan_string({});
  } else if (first == '\\') {
    continue_line();
  } else if (first != '\0') {
    scan_operator();
  }
  return first != '\0' || read_line();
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
  if (!is_ascii(seen) && !keeps_trivia_) {
    check_name();
  }
  emit(classify_word({start_, end}));
  tokens_.back().needs_normalizing = !is_ascii(seen);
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
    formats_.back().has_nested_field = false;
    emit(Colon);
    tokens_.back().starts_specification = true;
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
    case Diamond:
      cursor_ -= is_streaming_ ? 1 : 0;
      emit(is_streaming_ ? Less : Diamond);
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
  if (brackets_.empty() && keeps_trivia_) {
    return emit(kind);
  }
  if (brackets_.empty()) {
    fail({"unmatched '", closer, "'"});
  }
  const Token& opener = tokens_[brackets_.back()];
  if (directly_in_field()) {
    FormatString& format = formats_.back();
    if (kind != RightBrace) {
      fail({format.prefix.noun(), ": unmatched '", closer, "'"});
    }
    format.has_nested_field = --format.open_fields > 0;
    format.in_text = true;
  } else if (kind != closer_of(opener.kind) && !keeps_trivia_) {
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

}  // namespace krait::parser
