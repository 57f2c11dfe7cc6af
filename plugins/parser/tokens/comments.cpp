// Comments, among them the type comments of PEP 484, and the ends of lines.
#include "tokens/characters.h"
#include "tokens/tokenizer.h"

namespace krait::parser {
namespace {

const char* skip_spaces(const char* text) {
  return text + std::strspn(text, " \t");
}

// What follows `# type:`, or null.
const char* find_type(const char* comment) {
  constexpr std::string_view kMarker = "type:";
  const char* word = skip_spaces(comment + 1);
  return std::strncmp(word, kMarker.data(), kMarker.size()) == 0
             ? skip_spaces(word + kMarker.size())
             : nullptr;
}

}  // namespace

// A comment that makes no token becomes the start of the Newline after it.
void Tokenizer::scan_comment() {
  constexpr std::string_view kIgnore = "ignore";
  const char* type = keeps_type_comments_ ? find_type(cursor_) : nullptr;
  cursor_ += std::strcspn(cursor_, "\r\n");
  if (type != nullptr) {
    std::string_view rest(type, cursor_);
    if (rest.starts_with(kIgnore) &&
        (!is_name_byte(type[kIgnore.size()]) || type[kIgnore.size()] == '_')) {
      type_ignores_.push_back({line_, text(rest.substr(kIgnore.size()))});
    } else {
      start_column_ += type - start_;
      start_ = type;
      emit(TokenKind::TypeComment);
      is_line_blank_ = false;
    }
    begin_token();
  } else if (keeps_trivia_) {
    emit(TokenKind::Comment);
    begin_token();
  }
  cursor_ = std::strchr(cursor_, '\n');
}

void Tokenizer::end_line() {
  bool ends_statement = brackets_.empty() && !is_line_blank_;
  if (ends_statement || keeps_trivia_) {
    emit(ends_statement ? TokenKind::Newline : TokenKind::LineBreak);
    ++tokens_.back().span.end_column;
  }
  take_newline();
  is_line_blank_ = false;
  expects_indentation_ = brackets_.empty();
}

}  // namespace krait::parser
