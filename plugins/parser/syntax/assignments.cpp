// Statements that start with an expression, and the targets of assignments.
#include "syntax/parser.h"

namespace krait::parser {

namespace {

bool is_single_target(const Expr& target) {
  return target.kind == KR_AST_NAME || target.kind == KR_AST_ATTRIBUTE ||
         target.kind == KR_AST_SUBSCRIPT;
}

// Sets the context throughout `target`. Returns the first part that cannot have it, or null.
Expr* set_context(Expr* target, KrAstExprContext context) {
  switch (target->kind) {
    case KR_AST_NAME:
      target->name.ctx = context;
      return nullptr;
    case KR_AST_ATTRIBUTE:
      target->attribute.ctx = context;
      return nullptr;
    case KR_AST_SUBSCRIPT:
      target->subscript.ctx = context;
      return nullptr;
    case KR_AST_STARRED:
      target->starred.ctx = context;
      return context == KR_AST_DEL ? target : set_context(target->starred.value, context);
    case KR_AST_LIST:
    case KR_AST_TUPLE:
      target->list.ctx = context;
      for (Expr* element : each(target->list.elts)) {
        if (Expr* invalid = set_context(element, context)) {
          return invalid;
        }
      }
      return nullptr;
    default:
      return target;
  }
}

}  // namespace

Stmt* Parser::expression_statement() {
  const Token& first = *token_;
  Expr* value = assigned_value();
  if (at(Equal)) {
    return assignment(first, value);
  }
  if (at(Colon)) {
    return annotated_assignment(first, value);
  }
  if (token_->kind >= PlusEqual && token_->kind <= DoubleSlashEqual) {
    return augmented_assignment(first, value);
  }
  if (at(ColonEqual) && value->kind != KR_AST_NAME && value->kind != KR_AST_TUPLE) {
    hint_misplaced_assignment(first, value);
  }
  if (hints_ && value->kind == KR_AST_TUPLE && first.kind != LeftParen && at_expression()) {
    // After a forgotten comma, as in `a, b c = d`, the rest may look like a mistyped comparison.
    star_named_expression();
    mismatch();
  }
  Stmt* result = node(KR_AST_EXPR, first);
  result->expr.value = value;
  return result;
}

Stmt* Parser::assignment(const Token& first, Expr* target) {
  KrAstAssign fields = {.value = target};
  for (const Token* start = &first; at(Equal); fields.value = assigned_value()) {
    if (start->kind == Yield) {
      fail(fields.value->span, {"assignment to yield expression not possible"});
    }
    if (Expr* invalid = set_context(fields.value, KR_AST_STORE)) {
      if (!hints_) {
        mismatch();
      }
      // Read as a list of conditions, the statement may look like a mistyped comparison.
      token_ = &first;
      do {
        star_named_expression();
      } while (accept(Comma) && (at_expression() || at(Star)));
      fail(invalid->span, {"cannot assign to ", describe(host_, *invalid)});
    }
    arena_.append(fields.targets, fields.value);
    advance();
    start = token_;
  }
  fields.type_comment = type_comment();
  Stmt* result = node(KR_AST_ASSIGN, first);
  result->assign = fields;
  return result;
}

Stmt* Parser::annotated_assignment(const Token& first, Expr* target) {
  if (!is_single_target(*target)) {
    const Token& colon = advance();
    if (first.kind == Yield || target->kind == KR_AST_STARRED ||
        probe(&Parser::expression) == nullptr) {
      token_ = &colon;
      mismatch();
    }
    if (target->kind != KR_AST_LIST && target->kind != KR_AST_TUPLE) {
      fail(target->span, {"illegal target for annotation"});
    }
    bool is_bare = target->kind == KR_AST_TUPLE && target->tuple.elts.count > 0 &&
                   (first.kind != LeftParen || (&colon)[-1].kind != RightParen);
    fail(is_bare ? target->tuple.elts.items[0]->span : target->span,
         {"only single target (not ", describe(host_, *target), ") can be annotated"});
  }
  set_context(target, KR_AST_STORE);
  advance();
  Expr* annotation = expression();
  Expr* value = accept(Equal) ? assigned_value() : nullptr;
  require_version(6, "Variable annotation syntax is");
  Stmt* result = node(KR_AST_ANN_ASSIGN, first);
  result->ann_assign = {target, annotation, value,
                        target->kind == KR_AST_NAME && first.kind == Name};
  return result;
}

Stmt* Parser::augmented_assignment(const Token& first, Expr* target) {
  if (!is_single_target(*target)) {
    const Token& symbol = advance();
    if (first.kind == Yield || probe(&Parser::assigned_value) == nullptr) {
      token_ = &symbol;
      mismatch();
    }
    fail(target->span,
         {"'", describe(host_, *target), "' is an illegal expression for augmented assignment"});
  }
  set_context(target, KR_AST_STORE);
  int offset = static_cast<int>(advance().kind) - static_cast<int>(PlusEqual);
  Expr* value = assigned_value();
  Stmt* result = node(KR_AST_AUG_ASSIGN, first);
  result->aug_assign = {target, static_cast<KrAstOperator>(KR_AST_ADD + offset), value};
  return result;
}

Expr* Parser::assigned_value() {
  return at(Yield) ? yield_expression() : star_expressions();
}

// What follows `for`, up to the `in`.
Expr* Parser::loop_target() {
  return comma_separated(&Parser::star_target);
}

// Stops before a comparison, so as to leave `in` alone.
Expr* Parser::star_target() {
  return at(Star) ? starred(&Parser::bitwise_or) : bitwise_or();
}

void Parser::make_target(Expr* target, KrAstExprContext context) {
  bool deletes = context == KR_AST_DEL;
  if (Expr* invalid = set_context(target, context)) {
    fail(invalid->span,
         {deletes ? "cannot delete " : "cannot assign to ", describe(host_, *invalid)});
  }
}

}  // namespace krait::parser
