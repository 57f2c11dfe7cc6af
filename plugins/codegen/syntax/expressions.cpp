// The choice among expressions, and operators, attributes and subscripts.
#include "syntax/nodes.h"
#include "syntax/percent_format.h"

namespace krait::codegen {
namespace {

bool is_constant_slice(const KrAstSlice& slice) {
  auto is_fixed = [](Expr part) { return part == nullptr || is_constant(part); };
  return is_fixed(slice.lower) && is_fixed(slice.upper) && is_fixed(slice.step);
}

}  // namespace

// `expression` is missing, which means None, or satisfies `is_constant`.
KrConstant Generator::constant_value(Expr expression) const {
  if (expression == nullptr) {
    return none_;
  }
  return expression->kind == KR_AST_CONSTANT ? expression->constant.value
                                             : host_.boolean(options_.optimize == 0);
}

void Generator::compile(Exprs expressions) {
  for (Expr expression : expressions) {
    compile(expression);
  }
}

void Generator::compile(Expr expression) {
  host_.check_stack();
  KrSpan at = expression->span;
  switch (expression->kind) {
    case KR_AST_NAME:
      if (is_constant(expression)) {
        return load(at, constant_value(expression));
      }
      return compile_name(at, view(expression->name.id), expression->name.ctx);
    case KR_AST_CONSTANT:
      return load(at, expression->constant.value);
    case KR_AST_ATTRIBUTE:
      return compile_attribute(expression);
    case KR_AST_SUBSCRIPT:
      return compile_subscript(expression);
    case KR_AST_SLICE:
      return compile_slice(expression);
    case KR_AST_CALL:
      return compile_call(expression);
    case KR_AST_NAMED_EXPR:
      compile(expression->named_expr.value);
      emit(at, KR_COPY, 1);
      return compile(expression->named_expr.target);
    case KR_AST_BOOL_OP:
      return compile_boolean(expression);
    case KR_AST_BIN_OP:
      return compile_operator_chain(expression);
    case KR_AST_UNARY_OP:
      return compile_unary(expression);
    case KR_AST_COMPARE:
      return compile_comparison(expression);
    case KR_AST_IF_EXP:
      return compile_conditional(expression);
    case KR_AST_LAMBDA:
      return compile_lambda(expression);
    case KR_AST_DICT:
      return compile_dict(expression);
    case KR_AST_SET:
      return build_sequence(at, KR_AST_SET, each(expression->set.elts));
    case KR_AST_LIST:
    case KR_AST_TUPLE:
      return compile_sequence(expression);
    case KR_AST_LIST_COMP:
    case KR_AST_SET_COMP:
    case KR_AST_DICT_COMP:
    case KR_AST_GENERATOR_EXP:
      return compile_comprehension(expression);
    case KR_AST_AWAIT:
      compile(expression->await.value);
      return emit_await(at, kAwaitedValue);
    case KR_AST_YIELD:
    case KR_AST_YIELD_FROM:
      return compile_yield(expression);
    case KR_AST_JOINED_STR:
      return compile_joined_string(at, each(expression->joined_str.values));
    case KR_AST_FORMATTED_VALUE:
      return compile_formatted_value(expression);
    case KR_AST_TEMPLATE_STR:
      return compile_template(expression);
    case KR_AST_INTERPOLATION:
      return compile_interpolation(expression);
    case KR_AST_STARRED:
      host_.syntax_error(at, {expression->starred.ctx == KR_AST_STORE
                                  ? "starred assignment target must be in a list or tuple"
                                  : "can't use starred expression here"});
  }
}

// `a + b + ...` leans left, and may be longer than the native stack is deep.
void Generator::compile_operator_chain(Expr expression) {
  size_t base = pending_operations_.size();
  while (expression->kind == KR_AST_BIN_OP) {
    if (Expr formatted = rewrite_percent_format(host_, expression)) {
      expression = formatted;
    } else {
      pending_operations_.push_back(expression);
      expression = expression->bin_op.left;
    }
  }
  compile(expression);
  while (pending_operations_.size() > base) {
    Expr operation = pending_operations_.back();
    pending_operations_.pop_back();
    compile(operation->bin_op.right);
    emit(operation->span, KR_BINARY_OP, binary_operator(operation->bin_op.op));
  }
}

void Generator::compile_unary(Expr expression) {
  KrSpan at = expression->span;
  compile(expression->unary_op.operand);
  switch (expression->unary_op.op) {
    case KR_AST_INVERT:
      return emit(at, KR_UNARY_INVERT);
    case KR_AST_NOT:
      emit(at, KR_TO_BOOL);
      return emit(at, KR_UNARY_NOT);
    case KR_AST_UADD:
      return emit_intrinsic(at, KR_INTRINSIC_UNARY_POSITIVE);
    case KR_AST_USUB:
      return emit(at, KR_UNARY_NEGATIVE);
  }
}

void Generator::compile_attribute(Expr expression) {
  const KrAstAttribute& attribute = expression->attribute;
  if (attribute.ctx == KR_AST_LOAD && compile_super_attribute(expression, false)) {
    return;
  }
  if (attribute.ctx == KR_AST_STORE && is_name(attribute.value, "self")) {
    Unit* owner = unit_->parent;
    while (owner != nullptr && !owner->is_class()) {
      owner = owner->parent;
    }
    if (owner != nullptr) {
      owner->static_attributes.add(view(attribute.attr));
    }
  }
  compile(attribute.value);
  KrSpan at = start_at_name(expression->span, expression);
  int name = name_number(view(attribute.attr));
  if (attribute.ctx == KR_AST_LOAD) {
    emit(at, KR_LOAD_ATTR, name << 1);
  } else {
    emit(at, attribute.ctx == KR_AST_STORE ? KR_STORE_ATTR : KR_DELETE_ATTR, name);
  }
}

// Such a slice is never built: its bounds go straight to the instruction.
bool Generator::is_two_part_slice(Expr slice) const {
  return slice->kind == KR_AST_SLICE && slice->slice.step == nullptr &&
         !is_constant_slice(slice->slice);
}

void Generator::compile_subscript(Expr expression) {
  const KrAstSubscript& subscript = expression->subscript;
  KrSpan at = expression->span;
  bool is_load = subscript.ctx == KR_AST_LOAD;
  if (is_load) {
    check_subscript(subscript.value, subscript.slice);
  }
  compile(subscript.value);
  if (subscript.ctx != KR_AST_DEL && is_two_part_slice(subscript.slice)) {
    compile_slice_bounds(subscript.slice);
    return emit(at, is_load ? KR_BINARY_SLICE : KR_STORE_SLICE);
  }
  compile(subscript.slice);
  if (is_load) {
    emit(at, KR_BINARY_OP, KR_SUBSCRIPT);
  } else {
    emit(at, subscript.ctx == KR_AST_STORE ? KR_STORE_SUBSCR : KR_DELETE_SUBSCR);
  }
}

void Generator::compile_slice_bounds(Expr slice) {
  for (Expr bound : {slice->slice.lower, slice->slice.upper}) {
    bound == nullptr ? load_none(slice->span) : compile(bound);
  }
}

void Generator::compile_slice(Expr slice) {
  const KrAstSlice& parts = slice->slice;
  if (is_constant_slice(parts)) {
    KrConstant items[] = {constant_value(parts.lower), constant_value(parts.upper),
                          constant_value(parts.step)};
    return load(slice->span, host_.collection(KR_CONSTANT_SLICE, items));
  }
  compile_slice_bounds(slice);
  if (parts.step != nullptr) {
    compile(parts.step);
  }
  emit(slice->span, KR_BUILD_SLICE, parts.step == nullptr ? 2 : 3);
}

}  // namespace krait::codegen
