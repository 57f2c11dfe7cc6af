// The choice among statements, and the simple ones.
#include "syntax/nodes.h"

namespace krait::codegen {

void Generator::compile(const KrAstStmtList& body) {
  for (Stmt statement : each(body)) {
    compile(statement);
  }
}

void Generator::compile(Stmt statement) {
  host_.check_stack();
  switch (statement->kind) {
    case KR_AST_FUNCTION_DEF:
    case KR_AST_ASYNC_FUNCTION_DEF:
      return compile_function(statement);
    case KR_AST_CLASS_DEF:
      return compile_class(statement);
    case KR_AST_TYPE_ALIAS:
      return compile_type_alias(statement);
    case KR_AST_RETURN:
      return compile_return(statement);
    case KR_AST_DELETE:
      return compile(each(statement->delete_.targets));
    case KR_AST_ASSIGN:
      return compile_assignment(statement);
    case KR_AST_AUG_ASSIGN:
      return compile_augmented_assignment(statement);
    case KR_AST_ANN_ASSIGN:
      return compile_annotated_assignment(statement);
    case KR_AST_RAISE:
      return compile_raise(statement);
    case KR_AST_ASSERT:
      return compile_assert(statement);
    case KR_AST_IMPORT:
      return compile_import(statement);
    case KR_AST_IMPORT_FROM:
      return compile_import_from(statement);
    case KR_AST_EXPR:
      return compile_expression_statement(statement);
    case KR_AST_PASS:
      return emit(statement->span, KR_NOP);
    case KR_AST_BREAK:
    case KR_AST_CONTINUE:
      return compile_loop_exit(statement);
    case KR_AST_GLOBAL:
    case KR_AST_NONLOCAL:
      return;
    default:
      ++unit_->conditional_depth;
      compile_compound(statement);
      --unit_->conditional_depth;
  }
}

void Generator::compile_compound(Stmt statement) {
  switch (statement->kind) {
    case KR_AST_IF:
      return compile_if(statement);
    case KR_AST_WHILE:
      return compile_while(statement);
    case KR_AST_FOR:
      return compile_for(statement);
    case KR_AST_ASYNC_FOR:
      return compile_async_for(statement);
    case KR_AST_WITH:
    case KR_AST_ASYNC_WITH:
      return compile_with(statement, 0);
    case KR_AST_MATCH:
      return compile_match(statement);
    default:
      return compile_try(statement);
  }
}

void Generator::compile_expression_statement(Stmt statement) {
  Expr value = statement->expr.value;
  bool prints = is_interactive_ && unit_->is_module();
  if (is_constant(value) && !prints) {
    return emit(statement->span, KR_NOP);
  }
  compile(value);
  if (prints) {
    emit_intrinsic(statement->span, KR_INTRINSIC_PRINT);
  }
  emit(kNoSpan, KR_POP_TOP);
}

void Generator::compile_assignment(Stmt statement) {
  const KrAstExprList& targets = statement->assign.targets;
  compile(statement->assign.value);
  for (size_t i = 0; i < targets.count; ++i) {
    if (i + 1 < targets.count) {
      emit(statement->span, KR_COPY, 1);
    }
    compile(targets.items[i]);
  }
}

// The parts of the target are evaluated once, and stay on the stack below the value.
void Generator::compile_augmented_assignment(Stmt statement) {
  Expr target = statement->aug_assign.target;
  KrSpan at = target->span;
  auto apply_operator = [&] {
    compile(statement->aug_assign.value);
    emit(statement->span, KR_BINARY_OP, KR_IN_PLACE + binary_operator(statement->aug_assign.op));
  };

  if (target->kind == KR_AST_NAME) {
    load_name(at, view(target->name.id));
    apply_operator();
    store_name(at, view(target->name.id));
  } else if (target->kind == KR_AST_ATTRIBUTE) {
    compile(target->attribute.value);
    emit(at, KR_COPY, 1);
    at = start_at_name(at, target);
    int name = name_number(view(target->attribute.attr));
    emit(at, KR_LOAD_ATTR, name << 1);
    apply_operator();
    emit(at, KR_SWAP, 2);
    emit(at, KR_STORE_ATTR, name);
  } else if (target->kind == KR_AST_SUBSCRIPT) {
    Expr index = target->subscript.slice;
    bool is_slice = is_two_part_slice(index);
    int part_count = is_slice ? 3 : 2;
    compile(target->subscript.value);
    is_slice ? compile_slice_bounds(index) : compile(index);
    for (int i = 0; i < part_count; ++i) {
      emit(at, KR_COPY, part_count);
    }
    is_slice ? emit(at, KR_BINARY_SLICE) : emit(at, KR_BINARY_OP, KR_SUBSCRIPT);
    apply_operator();
    sink_top(at, part_count + 1);
    emit(at, is_slice ? KR_STORE_SLICE : KR_STORE_SUBSCR);
  } else {
    host_.fail(KR_INVALID_TREE, "invalid target for augmented assignment", at);
  }
}

void Generator::compile_raise(Stmt statement) {
  int count = 0;
  for (Expr part : {statement->raise.exc, statement->raise.cause}) {
    if (part == nullptr) {
      break;
    }
    compile(part);
    ++count;
  }
  emit(statement->span, KR_RAISE_VARARGS, count);
}

void Generator::compile_assert(Stmt statement) {
  Expr test = statement->assert_.test;
  KrSpan at = statement->span;
  bool is_constant_tuple =
      test->kind == KR_AST_CONSTANT && host_.kind_of(test->constant.value) == KR_CONSTANT_TUPLE;
  if (is_constant_tuple ? host_.is_true(test->constant.value)
                        : test->kind == KR_AST_TUPLE && test->tuple.elts.count != 0) {
    warn(at, {"assertion is always true, perhaps remove parentheses?"});
  }
  if (options_.optimize > 0) {
    return;
  }
  Label end = new_label();
  jump_if(test, true, end);
  emit(at, KR_LOAD_COMMON_CONSTANT, kAssertionError);
  if (statement->assert_.msg != nullptr) {
    compile(statement->assert_.msg);
    emit(at, KR_CALL, 0);
  }
  emit(test->span, KR_RAISE_VARARGS, 1);
  place(end);
}

void Generator::compile_import(Stmt statement) {
  KrSpan at = statement->span;
  for (const KrAstAlias* alias : each(statement->import_.names)) {
    Name path = view(alias->name);
    load_int(at, 0);
    load_none(at);
    emit(at, KR_IMPORT_NAME, name_number(path));
    size_t dot = path.find('.');
    if (alias->asname.data == nullptr || dot == Name::npos) {
      store_name(at, alias->asname.data == nullptr ? path.substr(0, dot) : view(alias->asname));
      continue;
    }
    // `import a.b.c as d` gets the package, and has to walk down from it.
    while (dot != Name::npos) {
      path.remove_prefix(dot + 1);
      dot = path.find('.');
      emit(at, KR_IMPORT_FROM, name_number(path.substr(0, dot)));
      if (dot != Name::npos) {
        emit(at, KR_SWAP, 2);
        emit(at, KR_POP_TOP);
      }
    }
    store_name(at, view(alias->asname));
    emit(at, KR_POP_TOP);
  }
}

void Generator::compile_import_from(Stmt statement) {
  const KrAstImportFrom& from = statement->import_from;
  KrSpan at = statement->span;
  std::vector<Name> names;
  for (const KrAstAlias* alias : each(from.names)) {
    names.push_back(view(alias->name));
  }
  load_int(at, from.level);
  load_names(at, names);
  emit(at, KR_IMPORT_NAME, name_number(from.module.data == nullptr ? "" : view(from.module)));
  if (!names.empty() && names.front() == "*") {
    emit_intrinsic(at, KR_INTRINSIC_IMPORT_STAR);
    return emit(kNoSpan, KR_POP_TOP);
  }
  for (const KrAstAlias* alias : each(from.names)) {
    emit(at, KR_IMPORT_FROM, name_number(view(alias->name)));
    store_name(at, view(alias->asname.data == nullptr ? alias->name : alias->asname));
  }
  emit(at, KR_POP_TOP);
}

}  // namespace krait::codegen
