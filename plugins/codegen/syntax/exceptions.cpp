// `try` and `with`.
//
// A handler starts with the exception on the stack. PUSH_EXC_INFO slips the one that was being
// handled before under it, and every way out has to restore that one with POP_EXCEPT.
#include "generator.h"

namespace krait::codegen {
namespace {

// LOAD_SPECIAL's arguments.
enum SpecialMethod { kEnter, kExit, kAsyncEnter, kAsyncExit };

}  // namespace

// Returns the label for `emit_handler_failure`.
Label Generator::start_handling(KrSpan at) {
  Label failure = new_label();
  emit(at, kSetupCleanup, failure);
  emit(at, KR_PUSH_EXC_INFO);
  return failure;
}

// What runs if a handler itself raises.
void Generator::emit_handler_failure(Label label) {
  place(label);
  emit(kNoSpan, KR_COPY, 3);
  emit(kNoSpan, KR_POP_EXCEPT);
  emit(kNoSpan, KR_RERAISE, 1);
}

// The handler may have deleted the name already, so it is bound first.
void Generator::clear_exception_name(KrSpan at, Name name) {
  if (!name.empty()) {
    load_none(at);
    store_name(at, name);
    compile_name(at, name, KR_AST_DEL);
  }
}

void Generator::compile_final_body(const KrAstStmtList& body) {
  bool was_in_finally = std::exchange(unit_->in_finally, true);
  compile(body);
  unit_->in_finally = was_in_finally;
}

void Generator::compile_try(Stmt statement) {
  const KrAstTry& parts = statement->try_;
  auto compile_protected_part = [&] {
    if (parts.handlers.count == 0) {
      compile(parts.body);
    } else if (statement->kind == KR_AST_TRY_STAR) {
      compile_try_except_star(statement);
    } else {
      compile_try_except(statement);
    }
  };
  if (parts.finalbody.count == 0) {
    return compile_protected_part();
  }

  Label on_error = new_label();
  Label end = new_label();
  emit(statement->span, kSetupFinally, on_error);
  open_region(
      {.kind = Region::kTryFinally, .span = statement->span, .final_body = &parts.finalbody});
  compile_protected_part();
  emit(kNoSpan, kPopBlock);
  close_region();
  compile_final_body(parts.finalbody);
  emit(kNoSpan, kJumpNoInterrupt, end);

  place(on_error);
  Label failure = start_handling(kNoSpan);
  open_region({Region::kFinallyOnError, kNoSpan});
  compile_final_body(parts.finalbody);
  close_region();
  emit(kNoSpan, KR_RERAISE, 0);
  emit_handler_failure(failure);
  place(end);
}

// Returns the label that an exception in the body goes to.
Label Generator::compile_try_body(Stmt statement) {
  Label handlers = new_label();
  emit(statement->span, kSetupFinally, handlers);
  open_region({Region::kTryExcept, statement->span});
  compile(statement->try_.body);
  close_region();
  emit(kNoSpan, kPopBlock);
  return handlers;
}

void Generator::compile_try_except(Stmt statement) {
  Label end = new_label();
  Label on_error = compile_try_body(statement);
  compile(statement->try_.orelse);
  emit(kNoSpan, kJumpNoInterrupt, end);

  place(on_error);
  Label failure = start_handling(kNoSpan);
  open_region({Region::kOther, statement->span});
  auto handlers = each(statement->try_.handlers);
  for (const KrAstHandler* handler : handlers) {
    Label next = new_label();
    if (handler->except_handler.type != nullptr) {
      compile(handler->except_handler.type);
      emit(handler->span, KR_CHECK_EXC_MATCH);
      emit(handler->span, KR_POP_JUMP_IF_FALSE, next);
    } else if (handler != handlers.back()) {
      host_.syntax_error(handler->span, {"default 'except:' must be last"});
    }
    compile_handler(*handler, end);
    place(next);
  }
  close_region();
  emit(kNoSpan, KR_RERAISE, 0);
  emit_handler_failure(failure);
  place(end);
}

void Generator::compile_handler(const KrAstHandler& handler, Label end) {
  Name name = view(handler.except_handler.name);
  Label on_error = new_label();
  if (name.empty()) {
    emit(handler.span, KR_POP_TOP);
  } else {
    store_name(handler.span, name);
    emit(handler.span, kSetupCleanup, on_error);
  }
  Region body = {.kind = Region::kHandlerBody, .span = handler.span, .exception_name = name};
  open_region(body);
  compile(handler.except_handler.body);
  close_region();
  KrSpan nowhere = kNoSpan;
  leave_region(nowhere, body, false);
  emit(kNoSpan, kJumpNoInterrupt, end);

  if (!name.empty()) {
    place(on_error);
    clear_exception_name(kNoSpan, name);
    emit(kNoSpan, KR_RERAISE, 1);
  }
}

// While the handlers run, the stack holds the original exception, a list of what they have raised,
// and the part of the group that none has matched yet.
void Generator::compile_try_except_star(Stmt statement) {
  Label otherwise = new_label();
  Label combine = new_label();
  Label reraise = new_label();
  Label end = new_label();
  Label on_error = compile_try_body(statement);
  emit(kNoSpan, kJumpNoInterrupt, otherwise);

  place(on_error);
  Label failure = start_handling(kNoSpan);
  open_region({Region::kGroupHandlers, statement->span});
  auto handlers = each(statement->try_.handlers);
  emit(handlers.front()->span, KR_BUILD_LIST, 0);
  emit(handlers.front()->span, KR_COPY, 2);
  for (const KrAstHandler* handler : handlers) {
    compile_group_handler(*handler);
  }
  close_region();
  emit(kNoSpan, KR_LIST_APPEND, 1);
  emit(kNoSpan, kJumpNoInterrupt, combine);

  place(combine);
  emit_intrinsic(kNoSpan, KR_INTRINSIC_PREPARE_RERAISE_STAR);
  emit(kNoSpan, KR_COPY, 1);
  emit(kNoSpan, KR_POP_JUMP_IF_NOT_NONE, reraise);
  emit(kNoSpan, KR_POP_TOP);
  emit(kNoSpan, kPopBlock);
  emit(kNoSpan, KR_POP_EXCEPT);
  emit(kNoSpan, kJumpNoInterrupt, end);

  place(reraise);
  emit(kNoSpan, kPopBlock);
  emit(kNoSpan, KR_SWAP, 2);
  emit(kNoSpan, KR_POP_EXCEPT);
  emit(kNoSpan, KR_RERAISE, 0);
  emit_handler_failure(failure);

  place(otherwise);
  compile(statement->try_.orelse);
  place(end);
}

void Generator::compile_group_handler(const KrAstHandler& handler) {
  KrSpan at = handler.span;
  Name name = view(handler.except_handler.name);
  Label on_error = new_label();
  Label handled = new_label();
  Label no_match = new_label();
  Label next = new_label();
  if (handler.except_handler.type == nullptr) {
    host_.fail(KR_INVALID_TREE, "except* needs a type", at);
  }
  compile(handler.except_handler.type);
  emit(at, KR_CHECK_EG_MATCH);
  emit(at, KR_COPY, 1);
  emit(at, KR_POP_JUMP_IF_NONE, no_match);
  name.empty() ? emit(at, KR_POP_TOP) : store_name(at, name);

  emit(at, kSetupCleanup, on_error);
  open_region({Region::kOther, at});
  compile(handler.except_handler.body);
  close_region();
  emit(kNoSpan, kPopBlock);
  clear_exception_name(kNoSpan, name);
  emit(kNoSpan, kJumpNoInterrupt, handled);

  place(on_error);
  clear_exception_name(kNoSpan, name);
  emit(kNoSpan, KR_LIST_APPEND, 3);
  emit(kNoSpan, KR_POP_TOP);
  emit(kNoSpan, kJumpNoInterrupt, next);

  place(handled);
  emit(kNoSpan, KR_NOP);
  emit(kNoSpan, kJumpNoInterrupt, next);

  place(no_match);
  emit(at, KR_POP_TOP);
  place(next);
}

// Calls the `__exit__` that is on the stack with three Nones.
void Generator::emit_clean_exit(KrSpan at, bool is_async) {
  load_none(at);
  load_none(at);
  load_none(at);
  emit(at, KR_CALL, 3);
  if (is_async) {
    emit_await(at, kAwaitedExit);
  }
  emit(at, KR_POP_TOP);
}

// Each item encloses those after it. `__exit__` and its receiver wait on the stack.
void Generator::compile_with(Stmt statement, size_t item_number) {
  if (item_number == statement->with.items.count) {
    return compile(statement->with.body);
  }
  const KrAstWithItem& item = *statement->with.items.items[item_number];
  bool is_async = statement->kind == KR_AST_ASYNC_WITH;
  KrSpan at = item.context_expr->span;
  Label on_error = new_label();
  Label suppressed = new_label();
  Label end = new_label();

  compile(item.context_expr);
  emit(at, KR_COPY, 1);
  emit(at, KR_LOAD_SPECIAL, is_async ? kAsyncExit : kExit);
  emit(at, KR_SWAP, 2);
  emit(at, KR_SWAP, 3);
  emit(at, KR_LOAD_SPECIAL, is_async ? kAsyncEnter : kEnter);
  emit(at, KR_CALL, 0);
  if (is_async) {
    emit_await(at, kAwaitedEnter);
  }
  emit(at, kSetupWith, on_error);
  open_region({is_async ? Region::kAsyncWith : Region::kWith, at});
  item.optional_vars == nullptr ? emit(at, KR_POP_TOP) : compile(item.optional_vars);
  compile_with(statement, item_number + 1);
  close_region();
  emit(is_async ? at : kNoSpan, kPopBlock);
  emit_clean_exit(at, is_async);
  emit(at, kJump, end);

  place(on_error);
  Label failure = start_handling(at);
  emit(at, KR_WITH_EXCEPT_START);
  if (is_async) {
    emit_await(at, kAwaitedExit);
  }
  emit(kNoSpan, KR_TO_BOOL);
  emit(kNoSpan, KR_POP_JUMP_IF_TRUE, suppressed);
  emit(kNoSpan, KR_RERAISE, 2);

  place(suppressed);
  emit(kNoSpan, KR_POP_TOP);
  emit(kNoSpan, kPopBlock);
  emit(kNoSpan, KR_POP_EXCEPT);
  emit(kNoSpan, KR_POP_TOP);
  emit(kNoSpan, KR_POP_TOP);
  emit(kNoSpan, KR_POP_TOP);
  emit(kNoSpan, kJumpNoInterrupt, end);
  emit_handler_failure(failure);
  place(end);
}

}  // namespace krait::codegen
