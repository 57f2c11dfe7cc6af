// Raising and handling exceptions.
#include "support.h"

namespace krait::semantics {
namespace {

Flow reraise_handled(Thread& thread) {
  for (const KrHandledException* level = thread.handled; level != nullptr; level = level->outer) {
    if (const Value exception = level->exception; exception && !exception.is_none()) {
      restore_exception(thread, exception);
      return Flow::kReraise;
    }
  }
  return raise(thread, RuntimeError, "No active exception to reraise");
}

Status check_catchable(Thread& thread, const Value& expected) {
  for (const Value cls : expected.is_tuple() ? tuple_items(expected) : Items(&expected, 1)) {
    if (!cls.is_type() || !is_subtype(cls, builtin_exception(BaseException))) {
      return raise(thread, TypeError,
                   "catching classes that do not inherit from BaseException is not allowed");
    }
  }
  return Ok;
}

// The verifier does not follow exceptions, so the instructions that keep one look at it.
Status check_exception(Thread& thread, Value value) {
  return value.has_kind(KR_KIND_EXCEPTION)
             ? Ok
             : raise(thread, SystemError, "bad bytecode: expected an exception, not {!t}", value);
}

// See `expects_cells`.
Status restore_cells(Activation& now) {
  const KrCode& code = *now.frame.code;
  for (uint32_t i = 0; i < code.variable_count; ++i) {
    const Value held = now.variable(i);
    if ((code.variable_kinds[i] & (KR_VARIABLE_CELL | KR_VARIABLE_FREE)) != 0 &&
        !(held && held.has_exact_kind(KR_KIND_CELL))) [[unlikely]] {
      replace(now.variable(i), KR_TRY(make_cell(now.thread, held)));
    }
  }
  return Ok;
}

}  // namespace

std::optional<uint32_t> unwind(Activation& now, uint32_t position) {
  const KrCode& code = *now.frame.code;
  const std::optional<ExceptionHandler> handler =
      ExceptionTableReader(code.exception_table, code.exception_table_size).find(position);
  // The handler around a `yield from` counts the value that a `throw` never sent.
  if (handler && now.depth() < handler->depth) {
    now.place(None);
  }
  now.drop(now.depth() - (handler ? handler->depth : 0));
  if (!handler) {
    return std::nullopt;
  }
  Ref exception = take_exception(now.thread);
  if (expects_cells(*handler, code.bytecode) && !restore_cells(now).ok()) {
    now.drop(now.depth());
    return std::nullopt;
  }
  if (handler->pushes_position) {
    now.place(Value::from_small_int(now.frame.position));
  }
  now.place(std::move(exception));
  return handler->target;
}

Flow RAISE_VARARGS(Activation& now, uint32_t arg) {
  if (arg == 0) {
    return reraise_handled(now.thread);
  }
  raise_statement(now.thread, now.peek(arg), arg == 2 ? now.peek() : Value());
  return Flow::kRaise;
}

// With an argument, the frame goes back to the position at which the exception first came.
Flow RERAISE(Activation& now, uint32_t arg) {
  KR_TRY(check_exception(now.thread, now.peek()));
  restore_exception(now.thread, now.pop());
  if (const Value position = arg != 0 ? now.peek(arg) : None;
      position.is_small_int() &&
      static_cast<uint64_t>(position.small_int()) < now.frame.code->unit_count) {
    now.frame.position = static_cast<uint32_t>(position.small_int());
  }
  return Flow::kReraise;
}

// The exception that was being handled is saved beneath the new one.
Flow PUSH_EXC_INFO(Activation& now, uint32_t /*arg*/) {
  KR_TRY(check_exception(now.thread, now.peek()));
  Ref exception = now.pop();
  Ref previous = Ref::adopt(std::exchange(now.thread.handled->exception, Ref(exception).leak()));
  now.place(previous ? std::move(previous) : Ref(None));
  return now.push(std::move(exception));
}

Flow POP_EXCEPT(Activation& now, uint32_t /*arg*/) {
  KR_TRY(now.peek().is_none() ? Ok : check_exception(now.thread, now.peek()));
  replace(now.thread.handled->exception, now.pop());
  return Flow::kNext;
}

Flow CHECK_EXC_MATCH(Activation& now, uint32_t /*arg*/) {
  KR_TRY(check_catchable(now.thread, now.peek()));
  return now.replace_top(1, Value::from_bool(exception_matches(now.peek(2), now.peek(1))));
}

Flow CHECK_EG_MATCH(Activation& now, uint32_t /*arg*/) {
  KR_TRY(now.peek(2).is_none() ? Ok : check_exception(now.thread, now.peek(2)));
  KR_TRY(check_catchable(now.thread, now.peek()));
  const Ref parts = KR_TRY(split_exception_group(now.thread, now.peek(2), now.peek(1)));
  const Value match = tuple_items(parts)[1];
  if (!match.is_none()) {
    replace(now.thread.handled->exception, match);
  }
  (void)now.replace_top(2, tuple_items(parts)[0]);
  return now.push(match);
}

// [ `__exit__` | its first argument, or null | position | previous exception | exception ]
Flow WITH_EXCEPT_START(Activation& now, uint32_t /*arg*/) {
  const Value exception = now.peek();
  const Ref cls = type_of(exception);
  const Ref traceback = KR_TRY(get_attribute(now.thread, exception, "__traceback__"_name));
  const Value values[] = {now.peek(4), cls, exception, traceback};
  return now.push(call(now.thread, now.peek(5), Items(values, 4).from(values[0] ? 0 : 1)));
}

}  // namespace krait::semantics
