// Prefix and infix operators, by precedence climbing.
#include "krait/abi/bytecode.h"
#include "syntax/parser.h"

namespace krait::parser {

namespace {

Precedence infix_precedence(TokenKind kind) {
  using enum TokenKind;
  switch (kind) {
    case Or:
      return Precedence::Disjunction;
    case And:
      return Precedence::Conjunction;
    case Less:
    case Greater:
    case LessEqual:
    case GreaterEqual:
    case EqualEqual:
    case NotEqual:
    case Diamond:
    case Is:
    case In:
    case Not:
      return Precedence::Comparison;
    case Bar:
      return Precedence::BitwiseOr;
    case Caret:
      return Precedence::BitwiseXor;
    case Ampersand:
      return Precedence::BitwiseAnd;
    case LeftShift:
    case RightShift:
      return Precedence::Shift;
    case Plus:
    case Minus:
      return Precedence::Sum;
    case Star:
    case At:
    case Slash:
    case DoubleSlash:
    case Percent:
      return Precedence::Term;
    case DoubleStar:
      return Precedence::Power;
    default:
      return Precedence::Nothing;
  }
}

// `not` is infix only as part of `not in`.
Precedence precedence_at(const Token* token) {
  if (token->kind == TokenKind::Not && token[1].kind != TokenKind::In) {
    return Precedence::Nothing;
  }
  return infix_precedence(token->kind);
}

// What the right operand may contain. Only `**` groups to the right, and takes a sign after it.
Precedence right_of(Precedence precedence) {
  return precedence == Precedence::Power ? Precedence::Factor
                                         : Precedence(static_cast<int>(precedence) + 1);
}

}  // namespace

// An expression with no operator looser than `loosest`, except in brackets.
Expr* Parser::operation(Precedence loosest) {
  host_.check_stack();
  const Token& first = *token_;
  Expr* left = operand(loosest);
  for (Precedence next = precedence_at(token_); next >= loosest; next = precedence_at(token_)) {
    if (!optional_part([&] { left = infix_operation(first, left, next); })) {
      break;
    }
  }
  return left;
}

Expr* Parser::infix_operation(const Token& first, Expr* left, Precedence precedence) {
  if (precedence <= Precedence::Conjunction) {
    return boolean_operation(first, left, precedence);
  }
  if (precedence == Precedence::Comparison) {
    return comparison(first, left);
  }
  int offset = static_cast<int>(advance().kind) - static_cast<int>(Plus);
  if (at(Not) && (precedence == Precedence::Sum || precedence == Precedence::Term)) {
    hint_misplaced_not();
  }
  Expr* right = operation(right_of(precedence));
  if (KR_AST_ADD + offset == KR_AST_MAT_MULT) {
    require_version(5, "The '@' operator is");
  }
  Expr* result = node(KR_AST_BIN_OP, first);
  result->bin_op = {left, static_cast<KrAstOperator>(KR_AST_ADD + offset), right};
  return result;
}

Expr* Parser::operand(Precedence loosest) {
  switch (token_->kind) {
    case Not:
      if (loosest > Precedence::Inversion) {
        mismatch();
      }
      return unary_operation(KR_AST_NOT, Precedence::Inversion);
    case Plus:
      return unary_operation(KR_AST_UADD, Precedence::Factor);
    case Minus:
      return unary_operation(KR_AST_USUB, Precedence::Factor);
    case Tilde:
      return unary_operation(KR_AST_INVERT, Precedence::Factor);
    case Await: {
      const Token& keyword = advance();
      Expr* value = primary();
      require_version(5, "Await expressions are");
      Expr* result = node(KR_AST_AWAIT, keyword);
      result->await.value = value;
      return result;
    }
    default:
      return primary();
  }
}

Expr* Parser::unary_operation(KrAstUnaryOperator kind, Precedence precedence) {
  const Token& symbol = advance();
  if (at(Not) && kind != KR_AST_NOT) {
    hint_misplaced_not();
  }
  Expr* value = operation(precedence);
  Expr* result = node(KR_AST_UNARY_OP, symbol);
  result->unary_op = {kind, value};
  return result;
}

Expr* Parser::boolean_operation(const Token& first, Expr* left, Precedence precedence) {
  TokenKind keyword = token_->kind;
  KrAstExprList values = {};
  arena_.append(values, left);
  while (accept(keyword)) {
    arena_.append(values, operation(right_of(precedence)));
  }
  Expr* result = node(KR_AST_BOOL_OP, first);
  result->bool_op = {keyword == And ? KR_AST_AND : KR_AST_OR, values};
  return result;
}

Expr* Parser::comparison(const Token& first, Expr* left) {
  KrAstCompare fields = {.left = left};
  while (precedence_at(token_) == Precedence::Comparison) {
    arena_.append(fields.ops, comparison_operator());
    arena_.append(fields.comparators, bitwise_or());
  }
  Expr* result = node(KR_AST_COMPARE, first);
  result->compare = fields;
  return result;
}

KrAstCompareOperator Parser::comparison_operator() {
  bool has_barry = (flags_ & KR_CODE_FUTURE_BARRY_AS_BDFL) != 0;
  if (at(Diamond) && !has_barry) {
    fail({"invalid syntax.  Maybe you meant '!=' instead of '<>'?"});
  }
  if (at(NotEqual) && has_barry) {
    fail({"with Barry as BDFL, use '<>' instead of '!='"});
  }
  switch (advance().kind) {
    case Less:
      return KR_AST_LT;
    case Greater:
      return KR_AST_GT;
    case LessEqual:
      return KR_AST_LTE;
    case GreaterEqual:
      return KR_AST_GTE;
    case EqualEqual:
      return KR_AST_EQ;
    case Is:
      return accept(Not) ? KR_AST_IS_NOT : KR_AST_IS;
    case In:
      return KR_AST_IN;
    case Not:
      advance();
      return KR_AST_NOT_IN;
    default:
      return KR_AST_NOT_EQ;
  }
}

}  // namespace krait::parser
