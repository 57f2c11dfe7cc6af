// Choosing a statement, and the small ones that start with a keyword.
#include "syntax/parser.h"

namespace krait::parser {

// Appends one compound statement, or one line of simple ones.
void Parser::statement(KrAstStmtList& body) {
  if (Stmt* compound = compound_statement()) {
    arena_.append(body, compound);
    KrSpan& last = host_.raw()->last_block;
    last = compound->span.line >= last.line ? compound->span : last;
  } else {
    simple_statements(body);
  }
}

// Null if none starts here.
Stmt* Parser::compound_statement() {
  host_.check_stack();
  switch (at(Async) ? peek().kind : token_->kind) {
    case Def:
      return definition();
    case For:
      return for_statement();
    case With:
      return with_statement();
    default:
      break;
  }
  switch (token_->kind) {
    case At:
    case Class:
      return definition();
    case If:
      return if_statement();
    case While:
      return while_statement();
    case Try:
      return try_statement();
    case Async:
      advance();
      mismatch();
    default:
      break;
  }
  Stmt* match = nullptr;
  if (at_word("match") && at_match_statement()) {
    optional_part([&] { match = match_statement(); });
  }
  return match;
}

void Parser::simple_statements(KrAstStmtList& body) {
  do {
    arena_.append(body, simple_statement());
  } while (accept(Semicolon) && !at(Newline));
  expect(Newline);
}

Stmt* Parser::simple_statement() {
  switch (token_->kind) {
    case Pass:
      return keyword_statement(KR_AST_PASS);
    case Break:
      return keyword_statement(KR_AST_BREAK);
    case Continue:
      return keyword_statement(KR_AST_CONTINUE);
    case Return:
      return return_statement();
    case Raise:
      return raise_statement();
    case Assert:
      return assert_statement();
    case Del:
      return delete_statement();
    case Global:
      return scope_declaration(KR_AST_GLOBAL);
    case Nonlocal:
      return scope_declaration(KR_AST_NONLOCAL);
    case Import:
      return import_statement();
    case From:
      return from_import_statement();
    default:
      return at_word("type") && peek().kind == Name ? type_alias() : expression_statement();
  }
}

Stmt* Parser::keyword_statement(KrAstStmtKind kind) {
  if (hints_ && peek().kind == If) {
    hint_statement_in_conditional();
  }
  return node(kind, advance());
}

Stmt* Parser::return_statement() {
  const Token& first = advance();
  Expr* value = at_expression() || at(Star) ? star_expressions() : nullptr;
  Stmt* result = node(KR_AST_RETURN, first);
  result->return_.value = value;
  return result;
}

Stmt* Parser::raise_statement() {
  const Token& first = advance();
  KrAstRaise fields = {};
  if (at_expression()) {
    fields.exc = expression();
    fields.cause = accept(From) ? expression() : nullptr;
  }
  Stmt* result = node(KR_AST_RAISE, first);
  result->raise = fields;
  return result;
}

Stmt* Parser::assert_statement() {
  const Token& first = advance();
  Expr* test = expression();
  Expr* message = accept(Comma) ? expression() : nullptr;
  Stmt* result = node(KR_AST_ASSERT, first);
  result->assert_ = {test, message};
  return result;
}

Stmt* Parser::delete_statement() {
  const Token& first = advance();
  KrAstExprList targets = {};
  do {
    Expr* target = star_expression();
    make_target(target, KR_AST_DEL);
    arena_.append(targets, target);
  } while (accept(Comma) && (at_expression() || at(Star)));
  Stmt* result = node(KR_AST_DELETE, first);
  result->delete_.targets = targets;
  return result;
}

Stmt* Parser::scope_declaration(KrAstStmtKind kind) {
  const Token& first = advance();
  KrAstIdentifierList names = {};
  do {
    arena_.append(names, identifier());
  } while (accept(Comma));
  Stmt* result = node(kind, first);
  result->global.names = names;
  return result;
}

Stmt* Parser::type_alias() {
  const Token& first = advance();
  Expr* target = name();
  target->name.ctx = KR_AST_STORE;
  KrAstTypeParamList parameters = type_parameters();
  expect(Equal);
  Expr* value = expression();
  require_version(12, "Type statement is");
  Stmt* result = node(KR_AST_TYPE_ALIAS, first);
  result->type_alias = {target, parameters, value};
  return result;
}

}  // namespace krait::parser
