// Atoms, and the attributes, calls and subscripts that follow them.
#include "literals/literals.h"
#include "syntax/parser.h"

namespace krait::parser {

Expr* Parser::primary() {
  const Token& first = *token_;
  Expr* result = atom();
  while (at(Dot) || at(LeftParen) || at(LeftBracket)) {
    if (!optional_part([&] { result = postfix(first, result); })) {
      break;
    }
  }
  return result;
}

Expr* Parser::postfix(const Token& first, Expr* left) {
  if (at(Dot)) {
    return attribute(first, left);
  }
  if (at(LeftBracket)) {
    return subscript(first, left);
  }
  KrAstCall call = arguments(true);
  call.func = left;
  Expr* result = node(KR_AST_CALL, first);
  result->call = call;
  return result;
}

Expr* Parser::atom() {
  switch (token_->kind) {
    case Name:
      return name();
    case Number: {
      const Token& number = advance();
      if (number.spelling().find('_') != std::string_view::npos) {
        require_version(6, "Underscores in numeric literals are");
      }
      return constant(number_value(host_, number), number.span);
    }
    case String:
    case FormatStart:
      return strings();
    case None:
      return singleton(KR_CONSTANT_NONE);
    case True:
      return singleton(KR_CONSTANT_TRUE);
    case False:
      return singleton(KR_CONSTANT_FALSE);
    case Ellipsis:
      return singleton(KR_CONSTANT_ELLIPSIS);
    case LeftParen:
      return parenthesized();
    case LeftBracket:
      return list_display();
    case LeftBrace:
      return brace_display();
    default:
      mismatch();
  }
}

Expr* Parser::name() {
  Expr* result = make<Expr>(KR_AST_NAME, token_->span);
  result->name = {identifier(), KR_AST_LOAD};
  return result;
}

Expr* Parser::constant(KrConstant value, KrSpan span) {
  Expr* result = make<Expr>(KR_AST_CONSTANT, span);
  result->constant.value = value;
  return result;
}

Expr* Parser::singleton(KrConstantKind kind) {
  return constant(host_.require<&KrCompileHost::make_singleton>(kind), advance().span);
}

Expr* Parser::attribute(const Token& first, Expr* object) {
  advance();
  KrText member = identifier();
  Expr* result = node(KR_AST_ATTRIBUTE, first);
  result->attribute = {object, member, KR_AST_LOAD};
  return result;
}

Expr* Parser::subscript(const Token& first, Expr* object) {
  advance();
  const Token& start = *token_;
  Expr* index = slice();
  if (at(Comma) || index->kind == KR_AST_STARRED) {
    KrAstExprList items = {};
    arena_.append(items, index);
    while (accept(Comma) && !at(RightBracket)) {
      arena_.append(items, slice());
    }
    index = node(KR_AST_TUPLE, start);
    index->tuple = {items, KR_AST_LOAD};
  }
  expect(RightBracket);
  Expr* result = node(KR_AST_SUBSCRIPT, first);
  result->subscript = {object, index, KR_AST_LOAD};
  return result;
}

// One item of a subscript.
Expr* Parser::slice() {
  if (at(Star)) {
    return unpacked_argument();
  }
  const Token& first = *token_;
  KrAstSlice fields = {};
  if (!at(Colon)) {
    fields.lower = named_expression();
    bool is_bare_walrus = first.kind == Name && (&first)[1].kind == ColonEqual;
    if (!at(Colon) || is_bare_walrus) {
      return fields.lower;
    }
  }
  advance();
  fields.upper = at_expression() ? expression() : nullptr;
  fields.step = accept(Colon) && at_expression() ? expression() : nullptr;
  Expr* result = node(KR_AST_SLICE, first);
  result->slice = fields;
  return result;
}

}  // namespace krait::parser
