// The patterns of a `case`.
#include "literals/literals.h"
#include "syntax/parser.h"

namespace krait::parser {

// A pattern, or a sequence of them without brackets.
Pattern* Parser::open_pattern() {
  const Token& first = *token_;
  Pattern* item = sequence_item();
  if (!at(Comma)) {
    if (item->kind == KR_AST_MATCH_STAR) {
      mismatch();
    }
    return item;
  }
  KrAstPatternList items = {};
  arena_.append(items, item);
  while (accept(Comma) && !at(Colon) && !at(If) && !at(Newline) && !at(RightParen)) {
    arena_.append(items, sequence_item());
  }
  Pattern* result = node(KR_AST_MATCH_SEQUENCE, first);
  result->match_sequence.patterns = items;
  return result;
}

Pattern* Parser::sequence_item() {
  if (!at(Star)) {
    return pattern();
  }
  const Token& star = advance();
  KrText target = capture_name();
  Pattern* result = node(KR_AST_MATCH_STAR, star);
  result->match_star.name = target;
  return result;
}

Pattern* Parser::pattern() {
  host_.check_stack();
  const Token& first = *token_;
  Pattern* result = closed_pattern();
  if (at(Bar)) {
    KrAstPatternList alternatives = {};
    arena_.append(alternatives, result);
    while (accept(Bar)) {
      arena_.append(alternatives, closed_pattern());
    }
    result = node(KR_AST_MATCH_OR, first);
    result->match_or.patterns = alternatives;
  }
  if (!accept(As)) {
    return result;
  }
  if (at_word("_")) {
    fail({"cannot use '_' as a target"});
  }
  if (!at(Name) || peek().kind == Dot || peek().kind == LeftParen || peek().kind == Equal) {
    hint_alias_target("cannot use ", " as pattern target");
  }
  KrAstMatchAs fields = {result, identifier()};
  result = node(KR_AST_MATCH_AS, first);
  result->match_as = fields;
  return result;
}

Pattern* Parser::closed_pattern() {
  const Token& first = *token_;
  switch (first.kind) {
    case Name:
      return name_pattern();
    case LeftParen:
      return bracketed_pattern(RightParen);
    case LeftBracket:
      return bracketed_pattern(RightBracket);
    case LeftBrace:
      return mapping_pattern();
    default:
      break;
  }
  Expr* value = pattern_value();
  if (first.kind == None || first.kind == True || first.kind == False) {
    Pattern* result = node(KR_AST_MATCH_SINGLETON, first);
    result->match_singleton.value = value->constant.value;
    return result;
  }
  Pattern* result = node(KR_AST_MATCH_VALUE, first);
  result->match_value.value = value;
  return result;
}

Pattern* Parser::name_pattern() {
  const Token& first = *token_;
  if (at_word("_") || (peek().kind != Dot && peek().kind != LeftParen)) {
    KrText target = capture_name();
    Pattern* result = node(KR_AST_MATCH_AS, first);
    result->match_as.name = target;
    return result;
  }
  Expr* value = pattern_value();
  if (at(LeftParen)) {
    return class_pattern(value);
  }
  Pattern* result = node(KR_AST_MATCH_VALUE, first);
  result->match_value.value = value;
  return result;
}

Pattern* Parser::bracketed_pattern(TokenKind closer) {
  const Token& opener = advance();
  KrAstPatternList items = {};
  while (!at(closer)) {
    arena_.append(items, sequence_item());
    if (!accept(Comma)) {
      break;
    }
  }
  bool is_group = closer == RightParen && items.count == 1 && previous().kind != Comma;
  if (is_group && items.items[0]->kind == KR_AST_MATCH_STAR) {
    mismatch();
  }
  expect(closer);
  if (is_group) {
    return items.items[0];
  }
  Pattern* result = node(KR_AST_MATCH_SEQUENCE, opener);
  result->match_sequence.patterns = items;
  return result;
}

Pattern* Parser::mapping_pattern() {
  const Token& opener = advance();
  KrAstMatchMapping fields = {};
  while (!at(RightBrace) && fields.rest.data == nullptr) {
    if (accept(DoubleStar)) {
      if (at_word("_")) {
        mismatch();
      }
      fields.rest = identifier();
    } else {
      Expr* key = pattern_value();
      if (key->kind == KR_AST_NAME) {
        mismatch();
      }
      arena_.append(fields.keys, key);
      expect(Colon);
      arena_.append(fields.patterns, pattern());
    }
    if (!accept(Comma)) {
      break;
    }
  }
  expect(RightBrace);
  Pattern* result = node(KR_AST_MATCH_MAPPING, opener);
  result->match_mapping = fields;
  return result;
}

Pattern* Parser::class_pattern(Expr* type) {
  advance();
  KrAstMatchClass fields = {.cls = type};
  auto at_keyword = [&] { return at(Name) && peek().kind == Equal; };
  while (!at(RightParen)) {
    if (at_keyword()) {
      arena_.append(fields.kwd_attrs, identifier());
      advance();
      arena_.append(fields.kwd_patterns, pattern());
    } else if (fields.kwd_attrs.count == 0) {
      arena_.append(fields.patterns, pattern());
    } else {
      KrSpan span = pattern()->span;
      while (accept(Comma) && !at(RightParen) && !at_keyword()) {
        span = cover(span, pattern()->span);
      }
      fail(span, {"positional patterns follow keyword patterns"});
    }
    if (!accept(Comma)) {
      break;
    }
  }
  Pattern* result = make<Pattern>(KR_AST_MATCH_CLASS, cover(type->span, expect(RightParen).span));
  result->match_class = fields;
  return result;
}

// Nothing for the wildcard.
KrText Parser::capture_name() {
  bool is_wildcard = at_word("_");
  KrText target = identifier();
  return is_wildcard ? KrText{} : target;
}

// A literal, or a name with any attributes.
Expr* Parser::pattern_value() {
  const Token& first = *token_;
  if (at(None) || at(True) || at(False) || at(String) || at(FormatStart)) {
    return atom();
  }
  if (at(Name)) {
    Expr* value = name();
    while (at(Dot)) {
      value = attribute(first, value);
    }
    return value;
  }
  auto is_imaginary = [&](const Token& number) {
    return number.spelling().ends_with('j') || number.spelling().ends_with('J');
  };
  Expr* real = signed_number();
  if (!at(Plus) && !at(Minus)) {
    return real;
  }
  if (is_imaginary(previous())) {
    fail(previous().span, {"real number required in complex literal"});
  }
  KrAstOperator operation = advance().kind == Plus ? KR_AST_ADD : KR_AST_SUB;
  const Token& number = expect(Number);
  if (!is_imaginary(number)) {
    fail(number.span, {"imaginary number required in complex literal"});
  }
  Expr* result = node(KR_AST_BIN_OP, first);
  result->bin_op = {real, operation, constant(number_value(host_, number), number.span)};
  return result;
}

Expr* Parser::signed_number() {
  const Token& first = *token_;
  bool is_negative = accept(Minus);
  const Token& number = expect(Number);
  Expr* magnitude = constant(number_value(host_, number), number.span);
  if (!is_negative) {
    return magnitude;
  }
  Expr* result = node(KR_AST_UNARY_OP, first);
  result->unary_op = {KR_AST_USUB, magnitude};
  return result;
}

}  // namespace krait::parser
