#include "tracer.h"

#include <algorithm>
#include <vector>

namespace krait {

using semantics::Flow;

// Kept with each code object that has been traced.
struct Notes : KrCodeExtra {
  std::vector<int32_t> lines;  // for each code unit, like the next two
  std::vector<bool> is_line_start;
  std::vector<uint32_t> unheard;  // a bit for each event that nobody listened for in `epoch`
  uint64_t epoch = 0;
  uint32_t first_resume = 0;  // what comes before it only sets the frame up
};

namespace {

// These only tidy up after a jump or a suspension, and belong to no line as a debugger sees it.
bool is_invisible(KrOpcode opcode) {
  return opcode == KR_RESUME || opcode == KR_END_FOR || opcode == KR_POP_ITER ||
         opcode == KR_END_SEND || opcode == KR_END_ASYNC_FOR;
}

// A line may start where it differs from that of the instruction above, or where control can land.
void find_line_starts(const KrCode& code, Notes& notes) {
  const auto mark = [&](uint32_t position) {
    const Instruction landing = decode_instruction(code.bytecode, position);
    notes.is_line_start[landing.position] = !is_invisible(landing.opcode);
  };
  int32_t line = -1;
  for (uint32_t position = 0; position < code.unit_count;) {
    const Instruction each = decode_instruction(code.bytecode, position);
    if (each.opcode == KR_RESUME && (each.argument & 3) == 0) {
      line = -1;
    } else if (!is_invisible(each.opcode) &&
               std::exchange(line, notes.lines[each.position]) != notes.lines[each.position]) {
      mark(position);
    }
    const bool is_jump = has_trait(each.opcode, KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD);
    const uint32_t landing = each.target() + (each.opcode == KR_SEND ? 1 : 0);
    if (is_jump && each.opcode != KR_END_ASYNC_FOR && landing < code.unit_count) {
      mark(landing);
    }
    position = each.next();
  }
  ExceptionTableReader table(code.exception_table, code.exception_table_size);
  while (const std::optional<ExceptionHandler> handler = table.read()) {
    mark(handler->target);
  }
}

Notes& notes_of(KrCode& code) {
  for (KrCodeExtra* extra = code.extras; extra != nullptr; extra = extra->next) {
    if (extra->owner == &switch_backend) {
      return *static_cast<Notes*>(extra);
    }
  }
  auto* notes = new Notes{
      {code.extras, &switch_backend, [](KrCodeExtra* self) { delete static_cast<Notes*>(self); }},
      std::vector<int32_t>(code.unit_count),
      std::vector<bool>(code.unit_count),
      std::vector<uint32_t>(code.unit_count)};
  code.extras = notes;
  read_lines(&code, notes->lines.data());
  find_line_starts(code, *notes);
  while (notes->first_resume < code.unit_count &&
         code.bytecode[2 * notes->first_resume] != KR_RESUME) {
    ++notes->first_resume;
  }
  return *notes;
}

bool is_python_function(Value value) {
  const Value function =
      value.has_exact_kind(KR_KIND_METHOD) ? value.as<KrMethod>().function : value;
  return function.has_exact_kind(KR_KIND_FUNCTION);
}

Value offset_of(uint32_t position) {
  return Value::from_small_int(2 * int64_t{position});
}

}  // namespace

KR_ALWAYS_INLINE Notes& Tracer::notes() {
  return *(notes_ != nullptr ? notes_ : notes_ = &notes_of(*now_.frame.code));
}

void Tracer::go_to(uint32_t position) {
  instruction_ = decode_instruction(now_.frame.code->bytecode, position);
  now_.frame.position = instruction_.position;
}

// A line is reported when control comes to it from another, or from outside the frame by `throw`.
bool Tracer::starts_line(const Instruction& previous) {
  const int32_t line = notes().lines[instruction_.position];
  return notes().is_line_start[instruction_.position] && line >= 0 &&
         (line != notes().lines[previous.position] || previous.position == notes().first_resume ||
          previous.opcode == KR_YIELD_VALUE);
}

KR_ALWAYS_INLINE bool Tracer::is_unheard(KrTraceEvent event) {
  return notes().epoch == now_.thread.trace_epoch &&
         (notes().unheard[now_.frame.position] >> event & 1) != 0;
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
    if (std::exchange(notes().epoch, epoch) != epoch) {
      std::ranges::fill(notes().unheard, 0);
    }
    notes().unheard[position] |= uint32_t{1} << event;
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

Flow Tracer::call() {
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

Flow Tracer::report_outcome_of_branch(Flow flow) {
  if (flow.kind == Flow::kNext || flow.kind == Flow::kJump) {
    const bool is_taken = flow.kind == Flow::kJump;
    KR_TRY(report_branch(is_taken, is_taken ? instruction_.target() : instruction_.next()));
  }
  return flow;
}

Flow Tracer::execute_and_report() {
  switch (instruction_.opcode) {
    case KR_RESUME:
      KR_TRY(report((instruction_.argument & 3) == 0 ? KR_TRACE_START : KR_TRACE_RESUME));
      return execute();
    case KR_RETURN_VALUE:
      KR_TRY(report(KR_TRACE_RETURN, {now_.peek()}));
      return execute();
    case KR_YIELD_VALUE:
      KR_TRY(report(KR_TRACE_YIELD, {now_.peek()}));
      break;
    case KR_JUMP_FORWARD:
    case KR_JUMP_BACKWARD:
      KR_TRY(report(KR_TRACE_JUMP, {offset_of(instruction_.target())}));
      break;
    case KR_END_SEND:
      return end_send();
    case KR_END_ASYNC_FOR:
      return end_async_for();
    case KR_POP_JUMP_IF_TRUE:
    case KR_POP_JUMP_IF_FALSE:
    case KR_POP_JUMP_IF_NONE:
    case KR_POP_JUMP_IF_NOT_NONE:
      return report_outcome_of_branch(execute());
    case KR_FOR_ITER:
      return report_outcome_of_branch(advance_iterator());
    case KR_LOAD_SUPER_ATTR:
      return call_super();
    case KR_CALL:
    case KR_CALL_KW:
    case KR_CALL_FUNCTION_EX:
      return call();
    default:
      return execute();
  }
  return was_moved() ? step_to(now_.frame.position) : execute();
}

Flow Tracer::step_to(uint32_t position) {
  const Instruction previous = instruction_;
  go_to(position);
  if (instruction_.position < notes().first_resume) {
    return execute();
  }
  if (starts_line(previous)) {
    KR_TRY(report(KR_TRACE_LINE, {Value::from_small_int(notes().lines[instruction_.position])}));
    if (was_moved()) {
      go_to(now_.frame.position);
    }
  }
  if (instruction_.opcode != KR_RESUME) {
    KR_TRY(report(KR_TRACE_INSTRUCTION));
  }
  return execute_and_report();
}

}  // namespace krait
