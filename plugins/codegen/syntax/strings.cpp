// F-strings and t-strings.
#include "generator.h"

namespace krait::codegen {

// CONVERT_VALUE's argument for the letter after `!`, or zero if there is none.
int Generator::conversion_number(int conversion, KrSpan at) const {
  switch (conversion) {
    case -1:
      return 0;
    case 's':
      return 1;
    case 'r':
      return 2;
    case 'a':
      return 3;
    default:
      host_.fail(KR_INVALID_TREE, "Unrecognized conversion character", at);
  }
}

void Generator::compile_joined_string(KrSpan at, Exprs parts) {
  if (parts.size() > kStackItemLimit) {
    load_str(at, "");
    emit(at, KR_LOAD_ATTR, name_number("join") << 1 | 1);
    build_sequence(at, KR_AST_LIST, parts);
    return emit(at, KR_CALL, 1);
  }
  compile(parts);
  if (parts.empty()) {
    load_str(at, "");
  } else if (parts.size() > 1) {
    emit_count(at, KR_BUILD_STRING, parts.size());
  }
}

void Generator::compile_formatted_value(Expr expression) {
  const KrAstFormattedValue& field = expression->formatted_value;
  KrSpan at = expression->span;
  compile(field.value);
  if (int conversion = conversion_number(field.conversion, at)) {
    emit(at, KR_CONVERT_VALUE, conversion);
  }
  if (field.format_spec == nullptr) {
    return emit(at, KR_FORMAT_SIMPLE);
  }
  compile(field.format_spec);
  emit(at, KR_FORMAT_WITH_SPEC);
}

// A template has a string, if only an empty one, on both sides of each interpolation.
void Generator::compile_template(Expr expression) {
  Exprs parts = each(expression->template_str.values);
  KrSpan at = expression->span;
  int string_count = 0;
  int interpolation_count = 0;
  auto fill_gap = [&] {
    if (string_count <= interpolation_count) {
      load_str(at, "");
      ++string_count;
    }
  };
  for (Expr part : parts) {
    if (part->kind == KR_AST_INTERPOLATION) {
      fill_gap();
      ++interpolation_count;
    } else {
      compile(part);
      ++string_count;
    }
  }
  fill_gap();
  emit(at, KR_BUILD_TUPLE, string_count);

  for (Expr part : parts) {
    if (part->kind == KR_AST_INTERPOLATION) {
      compile(part);
    }
  }
  emit(at, KR_BUILD_TUPLE, interpolation_count);
  emit(at, KR_BUILD_TEMPLATE);
}

void Generator::compile_interpolation(Expr expression) {
  const KrAstInterpolation& field = expression->interpolation;
  KrSpan at = expression->span;
  compile(field.value);
  load(at, field.str);
  int value_count = 2;
  if (field.format_spec != nullptr) {
    compile(field.format_spec);
    ++value_count;
  }
  emit(at, KR_BUILD_INTERPOLATION, conversion_number(field.conversion, at) << 2 | value_count);
}

}  // namespace krait::codegen
