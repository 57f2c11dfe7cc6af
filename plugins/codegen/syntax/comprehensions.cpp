// Comprehensions. Most run in the frame around them, with their variables saved and restored.
#include "syntax/nodes.h"

namespace krait::codegen {

struct InlinedScope {
  std::vector<std::pair<Name, Variable>> shadowed;
  std::vector<int> saved_locals;  // their outer values are on the stack
  Label on_error;
};

namespace {

auto clauses_of(Expr expression) {
  return each(expression->kind == KR_AST_DICT_COMP ? expression->dict_comp.generators
                                                   : expression->list_comp.generators);
}

struct Shape {
  Name name;
  Opcode build;
  Opcode add;
};

Shape shape_of(Expr expression) {
  switch (expression->kind) {
    case KR_AST_LIST_COMP:
      return {"<listcomp>", KR_BUILD_LIST, KR_LIST_APPEND};
    case KR_AST_SET_COMP:
      return {"<setcomp>", KR_BUILD_SET, KR_SET_ADD};
    case KR_AST_DICT_COMP:
      return {"<dictcomp>", KR_BUILD_MAP, KR_MAP_ADD};
    default:
      return {"<genexpr>", KR_NOP, KR_YIELD_VALUE};
  }
}

KrSpan element_span(Expr expression) {
  if (expression->kind != KR_AST_DICT_COMP) {
    return expression->list_comp.elt->span;
  }
  KrSpan key = expression->dict_comp.key->span;
  KrSpan value = expression->dict_comp.value->span;
  return {key.line, key.column, value.end_line, value.end_column};
}

// `for x in [value]` is how a comprehension assigns.
Expr only_item(Expr iterable) {
  bool is_display = iterable->kind == KR_AST_LIST || iterable->kind == KR_AST_TUPLE;
  if (!is_display || iterable->list.elts.count != 1 || is_starred(iterable->list.elts.items[0])) {
    return nullptr;
  }
  return iterable->list.elts.items[0];
}

}  // namespace

void Generator::compile_comprehension(Expr expression) {
  const KrScope& scope = scope_of(KR_SCOPE_FUNCTION, expression);
  const KrAstComprehension& first = *clauses_of(expression).front();
  KrSpan at = expression->span;
  if ((scope.traits & KR_SCOPE_IS_INLINED) != 0) {
    compile_iterator(first);
    InlinedScope inlined = enter_inlined(scope, at);
    emit(at, shape_of(expression).build, 0);
    emit(at, KR_SWAP, 2);
    compile_clause(expression, 0, 0);
    return leave_inlined(inlined, at);
  }

  make_function(at, compile_comprehension_body(expression, scope));
  compile_iterator(first);
  emit(at, KR_CALL, 0);
  if (expression->kind != KR_AST_GENERATOR_EXP && (scope.traits & KR_SCOPE_IS_COROUTINE) != 0) {
    emit_await(at, kAwaitedValue);
  }
}

Generator::Compiled Generator::compile_comprehension_body(Expr expression, const KrScope& scope) {
  if (const Compiled* finished = find_finished(scope)) {
    return *finished;
  }
  KrSpan at = expression->span;
  Shape shape = shape_of(expression);
  bool is_generator = expression->kind == KR_AST_GENERATOR_EXP;
  enter(scope, shape.name, at.line);
  code().argument_count = 1;
  if (!is_generator) {
    emit(at, shape.build, 0);
  }
  emit(at, KR_LOAD_FAST, 0);
  compile_clause(expression, 0, 0);
  if (!is_generator) {
    emit(at, KR_RETURN_VALUE);
  }
  return_none();
  if (is_generator) {
    guard_against_stop_iteration();
  }
  return leave();
}

void Generator::compile_iterator(const KrAstComprehension& clause) {
  compile(clause.iter);
  emit(clause.iter->span, clause.is_async != 0 ? KR_GET_AITER : KR_GET_ITER);
}

// `depth` counts the iterators above the result. That of the first clause is on the stack already.
void Generator::compile_clause(Expr expression, size_t number, int depth) {
  host_.check_stack();
  auto clauses = clauses_of(expression);
  const KrAstComprehension& clause = *clauses[number];
  bool is_async = clause.is_async != 0;
  bool is_last = number + 1 == clauses.size();
  Expr single = number > 0 && !is_async ? only_item(clause.iter) : nullptr;
  Label start = new_label();
  Label send = new_label();
  Label rejected = new_label();
  Label exhausted = new_label();

  if (single != nullptr) {
    compile(single);
  } else {
    if (number > 0) {
      compile_iterator(clause);
    }
    ++depth;
    place(start);
    if (is_async) {
      open_region({Region::kOther, expression->span});
      emit_next_async_item(expression->span, send, exhausted);
    } else {
      emit(clause.iter->span, KR_FOR_ITER, exhausted);
    }
  }
  compile(clause.target);
  for (Expr condition : each(clause.ifs)) {
    jump_if(condition, false, rejected);
  }
  is_last ? compile_element(expression, depth) : compile_clause(expression, number + 1, depth);
  place(rejected);
  if (single != nullptr) {
    return;
  }

  bool is_outer_dict_clause = !is_last && expression->kind == KR_AST_DICT_COMP;
  emit(is_outer_dict_clause ? expression->dict_comp.key->span : element_span(expression), kJump,
       start);
  place(exhausted);
  if (is_async) {
    close_region();
    emit(expression->span, KR_END_ASYNC_FOR, send);
  } else {
    emit(kNoSpan, KR_END_FOR);
    emit(kNoSpan, KR_POP_ITER);
  }
}

void Generator::compile_element(Expr expression, int depth) {
  KrSpan at = element_span(expression);
  if (expression->kind == KR_AST_DICT_COMP) {
    compile(expression->dict_comp.key);
    compile(expression->dict_comp.value);
  } else {
    compile(expression->list_comp.elt);
  }
  if (expression->kind == KR_AST_GENERATOR_EXP) {
    emit_yield(at);
    emit(at, KR_POP_TOP);
  } else {
    emit(at, shape_of(expression).add, depth + 1);
  }
}

InlinedScope Generator::enter_inlined(const KrScope& scope, KrSpan at) {
  InlinedScope inlined = {.on_error = new_label()};
  bool in_class_body = unit_->is_class() && unit_->inlined_depth == 0;
  ++unit_->inlined_depth;
  for (const KrSymbol& symbol : std::span(scope.symbols, scope.symbol_count)) {
    Name name = view(symbol.name);
    Variable& variable = unit_->variable(name);
    inlined.shadowed.emplace_back(name, variable);
    // What the comprehension only reads stays as it is, and a free variable can serve as its cell.
    bool keeps_binding = symbol.binding == variable.binding || symbol.binding == KR_BINDING_FREE ||
                         (symbol.binding == KR_BINDING_CELL && variable.binding == KR_BINDING_FREE);
    if (!keeps_binding || in_class_body) {
      variable.binding = symbol.binding;
      variable.flags = symbol.flags;
    }
    if ((symbol.flags & KR_DEF_LOCAL) == 0 || (symbol.flags & KR_DEF_NONLOCAL) != 0) {
      continue;
    }
    variable.is_hidden = true;
    inlined.saved_locals.push_back(code().locals.add(name));
    emit(at, KR_LOAD_FAST_AND_CLEAR, inlined.saved_locals.back());
    if (symbol.binding == KR_BINDING_CELL) {
      emit(at, KR_MAKE_CELL, unit_->cell_number(name, variable.binding == KR_BINDING_FREE));
    }
  }
  if (!inlined.saved_locals.empty()) {
    // This brings the iterator back on top. The same swap undoes it at the end.
    emit_count(at, KR_SWAP, inlined.saved_locals.size() + 1);
    emit(at, kSetupFinally, inlined.on_error);
  }
  return inlined;
}

void Generator::leave_inlined(const InlinedScope& inlined, KrSpan at) {
  --unit_->inlined_depth;
  for (const auto& [name, variable] : inlined.shadowed) {
    unit_->variable(name) = variable;
  }
  const std::vector<int>& saved = inlined.saved_locals;
  if (saved.empty()) {
    return;
  }
  auto restore_locals = [&] {
    emit_count(at, KR_SWAP, saved.size() + 1);
    for (size_t i = saved.size(); i-- > 0;) {
      emit(at, kStoreFastMaybeNull, saved[i]);
    }
  };
  Label end = new_label();
  emit(kNoSpan, kPopBlock);
  emit(kNoSpan, kJumpNoInterrupt, end);

  place(inlined.on_error);
  emit(kNoSpan, KR_SWAP, 2);
  emit(kNoSpan, KR_POP_TOP);
  restore_locals();
  emit(kNoSpan, KR_RERAISE, 0);

  place(end);
  restore_locals();
}

}  // namespace krait::codegen
