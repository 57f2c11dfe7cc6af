// Branches and loops, and the statements that jump out of them.
#include "syntax/nodes.h"

namespace krait::codegen {
namespace {

constexpr size_t kDeepestRegionNesting = 21;

}  // namespace

// A chain of `elif` may be longer than the native stack is deep, so it is a loop here.
void Generator::compile_if(Stmt statement) {
  Label end = new_label();
  while (true) {
    const KrAstStmtList& otherwise = statement->if_.orelse;
    Label next = new_label();
    jump_if(statement->if_.test, false, next);
    compile(statement->if_.body);
    if (otherwise.count != 0) {
      emit(kNoSpan, kJumpNoInterrupt, end);
    }
    place(next);
    if (otherwise.count != 1 || otherwise.items[0]->kind != KR_AST_IF) {
      compile(otherwise);
      break;
    }
    statement = otherwise.items[0];
  }
  place(end);
}

void Generator::compile_loop_body(const KrAstStmtList& body) {
  bool was_in_finally = std::exchange(unit_->in_finally, false);
  compile(body);
  unit_->in_finally = was_in_finally;
  emit(kNoSpan, kJump, unit_->regions.back().start);
  close_region();
}

void Generator::compile_while(Stmt statement) {
  Label start = new_label();
  Label otherwise = new_label();
  Label end = new_label();
  place(start);
  open_region({Region::kWhileLoop, statement->span, start, end});
  jump_if(statement->while_.test, false, otherwise);
  compile_loop_body(statement->while_.body);
  place(otherwise);
  compile(statement->while_.orelse);
  place(end);
}

void Generator::compile_for(Stmt statement) {
  const KrAstFor& loop = statement->for_;
  Label start = new_label();
  Label exhausted = new_label();
  Label end = new_label();
  open_region({Region::kForLoop, statement->span, start, end});
  compile(loop.iter);
  emit(loop.iter->span, KR_GET_ITER);
  place(start);
  emit(loop.iter->span, KR_FOR_ITER, exhausted);
  emit(loop.target->span, KR_NOP);
  compile(loop.target);
  compile_loop_body(loop.body);

  place(exhausted);
  emit(kNoSpan, KR_END_FOR);
  emit(kNoSpan, KR_POP_ITER);
  compile(loop.orelse);
  place(end);
}

void Generator::compile_async_for(Stmt statement) {
  const KrAstFor& loop = statement->for_;
  KrSpan at = statement->span;
  Label start = new_label();
  Label send = new_label();
  Label exhausted = new_label();
  Label end = new_label();
  compile(loop.iter);
  emit(loop.iter->span, KR_GET_AITER);
  place(start);
  open_region({Region::kForLoop, at, start, end});
  emit_next_async_item(at, send, exhausted);
  emit(at, KR_NOT_TAKEN);
  compile(loop.target);
  compile_loop_body(loop.body);

  place(exhausted);
  emit(loop.iter->span, KR_END_ASYNC_FOR, send);
  compile(loop.orelse);
  place(end);
}

// StopAsyncIteration goes to `exhausted`, where END_ASYNC_FOR has to name `send`.
void Generator::emit_next_async_item(KrSpan at, Label send, Label exhausted) {
  emit(at, kSetupFinally, exhausted);
  emit(at, KR_GET_ANEXT);
  load_none(at);
  place(send);
  emit_delegation(at, true);
  emit(at, kPopBlock);
}

void Generator::compile_return(Stmt statement) {
  Expr value = statement->return_.value;
  KrSpan at = statement->span;
  if (unit_->in_finally) {
    warn(at, {"'return' in a 'finally' block"});
  }
  if (!unit_->is_function_like()) {
    host_.syntax_error(at, {"'return' outside function"});
  }
  if (value != nullptr && unit_->is_async_generator()) {
    host_.syntax_error(at, {"'return' with value in async generator"});
  }

  // A constant is loaded after the cleanups, and any other value is carried through them.
  bool is_carried = value != nullptr && !is_constant(value);
  bool is_one_line = value != nullptr && value->span.line == at.line;
  if (is_carried) {
    compile(value);
  } else if (value != nullptr) {
    emit(value->span, KR_NOP);
    at = is_one_line ? value->span : at;
  }
  if (!is_one_line) {
    emit(at, KR_NOP);
  }
  unwind(at, is_carried, false);
  if (!is_carried) {
    load(at, constant_value(value));
  }
  emit(at, KR_RETURN_VALUE);
}

void Generator::compile_loop_exit(Stmt statement) {
  bool is_break = statement->kind == KR_AST_BREAK;
  KrSpan at = statement->span;
  if (unit_->in_finally) {
    warn(at, {is_break ? "'break'" : "'continue'", " in a 'finally' block"});
  }
  emit(at, KR_NOP);
  std::optional<Region> loop = unwind(at, false, true);
  if (!loop) {
    host_.syntax_error(statement->span,
                       {is_break ? "'break' outside loop" : "'continue' not properly in loop"});
  }
  if (is_break) {
    leave_region(at, *loop, false);
  }
  emit(at, kJump, is_break ? loop->end : loop->start);
}

void Generator::open_region(const Region& region) {
  if (unit_->regions.size() >= kDeepestRegionNesting) {
    host_.syntax_error(region.span, {"too many statically nested blocks"});
  }
  unit_->regions.push_back(region);
}

// Emits the cleanups of the open regions, innermost first. Returns the loop that it stopped at.
std::optional<Region> Generator::unwind(KrSpan& at, bool keeps_top, bool stops_at_loop) {
  if (unit_->regions.empty()) {
    return std::nullopt;
  }
  Region region = unit_->regions.back();
  if (region.kind == Region::kGroupHandlers) {
    host_.syntax_error(at, {"'break', 'continue' and 'return' cannot appear in an except* block"});
  }
  if (stops_at_loop && (region.kind == Region::kWhileLoop || region.kind == Region::kForLoop)) {
    return region;
  }
  // A `finally` body that runs on the way is outside its own region.
  close_region();
  leave_region(at, region, keeps_top);
  std::optional<Region> loop = unwind(at, keeps_top, stops_at_loop);
  unit_->regions.push_back(region);
  return loop;
}

// If `keeps_top`, a value above what the region holds on the stack has to survive.
void Generator::leave_region(KrSpan& at, const Region& region, bool keeps_top) {
  auto expose = [&](size_t count) { sink_top(at, keeps_top ? count + 1 : 0); };
  switch (region.kind) {
    case Region::kForLoop:
    case Region::kPendingValue:
      expose(1);
      return emit(at, KR_POP_TOP);
    case Region::kTryExcept:
      return emit(at, kPopBlock);
    case Region::kTryFinally:
      emit(at, kPopBlock);
      if (keeps_top) {
        open_region({Region::kPendingValue, at});
      }
      compile_final_body(*region.final_body);
      if (keeps_top) {
        close_region();
      }
      at = kNoSpan;
      return;
    case Region::kFinallyOnError:
      expose(1);
      emit(at, KR_POP_TOP);
      expose(1);
      emit(at, kPopBlock);
      return emit(at, KR_POP_EXCEPT);
    case Region::kWith:
    case Region::kAsyncWith:
      at = region.span;
      emit(at, kPopBlock);
      expose(2);
      emit_clean_exit(at, region.kind == Region::kAsyncWith);
      at = kNoSpan;
      return;
    case Region::kHandlerBody:
      if (!region.exception_name.empty()) {
        emit(at, kPopBlock);
      }
      expose(1);
      emit(at, kPopBlock);
      emit(at, KR_POP_EXCEPT);
      return clear_exception_name(at, region.exception_name);
    default:
      return;
  }
}

}  // namespace krait::codegen
