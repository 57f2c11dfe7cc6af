// Guesses at what a program that does not parse was meant to say.
#include <utility>

#include "syntax/parser.h"

namespace krait::parser {

namespace {

bool is_soft_keyword(const Token& token) {
  std::string_view word = token.spelling();
  return word == "_" || word == "case" || word == "match" || word == "type";
}

bool is_python2_statement(std::string_view name) {
  return name == "print" || name == "exec";
}

std::string_view describe_constant(KrConstantKind kind) {
  switch (kind) {
    case KR_CONSTANT_NONE:
      return "None";
    case KR_CONSTANT_TRUE:
      return "True";
    case KR_CONSTANT_FALSE:
      return "False";
    case KR_CONSTANT_ELLIPSIS:
      return "ellipsis";
    default:
      return "literal";
  }
}

}  // namespace

std::string_view describe(Host host, const Expr& expression) {
  constexpr std::pair<KrAstExprKind, std::string_view> kNouns[] = {
      {KR_AST_NAMED_EXPR, "named expression"},
      {KR_AST_LAMBDA, "lambda"},
      {KR_AST_IF_EXP, "conditional expression"},
      {KR_AST_DICT, "dict literal"},
      {KR_AST_SET, "set display"},
      {KR_AST_LIST_COMP, "list comprehension"},
      {KR_AST_SET_COMP, "set comprehension"},
      {KR_AST_DICT_COMP, "dict comprehension"},
      {KR_AST_GENERATOR_EXP, "generator expression"},
      {KR_AST_AWAIT, "await expression"},
      {KR_AST_YIELD, "yield expression"},
      {KR_AST_YIELD_FROM, "yield expression"},
      {KR_AST_COMPARE, "comparison"},
      {KR_AST_CALL, "function call"},
      {KR_AST_JOINED_STR, "f-string expression"},
      {KR_AST_TEMPLATE_STR, "t-string expression"},
      {KR_AST_ATTRIBUTE, "attribute"},
      {KR_AST_SUBSCRIPT, "subscript"},
      {KR_AST_STARRED, "starred"},
      {KR_AST_NAME, "name"},
      {KR_AST_LIST, "list"},
      {KR_AST_TUPLE, "tuple"},
  };
  if (expression.kind == KR_AST_CONSTANT) {
    return describe_constant(host.kind_of(expression.constant.value));
  }
  for (auto [kind, noun] : kNouns) {
    if (kind == expression.kind) {
      return noun;
    }
  }
  return "expression";
}

// Reads ahead by `rule`, as far as it fits. Null if nothing does.
Expr* Parser::probe(Rule rule) {
  if (!hints_) {
    return nullptr;
  }
  bool was_salvaging = std::exchange(salvaging_, true);
  Expr* found = nullptr;
  attempt([&] { found = (this->*rule)(); });
  salvaging_ = was_salvaging;
  furthest_ = std::max(furthest_, token_);
  return found;
}

// `left`, which starts at `first`, is followed by the start of another expression.
void Parser::hint_adjacent_expression(const Token& first, Expr* left) {
  const Token& second = *token_;
  if (at(Not)) {
    // It might have been `not in`.
    furthest_ = std::max(furthest_, &peek());
  }
  if (!hints_) {
    return;
  }
  bool is_one_token = &second == &first + 1;
  if (is_one_token && first.kind == String) {
    hint_stray_quotes();
  }
  bool is_excused = first.kind == Name && ((&first)[1].kind == String || is_soft_keyword(first));
  bool is_statement = left->kind == KR_AST_NAME && is_python2_statement(view(left->name.id));
  if (!is_excused && !is_statement) {
    Expr* right = probe(&Parser::expression);
    if (right != nullptr && previous().depth > 0) {
      fail(cover(left->span, right->span), {"invalid syntax. Perhaps you forgot a comma?"});
    }
    bool is_one_word = token_ == &second + 1;
    token_ = &second;
    if (!is_one_word) {
      return;
    }
  }
  // Were nested brackets each read again, the time would double with every level.
  if (is_one_token && first.kind == Name && !at(LeftParen) && &second > reread_) {
    reread_ = &second;
    hint_print_statement(first);
  }
}

// `"a "quoted" word"`
void Parser::hint_stray_quotes() {
  const Token& start = *token_;
  KrSpan span = kNoSpan;
  while (!at(String)) {
    Expr* word = probe(&Parser::expression);
    if (word == nullptr) {
      break;
    }
    span = span.line < 0 ? word->span : cover(span, word->span);
  }
  if (span.line >= 0 && at(String)) {
    fail(span, {"invalid syntax. Is this intended to be part of the string?"});
  }
  token_ = &start;
}

// `print x`. After any other name, what follows may still hold a mistake that has a hint.
void Parser::hint_print_statement(const Token& first) {
  const Token& second = *token_;
  std::string_view function = first.spelling();
  Expr* printed = nullptr;
  if (optional_part([&] { printed = star_expressions(); }) && is_python2_statement(function)) {
    fail(cover(first.span, printed->span),
         {"Missing parentheses in call to '", function, "'. Did you mean ", function, "(...)?"});
  }
  furthest_ = std::max(furthest_, token_);
  token_ = &second;
}

// `left`, which starts at `first`, is followed by `=` or `:=` where neither can be.
void Parser::hint_misplaced_assignment(const Token& first, Expr* left) {
  if (!hints_) {
    return;
  }
  const Token& symbol = advance();
  if (symbol.kind == ColonEqual) {
    bool is_bare_walrus = left->kind == KR_AST_NAMED_EXPR && first.kind == Name;
    if (!is_bare_walrus && probe(&Parser::expression) != nullptr) {
      fail(left->span, {"cannot use assignment expressions with ", describe(host_, *left)});
    }
    token_ = &symbol;
    return;
  }

  Expr* right = probe(&Parser::bitwise_or);
  if (right != nullptr && !at(Equal) && !at(ColonEqual)) {
    if (&first + 1 == &symbol && first.kind == Name) {
      fail(cover(left->span, right->span),
           {"invalid syntax. Maybe you meant '==' or ':=' instead of '='?"});
    }
    token_ = &first;
    Expr* head = probe(&Parser::atom);
    bool starts_with_display = head != nullptr &&
                               (head->kind == KR_AST_LIST || head->kind == KR_AST_TUPLE ||
                                head->kind == KR_AST_GENERATOR_EXP) &&
                               head->span.line == first.span.line &&
                               head->span.column == first.span.column;
    bool starts_with_singleton = first.kind == True || first.kind == False || first.kind == None;
    token_ = &first;
    if (!starts_with_display && !starts_with_singleton && probe(&Parser::bitwise_or) != nullptr &&
        token_ == &symbol) {
      fail(left->span, {"cannot assign to ", describe(host_, *left),
                        " here. Maybe you meant '==' instead of '='?"});
    }
  }
  token_ = &symbol;
}

// `f(*a=b)`
void Parser::hint_assigned_unpacking(const Token& first, std::string_view noun) {
  const Token& symbol = advance();
  if (Expr* value = probe(&Parser::expression)) {
    fail(cover(first.span, value->span), {"cannot assign to ", noun, " argument unpacking"});
  }
  token_ = &symbol;
}

// `pass if x else y`
void Parser::hint_statement_in_conditional() {
  const Token& keyword = advance();
  if (hints_ && attempt([&] {
        expect(If);
        disjunction();
        expect(Else);
        simple_statement();
      })) {
    fail(keyword.span, {"expected expression before 'if', but statement is given"});
  }
  token_ = &keyword;
}

// `1 + not x`
void Parser::hint_misplaced_not() {
  const Token& keyword = *token_;
  if (Expr* inversion = probe(&Parser::inversion)) {
    fail(inversion->span, {"'not' after an operator must be parenthesized"});
  }
  token_ = &keyword;
}

// What follows an `as` is not the plain name that it must be.
void Parser::hint_alias_target(std::string_view before, std::string_view after) {
  const Token& start = *token_;
  Expr* target = nullptr;
  if (hints_ && optional_part([&] { target = expression(); }) && (!after.empty() || at(Colon))) {
    fail(target->span, {before, describe(host_, *target), after});
  }
  token_ = &start;
}

}  // namespace krait::parser
