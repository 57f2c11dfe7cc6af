// The start rules, and the choice of which error to report.
#include "syntax/parser.h"

#include "tokens/characters.h"

namespace krait::parser {
namespace {

constexpr uint32_t kDontImplyDedent = 0x200;
constexpr uint32_t kAllowIncompleteInput = 0x4000;

// Tokens that take no room are blamed through the character before them.
KrSpan blame(const Token& token) {
  bool is_empty = token.kind == TokenKind::Indent || token.kind == TokenKind::Dedent ||
                  token.kind == TokenKind::End;
  return is_empty ? KrSpan{token.span.line, token.span.column - 1, token.span.line, -1}
                  : token.span;
}

}  // namespace

Parser::Parser(Host host, const KrCompileOptions& options, Source source)
    : host_(host),
      mode_(options.mode),
      flags_(options.flags),
      source_(source),
      arena_(host),
      tokenizer_(host, source),
      tokens_(tokenizer_.run()) {
  if (mode_ == KR_MODE_SINGLE && (flags_ & kDontImplyDedent) != 0 && !source.had_final_newline) {
    withhold_final_dedents();
  }
  token_ = furthest_ = blamed_ = warned_ = tokens_.data();
}

// At a prompt, a block stays open until a line ends after it.
void Parser::withhold_final_dedents() {
  while (tokens_.size() > 1 && tokens_.back().kind == End && tokens_.end()[-2].kind == Dedent) {
    tokens_.erase(tokens_.end() - 2);
  }
}

KrAstMod* Parser::parse() {
  try {
    return module();
  } catch (const Mismatch&) {
    bool is_layout = blamed_->kind == Indent || blamed_->kind == Dedent;
    if (is_layout && !ran_out_of_input()) {
      host_.fail(KR_INDENTATION_ERROR,
                 blamed_->kind == Indent ? "unexpected indent" : "unexpected unindent",
                 blame(*blamed_));
    }
    report({KR_SYNTAX_ERROR, "invalid syntax", blame(*blamed_)});
  } catch (const SourceError& error) {
    furthest_ = std::max(furthest_, token_);
    report(error);
  }
}

KrAstMod* Parser::module() {
  auto* tree = arena_.make<KrAstMod>();
  switch (mode_) {
    case KR_MODE_EXEC:
      tree->kind = KR_AST_MODULE;
      while (!at(End)) {
        statement(tree->module.body);
      }
      break;
    case KR_MODE_EVAL:
      tree->kind = KR_AST_EXPRESSION;
      tree->expression.body = expressions();
      accept(Newline);
      break;
    case KR_MODE_SINGLE:
      tree->kind = KR_AST_INTERACTIVE;
      tree->interactive.body = interactive_statement();
      break;
  }
  if (!at(End)) {
    mismatch();
  }
  return tree;
}

KrAstStmtList Parser::interactive_statement() {
  KrAstStmtList body = {};
  statement(body);
  KrAstStmtKind kind = body.items[0]->kind;
  bool is_compound = previous().kind == Dedent || kind == KR_AST_IF || kind == KR_AST_FOR ||
                     kind == KR_AST_WHILE || kind == KR_AST_WITH || kind == KR_AST_TRY ||
                     kind == KR_AST_FUNCTION_DEF || kind == KR_AST_CLASS_DEF;
  if (!is_compound && !at(End)) {
    host_.syntax_error(previous().span,
                       {"multiple statements found while compiling a single statement"});
  }
  if (is_compound && at(End) && (flags_ & kDontImplyDedent) != 0 && !source_.had_final_newline) {
    mismatch();
  }
  return body;
}

// Whether the caller asked to hear of it, and more text could have let the parse go on.
bool Parser::ran_out_of_input() const {
  if ((flags_ & kAllowIncompleteInput) == 0) {
    return false;
  }
  if (furthest_->kind == Error) {
    return tokenizer_.error()->wants_more_input;
  }
  const char* end = source_.text.data() + source_.text.size();
  bool is_line_open = mode_ != KR_MODE_EXEC && !source_.had_final_newline;
  return furthest_->start == end ||
         (is_line_open && furthest_->kind == Newline && furthest_->end() + 1 == end);
}

void Parser::report(const SourceError& error) const {
  if (ran_out_of_input()) {
    host_.fail(KR_INCOMPLETE_INPUT, "incomplete input", blame(*furthest_));
  }
  const std::optional<TokenError>& later = tokenizer_.error();
  bool prefer_later =
      later && (furthest_->kind == Error || later->overrides_parser ||
                (later->is_unclosed_bracket && furthest_->span.line > later->span.line));
  const SourceError& chosen = prefer_later ? *later : error;
  host_.fail(chosen.kind, chosen.message, chosen.span);
}

void Parser::mismatch() {
  furthest_ = std::max(furthest_, token_);
  blamed_ = std::max(blamed_, token_);
  throw Mismatch();
}

void Parser::fail(KrSpan span, Parts parts, KrDiagnostic kind) {
  throw SourceError{kind, join(parts), span};
}

void Parser::fail(Parts parts, KrDiagnostic kind) {
  fail(blame(*token_), parts, kind);
}

KrSpan Parser::block_span_from(const Token& first) const {
  const Token* last = &previous();
  while (last->kind == Newline || last->kind == Dedent) {
    --last;
  }
  return cover(first.span, last->span);
}

KrText Parser::identifier() {
  std::string_view spelling = expect(Name).spelling();
  if (is_ascii(spelling)) {
    return text(spelling);
  }
  KrText normalized = host_.ask<&KrCompileHost::normalize_nfkc>(text(spelling));
  if (normalized.data == nullptr) {
    throw Stopped();
  }
  if (std::string_view word = view(normalized);
      word == "None" || word == "True" || word == "False") {
    host_.fail(KR_INVALID_TREE, join({"identifier field can't represent '", word, "' constant"}),
               previous().span);
  }
  return normalized;
}

}  // namespace krait::parser
