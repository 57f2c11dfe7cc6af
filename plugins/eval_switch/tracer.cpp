#include "tracer.h"

#include <vector>

namespace krait {

using semantics::Flow;

// Kept with each code object that has been traced.
struct Lines : KrCodeExtra {
  std::vector<int32_t> of_unit;
  uint32_t first_resume = 0;  // what comes before it only sets the frame up
};

namespace {

const Lines& lines_of(KrCode& code) {
  for (KrCodeExtra* extra = code.extras; extra != nullptr; extra = extra->next) {
    if (extra->owner == &switch_backend) {
      return *static_cast<Lines*>(extra);
    }
  }
  auto* lines = new Lines{
      {code.extras, &switch_backend, [](KrCodeExtra* self) { delete static_cast<Lines*>(self); }},
      std::vector<int32_t>(code.unit_count)};
  code.extras = lines;
  read_lines(&code, lines->of_unit.data());
  while (lines->first_resume < code.unit_count &&
         code.bytecode[2 * lines->first_resume] != KR_RESUME) {
    ++lines->first_resume;
  }
  return *lines;
}

bool is_python_function(Value value) {
  return value.has_exact_kind(KR_KIND_FUNCTION) || value.has_exact_kind(KR_KIND_METHOD);
}

}  // namespace

void Tracer::go_to(uint32_t position) {
  instruction_ = decode_instruction(now_.frame.code->bytecode, position);
  now_.frame.position = instruction_.position;
}

// A line is reported when control comes from another, or jumps back within it.
bool Tracer::starts_line(const Lines& lines, const Instruction& previous) const {
  switch (instruction_.opcode) {
    case KR_RESUME:
    case KR_END_FOR:
    case KR_POP_ITER:
    case KR_END_SEND:
    case KR_END_ASYNC_FOR:
      return false;
    default:
      const int32_t line = lines.of_unit[instruction_.position];
      return line >= 0 &&
             (line != lines.of_unit[previous.position] || previous.position == lines.first_resume ||
              (previous.opcode == KR_JUMP_BACKWARD && instruction_.position < previous.position));
  }
}

Status Tracer::report(KrTraceEvent event, Value value) {
  now_.frame.stack_depth = now_.depth();
  const Status status = trace(now_.thread, event, Ref(value));
  now_.top = now_.bottom() + now_.frame.stack_depth;
  return status;
}

void Tracer::report_while_raising(KrTraceEvent event, Value value) {
  Ref exception = take_exception(now_.thread);
  if (report(event, value).ok()) {
    restore_exception(now_.thread, std::move(exception));
  }
}

void Tracer::note_throw() {
  if (instruction_.opcode == KR_YIELD_VALUE || instruction_.opcode == KR_RETURN_GENERATOR) {
    report_while_raising(KR_TRACE_CALL, None);
  }
}

void Tracer::note_exception() {
  report_while_raising(KR_TRACE_EXCEPTION, now_.thread.exception);
}

void Tracer::note_unwinding() {
  report_while_raising(KR_TRACE_RETURN, None);
}

// The end of an iterator makes no exception here, but debuggers expect to hear of one.
Status Tracer::report_stop_iteration(Value value) {
  const Items arguments(&value, value.is_none() ? 0 : 1);
  return report(KR_TRACE_EXCEPTION,
                KR_TRY(krait::call(now_.thread, builtin_exception(StopIteration), arguments)));
}

Flow Tracer::call() {
  const size_t operands = popped_by(instruction_.opcode, instruction_.argument);
  Ref callable = now_.peek(operands);
  if (callable.has_exact_kind(KR_KIND_METHOD) && instruction_.opcode != KR_CALL_FUNCTION_EX) {
    callable = callable.as<KrMethod>().function;
  }
  if (is_python_function(callable)) {
    return execute();
  }
  // A profiler sees `list.append` as bound to its list.
  if (std::string_view(type_name(type_of(callable))) == "method_descriptor") {
    Value first = now_.peek(operands - 1);
    if (!first && instruction_.opcode != KR_CALL_FUNCTION_EX && instruction_.argument != 0) {
      first = now_.peek(operands - 2);
    }
    if (first) {
      Ref bound = call_method(now_.thread, "__get__"_name, {callable, first, type_of(first)});
      callable = take_exception(now_.thread) ? callable : bound;
    }
  }
  KR_TRY(report(KR_TRACE_NATIVE_CALL, callable));
  const Flow flow = execute();
  if (flow.kind == Flow::kNext) {
    return report(KR_TRACE_NATIVE_RETURN, callable);
  }
  report_while_raising(KR_TRACE_NATIVE_EXCEPTION, callable);
  return flow;
}

Flow Tracer::execute() {
  return semantics::execute(now_, instruction_.opcode, instruction_.argument);
}

Flow Tracer::step_to(uint32_t position) {
  const Lines& lines = lines_of(*now_.frame.code);
  const Instruction previous = instruction_;
  go_to(position);
  if (instruction_.position < lines.first_resume) {
    return execute();
  }
  if (starts_line(lines, previous)) {
    KR_TRY(report(KR_TRACE_LINE));
    if (now_.frame.position != instruction_.position) {
      go_to(now_.frame.position);
    }
  }
  if (instruction_.opcode != KR_RESUME) {
    KR_TRY(report(KR_TRACE_INSTRUCTION));
  }

  switch (instruction_.opcode) {
    case KR_RESUME:
      KR_TRY(report(KR_TRACE_CALL));
      return execute();
    case KR_RETURN_VALUE:
      KR_TRY(report(KR_TRACE_RETURN, now_.peek()));
      return execute();
    case KR_YIELD_VALUE:
      KR_TRY(report(KR_TRACE_YIELD, now_.peek()));
      return now_.frame.position == instruction_.position ? execute()
                                                          : step_to(now_.frame.position);
    case KR_END_SEND:
      if (!KR_TRY(find_special_method(now_.thread, now_.peek(2), "send"_name)).is_absent()) {
        KR_TRY(report_stop_iteration(now_.peek()));
      }
      return execute();
    case KR_FOR_ITER: {
      const Flow flow = execute();
      if (flow.kind == Flow::kJump && is_python_function(KR_TRY(find_special_method(
                                          now_.thread, now_.peek(2), "__next__"_name)))) {
        KR_TRY(report_stop_iteration(None));
      }
      return flow;
    }
    case KR_CALL:
    case KR_CALL_KW:
    case KR_CALL_FUNCTION_EX:
      return call();
    default:
      return execute();
  }
}

}  // namespace krait
