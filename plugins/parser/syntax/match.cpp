// The `match` statement.
#include <utility>

#include "syntax/parser.h"

namespace krait::parser {

// `match` is a keyword only if its line ends in a colon, which no simple statement does. A line
// that is no simple statement either is blamed as the header that it was probably meant to be.
bool Parser::at_match_statement() {
  if (peek().kind == Equal || peek().kind == Dot || peek().kind == Colon) {
    return false;
  }
  const Token* last = token_;
  while (last->kind != Newline && last != &tokens_.back()) {
    ++last;
  }
  if (last[-1].kind == Colon) {
    return true;
  }
  const Token* start = token_;
  KrAstStmtList unused = {};
  bool was_salvaging = std::exchange(salvaging_, false);
  bool is_simple = attempt([&] { simple_statements(unused); });
  salvaging_ = was_salvaging;
  token_ = start;
  return !is_simple;
}

Stmt* Parser::match_statement() {
  const Token& keyword = advance();
  KrAstMatch fields = {.subject = match_subject()};
  header_colon();
  open_block(keyword);
  do {
    arena_.append(fields.cases, case_block());
  } while (!accept(Dedent));
  require_version(10, "Pattern matching is");
  Stmt* result = node(KR_AST_MATCH, keyword);
  result->match = fields;
  return result;
}

Expr* Parser::match_subject() {
  Expr* subject = comma_separated(&Parser::star_named_expression);
  if (subject->kind == KR_AST_STARRED) {
    mismatch();
  }
  return subject;
}

KrAstMatchCase* Parser::case_block() {
  if (!at_word("case")) {
    mismatch();
  }
  const Token& keyword = advance();
  auto* result = arena_.make<KrAstMatchCase>();
  result->pattern = open_pattern();
  result->guard = accept(If) ? named_expression() : nullptr;
  header_colon();
  result->body = block(keyword);
  return result;
}

}  // namespace krait::parser
