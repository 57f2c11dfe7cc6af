#include "tracer.h"

namespace krait::semantics {
namespace {

Value offset_of(uint32_t position) {
  return Value::from_small_int(2 * int64_t{position});
}

}  // namespace

bool is_python_function(Value value) {
  const Value function =
      value.has_exact_kind(KR_KIND_METHOD) ? value.as<KrMethod>().function : value;
  return function.has_exact_kind(KR_KIND_FUNCTION);
}

void Tracer::go_to(uint32_t position) {
  instruction_ = decode_instruction(now_.frame.code->bytecode, position);
  now_.frame.position = instruction_.position;
}

KR_ALWAYS_INLINE bool Tracer::is_unheard(KrTraceEvent event) const {
  return (notes_.unheard_at(now_.frame.position, now_.thread.trace_epoch) & only(event)) != 0;
}

KR_ALWAYS_INLINE Status Tracer::report(KrTraceEvent event, Items values) {
  return is_unheard(event) ? Ok : deliver(event, values);
}

Status Tracer::deliver(KrTraceEvent event, Items values) {
  const uint32_t position = now_.frame.position;
  const uint64_t epoch = now_.thread.trace_epoch;
  // A jump may drop them from the stack.
  const Ref kept[] = {values.empty() ? None : values[0], values.size() < 2 ? None : values[1]};
  now_.frame.stack_depth = now_.depth();
  const Result<bool> is_heard = trace(now_.thread, event, {kept, values.size()});
  now_.top = now_.bottom() + now_.frame.stack_depth;
  if (!KR_TRY(is_heard)) {
    notes_.note_unheard(event, position, epoch);
  }
  return Ok;
}

void Tracer::report_while_raising(KrTraceEvent event, Items values) {
  Ref exception = take_exception(now_.thread);
  if (report(event, values).ok()) {
    restore_exception(now_.thread, std::move(exception));
  }
}

void Tracer::note_exception(KrTraceEvent event) {
  report_while_raising(event, {Value(now_.thread.exception)});
}

void Tracer::note_handler(uint32_t position) {
  const uint32_t raised_at = std::exchange(now_.frame.position, position);
  if (!report(KR_TRACE_HANDLE, {now_.peek()}).ok()) {
    (void)now_.replace_top(1, take_exception(now_.thread));
  }
  now_.frame.position = raised_at;
}

// The end of an iterator makes no exception here, but debuggers expect to hear of one.
Status Tracer::report_stop_iteration(KrTraceEvent event, Value value) {
  const Items arguments(&value, value.is_none() ? 0 : 1);
  return report(event,
                {KR_TRY(krait::call(now_.thread, builtin_exception(StopIteration), arguments))});
}

// The destination lies past the instructions that only mark a branch, or clean up after a loop.
Status Tracer::report_branch(bool is_taken, uint32_t destination) {
  for (const KrOpcode skipped : {KR_NOT_TAKEN, KR_END_FOR, KR_POP_ITER}) {
    const bool is_loop_end = instruction_.opcode == KR_FOR_ITER && is_taken;
    if (now_.frame.code->bytecode[2 * destination] == skipped &&
        (skipped == KR_NOT_TAKEN ? !is_taken : is_loop_end)) {
      ++destination;
    }
  }
  return report(is_taken ? KR_TRACE_BRANCH_RIGHT : KR_TRACE_BRANCH_LEFT, {offset_of(destination)});
}

Flow Tracer::execute() {
  return semantics::execute(now_, instruction_.opcode, instruction_.argument);
}

Tracer::Call Tracer::coming_call() const {
  const size_t operands = popped_by(instruction_.opcode, instruction_.argument);
  Ref callable = now_.peek(operands);
  Ref first = now_.peek(operands - 1);
  if (instruction_.opcode == KR_CALL_FUNCTION_EX) {
    const Value given = now_.peek(2);
    first = given.is_tuple() && !tuple_items(given).empty() ? tuple_items(given)[0] : Absent;
  } else if (!first && callable.has_exact_kind(KR_KIND_METHOD)) {
    first = callable.as<KrMethod>().self;
    callable = callable.as<KrMethod>().function;
  } else if (!first) {
    first = instruction_.argument != 0 ? now_.peek(operands - 2) : Absent;
  }
  return {std::move(callable), std::move(first)};
}

Flow Tracer::call() {
  const auto [callable, first] = coming_call();
  KR_TRY(report(KR_TRACE_CALL, {callable, first}));
  // A listener that the call itself brings hears nothing of its end.
  const bool reports_end = !is_python_function(callable) && !is_unheard(KR_TRACE_CALL);
  const Flow flow = execute();
  if (!reports_end) {
    return flow;
  }
  if (flow.kind == Flow::kNext) {
    return report(KR_TRACE_NATIVE_RETURN, {callable, first});
  }
  report_while_raising(KR_TRACE_NATIVE_RAISE, {callable, first});
  return flow;
}

// LOAD_SUPER_ATTR stands for a call of `super` and a look-up, which alone raises AttributeError.
Flow Tracer::call_super() {
  const Ref callable = now_.peek(3);
  const Ref first = (instruction_.argument & 2) != 0 ? now_.peek(2) : Absent;
  KR_TRY(report(KR_TRACE_CALL, {callable, first}));
  const Flow flow = execute();
  if (flow.kind == Flow::kNext) {
    return report(KR_TRACE_NATIVE_RETURN, {callable, first});
  }
  const bool has_returned = is_raising(now_.thread, AttributeError);
  report_while_raising(has_returned ? KR_TRACE_NATIVE_RETURN : KR_TRACE_NATIVE_RAISE,
                       {callable, first});
  return flow;
}

// FOR_ITER drops a generator's result, which debuggers stop at, so this asks through `send`.
Flow Tracer::advance_iterator() {
  const Value iterator = now_.peek();
  if (iterator.has_kind(KR_KIND_GENERATOR)) {
    if (Ref item = call_method(now_.thread, "send"_name, {iterator, None})) {
      return now_.push(std::move(item));
    }
    KR_TRY(Status(is_raising(now_.thread, StopIteration)));
    const Ref end = take_exception(now_.thread);
    if (!KR_TRY(get_attribute(now_.thread, end, "value"_name)).is_none()) {
      KR_TRY(report(KR_TRACE_RAISE, {end}));
    }
  }
  const Flow flow = execute();
  if (flow.kind == Flow::kJump &&
      is_python_function(KR_TRY(find_special_method(now_.thread, iterator, "__next__"_name)))) {
    KR_TRY(report_stop_iteration(KR_TRACE_RAISE, None));
  }
  return flow;
}

Flow Tracer::end_send() {
  const Value receiver = now_.peek(2);
  const bool is_frame =
      receiver.has_kind(KR_KIND_GENERATOR) || receiver.has_kind(KR_KIND_COROUTINE);
  if (!KR_TRY(find_special_method(now_.thread, receiver, "send"_name)).is_absent()) {
    KR_TRY(report_stop_iteration(is_frame ? KR_TRACE_STOP_ITERATION : KR_TRACE_RAISE, now_.peek()));
  }
  const Flow flow = execute();
  const bool is_in_async_for = now_.frame.code->bytecode[2 * instruction_.next()] == KR_NOT_TAKEN;
  return is_in_async_for ? report_outcome_of_branch(flow) : flow;
}

// Both ways out of an `async for` count as branches of its END_SEND.
Flow Tracer::end_async_for() {
  const Flow flow = execute();
  if (flow.kind != Flow::kNext) {
    return flow;
  }
  now_.frame.position = instruction_.next() - instruction_.argument;
  const Status status = report_branch(true, instruction_.next());
  now_.frame.position = instruction_.position;
  return status;
}

Status Tracer::report_line() {
  return report(KR_TRACE_LINE, {Value::from_small_int(notes_.line_at(instruction_.position))});
}

Status Tracer::report_outcome(bool is_taken) {
  return report_branch(is_taken, is_taken ? instruction_.target() : instruction_.next());
}

Flow Tracer::report_outcome_of_branch(Flow flow) {
  if (flow.kind == Flow::kNext || flow.kind == Flow::kJump) {
    KR_TRY(report_outcome(flow.kind == Flow::kJump));
  }
  return flow;
}

Status Tracer::announce() {
  switch (instruction_.opcode) {
    case KR_RESUME:
      return report((instruction_.argument & 3) == 0 ? KR_TRACE_START : KR_TRACE_RESUME);
    case KR_RETURN_VALUE:
      return report(KR_TRACE_RETURN, {now_.peek()});
    case KR_YIELD_VALUE:
      return report(KR_TRACE_YIELD, {now_.peek()});
    case KR_JUMP_FORWARD:
    case KR_JUMP_BACKWARD:
      return report(KR_TRACE_JUMP, {offset_of(instruction_.target())});
    default:
      const auto [callable, first] = coming_call();
      return report(KR_TRACE_CALL, {callable, first});
  }
}

Flow Tracer::execute_and_report() {
  switch (instruction_.opcode) {
    case KR_END_SEND:
      return end_send();
    case KR_END_ASYNC_FOR:
      return end_async_for();
    case KR_FOR_ITER:
      return advance_iterator();
    case KR_LOAD_SUPER_ATTR:
      return call_super();
    case KR_CALL:
    case KR_CALL_KW:
    case KR_CALL_FUNCTION_EX:
      return call();
    default:
      return execute();
  }
}

Flow Tracer::finish_step() {
  switch (instruction_.opcode) {
    case KR_RESUME:
    case KR_RETURN_VALUE:
    case KR_YIELD_VALUE:
    case KR_JUMP_FORWARD:
    case KR_JUMP_BACKWARD:
      KR_TRY(announce());
      return was_moved() ? step_to(now_.frame.position) : execute();
    case KR_POP_JUMP_IF_TRUE:
    case KR_POP_JUMP_IF_FALSE:
    case KR_POP_JUMP_IF_NONE:
    case KR_POP_JUMP_IF_NOT_NONE:
    case KR_FOR_ITER:
      return report_outcome_of_branch(execute_and_report());
    default:
      return execute_and_report();
  }
}

Flow Tracer::step_to(uint32_t position) {
  const Instruction previous = instruction_;
  go_to(position);
  if (notes_.is_in_prologue(instruction_.position)) {
    return execute();
  }
  if (notes_.starts_line(previous, instruction_.position)) {
    KR_TRY(report_line());
    if (was_moved()) {
      go_to(now_.frame.position);
    }
  }
  if (instruction_.opcode != KR_RESUME) {
    KR_TRY(report(KR_TRACE_INSTRUCTION));
  }
  return finish_step();
}

}  // namespace krait::semantics
