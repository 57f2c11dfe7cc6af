// The reference backend: decode an instruction, do what it means, and go on. It keeps no state of
// its own, so its frames are in portable form after every instruction.
#include <semantics/semantics.h>

#include <iterator>

#include "tracer.h"

namespace krait {
namespace {

using semantics::Activation;
using semantics::Flow;

// Turns the event that resumes a frame into the outcome of the instruction that it waited in.
Flow receive(Activation& now, KrEvent event) {
  return event.kind == KR_EVENT_RAISED ? Flow::kRaise : now.push(Ref::adopt(event.value));
}

KrEvent stop(Activation& now, KrEventKind kind, Ref value = {}) {
  now.frame.stack_depth = now.depth();
  return {value.leak(), kind};
}

// Counts a back edge of a frame that another backend has only lent.
bool ends_loan(Activation& now) {
  uint32_t& edges_left = now.frame.backend_word;
  return edges_left != 0 && !now.thread.is_traced && --edges_left == 0;
}

KrEvent run(KrThread* thread, KrEvent event) {
  KrFrame& frame = *thread->frame;
  frame.backend = &switch_backend;
  Activation now(*thread, frame, frame.stack_depth);
  Instruction instruction = decode_instruction(frame.code->bytecode, frame.position);
  if (event.kind == KR_EVENT_START && Value(event.value)) {
    instruction = decode_instruction(frame.code->bytecode, Value(event.value).small_int());
  }
  Tracer tracer(now, instruction);

  const auto step_to = [&](uint32_t position) {
    if (thread->is_traced) [[unlikely]] {
      return tracer.step_to(position);
    }
    instruction = decode_instruction(frame.code->bytecode, position);
    frame.position = instruction.position;
    return semantics::execute(now, instruction.opcode, instruction.argument);
  };

  const auto note_exception = [&](KrTraceEvent what) {
    if (thread->is_traced) [[unlikely]] {
      tracer.note_exception(what);
    }
  };

  if (event.kind == KR_EVENT_RAISED &&
      (instruction.opcode == KR_YIELD_VALUE || instruction.opcode == KR_RETURN_GENERATOR)) {
    note_exception(KR_TRACE_THROW);
  }
  Flow flow = event.kind == KR_EVENT_START ? step_to(frame.position) : receive(now, event);
  while (true) {
    switch (flow.kind) {
      case Flow::kNext:
        flow = step_to(instruction.next());
        break;
      case Flow::kJump:
        if (instruction.opcode == KR_JUMP_BACKWARD && ends_loan(now)) {
          frame.backend = nullptr;
          frame.position = instruction.target();
          return stop(now, KR_EVENT_START);
        }
        flow = step_to(instruction.target());
        break;
      case Flow::kRaise:
        add_traceback(*thread, &frame);
        [[fallthrough]];
      case Flow::kReraise:
        note_exception(flow.kind == Flow::kRaise ? KR_TRACE_RAISE : KR_TRACE_RERAISE);
        if (const std::optional<uint32_t> handler = semantics::unwind(now, instruction.position)) {
          if (thread->is_traced) {
            tracer.note_handler(*handler);
          }
          flow = step_to(*handler);
          break;
        }
        note_exception(KR_TRACE_UNWIND);
        return stop(now, KR_EVENT_RAISED);
      case Flow::kCall:
        return stop(now, KR_EVENT_START);
      case Flow::kReturn:
        return stop(now, KR_EVENT_RETURNED, now.pop());
      case Flow::kYield:
        return stop(now, KR_EVENT_YIELDED, now.pop());
    }
  }
}

bool start(KrThread* thread) {
  return intern_static_names(*thread).ok();
}

const KrService* const provided[] = {&switch_backend.service};
const KrRequirement required[] = {require_objects(), require_execution(), require_runtime()};

}  // namespace

const KrBackend switch_backend{KR_EVAL_SERVICE, "switch", start, run};

}  // namespace krait

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "eval_switch",
                                      .version = KRAIT_VERSION,
                                      .provided = krait::provided,
                                      .provided_count = std::size(krait::provided),
                                      .required = krait::required,
                                      .required_count = std::size(krait::required)};
