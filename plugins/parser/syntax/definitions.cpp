// Functions, classes, and their decorators and type parameters.
#include "syntax/parser.h"

namespace krait::parser {

Stmt* Parser::definition() {
  KrAstExprList decorators = {};
  while (accept(At)) {
    arena_.append(decorators, named_expression());
    expect(Newline);
  }
  return at(Class) ? class_definition(decorators) : function_definition(decorators);
}

Stmt* Parser::function_definition(KrAstExprList decorators) {
  const Token& first = *token_;
  bool is_async = accept(Async);
  const Token& keyword = expect(Def);
  KrAstFunctionDef fields = {.name = identifier(), .decorator_list = decorators};
  optional_part([&] { fields.type_params = type_parameters(); });
  if (!accept(LeftParen)) {
    fail({"expected '('"});
  }
  fields.args = parameters(RightParen);
  if (at(Arrow)) {
    optional_part([&] {
      advance();
      fields.returns = expression();
    });
  }
  required_colon();
  fields.type_comment = function_type_comment();
  fields.body = block(keyword, "function definition");
  if (is_async) {
    require_version(5, "Async functions are");
  }
  Stmt* result = node(is_async ? KR_AST_ASYNC_FUNCTION_DEF : KR_AST_FUNCTION_DEF, first);
  result->function_def = fields;
  return result;
}

Stmt* Parser::class_definition(KrAstExprList decorators) {
  const Token& keyword = advance();
  KrAstClassDef fields = {.name = identifier(), .decorator_list = decorators};
  fields.type_params = type_parameters();
  if (at(LeftParen)) {
    KrAstCall call = arguments(false);
    fields.bases = call.args;
    fields.keywords = call.keywords;
  }
  header_colon();
  fields.body = block(keyword, "class definition");
  Stmt* result = node(KR_AST_CLASS_DEF, keyword);
  result->class_def = fields;
  return result;
}

KrAstTypeParamList Parser::type_parameters() {
  KrAstTypeParamList list = {};
  if (!accept(LeftBracket)) {
    return list;
  }
  if (at(RightBracket)) {
    fail(span_into(*token_, *token_), {"Type parameter list cannot be empty"});
  }
  do {
    arena_.append(list, type_parameter());
  } while (accept(Comma) && !at(RightBracket));
  expect(RightBracket);
  require_version(12, "Type parameter lists are");
  return list;
}

KrAstTypeParam* Parser::type_parameter() {
  const Token& first = *token_;
  auto* result = arena_.make<KrAstTypeParam>();
  if (accept(Star) || accept(DoubleStar)) {
    bool is_tuple = first.kind == Star;
    result->kind = is_tuple ? KR_AST_TYPE_VAR_TUPLE : KR_AST_PARAM_SPEC;
    result->param_spec.name = identifier();
    if (at(Colon)) {
      const Token& colon = advance();
      Expr* bound = expression();
      fail(span_from(colon), {"cannot use ", bound->kind == KR_AST_TUPLE ? "constraints" : "bound",
                              " with ", is_tuple ? "TypeVarTuple" : "ParamSpec"});
    }
    if (accept(Equal)) {
      result->param_spec.default_value = is_tuple ? star_expression() : expression();
    }
  } else {
    result->kind = KR_AST_TYPE_VAR;
    result->type_var.name = identifier();
    result->type_var.bound = accept(Colon) ? expression() : nullptr;
    result->type_var.default_value = accept(Equal) ? expression() : nullptr;
  }
  if ((result->kind == KR_AST_TYPE_VAR ? result->type_var.default_value
                                       : result->param_spec.default_value) != nullptr) {
    require_version(13, "Type parameter defaults are");
  }
  result->span = span_from(first);
  return result;
}

}  // namespace krait::parser
