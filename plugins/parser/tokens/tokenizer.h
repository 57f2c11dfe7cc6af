// Splits source into tokens. It knows nothing of the grammar.
#pragma once

#include <optional>
#include <vector>

#include "krait/abi/ast.h"
#include "tokens/source.h"
#include "tokens/token.h"

namespace krait::parser {

struct TokenError : SourceError {
  // Whether it explains a failed parse better than an earlier complaint of the parser does.
  bool overrides_parser = false;
  bool is_unclosed_bracket = false;
  bool wants_more_input = false;
};

// What the letters before a string's quotes ask for.
struct StringPrefix {
  bool is_raw = false;
  bool is_bytes = false;
  bool is_unicode = false;
  bool is_format = false;
  bool is_template = false;

  // False if `letter` is not a prefix, or is there already.
  bool add(char letter);
  bool has_fields() const { return is_format || is_template; }
  std::string_view noun() const { return is_template ? "t-string" : "f-string"; }
};

class Tokenizer {
 public:
  Tokenizer(Host host, const KrCompileOptions& options, Source source);
  virtual ~Tokenizer() = default;

  // All the tokens. The last is End, or Error if `error` has something to say.
  std::vector<Token> run();
  const std::optional<TokenError>& error() const { return error_; }
  // Whether the tokenizer had to look at the end of the source to make `token`.
  bool touches_end(const Token& token) const;
  const std::vector<KrAstTypeIgnoreFields>& type_ignores() const { return type_ignores_; }

 protected:
  static constexpr size_t kMostBrackets = 200;
  static constexpr size_t kMostIndents = 100;
  static constexpr size_t kMostFormatStrings = 150;
  static constexpr int kMostNestedFields = 3;

  // Indentation must compare the same whether a tab is worth one column or up to eight.
  struct Indentation {
    int64_t wide = 0;
    int64_t narrow = 0;
  };

  // An f-string or t-string that is open. Its fields nest through their format specifications.
  struct FormatString {
    StringPrefix prefix;
    std::string_view quotes;
    KrSpan opening;
    size_t outer_depth;  // the brackets that were open before it
    int open_fields = 0;
    bool in_text = true;
    bool has_nested_field = false;  // in the current specification; CPython allows `{{` after one
  };

  // Called at the end of the source. True if a stream has added a line to it.
  virtual bool read_line() { return false; }

  // tokenizer.cpp
  bool scan_token();
  void scan_word();
  void check_name();
  void scan_operator();
  void open_bracket(TokenKind kind);
  void close_bracket(TokenKind kind);

  // comments.cpp
  void scan_comment();
  void end_line();

  // lines.cpp
  void scan_indentation();
  void change_indentation(Indentation found);
  void continue_line();
  void finish();
  void close_blocks();

  // numbers.cpp
  void scan_number();
  void scan_prefixed_integer(int base, std::string_view noun);
  void scan_decimal_digits();
  void end_number(std::string_view noun);

  // strings.cpp
  bool scan_prefixed_string();
  void scan_string(StringPrefix prefix);
  void scan_format_text();
  bool skip_format_escape(const FormatString& format);
  void open_field(FormatString& format);
  bool at_quotes(std::string_view quotes) const;
  [[noreturn]] void fail_unterminated(std::string_view noun, std::string_view quotes,
                                      KrSpan opening, std::string_view advice = "");

  // Whether the innermost open bracket is the brace of a replacement field.
  bool directly_in_field() const {
    return !formats_.empty() &&
           brackets_.size() == formats_.back().outer_depth + formats_.back().open_fields;
  }

  // Only a module gets a final newline for free. Elsewhere the one in `source_` is not there.
  bool at_missing_newline() const { return cursor_ == end_ && *cursor_ == '\n'; }

  int32_t column() const { return cursor_ - line_start_; }
  KrSpan point(int32_t column) const { return {line_, column, line_, column}; }
  KrSpan token_span() const { return {start_line_, start_column_, line_, column()}; }

  void begin_token() {
    start_ = cursor_;
    start_line_ = line_;
    start_column_ = column();
  }

  void emit(TokenKind kind) {
    tokens_.push_back({kind, static_cast<uint8_t>(brackets_.size()), false, false,
                       static_cast<uint32_t>(cursor_ - start_), start_, token_span()});
  }

  void take_newline() {
    line_start_ = ++cursor_;
    ++line_;
  }

  TokenError make_error(KrSpan span, std::initializer_list<std::string_view> parts) const;
  // Blames the character before the cursor.
  [[noreturn]] void fail(std::initializer_list<std::string_view> parts) const;
  [[noreturn]] void fail_indentation(KrDiagnostic kind, std::string_view message,
                                     int32_t column) const;
  [[noreturn]] void fail_at_end() const;

  Host host_;
  bool is_interactive_;
  bool implies_dedents_;
  bool keeps_type_comments_;
  bool is_streaming_ = false;  // so `<>` and f-strings are cut up as `tokenize` shows them
  bool keeps_trivia_ = false;  // see KrParserService::open_tokens
  Source source_;
  const char* end_;  // the null byte, or the missing newline
  const char* cursor_;
  const char* line_start_;
  int32_t line_ = 1;
  bool expects_indentation_ = true;
  bool is_line_blank_ = false;  // or only a comment

  const char* start_;  // of the token being scanned
  int32_t start_line_ = 1;
  int32_t start_column_ = 0;

  std::vector<Token> tokens_;
  std::vector<size_t> brackets_;  // indexes of tokens
  std::vector<Indentation> indents_;
  std::vector<FormatString> formats_;
  std::vector<KrAstTypeIgnoreFields> type_ignores_;
  std::optional<TokenError> error_;
};

}  // namespace krait::parser
