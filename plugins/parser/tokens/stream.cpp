#include "tokens/stream.h"

using namespace krait::parser;

namespace {

constexpr KrCompileOptions kOptions = {.size = sizeof(KrCompileOptions), .mode = KR_MODE_EXEC};

}  // namespace

KrTokenStream::KrTokenStream(Host host, KrLineReader& reader, bool keeps_trivia)
    : Tokenizer(host, kOptions, {"", true}), reader_(reader), buffers_(1) {
  is_streaming_ = true;
  keeps_trivia_ = keeps_trivia;
}

KrToken KrTokenStream::next(Host host) {
  host_ = host;
  if (delivered_ == tokens_.size() && brackets_.empty()) {
    tokens_.clear();
    delivered_ = 0;
  }
  while (delivered_ == tokens_.size()) {
    scan_more();
  }
  const Token& token = tokens_[delivered_++];
  return {public_kind(token), token.span};
}

// An error waits until the tokens before it have been delivered.
void KrTokenStream::scan_more() {
  if (error_) {
    host_.fail(error_->kind, error_->message, error_->span);
  }
  try {
    if (!scan_token()) {
      finish();
    }
  } catch (TokenError& error) {
    // `tokenize` puts a mistake that has no extent at the end of its line, or nowhere on the last.
    if (error.span.end_column < 0) {
      int32_t column = error.wants_more_input ? -1 : std::strcspn(line_start_, "\n");
      error.span = {error.span.line, column, -1, -1};
    }
    error_ = std::move(error);
  }
}

bool KrTokenStream::read_line() {
  if (is_exhausted_) {
    return false;
  }
  KrText given = reader_.read_line(&reader_);
  if (given.data == nullptr) {
    throw Stopped();
  }
  std::string_view line = view(given);
  if (line.empty()) {
    is_exhausted_ = true;
    return false;
  }
  if (line.find('\0') != std::string_view::npos) {
    throw make_error(point(-1), {"source code cannot contain null bytes"});
  }
  size_t needed = source_.text.size() + line.size();
  if (needed > kLargestSource) {
    host_.fail(KR_OUT_OF_MEMORY, "source code is too large", kNoSpan);
  }
  if (needed > buffers_.back().capacity()) {
    buffers_.emplace_back().reserve(2 * needed);
    buffers_.back() += source_.text;
  }
  const std::string& buffer = buffers_.back() += line;
  for (const char** position : {&start_, &cursor_, &line_start_}) {
    *position = buffer.data() + (*position - source_.text.data());
  }
  source_.text = buffer;
  end_ = buffer.data() + buffer.size();
  return true;
}

KrTokenKind KrTokenStream::public_kind(const Token& token) {
  switch (token.kind) {
    case TokenKind::End:
      return KR_TOKEN_END;
    case TokenKind::Newline:
      return KR_TOKEN_NEWLINE;
    case TokenKind::LineBreak:
      return KR_TOKEN_LINE_BREAK;
    case TokenKind::Comment:
      return KR_TOKEN_COMMENT;
    case TokenKind::Indent:
      return KR_TOKEN_INDENT;
    case TokenKind::Dedent:
      return KR_TOKEN_DEDENT;
    case TokenKind::Number:
      return KR_TOKEN_NUMBER;
    case TokenKind::String:
      return KR_TOKEN_STRING;
    case TokenKind::FormatStart:
      open_templates_.push_back(token.spelling().find_first_of("tT") != std::string_view::npos);
      return open_templates_.back() ? KR_TOKEN_TEMPLATE_START : KR_TOKEN_FORMAT_START;
    case TokenKind::FormatText:
      return open_templates_.back() ? KR_TOKEN_TEMPLATE_TEXT : KR_TOKEN_FORMAT_TEXT;
    case TokenKind::FormatEnd: {
      bool is_template = open_templates_.back();
      open_templates_.pop_back();
      return is_template ? KR_TOKEN_TEMPLATE_END : KR_TOKEN_FORMAT_END;
    }
    case TokenKind::Unknown:
      return KR_TOKEN_OPERATOR;
    default:
      return token.kind < TokenKind::LeftParen ? KR_TOKEN_NAME : KR_TOKEN_OPERATOR;
  }
}
