// The parameters of a `def`, which `)` closes, and of a `lambda`, which `:` closes.
#include "syntax/parser.h"

namespace krait::parser {

KrAstArguments* Parser::parameters(TokenKind closer) {
  auto* all = arena_.make<KrAstArguments>();
  bool after_star = false;
  while (!at(closer)) {
    if (all->kwarg != nullptr) {
      if (!at(Name) && !at(Star) && !at(DoubleStar) && !at(Slash)) {
        mismatch();
      }
      KrSpan span = at(Name) ? parameter(closer, &Parser::expression)->span : token_->span;
      fail(span, {"arguments cannot follow var-keyword argument"});
    }
    KrAstArg* added = nullptr;
    if (at(Slash)) {
      positional_only_marker(*all, after_star);
    } else if (at(Star)) {
      star_parameter(*all, closer, after_star);
      added = all->vararg;
      after_star = true;
    } else if (at(DoubleStar)) {
      double_star_parameter(*all, closer);
      added = all->kwarg;
    } else if (at(LeftParen) && !after_star && all->defaults.count + all->posonlyargs.count == 0) {
      reject_parenthesized_parameters(closer);
    } else {
      added = named_parameter(*all, closer, after_star);
    }
    bool has_comma = accept(Comma);
    if (added != nullptr && closer == RightParen) {
      added->type_comment = type_comment();
    }
    if (!has_comma) {
      break;
    }
  }
  expect(closer);
  return all;
}

KrAstArg* Parser::named_parameter(KrAstArguments& all, TokenKind closer, bool keyword_only) {
  KrAstArg* added = parameter(closer, &Parser::expression);
  Expr* default_value = nullptr;
  if (accept(Equal)) {
    if (at(RightParen) || at(Comma)) {
      fail(previous().span, {"expected default value expression"});
    }
    default_value = expression();
  }
  if (keyword_only) {
    arena_.append(all.kwonlyargs, added);
    arena_.append(all.kw_defaults, default_value);
    return added;
  }
  arena_.append(all.args, added);
  if (default_value != nullptr) {
    arena_.append(all.defaults, default_value);
  } else if (all.defaults.count > 0 && (at(Comma) || at(closer))) {
    fail(added->span, {"parameter without a default follows parameter with a default"});
  }
  return added;
}

void Parser::positional_only_marker(KrAstArguments& all, bool after_star) {
  if (after_star) {
    fail({"/ must be ahead of *"});
  }
  if (all.posonlyargs.count > 0) {
    fail({"/ may appear only once"});
  }
  if (all.args.count == 0) {
    if (peek().kind != Comma) {
      mismatch();
    }
    fail({"at least one argument must precede /"});
  }
  advance();
  if (at(Star)) {
    fail({"expected comma between / and *"});
  }
  require_version(8, "Positional-only parameters are");
  std::swap(all.posonlyargs, all.args);
}

void Parser::star_parameter(KrAstArguments& all, TokenKind closer, bool after_star) {
  if (after_star) {
    if (peek().kind != Name && peek().kind != Comma) {
      mismatch();
    }
    fail({"* argument may appear only once"});
  }
  const Token& star = advance();
  if (at(closer) || (at(Comma) && (peek().kind == closer || peek().kind == DoubleStar))) {
    accept(Comma);
    fail(closer == Colon ? token_->span : star.span, {"named arguments must follow bare *"});
  }
  if (at(Comma) && peek().kind == TypeComment) {
    fail(peek().span, {"bare * has associated type comment"});
  }
  if (!at(Comma)) {
    all.vararg = parameter(closer, &Parser::star_expression);
    if (at(Equal)) {
      fail({"var-positional argument cannot have default value"});
    }
  }
}

void Parser::double_star_parameter(KrAstArguments& all, TokenKind closer) {
  advance();
  all.kwarg = parameter(closer, &Parser::expression);
  if (at(Equal)) {
    fail({"var-keyword argument cannot have default value"});
  }
}

KrAstArg* Parser::parameter(TokenKind closer, Rule annotation) {
  const Token& first = *token_;
  auto* result = arena_.make<KrAstArg>();
  result->arg = identifier();
  if (closer != Colon && accept(Colon)) {
    result->annotation = (this->*annotation)();
  }
  result->span = span_from(first);
  return result;
}

// Python 2 unpacked tuples in parameter lists.
void Parser::reject_parenthesized_parameters(TokenKind closer) {
  const Token& opener = advance();
  while (hints_ && at(Name)) {
    parameter(closer, &Parser::expression);
    if (!accept(Comma)) {
      break;
    }
  }
  if (&previous() != &opener && accept(RightParen)) {
    fail(span_from(opener), {closer == Colon ? "Lambda expression" : "Function",
                             " parameters cannot be parenthesized"});
  }
  token_ = &opener;
  mismatch();
}

}  // namespace krait::parser
