// `import` and `from ... import`.
#include "compiler_support/future.h"
#include "syntax/parser.h"

namespace krait::parser {

Stmt* Parser::import_statement() {
  const Token& first = advance();
  require_imported_names();
  KrAstAliasList names = {};
  do {
    arena_.append(names, alias(true));
  } while (accept(Comma));
  if (at(From) && peek().kind == Name) {
    advance();
    dotted_name();
    fail(span_from(first), {"Did you mean to use 'from ... import ...' instead?"});
  }
  Stmt* result = node(KR_AST_IMPORT, first);
  result->import_.names = names;
  return result;
}

Stmt* Parser::from_import_statement() {
  const Token& first = advance();
  KrAstImportFrom fields = {};
  while (at(Dot) || at(Ellipsis)) {
    fields.level += advance().size;
  }
  if (fields.level == 0 || !at(Import)) {
    fields.module = dotted_name();
  }
  expect(Import);
  fields.names = imported_names();
  Stmt* result = node(KR_AST_IMPORT_FROM, first);
  result->import_from = fields;

  // The one future feature that changes the grammar.
  if (is_future_import(*result)) {
    for (const KrAstAlias* feature : each(fields.names)) {
      if (view(feature->name) == "barry_as_FLUFL") {
        flags_ |= KR_CODE_FUTURE_BARRY_AS_BDFL;
      }
    }
  }
  return result;
}

void Parser::require_imported_names() {
  if (at(Newline)) {
    fail(span_into(*token_, *token_), {"Expected one or more names after 'import'"});
  }
}

KrAstAliasList Parser::imported_names() {
  KrAstAliasList names = {};
  require_imported_names();
  if (accept(Star)) {
    auto* everything = arena_.make<KrAstAlias>();
    *everything = {.span = previous().span, .name = text(previous().spelling())};
    arena_.append(names, everything);
    return names;
  }
  bool in_parentheses = accept(LeftParen);
  do {
    arena_.append(names, alias(false));
  } while (accept(Comma) && !at(in_parentheses ? RightParen : Newline));
  if (in_parentheses) {
    expect(RightParen);
  } else if (previous().kind == Comma) {
    fail({"trailing comma not allowed without surrounding parentheses"});
  }
  return names;
}

KrAstAlias* Parser::alias(bool is_dotted) {
  const Token& first = *token_;
  auto* result = arena_.make<KrAstAlias>();
  result->name = is_dotted ? dotted_name() : identifier();
  if (accept(As)) {
    TokenKind after = peek().kind;
    if (!at(Name) ||
        (after != Comma && after != RightParen && after != Semicolon && after != Newline)) {
      hint_alias_target("cannot use ", " as import target");
    }
    result->asname = identifier();
  }
  result->span = span_from(first);
  return result;
}

KrText Parser::dotted_name() {
  KrText head = identifier();
  if (!at(Dot)) {
    return head;
  }
  std::string joined(view(head));
  while (accept(Dot)) {
    joined += '.';
    joined += view(identifier());
  }
  return text(host_.keep(joined));
}

}  // namespace krait::parser
