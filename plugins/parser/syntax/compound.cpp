// Blocks, and the statements that direct control.
#include "syntax/parser.h"

namespace krait::parser {

// What follows the colon of a header. `construct` names it if its keyword will not do.
KrAstStmtList Parser::block(const Token& keyword, std::string_view construct) {
  KrAstStmtList body = {};
  if (!at(Newline)) {
    simple_statements(body);
    return body;
  }
  open_block(keyword, construct);
  do {
    statement(body);
  } while (!accept(Dedent));
  return body;
}

void Parser::open_block(const Token& keyword, std::string_view construct) {
  expect(Newline);
  if (!accept(Indent)) {
    fail({"expected an indented block after ",
          construct.empty() ? join({"'", keyword.spelling(), "' statement"}) : construct,
          " on line ", std::to_string(keyword.span.line)},
         KR_INDENTATION_ERROR);
  }
}

// After an expression, a missing colon is the likely mistake only at the end of the line.
void Parser::header_colon() {
  if (at(Newline)) {
    fail({"expected ':'"});
  }
  expect(Colon);
}

void Parser::required_colon() {
  if (!accept(Colon)) {
    fail({"expected ':'"});
  }
}

// `else:` or `finally:`.
KrAstStmtList Parser::optional_clause(TokenKind keyword) {
  if (!at(keyword)) {
    return {};
  }
  const Token& first = advance();
  required_colon();
  return block(first);
}

// A loop, so that a long chain of `elif` takes no stack.
Stmt* Parser::if_statement() {
  const Token& first = *token_;
  KrAstStmtList chain = {};
  KrAstStmtList* tail = &chain;
  do {
    const Token& keyword = advance();
    Stmt* branch = make<Stmt>(KR_AST_IF, keyword.span);
    branch->if_.test = named_expression();
    header_colon();
    branch->if_.body = block(keyword);
    arena_.append(*tail, branch);
    tail = &branch->if_.orelse;
  } while (at(Elif));
  KrAstStmtList orelse = optional_clause(Else);
  if (at(Elif)) {
    fail({"'elif' block follows an 'else' block"});
  }

  KrSpan whole = block_span_from(first);
  for (KrAstStmtList* link = &chain; link != tail; link = &link->items[0]->if_.orelse) {
    link->items[0]->span = cover(link->items[0]->span, whole);
  }
  *tail = orelse;
  return chain.items[0];
}

Stmt* Parser::while_statement() {
  const Token& keyword = advance();
  KrAstWhile fields = {.test = named_expression()};
  header_colon();
  fields.body = block(keyword);
  fields.orelse = optional_clause(Else);
  Stmt* result = node(KR_AST_WHILE, keyword);
  result->while_ = fields;
  return result;
}

Stmt* Parser::for_statement() {
  const Token& first = *token_;
  bool is_async = accept(Async);
  const Token& keyword = advance();
  KrAstFor fields = {.target = loop_target()};
  make_target(fields.target, KR_AST_STORE);
  expect(In);
  fields.iter = star_expressions();
  header_colon();
  fields.type_comment = type_comment();
  fields.body = block(keyword);
  fields.orelse = optional_clause(Else);
  if (is_async) {
    require_version(5, "Async for loops are");
  }
  Stmt* result = node(is_async ? KR_AST_ASYNC_FOR : KR_AST_FOR, first);
  result->for_ = fields;
  return result;
}

Stmt* Parser::with_statement() {
  const Token& first = *token_;
  bool is_async = accept(Async);
  const Token& keyword = advance();
  KrAstWith fields = {};
  // Parentheses may hold the items, or only an expression, as in `with (yield):`.
  if (!parentheses_may_hold_items() || !attempt([&] { fields.items = with_items(true); })) {
    fields.items = with_items(false);
  }
  header_colon();
  fields.type_comment = type_comment();
  fields.body = block(keyword);
  if (is_async) {
    require_version(5, "Async with statements are");
  }
  Stmt* result = node(is_async ? KR_AST_ASYNC_WITH : KR_AST_WITH, first);
  result->with = fields;
  return result;
}

// They do not in `with (a or b).lock:`, and a quick look spares that a failed attempt.
bool Parser::parentheses_may_hold_items() const {
  if (!at(LeftParen)) {
    return false;
  }
  const Token* closer = token_;
  while (closer->kind != Error && closer->kind != As && closer->depth >= token_->depth) {
    ++closer;
  }
  return closer->kind != RightParen || closer[1].kind == Colon || closer[1].kind == Newline;
}

KrAstWithItemList Parser::with_items(bool in_parentheses) {
  if (in_parentheses) {
    advance();
  }
  KrAstWithItemList items = {};
  do {
    auto* item = arena_.make<KrAstWithItem>();
    item->context_expr = expression();
    if (accept(As)) {
      item->optional_vars = star_expression();
      if (at(Comma) || at(RightParen) || at(Colon) || at(Newline)) {
        make_target(item->optional_vars, KR_AST_STORE);
      }
    }
    arena_.append(items, item);
  } while (accept(Comma) && !at(RightParen));
  if (in_parentheses) {
    expect(RightParen);
  }
  return items;
}

Stmt* Parser::try_statement() {
  const Token& keyword = advance();
  required_colon();
  KrAstTry fields = {.body = block(keyword)};
  if (!at(Except) && !at(Finally)) {
    fail({"expected 'except' or 'finally' block"});
  }
  bool is_star = at(Except) && peek().kind == Star;
  while (at(Except)) {
    arena_.append(fields.handlers, except_clause(is_star));
  }
  fields.orelse = optional_clause(Else);
  fields.finalbody = optional_clause(Finally);
  if (is_star) {
    require_version(11, "Exception groups are");
  }
  Stmt* result = node(is_star ? KR_AST_TRY_STAR : KR_AST_TRY, keyword);
  result->try_ = fields;
  return result;
}

KrAstHandler* Parser::except_clause(bool is_star) {
  const Token& keyword = advance();
  bool has_star = accept(Star);
  KrSpan introduction = span_from(keyword);
  KrAstExceptHandler fields = {};
  if (!at(Colon) && !at(Newline)) {
    fields.type = exception_types();
  } else if (has_star) {
    fail({"expected one or more exception types"});
  }
  if (accept(As)) {
    if (!at(Name) || (peek().kind != Colon && peek().kind != Newline)) {
      hint_alias_target(
          has_star ? "cannot use except* statement with " : "cannot use except statement with ",
          "");
    }
    fields.name = identifier();
  }
  header_colon();
  if (has_star != is_star) {
    fail(introduction, {"cannot have both 'except' and 'except*' on the same 'try'"});
  }
  fields.body = block(keyword, is_star ? "'except*' statement" : "");
  auto* handler = make<KrAstHandler>(KR_AST_EXCEPT_HANDLER, block_span_from(keyword));
  handler->except_handler = fields;
  return handler;
}

Expr* Parser::exception_types() {
  const Token& first = *token_;
  Expr* type = expression();
  if (!at(Comma)) {
    return type;
  }
  token_ = &first;
  Expr* types = expressions();
  if (at(As) && peek().kind == Name) {
    fail(cover(type->span, peek().span),
         {"multiple exception types must be parenthesized when using 'as'"});
  }
  require_version(14, "except expressions without parentheses are");
  return types;
}

}  // namespace krait::parser
