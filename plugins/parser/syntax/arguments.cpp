// The arguments of a call or of a class definition.
#include "syntax/parser.h"

namespace krait::parser {

namespace {

constexpr std::string_view kBareGenerator = "Generator expression must be parenthesized";

bool unpacks_keywords(const KrAstCall& call) {
  auto keywords = each(call.keywords);
  return std::any_of(keywords.begin(), keywords.end(),
                     [](const KrAstKeyword* keyword) { return keyword->arg.data == nullptr; });
}

KrSpan last_clause_span(const KrAstComprehensionList& clauses) {
  const KrAstComprehension* last = each(clauses).back();
  return last->ifs.count == 0 ? last->iter->span : each(last->ifs).back()->span;
}

}  // namespace

// From `(` to `)`. The result has no `func`.
KrAstCall Parser::arguments(bool allow_generator) {
  const Token& opener = advance();
  KrAstCall call = {};
  while (!at(RightParen)) {
    if (at(Name) && peek().kind == Equal) {
      arena_.append(call.keywords, keyword_argument());
    } else if (at(DoubleStar)) {
      arena_.append(call.keywords, unpacked_keywords());
    } else if (at(Star)) {
      if (unpacks_keywords(call)) {
        const Token& comma = previous();
        unpacked_argument();
        fail(span_into(comma, *token_),
             {"iterable argument unpacking follows keyword argument unpacking"});
      }
      arena_.append(call.args, unpacked_argument());
      if (at_comprehension() && call.args.count + call.keywords.count == 1) {
        fail(call.args.items[0]->span, {"iterable unpacking cannot be used in comprehension"});
      }
    } else {
      positional_argument(call, opener, allow_generator);
    }
    if (!accept(Comma)) {
      break;
    }
  }
  expect(RightParen);
  return call;
}

void Parser::positional_argument(KrAstCall& call, const Token& opener, bool allow_generator) {
  const Token& first = *token_;
  if (call.keywords.count > 0 && !at_expression()) {
    mismatch();
  }
  Expr* value = walrus_or_expression();
  if (at(Equal) && hints_) {
    if (&previous() == &first &&
        (first.kind == True || first.kind == False || first.kind == None)) {
      fail(cover(first.span, token_->span), {"cannot assign to ", first.spelling()});
    }
    fail(cover(value->span, token_->span),
         {"expression cannot contain assignment, perhaps you meant \"==\"?"});
  }
  if (at(ColonEqual) && &first == &opener + 1) {
    hint_misplaced_assignment(first, value);
  }
  if (at_comprehension()) {
    bool is_first = &first == &opener + 1;
    if (is_first && !allow_generator) {
      mismatch();
    }
    KrAstListComp fields = {value, comprehension_clauses()};
    if (!is_first || at(Comma)) {
      fail(cover(value->span, last_clause_span(fields.generators)), {kBareGenerator});
    }
    // It shares the parentheses of the call.
    value = make<Expr>(KR_AST_GENERATOR_EXP, cover(opener.span, token_->span));
    value->generator_exp = fields;
  }
  if (call.keywords.count > 0) {
    reject_late_positional(call);
  }
  arena_.append(call.args, value);
}

// The blame falls on what ends the arguments.
void Parser::reject_late_positional(const KrAstCall& call) {
  if (!hints_) {
    mismatch();
  }
  while (accept(Comma) && (at_expression() || at(Star) || at(DoubleStar))) {
    if (at(Name) && peek().kind == Equal) {
      keyword_argument();
    } else if (at(DoubleStar)) {
      unpacked_keywords();
    } else if (at(Star)) {
      unpacked_argument();
    } else {
      walrus_or_expression();
    }
  }
  fail_furthest(
      {"positional argument follows keyword argument", unpacks_keywords(call) ? " unpacking" : ""});
}

Expr* Parser::unpacked_argument() {
  const Token& star = *token_;
  Expr* result = nullptr;
  if (!optional_part([&] { result = starred(&Parser::expression); })) {
    if (!hints_) {
      mismatch();
    }
    fail_furthest({"Invalid star expression"});
  }
  if (at(Equal)) {
    hint_assigned_unpacking(star, "iterable");
  }
  return result;
}

KrAstKeyword* Parser::keyword_argument() {
  const Token& first = *token_;
  auto* result = arena_.make<KrAstKeyword>();
  result->arg = identifier();
  KrSpan introduction = cover(first.span, advance().span);
  if (hints_ && (at(Comma) || at(RightParen))) {
    fail(introduction, {"expected argument value expression"});
  }
  result->value = expression();
  if (hints_ && at_comprehension()) {
    comprehension_clauses();
    fail(introduction, {"invalid syntax. Maybe you meant '==' or ':=' instead of '='?"});
  }
  result->span = span_from(first);
  return result;
}

KrAstKeyword* Parser::unpacked_keywords() {
  const Token& stars = advance();
  auto* result = arena_.make<KrAstKeyword>();
  result->value = expression();
  if (at(Equal)) {
    hint_assigned_unpacking(stars, "keyword");
  }
  result->span = span_from(stars);
  return result;
}

}  // namespace krait::parser
