// Small questions about the tree that several areas ask.
#pragma once

#include <algorithm>

#include "generator.h"

namespace krait::codegen {

inline bool is_starred(Expr expression) {
  return expression->kind == KR_AST_STARRED;
}

inline bool has_starred(Exprs expressions) {
  return std::any_of(expressions.begin(), expressions.end(), is_starred);
}

inline bool is_name(Expr expression, Name name) {
  return expression->kind == KR_AST_NAME && view(expression->name.id) == name;
}

inline bool is_constant(Expr expression) {
  return expression->kind == KR_AST_CONSTANT || is_name(expression, "__debug__");
}

// `_`, which matches anything and binds nothing.
inline bool is_wildcard(Pattern pattern) {
  return pattern->kind == KR_AST_MATCH_AS && pattern->match_as.name.data == nullptr;
}

inline int binary_operator(KrAstOperator operation) {
  constexpr KrBinaryOperator kOperators[] = {
      KR_ADD,       KR_SUBTRACT, KR_MULTIPLY,    KR_MATRIX_MULTIPLY, KR_TRUE_DIVIDE,
      KR_REMAINDER, KR_POWER,    KR_LEFT_SHIFT,  KR_RIGHT_SHIFT,     KR_OR,
      KR_XOR,       KR_AND,      KR_FLOOR_DIVIDE};
  return kOperators[operation - KR_AST_ADD];
}

// In a chain of attributes over several lines, a traceback should show the line of the name.
inline KrSpan start_at_name(KrSpan span, Expr attribute) {
  if (span.line == attribute->span.end_line) {
    return span;
  }
  Name name = view(attribute->attribute.attr);
  auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  auto length = static_cast<int>(std::count_if(name.begin(), name.end(), starts_character));
  span.line = attribute->span.end_line;
  span.end_line = std::max(span.line, span.end_line);
  if (length > attribute->span.end_column) {
    return {span.line, -1, span.end_line, -1};
  }
  span.column = attribute->span.end_column - length;
  if (span.line == span.end_line) {
    span.end_column = std::max(span.column, span.end_column);
  }
  return span;
}

}  // namespace krait::codegen
