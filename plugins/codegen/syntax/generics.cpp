// Type parameters and type aliases. A generic definition runs inside a hidden function, whose
// locals are the type parameters.
#include "generator.h"

namespace krait::codegen {

void Generator::enter_generic_scope(Stmt statement, Name name, int first_line) {
  enter(scope_of(KR_SCOPE_TYPE_PARAMETERS, statement),
        host_.keep(join({"<generic parameters of ", name, ">"})), first_line);
}

// Ends the hidden function, and calls it with the values that are on the stack.
void Generator::call_generic_scope(KrSpan at, int argument_count) {
  code().argument_count = argument_count;
  emit(kNoSpan, KR_RETURN_VALUE);
  make_function(at, leave());
  if (argument_count == 0) {
    emit(at, KR_PUSH_NULL);
    emit(at, KR_CALL, 0);
  } else {
    emit(at, KR_SWAP, argument_count + 1);
    emit(at, KR_CALL, argument_count - 1);
  }
}

// Pushes a function that evaluates `value`. Its format defaults to 1, which asks for the value.
void Generator::compile_lazy_value(const KrScope& scope, Expr value, KrSpan at, bool allows_star) {
  KrConstant defaults[] = {host_.integer(1)};
  load(at, host_.tuple(defaults));
  enter_lazy_scope(scope, view(scope.name), at);
  allows_star ? compile_maybe_starred(at, value) : compile(value);
  finish_lazy_scope(at, kDefaults);
}

void Generator::compile_type_parameters(const KrAstTypeParamList& parameters) {
  auto compile_part = [this](Expr value, bool allows_star) {
    compile_lazy_value(scope_of(KR_SCOPE_TYPE_VARIABLE, value), value, value->span, allows_star);
  };
  bool has_seen_default = false;
  for (const KrAstTypeParam* parameter : each(parameters)) {
    KrSpan at = parameter->span;
    Name name = view(parameter->type_var.name);
    bool is_variable = parameter->kind == KR_AST_TYPE_VAR;
    bool is_variadic = parameter->kind == KR_AST_TYPE_VAR_TUPLE;
    load_str(at, name);
    if (!is_variable) {
      emit_intrinsic(at, is_variadic ? KR_INTRINSIC_TYPE_VARIABLE_TUPLE
                                     : KR_INTRINSIC_PARAMETER_SPECIFICATION);
    } else if (Expr bound = parameter->type_var.bound) {
      compile_part(bound, false);
      emit_intrinsic(at, bound->kind == KR_AST_TUPLE ? KR_INTRINSIC_TYPE_VARIABLE_WITH_CONSTRAINTS
                                                     : KR_INTRINSIC_TYPE_VARIABLE_WITH_BOUND);
    } else {
      emit_intrinsic(at, KR_INTRINSIC_TYPE_VARIABLE);
    }

    if (Expr fallback =
            is_variable ? parameter->type_var.default_value : parameter->param_spec.default_value) {
      has_seen_default = true;
      compile_part(fallback, is_variadic);
      emit_intrinsic(at, KR_INTRINSIC_SET_TYPE_PARAMETER_DEFAULT);
    } else if (has_seen_default) {
      host_.syntax_error(
          at, {"non-default type parameter '", name, "' follows default type parameter"});
    }
    emit(at, KR_COPY, 1);
    store_name(at, name);
  }
  emit_count(parameters.items[0]->span, KR_BUILD_TUPLE, parameters.count);
}

void Generator::compile_type_alias(Stmt statement) {
  const KrAstTypeAlias& alias = statement->type_alias;
  KrSpan at = statement->span;
  Name name = view(alias.name->name.id);
  bool is_generic = alias.type_params.count != 0;
  if (is_generic) {
    enter_generic_scope(statement, name, at.line);
  }
  load_str(at, name);
  is_generic ? compile_type_parameters(alias.type_params) : load_none(at);
  compile_lazy_value(scope_of(KR_SCOPE_TYPE_ALIAS, statement), alias.value, at, false);
  emit(at, KR_BUILD_TUPLE, 3);
  emit_intrinsic(at, KR_INTRINSIC_TYPE_ALIAS);
  if (is_generic) {
    call_generic_scope(at, 0);
  }
  store_name(at, name);
}

}  // namespace krait::codegen
