// A class statement calls `__build_class__` with its body as a function.
#include <algorithm>

#include "generator.h"

namespace krait::codegen {

void Generator::compile_class(Stmt statement) {
  const KrAstClassDef& definition = statement->class_def;
  KrSpan at = statement->span;
  Name name = view(definition.name);
  bool is_generic = definition.type_params.count != 0;
  int first_line = compile_decorators(statement, definition.decorator_list);
  if (is_generic) {
    enter_generic_scope(statement, name, first_line);
    unit_->class_name = name;
    compile_type_parameters(definition.type_params);
    store_name(at, ".type_params");
  }

  Compiled body = compile_class_body(statement, first_line);
  emit(at, KR_LOAD_BUILD_CLASS);
  emit(at, KR_PUSH_NULL);
  make_function(at, body);
  load_str(at, name);
  check_keywords(each(definition.keywords));

  if (is_generic) {
    // `Generic[...]` is the last base.
    load_name(at, ".type_params");
    emit_intrinsic(at, KR_INTRINSIC_SUBSCRIPT_GENERIC);
    store_name(at, ".generic_base");
    KrAstExpr generic_base = {
        .kind = KR_AST_NAME, .span = at, .name = {text(".generic_base"), KR_AST_LOAD}};
    std::vector<KrAstExpr*> bases(each(definition.bases).begin(), each(definition.bases).end());
    bases.push_back(&generic_base);
    compile_arguments(at, 2, bases, each(definition.keywords));
    call_generic_scope(at, 0);
  } else {
    compile_arguments(at, 2, each(definition.bases), each(definition.keywords));
  }
  apply_decorators(definition.decorator_list);
  store_name(at, name);
}

Generator::Compiled Generator::compile_class_body(Stmt statement, int first_line) {
  const KrAstClassDef& definition = statement->class_def;
  KrSpan at = {first_line, 0, first_line, 0};
  const KrScope& scope = scope_of(KR_SCOPE_CLASS, statement);
  if (const Compiled* finished = find_finished(scope)) {
    return *finished;
  }
  enter(scope, view(definition.name), first_line);
  unit_->class_name = view(definition.name);

  load_name(at, "__name__");
  store_name(at, "__module__");
  load_str(at, code().qualified_name);
  store_name(at, "__qualname__");
  load_int(at, first_line);
  store_name(at, "__firstlineno__");
  if (definition.type_params.count != 0) {
    load_name(at, ".type_params");
    store_name(at, "__type_params__");
  }
  if (unit_->has(KR_SCOPE_NEEDS_CLASS_DICT)) {
    emit(at, KR_LOAD_LOCALS);
    emit_own_cell(at, KR_STORE_DEREF, "__classdict__");
  }
  if (unit_->has(KR_SCOPE_HAS_CONDITIONAL_ANNOTATIONS)) {
    emit(at, KR_BUILD_SET, 0);
    emit_own_cell(at, KR_STORE_DEREF, "__conditional_annotations__");
  }
  compile_body(definition.body, at, true);
  finish_class_body();
  return leave();
}

// Hands the implicit cells to `type.__new__`, which fills them.
void Generator::finish_class_body() {
  std::vector<Name> attributes = unit_->static_attributes.keys();
  std::sort(attributes.begin(), attributes.end());
  load_names(kNoSpan, attributes);
  store_name(kNoSpan, "__static_attributes__");
  if (unit_->has(KR_SCOPE_NEEDS_CLASS_DICT)) {
    emit_own_cell(kNoSpan, kLoadClosure, "__classdict__");
    store_name(kNoSpan, "__classdictcell__");
  }
  if (unit_->has(KR_SCOPE_NEEDS_CLASS_CELL)) {
    emit_own_cell(kNoSpan, kLoadClosure, "__class__");
    emit(kNoSpan, KR_COPY, 1);
    store_name(kNoSpan, "__classcell__");
    emit(kNoSpan, KR_RETURN_VALUE);
  } else {
    return_none();
  }
}

}  // namespace krait::codegen
