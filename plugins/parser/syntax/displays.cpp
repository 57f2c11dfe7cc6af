// What brackets enclose: groups, tuples, lists, sets, dicts and comprehensions.
#include <utility>

#include "syntax/parser.h"

namespace krait::parser {

namespace {

KrAstExprKind comprehension_of(KrAstExprKind display) {
  switch (display) {
    case KR_AST_LIST:
      return KR_AST_LIST_COMP;
    case KR_AST_SET:
      return KR_AST_SET_COMP;
    default:
      return KR_AST_GENERATOR_EXP;
  }
}

}  // namespace

Expr* Parser::parenthesized() {
  const Token& opener = advance();
  if (at(Yield)) {
    Expr* inner = yield_expression();
    expect(RightParen);
    return inner;
  }
  if (at(DoubleStar)) {
    const Token& stars = advance();
    if (probe(&Parser::expression) != nullptr && at(RightParen)) {
      fail(stars.span, {"cannot use double starred expression here"});
    }
    token_ = &stars;
  }
  Expr* first = at(RightParen) ? nullptr : first_element();
  if (first == nullptr || !at(RightParen)) {
    return collection(opener, first, KR_AST_TUPLE, RightParen);
  }
  if (first->kind == KR_AST_STARRED) {
    fail(first->span, {"cannot use starred expression here"});
  }
  advance();
  return first;
}

Expr* Parser::list_display() {
  const Token& opener = advance();
  return collection(opener, at(RightBracket) ? nullptr : first_element(), KR_AST_LIST,
                    RightBracket);
}

Expr* Parser::brace_display() {
  const Token& opener = advance();
  if (at(RightBrace) || at(DoubleStar)) {
    return dict_display(opener, nullptr);
  }
  bool may_be_key = !at(Star) && !(at(Name) && peek().kind == ColonEqual);
  Expr* first = first_element();
  if (may_be_key && at(Colon)) {
    return dict_display(opener, first);
  }
  return collection(opener, first, KR_AST_SET, RightBrace);
}

Expr* Parser::first_element() {
  if (at(Star) && hints_) {
    const Token& star = advance();
    if (probe(&Parser::expression) == nullptr) {
      fail_furthest({"Invalid star expression"});
    }
    token_ = &star;
  }
  return star_named_expression();
}

// The rest of a tuple, list or set, or of the like comprehension. `first` is null if it is empty.
Expr* Parser::collection(const Token& opener, Expr* first, KrAstExprKind kind, TokenKind closer) {
  if (first != nullptr && at_comprehension()) {
    KrAstListComp fields = {first, comprehension_clauses()};
    if (first->kind == KR_AST_STARRED) {
      fail(first->span, {"iterable unpacking cannot be used in comprehension"});
    }
    expect(closer);
    Expr* result = node(comprehension_of(kind), opener);
    result->list_comp = fields;
    return result;
  }
  KrAstExprList elements = first == nullptr ? KrAstExprList{} : remaining_elements(first, closer);
  expect(closer);
  Expr* result = node(kind, opener);
  if (kind == KR_AST_SET) {
    result->set.elts = elements;
  } else {
    result->list = {elements, KR_AST_LOAD};
  }
  return result;
}

KrAstExprList Parser::remaining_elements(Expr* first, TokenKind closer) {
  KrAstExprList elements = {};
  arena_.append(elements, first);
  while (accept(Comma) && (at_expression() || at(Star))) {
    arena_.append(elements, star_named_expression());
  }
  if (at_comprehension() && closer != RightParen) {
    const Token& keyword = *token_;
    KrSpan last = elements.count == 1 ? previous().span : each(elements).back()->span;
    if (hints_ && attempt([&] { comprehension_clauses(); })) {
      fail(cover(first->span, last),
           {"did you forget parentheses around the comprehension target?"});
    }
    token_ = &keyword;
  }
  return elements;
}

// `first_key` is null unless it has been read already.
Expr* Parser::dict_display(const Token& opener, Expr* first_key) {
  KrAstDict fields = {};
  for (Expr* key = first_key; key != nullptr || !at(RightBrace); key = nullptr) {
    const Token& start = *token_;
    if (key == nullptr && !accept(DoubleStar)) {
      key = dict_key();
    }
    Expr* value = key == nullptr ? bitwise_or() : dict_value();
    if (fields.keys.count == 0 && at_comprehension()) {
      KrAstDictComp comprehension = {key, value, comprehension_clauses()};
      expect(RightBrace);
      if (key == nullptr) {
        fail(start.span, {"dict unpacking cannot be used in dict comprehension"});
      }
      Expr* result = node(KR_AST_DICT_COMP, opener);
      result->dict_comp = comprehension;
      return result;
    }
    arena_.append(fields.keys, key);
    arena_.append(fields.values, value);
    if (!accept(Comma)) {
      break;
    }
  }
  expect(RightBrace);
  Expr* result = node(KR_AST_DICT, opener);
  result->dict = fields;
  return result;
}

// A key after the first. What follows it can only be a colon, so no other guess is made.
Expr* Parser::dict_key() {
  bool had_hints = std::exchange(hints_, false);
  Expr* key = expression();
  hints_ = had_hints;
  if (!at(Colon)) {
    fail({key->span.line, key->span.end_column - 1, key->span.end_line, -1},
         {"':' expected after dictionary key"});
  }
  return key;
}

Expr* Parser::dict_value() {
  const Token& colon = advance();
  if (at(RightBrace) || at(Comma)) {
    fail(colon.span, {"expression expected after dictionary key and ':'"});
  }
  if (at(Star)) {
    fail(starred(&Parser::bitwise_or)->span,
         {"cannot use a starred expression in a dictionary value"});
  }
  return expression();
}

KrAstComprehensionList Parser::comprehension_clauses() {
  KrAstComprehensionList clauses = {};
  while (at_comprehension()) {
    auto* clause = arena_.make<KrAstComprehension>();
    clause->is_async = accept(Async);
    expect(For);
    clause->target = loop_target();
    if (!at(In)) {
      fail_furthest({"'in' expected after for-loop variables"});
    }
    make_target(clause->target, KR_AST_STORE);
    advance();
    clause->iter = disjunction();
    while (accept(If)) {
      arena_.append(clause->ifs, disjunction());
    }
    if (clause->is_async != 0) {
      require_version(6, "Async comprehensions are");
    }
    arena_.append(clauses, clause);
  }
  return clauses;
}

}  // namespace krait::parser
