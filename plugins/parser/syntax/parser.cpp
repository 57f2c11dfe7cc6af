// The start rules, and the choice of which error to report.
#include "syntax/parser.h"

namespace krait::parser {
namespace {

bool takes_no_room(const Token& token) {
  return token.span.line == token.span.end_line && token.span.column == token.span.end_column;
}

// Tokens that take no room are blamed through the character before them.
KrSpan blame(const Token& token) {
  return takes_no_room(token) ? KrSpan{token.span.line, token.span.column - 1, token.span.line, -1}
                              : token.span;
}

SourceError unexpected(const Token& token) {
  if (token.kind == TokenKind::Indent || token.kind == TokenKind::Dedent) {
    return {KR_INDENTATION_ERROR,
            token.kind == TokenKind::Indent ? "unexpected indent" : "unexpected unindent",
            blame(token)};
  }
  int32_t line = token.span.line;
  return {KR_SYNTAX_ERROR, "invalid syntax",
          takes_no_room(token) ? KrSpan{line, -1, line, -1} : token.span};
}

}  // namespace

Parser::Parser(Host host, const KrCompileOptions& options, Source source)
    : host_(host),
      mode_(options.mode),
      feature_version_(options.feature_version),
      initial_flags_(options.flags),
      flags_(options.flags),
      arena_(host),
      tokenizer_(host, options, source),
      tokens_(tokenizer_.run()) {
  token_ = furthest_ = warned_ = reread_ = tokens_.data();
}

KrAstMod* Parser::parse() {
  std::optional<SourceError> error;
  try {
    return module();
  } catch (const Mismatch&) {
    // The second reading may find more to say.
  } catch (const SourceError& found) {
    error = found;
  }
  furthest_ = std::max(furthest_, token_);
  const Token& culprit = *furthest_;
  if ((flags_ & KR_ALLOW_INCOMPLETE_INPUT) != 0 && tokenizer_.touches_end(culprit)) {
    host_.fail(KR_INCOMPLETE_INPUT, "incomplete input", blame(culprit));
  }
  if (std::optional<SourceError> better = read_with_hints()) {
    error = better;
  }
  if (!error && (culprit.kind == Indent || culprit.kind == Dedent)) {
    SourceError layout = unexpected(culprit);
    host_.fail(layout.kind, layout.message, layout.span);
  }
  report(error.value_or(unexpected(culprit)));
}

std::optional<SourceError> Parser::read_with_hints() {
  token_ = tokens_.data();
  flags_ = initial_flags_;
  hints_ = salvaging_ = true;
  try {
    module();
  } catch (const Mismatch&) {
    return std::nullopt;
  } catch (const SourceError& error) {
    furthest_ = std::max(furthest_, token_);
    return error;
  }
  return std::nullopt;
}

KrAstMod* Parser::module() {
  auto* tree = arena_.make<KrAstMod>();
  switch (mode_) {
    case KR_MODE_EXEC:
      tree->kind = KR_AST_MODULE;
      while (!at(End)) {
        statement(tree->module.body);
      }
      tree->module.type_ignores = type_ignores();
      break;
    case KR_MODE_EVAL:
      tree->kind = KR_AST_EXPRESSION;
      tree->expression.body = expressions();
      accept(Newline);
      break;
    case KR_MODE_FUNCTION_TYPE:
      tree->kind = KR_AST_FUNCTION_TYPE;
      tree->function_type = function_type();
      accept(Newline);
      break;
    case KR_MODE_SINGLE:
      tree->kind = KR_AST_INTERACTIVE;
      tree->interactive.body = interactive_statement();
      return tree;
  }
  if (!at(End)) {
    mismatch();
  }
  return tree;
}

KrAstStmtList Parser::interactive_statement() {
  KrAstStmtList body = {};
  if (Stmt* compound = compound_statement()) {
    arena_.append(body, compound);
    expect(Newline);
  } else {
    simple_statements(body);
  }
  KrSpan end_of_line = previous().span;
  while (accept(Newline) || accept(Indent) || accept(Dedent)) {
  }
  if (!at(End)) {
    host_.syntax_error(end_of_line,
                       {"multiple statements found while compiling a single statement"});
  }
  return body;
}

void Parser::report(const SourceError& error) const {
  const std::optional<TokenError>& later = tokenizer_.error();
  bool prefer_later =
      later && (furthest_->kind == Error || later->overrides_parser ||
                (later->is_unclosed_bracket && furthest_->span.line > later->span.line));
  const SourceError& chosen = prefer_later ? *later : error;
  host_.fail(chosen.kind, chosen.message, chosen.span);
}

void Parser::mismatch() {
  furthest_ = std::max(furthest_, token_);
  throw Mismatch();
}

void Parser::fail(KrSpan span, Parts parts, KrDiagnostic kind) {
  throw SourceError{kind, join(parts), span};
}

void Parser::fail(Parts parts, KrDiagnostic kind) {
  fail(blame(*token_), parts, kind);
}

void Parser::fail_furthest(Parts parts) {
  fail(blame(*std::max(furthest_, token_)), parts);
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
  if (!previous().needs_normalizing) {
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
