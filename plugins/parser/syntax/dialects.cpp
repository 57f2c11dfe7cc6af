// What only tools ask of the parser: type comments, signatures of functions as those comments write
// them, and the grammar of an older Python.
#include "syntax/parser.h"

namespace krait::parser {

void Parser::require_version(int32_t minor, std::string_view subject) {
  if (feature_version_ != 0 && feature_version_ < minor) {
    fail({subject, " only supported in Python 3.", std::to_string(minor), " and greater"});
  }
}

KrText Parser::type_comment() {
  return at(TypeComment) ? text(advance().spelling()) : KrText{};
}

// It follows the colon, or has the next line to itself.
KrText Parser::function_type_comment() {
  KrText first = type_comment();
  if (!at(Newline) || peek().kind != TypeComment || token_[2].kind != Newline ||
      token_[3].kind != Indent) {
    return first;
  }
  if (first.data != nullptr) {
    token_ += 3;
    fail({"Cannot have two type comments on def"});
  }
  advance();
  return type_comment();
}

KrAstTypeIgnoreList Parser::type_ignores() {
  KrAstTypeIgnoreList list = {};
  for (const KrAstTypeIgnoreFields& fields : tokenizer_.type_ignores()) {
    auto* ignore = arena_.make<KrAstTypeIgnore>();
    ignore->kind = KR_AST_TYPE_IGNORE;
    ignore->type_ignore = fields;
    arena_.append(list, ignore);
  }
  return list;
}

// (int, *str, **float) -> None
KrAstFunctionType Parser::function_type() {
  KrAstFunctionType fields = {};
  expect(LeftParen);
  if (!at(RightParen)) {
    int stars = 0;  // of the previous type; plain ones come first, then one of each other kind
    do {
      int own = at(DoubleStar) ? 2 : at(Star) ? 1 : 0;
      if (stars != 0 && own <= stars) {
        mismatch();
      }
      stars = own;
      token_ += own != 0 ? 1 : 0;
      arena_.append(fields.argtypes, expression());
    } while (accept(Comma));
  }
  expect(RightParen);
  expect(Arrow);
  fields.returns = expression();
  return fields;
}

}  // namespace krait::parser
