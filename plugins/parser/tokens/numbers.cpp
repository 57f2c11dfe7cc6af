// Finds where a numeric literal ends. literals/numbers.cpp works out its value.
#include "tokens/characters.h"
#include "tokens/tokenizer.h"

namespace krait::parser {
namespace {

// `1if x else 2` is deprecated, but still allowed.
bool starts_with_keyword(std::string_view rest) {
  for (std::string_view keyword : {"and", "else", "for", "not", "or"}) {
    if (rest.starts_with(keyword) && !is_name_byte(rest[keyword.size()])) {
      return true;
    }
  }
  return rest.starts_with("if") || rest.starts_with("in") || rest.starts_with("is");
}

}  // namespace

void Tokenizer::scan_number() {
  switch (*cursor_ == '0' ? to_lower(cursor_[1]) : '\0') {
    case 'x':
      return scan_prefixed_integer(16, "hexadecimal");
    case 'o':
      return scan_prefixed_integer(8, "octal");
    case 'b':
      return scan_prefixed_integer(2, "binary");
    default:
      break;
  }
  scan_decimal_digits();
  std::string_view whole_part(start_, cursor_);
  if (*cursor_ == '.') {
    ++cursor_;
    scan_decimal_digits();
  }
  if (to_lower(*cursor_) == 'e') {
    bool has_sign = cursor_[1] == '+' || cursor_[1] == '-';
    if (has_sign || is_digit(cursor_[1])) {
      cursor_ += has_sign ? 2 : 1;
      if (!is_digit(*cursor_)) {
        fail({"invalid decimal literal"});
      }
      scan_decimal_digits();
    }
  }
  if (to_lower(*cursor_) == 'j') {
    ++cursor_;
    return end_number("imaginary");
  }
  bool is_integer = cursor_ == start_ + whole_part.size();
  if (is_integer && *start_ == '0' && to_lower(*cursor_) != 'e' && !keeps_trivia_) {
    if (size_t zeros = whole_part.find_first_not_of("0_"); zeros != std::string_view::npos) {
      throw make_error({line_, start_column_, line_, start_column_ + static_cast<int32_t>(zeros)},
                       {"leading zeros in decimal integer literals are not permitted; "
                        "use an 0o prefix for octal integers"});
    }
  }
  end_number("decimal");
}

void Tokenizer::scan_prefixed_integer(int base, std::string_view noun) {
  cursor_ += 2;
  do {
    cursor_ += *cursor_ == '_' ? 1 : 0;
    const char* run = cursor_;
    while (digit_value(*cursor_) < base) {
      ++cursor_;
    }
    if (is_digit(*cursor_)) {
      std::string_view digit(cursor_++, 1);
      fail({"invalid digit '", digit, "' in ", noun, " literal"});
    }
    if (cursor_ == run) {
      fail({"invalid ", noun, " literal"});
    }
  } while (*cursor_ == '_');
  end_number(noun);
}

void Tokenizer::scan_decimal_digits() {
  while (is_digit(*cursor_)) {
    if (*++cursor_ == '_' && !is_digit(*++cursor_)) {
      fail({"invalid decimal literal"});
    }
  }
}

void Tokenizer::end_number(std::string_view noun) {
  if (is_ascii(*cursor_) && is_name_byte(*cursor_) && !keeps_trivia_) {
    if (!starts_with_keyword(source_.text.substr(cursor_ - source_.text.data()))) {
      fail({"invalid ", noun, " literal"});
    }
    host_.warn(point(column() - 1), {"invalid ", noun, " literal"});
  }
  emit(TokenKind::Number);
}

}  // namespace krait::parser
