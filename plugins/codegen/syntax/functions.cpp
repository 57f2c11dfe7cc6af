// Functions and lambdas, and what suspends them.
#include "generator.h"
#include "syntax/docstring.h"

namespace krait::codegen {
namespace {

// RESUME's arguments.
enum Resumption { kAfterYield = 1, kAfterYieldFrom, kAfterAwait };

}  // namespace

// Returns the line on which the definition starts.
int Generator::compile_decorators(Stmt statement, const KrAstExprList& decorators) {
  compile(each(decorators));
  return decorators.count == 0 ? statement->span.line : decorators.items[0]->span.line;
}

void Generator::apply_decorators(const KrAstExprList& decorators) {
  for (size_t i = decorators.count; i-- > 0;) {
    emit(decorators.items[i]->span, KR_CALL, 0);
  }
}

// Returns the FunctionPart bits of what it has pushed.
int Generator::compile_defaults(KrSpan at, const KrAstArguments& arguments) {
  int parts = 0;
  if (arguments.defaults.count != 0) {
    compile(each(arguments.defaults));
    emit_count(at, KR_BUILD_TUPLE, arguments.defaults.count);
    parts |= kDefaults;
  }
  int count = 0;
  for (size_t i = 0; i < std::min(arguments.kwonlyargs.count, arguments.kw_defaults.count); ++i) {
    if (Expr value = arguments.kw_defaults.items[i]) {
      load_str(at, unit_->mangled(view(arguments.kwonlyargs.items[i]->arg)));
      compile(value);
      ++count;
    }
  }
  if (count != 0) {
    emit(at, KR_BUILD_MAP, count);
    parts |= kKeywordDefaults;
  }
  return parts;
}

void Generator::count_parameters(const KrAstArguments& arguments) {
  code().positional_only_count = arguments.posonlyargs.count;
  code().argument_count = arguments.posonlyargs.count + arguments.args.count;
  code().keyword_only_count = arguments.kwonlyargs.count;
}

void Generator::compile_function(Stmt statement) {
  const KrAstFunctionDef& function = statement->function_def;
  KrSpan at = statement->span;
  int first_line = compile_decorators(statement, function.decorator_list);
  int parts = compile_defaults(at, *function.args);

  if (function.type_params.count == 0) {
    compile_function_value(statement, first_line, parts);
  } else {
    int default_count = ((parts & kDefaults) != 0) + ((parts & kKeywordDefaults) != 0);
    sink_top(at, default_count);
    enter_generic_scope(statement, view(function.name), first_line);
    compile_type_parameters(function.type_params);
    for (int i = 0; i < default_count; ++i) {
      emit(at, KR_LOAD_FAST, i);
    }
    compile_function_value(statement, first_line, parts);
    emit(at, KR_SWAP, 2);
    emit_intrinsic(at, KR_INTRINSIC_SET_FUNCTION_TYPE_PARAMETERS);
    call_generic_scope(at, default_count);
  }
  apply_decorators(function.decorator_list);
  store_name(at, view(function.name));
}

void Generator::compile_function_value(Stmt statement, int first_line, int parts) {
  parts |= compile_signature_annotations(statement);
  make_function(statement->span, compile_function_body(statement, first_line), parts);
}

Generator::Compiled Generator::compile_function_body(Stmt statement, int first_line) {
  const KrAstFunctionDef& function = statement->function_def;
  const KrScope& scope = scope_of(KR_SCOPE_FUNCTION, statement);
  if (const Compiled* finished = find_finished(scope)) {
    return *finished;
  }
  enter(scope, view(function.name), first_line);
  count_parameters(*function.args);
  Expr docstring = find_docstring(host_, function.body);
  if (docstring != nullptr && options_.optimize < 2) {
    code().constants.add(host_.str(clean_docstring(host_.text_of(docstring->constant.value))));
    code().flags |= KR_CODE_HAS_DOCSTRING;
  }
  if (code().is_resumable()) {
    open_region({Region::kOther, kNoSpan});
  }
  compile_after_docstring(function.body, docstring);
  return_none();
  if (code().is_resumable()) {
    guard_against_stop_iteration();
  }
  return leave();
}

void Generator::compile_lambda(Expr expression) {
  int parts = compile_defaults(expression->span, *expression->lambda.args);
  make_function(expression->span, compile_lambda_body(expression), parts);
}

Generator::Compiled Generator::compile_lambda_body(Expr expression) {
  const KrAstLambda& lambda = expression->lambda;
  const KrScope& scope = scope_of(KR_SCOPE_FUNCTION, expression);
  if (const Compiled* finished = find_finished(scope)) {
    return *finished;
  }
  enter(scope, "<lambda>", expression->span.line);
  count_parameters(*lambda.args);
  compile(lambda.body);
  if (code().is_resumable()) {
    emit(kNoSpan, KR_RETURN_VALUE);
  } else {
    emit(lambda.body->span, KR_RETURN_VALUE);
    return_none();
  }
  return leave();
}

void Generator::return_none() {
  load_none(kNoSpan);
  emit(kNoSpan, KR_RETURN_VALUE);
}

// A StopIteration that escapes from a generator would look like its end. This puts the whole of the
// unit under a handler that makes a RuntimeError of it.
void Generator::guard_against_stop_iteration() {
  Label handler = new_label();
  code().instructions.insert(code().instructions.begin(), {kSetupCleanup, use(handler), kNoSpan});
  place(handler);
  emit_intrinsic(kNoSpan, KR_INTRINSIC_STOP_ITERATION_ERROR);
  emit(kNoSpan, KR_RERAISE, 1);
}

void Generator::compile_yield(Expr expression) {
  KrSpan at = expression->span;
  bool delegates = expression->kind == KR_AST_YIELD_FROM;
  if (!unit_->is_function_like()) {
    host_.syntax_error(at, {delegates ? "'yield from'" : "'yield'", " outside function"});
  }
  if (!delegates) {
    expression->yield.value == nullptr ? load_none(at) : compile(expression->yield.value);
    return emit_yield(at);
  }
  if (unit_->has(KR_SCOPE_IS_COROUTINE)) {
    host_.syntax_error(at, {"'yield from' inside async function"});
  }
  compile(expression->yield_from.value);
  emit(at, KR_GET_YIELD_FROM_ITER);
  load_none(at);
  emit_delegation(at, false);
}

void Generator::emit_yield(KrSpan at) {
  if (unit_->is_async_generator()) {
    emit_intrinsic(at, KR_INTRINSIC_WRAP_ASYNC_YIELD);
  }
  emit(at, KR_YIELD_VALUE, 0);
  emit(at, KR_RESUME, kAfterYield);
}

// Passes values both ways until the iterator on the stack returns.
void Generator::emit_delegation(KrSpan at, bool is_await) {
  Label send = new_label();
  Label thrown = new_label();
  Label end = new_label();
  place(send);
  emit(at, KR_SEND, end);
  // The yield only raises for `throw` or `close`, which may also end the iterator.
  emit(at, kSetupFinally, thrown);
  emit(at, KR_YIELD_VALUE, 1);
  emit(kNoSpan, kPopBlock);
  emit(at, KR_RESUME, is_await ? kAfterAwait : kAfterYieldFrom);
  emit(at, kJumpNoInterrupt, send);
  place(thrown);
  emit(at, KR_CLEANUP_THROW);
  place(end);
  emit(at, KR_END_SEND);
}

void Generator::emit_await(KrSpan at, Awaited awaited) {
  emit(at, KR_GET_AWAITABLE, awaited);
  load_none(at);
  emit_delegation(at, true);
}

}  // namespace krait::codegen
