// Finds where strings end, and splits f-strings and t-strings into text and fields (PEP 701).
#include <utility>

#include "tokens/characters.h"
#include "tokens/tokenizer.h"

namespace krait::parser {
namespace {

// Two letters that cannot go together, or nothing.
std::string_view find_conflict(StringPrefix prefix) {
  const std::pair<bool, std::string_view> conflicts[] = {
      {prefix.is_unicode && prefix.is_bytes, "'u' and 'b'"},
      {prefix.is_unicode && prefix.is_raw, "'u' and 'r'"},
      {prefix.is_unicode && prefix.is_format, "'u' and 'f'"},
      {prefix.is_unicode && prefix.is_template, "'u' and 't'"},
      {prefix.is_bytes && prefix.is_format, "'b' and 'f'"},
      {prefix.is_bytes && prefix.is_template, "'b' and 't'"},
      {prefix.is_format && prefix.is_template, "'f' and 't'"},
  };
  for (auto [applies, letters] : conflicts) {
    if (applies) {
      return letters;
    }
  }
  return {};
}

}  // namespace

bool StringPrefix::add(char letter) {
  switch (to_lower(letter)) {
    case 'r':
      return !std::exchange(is_raw, true);
    case 'b':
      return !std::exchange(is_bytes, true);
    case 'u':
      return !std::exchange(is_unicode, true);
    case 'f':
      return !std::exchange(is_format, true);
    case 't':
      return !std::exchange(is_template, true);
    default:
      return false;
  }
}

// The cursor is at a quote that follows a word. False if the word is no prefix.
bool Tokenizer::scan_prefixed_string() {
  StringPrefix prefix;
  for (char letter : std::string_view(start_, cursor_)) {
    if (!prefix.add(letter)) {
      return false;
    }
  }
  if (std::string_view letters = find_conflict(prefix); !letters.empty()) {
    throw make_error(token_span(), {letters, " prefixes are incompatible"});
  }
  scan_string(prefix);
  return true;
}

bool Tokenizer::at_quotes(std::string_view quotes) const {
  char quote = quotes[0];
  return *cursor_ == quote && (quotes.size() == 1 || (cursor_[1] == quote && cursor_[2] == quote));
}

void Tokenizer::scan_string(StringPrefix prefix) {
  bool is_triple = cursor_[1] == *cursor_ && cursor_[2] == *cursor_;
  std::string_view quotes(cursor_, is_triple ? 3 : 1);
  cursor_ += quotes.size();
  if (prefix.has_fields()) {
    if (formats_.size() + 1 >= kMostFormatStrings) {
      fail({"too many nested f-strings or t-strings"});
    }
    formats_.push_back({prefix, quotes, token_span(), brackets_.size()});
    emit(TokenKind::FormatStart);
    return;
  }

  const char stops[] = {quotes[0], '\\', '\n', '\0'};
  bool has_escaped_quote = false;
  for (cursor_ += std::strcspn(cursor_, stops); !at_quotes(quotes);
       cursor_ += std::strcspn(cursor_, stops)) {
    if (*cursor_ == '\0' && read_line()) {
      continue;
    }
    if (*cursor_ == '\0' || (*cursor_ == '\n' && !is_triple)) {
      if (!formats_.empty() && formats_.back().quotes == quotes) {
        throw make_error({start_line_, start_column_, start_line_, start_column_},
                         {formats_.back().prefix.noun(), ": expecting '}'"});
      }
      fail_unterminated(
          "string", quotes, token_span(),
          has_escaped_quote && !is_triple ? "; perhaps you escaped the end quote?" : "");
    }
    if (*cursor_ == '\\') {
      ++cursor_;
      has_escaped_quote |= *cursor_ == quotes[0];
    }
    if (*cursor_ == '\n') {
      take_newline();
    } else {
      ++cursor_;
    }
  }
  cursor_ += quotes.size();
  emit(TokenKind::String);
}

// Scans text, if there is any, and the brace or the quotes that end it. A doubled brace ends it
// too, as its last part. The text is a format specification if a field is open.
void Tokenizer::scan_format_text() {
  FormatString& format = formats_.back();
  bool in_specification = format.open_fields > 0;
  begin_token();
  while (!at_quotes(format.quotes)) {
    char character = *cursor_;
    if (character == '{' || character == '}') {
      bool may_be_doubled = !in_specification || (character == '{' && format.has_nested_field);
      if (!may_be_doubled || cursor_[1] != character) {
        break;
      }
      const char* end = cursor_ + 2;
      cursor_ = is_streaming_ ? end - 1 : end;
      emit(TokenKind::FormatText);
      cursor_ = end;
      return;
    } else if (character == '\\') {
      if (skip_format_escape(format) && is_streaming_) {
        return emit(TokenKind::FormatText);
      }
    } else if (character == '\0' && read_line()) {
      continue;
    } else if (character == '\n' && format.quotes.size() == 3) {
      take_newline();
    } else if (character == '\n' && in_specification && !at_missing_newline()) {
      std::string_view noun = format.prefix.noun();
      throw make_error(point(column()), {noun, ": newlines are not allowed in format specifiers ",
                                         "for single quoted ", noun, "s"});
    } else if (character == '\n' || character == '\0') {
      fail_unterminated(format.prefix.noun(), format.quotes, format.opening);
    } else {
      ++cursor_;
    }
  }
  if (cursor_ != start_ || (is_streaming_ && *cursor_ == '}')) {
    emit(TokenKind::FormatText);
  }

  begin_token();
  if (*cursor_ == '{') {
    open_field(format);
  } else if (*cursor_ == '}') {
    ++cursor_;
    if (!in_specification) {
      fail({format.prefix.noun(), ": single '}' is not allowed"});
    }
    close_bracket(TokenKind::RightBrace);
  } else {
    cursor_ += format.quotes.size();
    formats_.pop_back();
    emit(TokenKind::FormatEnd);
  }
}

// True if it was a character by name.
bool Tokenizer::skip_format_escape(const FormatString& format) {
  ++cursor_;
  if (*cursor_ == '\n') {
    take_newline();
  } else if (!format.prefix.is_raw && cursor_[0] == 'N' && cursor_[1] == '{') {
    // The braces of `\N{name}` make no field.
    const char stops[] = {'}', format.quotes[0], '\n', '\0'};
    cursor_ += std::strcspn(cursor_, stops);
    cursor_ += *cursor_ == '}' ? 1 : 0;
    return true;
  } else if (*cursor_ != '{' && *cursor_ != '}') {
    ++cursor_;
  }
  return false;
}

void Tokenizer::open_field(FormatString& format) {
  if (format.open_fields >= kMostNestedFields) {
    fail({format.prefix.noun(), ": expressions nested too deeply"});
  }
  ++cursor_;
  ++format.open_fields;
  format.in_text = false;
  open_bracket(TokenKind::LeftBrace);
}

void Tokenizer::fail_unterminated(std::string_view noun, std::string_view quotes, KrSpan opening,
                                  std::string_view advice) {
  bool at_end = *cursor_ == '\0';
  TokenError error = make_error(
      {opening.line, opening.column, opening.line, opening.column},
      {"unterminated ", quotes.size() == 3 ? "triple-quoted " : "", noun,
       " literal (detected at line ", std::to_string(at_end ? line_ - 1 : line_), ")", advice});
  error.wants_more_input = cursor_ >= end_;
  throw error;
}

}  // namespace krait::parser
