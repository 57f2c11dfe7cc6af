#include "collector.h"

namespace krait::symtable {

// A missing expression is allowed.
void Collector::visit(const KrAstExpr* expression) {
  if (expression == nullptr) {
    return;
  }
  host_.check_stack();
  switch (expression->kind) {
    case KR_AST_NAME:
      return visit_name(*expression);
    case KR_AST_CONSTANT:
      return;
    case KR_AST_ATTRIBUTE:
      check_target(view(expression->attribute.attr), expression->attribute.ctx, expression->span);
      return visit(expression->attribute.value);
    case KR_AST_CALL:
      visit(expression->call.func);
      visit_all(expression->call.args);
      return visit_all(expression->call.keywords);
    case KR_AST_BOOL_OP:
      return visit_all(expression->bool_op.values);
    case KR_AST_NAMED_EXPR:
      return visit_named_expression(*expression);
    case KR_AST_BIN_OP:
      return visit_operator_chain(expression);
    case KR_AST_UNARY_OP:
      return visit(expression->unary_op.operand);
    case KR_AST_LAMBDA:
      return visit_lambda(*expression);
    case KR_AST_IF_EXP:
      visit(expression->if_exp.test);
      visit(expression->if_exp.body);
      return visit(expression->if_exp.orelse);
    case KR_AST_DICT:
      visit_all(expression->dict.keys);
      return visit_all(expression->dict.values);
    case KR_AST_SET:
      return visit_all(expression->set.elts);
    case KR_AST_LIST:
    case KR_AST_TUPLE:
      return visit_all(expression->list.elts);
    case KR_AST_LIST_COMP:
      return visit_comprehension(*expression, "listcomp", "list comprehension");
    case KR_AST_SET_COMP:
      return visit_comprehension(*expression, "setcomp", "set comprehension");
    case KR_AST_DICT_COMP:
      return visit_comprehension(*expression, "dictcomp", "dict comprehension");
    case KR_AST_GENERATOR_EXP:
      return visit_comprehension(*expression, "genexpr", "generator expression");
    case KR_AST_AWAIT:
      return visit_await(*expression);
    case KR_AST_YIELD:
    case KR_AST_YIELD_FROM:
      return visit_yield(*expression);
    case KR_AST_COMPARE:
      visit(expression->compare.left);
      return visit_all(expression->compare.comparators);
    case KR_AST_FORMATTED_VALUE:
      visit(expression->formatted_value.value);
      return visit(expression->formatted_value.format_spec);
    case KR_AST_INTERPOLATION:
      visit(expression->interpolation.value);
      return visit(expression->interpolation.format_spec);
    case KR_AST_JOINED_STR:
    case KR_AST_TEMPLATE_STR:
      return visit_all(expression->joined_str.values);
    case KR_AST_SUBSCRIPT:
      visit(expression->subscript.value);
      return visit(expression->subscript.slice);
    case KR_AST_STARRED:
      return visit(expression->starred.value);
    case KR_AST_SLICE:
      visit(expression->slice.lower);
      visit(expression->slice.upper);
      return visit(expression->slice.step);
  }
}

void Collector::visit(const KrAstKeyword* keyword) {
  check_target(view(keyword->arg), KR_AST_STORE, keyword->span);
  visit(keyword->value);
}

// `a + b + ...` leans left, and may be longer than the native stack is deep.
void Collector::visit_operator_chain(const KrAstExpr* expression) {
  size_t base = pending_operands_.size();
  for (; expression->kind == KR_AST_BIN_OP; expression = expression->bin_op.left) {
    pending_operands_.push_back(expression->bin_op.right);
  }
  visit(expression);
  while (pending_operands_.size() > base) {
    const KrAstExpr* operand = pending_operands_.back();
    pending_operands_.pop_back();
    visit(operand);
  }
}

void Collector::visit_name(const KrAstExpr& expression) {
  if (current_->in_unevaluated_annotation) {
    return;
  }
  Name name = view(expression.name.id);
  if (expression.name.ctx != KR_AST_LOAD) {
    check_target(name, expression.name.ctx, expression.span);
    record(name, KR_DEF_LOCAL, expression.span);
    return;
  }
  record(name, KR_USE, expression.span);
  // `super()` finds its class in a cell.
  if (name == "super" && current_->is_function_like()) {
    record("__class__", KR_USE, expression.span);
  }
}

void Collector::forbid_in_lazy_scope(std::string_view what, KrSpan span) const {
  if (current_->kind == KR_SCOPE_ANNOTATIONS) {
    host_.syntax_error(span, {what, " cannot be used within an annotation"});
  }
  if (current_->is_function_like() && current_->kind != KR_SCOPE_FUNCTION) {
    host_.syntax_error(span, {what, " cannot be used within ", current_->description});
  }
}

void Collector::visit_named_expression(const KrAstExpr& expression) {
  const KrAstExpr* target = expression.named_expr.target;
  if (target->kind != KR_AST_NAME) {
    host_.fail(KR_INVALID_TREE, "NamedExpr target must be a Name", expression.span);
  }
  forbid_in_lazy_scope("named expression", expression.span);
  if (current_->iterable_depth > 0) {
    host_.syntax_error(
        expression.span,
        {"assignment expression cannot be used in a comprehension iterable expression"});
  }
  if (current_->has(KR_SCOPE_IS_COMPREHENSION)) {
    bind_outside_comprehension(*target);
  }
  visit(expression.named_expr.value);
  visit(target);
}

// `:=` in a comprehension binds in the nearest scope that is none.
void Collector::bind_outside_comprehension(const KrAstExpr& target) {
  Name name = view(target.name.id);
  Name key = mangled(name);
  Block* owner = current_;
  for (; owner->has(KR_SCOPE_IS_COMPREHENSION) || owner->kind == KR_SCOPE_ANNOTATIONS;
       owner = owner->parent) {
    uint32_t flags = owner->flags_of(key);
    if ((flags & KR_DEF_COMP_ITER) != 0 && (flags & KR_DEF_LOCAL) != 0) {
      host_.syntax_error(
          target.span,
          {"assignment expression cannot rebind comprehension iteration variable '", name, "'"});
    }
  }

  if (owner->kind != KR_SCOPE_FUNCTION && owner->kind != KR_SCOPE_MODULE) {
    std::string_view place = "in a class body";
    if (owner->kind == KR_SCOPE_TYPE_PARAMETERS) {
      place = "within the definition of a generic";
    } else if (owner->kind == KR_SCOPE_TYPE_ALIAS) {
      place = "in a type alias";
    } else if (owner->kind == KR_SCOPE_TYPE_VARIABLE) {
      place = "in a TypeVar bound";
    }
    host_.syntax_error(target.span,
                       {"assignment expression within a comprehension cannot be used ", place});
  }
  bool is_module = owner->kind == KR_SCOPE_MODULE;
  bool is_global = is_module || (owner->flags_of(key) & KR_DEF_GLOBAL) != 0;
  record(name, is_global ? KR_DEF_GLOBAL : KR_DEF_NONLOCAL, target.span);
  current_->declarations.emplace(key, target.span);
  record_in(*owner, name, is_module ? KR_DEF_GLOBAL : KR_DEF_LOCAL, target.span);
}

void Collector::visit_yield(const KrAstExpr& expression) {
  forbid_in_lazy_scope("yield expression", expression.span);
  visit(expression.kind == KR_AST_YIELD ? expression.yield.value : expression.yield_from.value);
  current_->traits |= KR_SCOPE_IS_GENERATOR;
  if (current_->has(KR_SCOPE_IS_COMPREHENSION)) {
    host_.syntax_error(expression.span, {"'yield' inside ", current_->description});
  }
}

void Collector::visit_await(const KrAstExpr& expression) {
  forbid_in_lazy_scope("await expression", expression.span);
  if (!allows_top_level_await()) {
    if (!current_->is_function_like()) {
      host_.syntax_error(expression.span, {"'await' outside function"});
    }
    if (!current_->is_async_function() && !current_->has(KR_SCOPE_IS_COMPREHENSION)) {
      host_.syntax_error(expression.span, {"'await' outside async function"});
    }
  }
  visit(expression.await.value);
  current_->traits |= KR_SCOPE_IS_COROUTINE;
}

void Collector::visit_iterable(const KrAstExpr* iterable) {
  ++current_->iterable_depth;
  visit(iterable);
  --current_->iterable_depth;
}

void Collector::visit_comprehension(const KrAstExpr& expression, Name name,
                                    std::string_view description) {
  bool is_dict = expression.kind == KR_AST_DICT_COMP;
  auto clauses = each(is_dict ? expression.dict_comp.generators : expression.list_comp.generators);
  if (clauses.empty()) {
    host_.fail(KR_INVALID_TREE, "comprehension with no generators", expression.span);
  }

  // The first iterable is evaluated outside, and passed in.
  visit_iterable(clauses.front()->iter);
  Block& block = enter(KR_SCOPE_FUNCTION, name, &expression, expression.span);
  block.traits |= KR_SCOPE_IS_COMPREHENSION;
  block.description = description;
  record(".0", KR_DEF_PARAM, expression.span);
  for (const KrAstComprehension* clause : clauses) {
    block.in_iteration_target = true;
    visit(clause->target);
    block.in_iteration_target = false;
    if (clause != clauses.front()) {
      visit_iterable(clause->iter);
    }
    visit_all(clause->ifs);
    if (clause->is_async != 0) {
      block.traits |= KR_SCOPE_IS_COROUTINE;
    }
  }
  visit(is_dict ? expression.dict_comp.value : expression.list_comp.elt);
  visit(is_dict ? expression.dict_comp.key : nullptr);
  leave();

  if (expression.kind == KR_AST_GENERATOR_EXP) {
    block.traits |= KR_SCOPE_IS_GENERATOR;
  } else if (block.has(KR_SCOPE_IS_COROUTINE)) {
    if (!current_->is_async_function() && !current_->has(KR_SCOPE_IS_COMPREHENSION) &&
        !allows_top_level_await()) {
      host_.syntax_error(expression.span,
                         {"asynchronous comprehension outside of an asynchronous function"});
    }
    current_->traits |= KR_SCOPE_IS_COROUTINE;
  }
}

}  // namespace krait::symtable
