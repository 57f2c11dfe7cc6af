// The loosest forms of expression: tuples, stars, `:=`, conditionals, `lambda` and `yield`.
#include "literals/literals.h"
#include "syntax/parser.h"

namespace krait::parser {

bool Parser::at_expression() const {
  switch (token_->kind) {
    case Name:
    case Number:
    case String:
    case FormatStart:
    case None:
    case True:
    case False:
    case Ellipsis:
    case LeftParen:
    case LeftBracket:
    case LeftBrace:
    case Plus:
    case Minus:
    case Tilde:
    case Not:
    case Await:
    case Lambda:
      return true;
    default:
      return false;
  }
}

// One item, or a tuple of them if there is a comma.
Expr* Parser::comma_separated(Rule item) {
  const Token& first = *token_;
  Expr* head = (this->*item)();
  if (!at(Comma)) {
    return head;
  }
  KrAstExprList items = {};
  arena_.append(items, head);
  while (accept(Comma) && (at_expression() || at(Star))) {
    arena_.append(items, (this->*item)());
  }
  Expr* result = node(KR_AST_TUPLE, first);
  result->tuple = {items, KR_AST_LOAD};
  return result;
}

Expr* Parser::star_expression() {
  return at(Star) ? starred(&Parser::bitwise_or) : expression();
}

Expr* Parser::star_named_expression() {
  return at(Star) ? starred(&Parser::bitwise_or) : named_expression();
}

Expr* Parser::starred(Rule operand) {
  const Token& star = advance();
  Expr* value = (this->*operand)();
  Expr* result = node(KR_AST_STARRED, star);
  result->starred = {value, KR_AST_LOAD};
  return result;
}

// Where no `=` can follow, so that one is worth a hint.
Expr* Parser::named_expression() {
  const Token& first = *token_;
  Expr* result = walrus_or_expression();
  if (at(Equal) || at(ColonEqual)) [[unlikely]] {
    hint_misplaced_assignment(first, result);
  }
  return result;
}

Expr* Parser::walrus_or_expression() {
  if (!at(Name) || peek().kind != ColonEqual) {
    return expression();
  }
  const Token& first = *token_;
  Expr* target = name();
  target->name.ctx = KR_AST_STORE;
  advance();
  Expr* value = expression();
  require_version(8, "Assignment expressions are");
  Expr* result = node(KR_AST_NAMED_EXPR, first);
  result->named_expr = {target, value};
  return result;
}

Expr* Parser::expression() {
  host_.check_stack();
  if (at(Lambda)) {
    return lambda();
  }
  if (hints_ && (at(Pass) || at(Break) || at(Continue))) [[unlikely]] {
    hint_statement_in_conditional();
  }
  const Token& first = *token_;
  Expr* result = disjunction();
  if (at(If)) {
    optional_part([&] { result = conditional(first, result); });
  } else if (at_expression()) [[unlikely]] {
    hint_adjacent_expression(first, result);
  }
  return result;
}

Expr* Parser::conditional(const Token& first, Expr* body) {
  advance();
  Expr* test = disjunction();
  if (hints_ && !at(Else) && !at(Colon)) {
    fail(cover(body->span, test->span), {"expected 'else' after 'if' expression"});
  }
  expect(Else);
  Expr* orelse = nullptr;
  if (!optional_part([&] { orelse = expression(); })) {
    if (!hints_) {
      mismatch();
    }
    fail({"expected expression after 'else', but statement is given"});
  }
  Expr* result = node(KR_AST_IF_EXP, first);
  result->if_exp = {test, body, orelse};
  return result;
}

Expr* Parser::lambda() {
  const Token& keyword = advance();
  KrAstArguments* signature = parameters(Colon);
  // In a replacement field, the colon has started a format specification.
  if (previous().starts_specification && (at(FormatText) || at(RightBrace))) {
    const Token* start = &keyword;
    while (start->kind != FormatStart || start->depth >= keyword.depth) {
      --start;
    }
    fail(span_from(keyword), {split_string(*start).prefix.noun(),
                              ": lambda expressions are not allowed without parentheses"});
  }
  Expr* body = expression();
  Expr* result = node(KR_AST_LAMBDA, keyword);
  result->lambda = {signature, body};
  return result;
}

Expr* Parser::yield_expression() {
  const Token& keyword = advance();
  if (accept(From)) {
    Expr* source = expression();
    Expr* result = node(KR_AST_YIELD_FROM, keyword);
    result->yield_from.value = source;
    return result;
  }
  Expr* value = at_expression() || at(Star) ? star_expressions() : nullptr;
  Expr* result = node(KR_AST_YIELD, keyword);
  result->yield.value = value;
  return result;
}

}  // namespace krait::parser
