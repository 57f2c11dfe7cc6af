// Functions, classes and type aliases, with the hidden scopes of their annotations and generics.
#include "collector.h"

namespace krait::symtable {

void Collector::visit_function(const KrAstStmt& statement) {
  const KrAstFunctionDef& function = statement.function_def;
  const KrAstArguments& arguments = *function.args;
  Name name = view(function.name);
  Block* outer = current_;
  record(name, KR_DEF_LOCAL, statement.span);
  visit_all(arguments.defaults);
  visit_all(arguments.kw_defaults);
  visit_all(function.decorator_list);

  if (function.type_params.count != 0) {
    // Defaults are evaluated outside the scope of the type parameters, and passed in.
    enter_type_parameters(statement, name);
    record(".defaults", KR_DEF_PARAM, statement.span);
    auto defaults = each(arguments.kw_defaults);
    if (std::any_of(defaults.begin(), defaults.end(), [](auto* value) { return value; })) {
      record(".kwdefaults", KR_DEF_PARAM, statement.span);
    }
    visit_all(function.type_params);
  }
  visit_signature_annotations(statement);

  Block& block = enter(KR_SCOPE_FUNCTION, name, &statement, statement.span);
  if (statement.kind == KR_AST_ASYNC_FUNCTION_DEF) {
    block.traits |= KR_SCOPE_IS_COROUTINE;
  }
  visit_parameters(arguments);
  visit_all(function.body);
  current_ = outer;
}

void Collector::visit_lambda(const KrAstExpr& expression) {
  const KrAstArguments& arguments = *expression.lambda.args;
  visit_all(arguments.defaults);
  visit_all(arguments.kw_defaults);
  enter(KR_SCOPE_FUNCTION, "lambda", &expression, expression.span);
  visit_parameters(arguments);
  visit(expression.lambda.body);
  leave();
}

void Collector::visit_parameters(const KrAstArguments& arguments) {
  for (const KrAstArgList& list : {arguments.posonlyargs, arguments.args, arguments.kwonlyargs}) {
    for (const KrAstArg* parameter : each(list)) {
      record(view(parameter->arg), KR_DEF_PARAM, parameter->span);
    }
  }
  if (arguments.vararg != nullptr) {
    record(view(arguments.vararg->arg), KR_DEF_PARAM, arguments.vararg->span);
    current_->traits |= KR_SCOPE_HAS_VARARGS;
  }
  if (arguments.kwarg != nullptr) {
    record(view(arguments.kwarg->arg), KR_DEF_PARAM, arguments.kwarg->span);
    current_->traits |= KR_SCOPE_HAS_VARKEYWORDS;
  }
}

void Collector::visit_signature_annotations(const KrAstStmt& statement) {
  const KrAstArguments& arguments = *statement.function_def.args;
  bool is_in_class = current_->kind == KR_SCOPE_CLASS || current_->has(KR_SCOPE_SEES_CLASS);
  Block& block = enter(KR_SCOPE_ANNOTATIONS, "__annotate__", &arguments, statement.span);
  if (is_in_class) {
    let_see_class(statement.span);
  }

  auto visit_annotation = [&](const KrAstExpr* annotation) {
    if (annotation != nullptr) {
      block.traits |= KR_SCOPE_HAS_ANNOTATIONS;
      visit(annotation);
    }
  };
  for (const KrAstArgList& list : {arguments.posonlyargs, arguments.args}) {
    for (const KrAstArg* parameter : each(list)) {
      visit_annotation(parameter->annotation);
    }
  }
  for (const KrAstArg* parameter : {arguments.vararg, arguments.kwarg}) {
    visit_annotation(parameter == nullptr ? nullptr : parameter->annotation);
  }
  for (const KrAstArg* parameter : each(arguments.kwonlyargs)) {
    visit_annotation(parameter->annotation);
  }
  visit_annotation(statement.function_def.returns);
  leave();
}

void Collector::visit_variable_annotation(const KrAstExpr* annotation) {
  Block& owner = *current_;
  // A module may be left half run, so each of its annotations is conditional.
  if (owner.kind == KR_SCOPE_MODULE || (owner.kind == KR_SCOPE_CLASS && owner.in_conditional)) {
    owner.traits |= KR_SCOPE_HAS_CONDITIONAL_ANNOTATIONS;
    record("__conditional_annotations__", KR_USE, annotation->span);
  }
  if (owner.annotations == nullptr) {
    owner.annotations = &enter(KR_SCOPE_ANNOTATIONS, "__annotate__", owner.node, annotation->span);
    if (owner.kind == KR_SCOPE_CLASS && !future_.has_string_annotations()) {
      let_see_class(annotation->span);
    }
    current_->in_unevaluated_annotation = owner.kind == KR_SCOPE_FUNCTION;
  }
  current_ = owner.annotations;
  visit(annotation);
  leave();
}

void Collector::visit_class(const KrAstStmt& statement) {
  const KrAstClassDef& definition = statement.class_def;
  Name name = view(definition.name);
  KrSpan span = statement.span;
  Block* outer = current_;
  Name outer_class_name = class_name_;
  bool is_generic = definition.type_params.count != 0;
  record(name, KR_DEF_LOCAL, span);
  visit_all(definition.decorator_list);

  if (is_generic) {
    enter_type_parameters(statement, name);
    record(".type_params", KR_DEF_LOCAL | KR_USE, span);
    record(".generic_base", KR_DEF_LOCAL | KR_USE, span);
    class_name_ = name;
    current_->mangled_only = &definition.type_params;
    visit_all(definition.type_params);
  }
  visit_all(definition.bases);
  visit_all(definition.keywords);

  enter(KR_SCOPE_CLASS, name, &statement, span);
  class_name_ = name;
  if (is_generic) {
    record("__type_params__", KR_DEF_LOCAL, span);
    record(".type_params", KR_USE, span);
  }
  visit_all(definition.body);
  current_ = outer;
  class_name_ = outer_class_name;
}

void Collector::visit_type_alias(const KrAstStmt& statement) {
  const KrAstTypeAlias& alias = statement.type_alias;
  if (alias.name->kind != KR_AST_NAME) {
    host_.fail(KR_INVALID_TREE, "TypeAlias with non-Name name", statement.span);
  }
  Name name = view(alias.name->name.id);
  Block* outer = current_;
  visit(alias.name);
  if (alias.type_params.count != 0) {
    enter_type_parameters(statement, name);
    visit_all(alias.type_params);
  }
  enter(KR_SCOPE_TYPE_ALIAS, name, &statement, statement.span).description = "a type alias";
  if (outer->kind == KR_SCOPE_CLASS) {
    let_see_class(alias.value->span);
  }
  visit(alias.value);
  current_ = outer;
}

void Collector::enter_type_parameters(const KrAstStmt& statement, Name name) {
  Block& block = enter(KR_SCOPE_TYPE_PARAMETERS, name, &statement, statement.span);
  block.description = "the definition of a generic";
  if (block.parent->kind == KR_SCOPE_CLASS) {
    let_see_class(statement.span);
  }
}

void Collector::visit(const KrAstTypeParam* parameter) {
  Name name = view(parameter->type_var.name);
  record(name, KR_DEF_TYPE_PARAM | KR_DEF_LOCAL, parameter->span);
  if (name == "__classdict__") {
    host_.syntax_error(parameter->span,
                       {"reserved name '", name, "' cannot be used for type parameter"});
  }
  switch (parameter->kind) {
    case KR_AST_TYPE_VAR: {
      const KrAstExpr* bound = parameter->type_var.bound;
      bool is_tuple = bound != nullptr && bound->kind == KR_AST_TUPLE;
      visit_lazy_value(bound, name, is_tuple ? "a TypeVar constraint" : "a TypeVar bound");
      return visit_lazy_value(parameter->type_var.default_value, name, "a TypeVar default");
    }
    case KR_AST_PARAM_SPEC:
      return visit_lazy_value(parameter->param_spec.default_value, name, "a ParamSpec default");
    case KR_AST_TYPE_VAR_TUPLE:
      return visit_lazy_value(parameter->param_spec.default_value, name, "a TypeVarTuple default");
  }
}

void Collector::visit_lazy_value(const KrAstExpr* value, Name name, std::string_view description) {
  if (value == nullptr) {
    return;
  }
  Block& block = enter(KR_SCOPE_TYPE_VARIABLE, name, value, value->span);
  block.description = description;
  if (block.parent->has(KR_SCOPE_SEES_CLASS)) {
    let_see_class(value->span);
  }
  visit(value);
  leave();
}

}  // namespace krait::symtable
