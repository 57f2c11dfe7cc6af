// A backend that writes down the state of a frame after each instruction. It builds on the service
// "interpreter", and the inspector pins the program's own code to it, so the library runs as usual.
//
// `-X inspect_folder=FOLDER` says where to write, and `-X inspect_limit=N` how many steps.
#include <fcntl.h>
#include <krait/instructions.h>
#include <krait/system.h>
#include <unistd.h>

#include <optional>

#include "steps.h"

namespace krait::recorder {
namespace {

extern const KrBackend backend;
const KrInterpreterService* interpreter = nullptr;

int file = -1;
pid_t process = 0;  // a child of a fork writes nothing
int64_t steps_left = 0;

// One stay of a frame in the interpreter. The hook comes before an instruction, so it reports the
// one before that.
struct Stay {
  std::optional<uint32_t> position;  // of the instruction that has yet to be reported
  Outcome outcome;
};

thread_local Stay stay;

// Each step is written at once, so that they survive however the program ends.
void record(Thread& thread, const KrFrame& frame, Outcome outcome) {
  if (!stay.position || steps_left < 0 || getpid() != process) {
    return;
  }
  Ref pending = take_exception(thread);
  const std::string line =
      steps_left-- != 0 ? describe_step(thread, frame, *stay.position, outcome) : "null\n";
  if (write(file, line.data(), line.size()) != static_cast<ssize_t>(line.size())) {
    steps_left = -1;
  }
  restore_exception(thread, std::move(pending));
}

// Nothing but an exception leads to a handler.
bool has_come_to_handler(const KrFrame& frame) {
  const KrCode& code = *frame.code;
  const auto handler =
      ExceptionTableReader(code.exception_table, code.exception_table_size).find(*stay.position);
  return handler && decode_instruction(code.bytecode, handler->target).position == frame.position;
}

bool before_instruction(KrThread* thread, KrFrame* frame) {
  if (steps_left < 0) {
    use_backend(nullptr, frame->code);
    return true;
  }
  if (stay.position && has_come_to_handler(*frame)) {
    stay.outcome = {"raises", frame->slots[frame->code->variable_count + frame->stack_depth - 1]};
  }
  record(*thread, *frame, stay.outcome);
  stay = {frame->position};
  return true;
}

void record_end_of_stay(Thread& thread, const KrFrame& frame, KrEvent event) {
  if (event.kind == KR_EVENT_RETURNED) {
    record(thread, frame, {"returns", event.value});
  } else if (event.kind == KR_EVENT_YIELDED) {
    record(thread, frame, {"yields", event.value});
  } else if (event.kind == KR_EVENT_RAISED) {
    record(thread, frame, {"raises", thread.exception});
  } else if (thread.frame != &frame && backend_for(thread.frame) == &backend) {
    record(thread, frame, {"calls", thread.frame->function});
  }
}

// A frame that comes back finishes the instruction that it has waited in.
Stay begin_stay(const KrFrame& frame, KrEvent event) {
  if (event.kind == KR_EVENT_START) {
    return {};
  }
  const uint8_t opcode = frame.code->bytecode[2 * frame.position];
  const bool was_suspended = opcode == KR_YIELD_VALUE || opcode == KR_RETURN_GENERATOR;
  return {frame.position, {was_suspended ? "is resumed" : nullptr}};
}

KrEvent run(KrThread* thread, KrEvent event) {
  const KrFrame& frame = *thread->frame;
  const Stay outer = std::exchange(stay, begin_stay(frame, event));
  event = interpreter->run(thread, event, &backend, before_instruction);
  record_end_of_stay(*thread, frame, event);
  stay = outer;
  return event;
}

Status start(Thread& thread) {
  KR_TRY(intern_static_names(thread));
  const char* folder = find_x_option("inspect_folder");
  const char* limit = find_x_option("inspect_limit");
  if (folder == nullptr || limit == nullptr) {
    return raise(thread, ValueError, "the recorder is for `krait-inspect step`");
  }
  const Ref digits = KR_TRY(make_str(thread, limit));
  steps_left = KR_TRY(to_int64(thread, KR_TRY(call(thread, builtin_type(KR_KIND_INT), {digits}))));
  const std::string path = std::string(folder) + "/steps";
  constexpr int kFlags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
  file = static_cast<int>(KR_TRY(checked(thread, open(path.c_str(), kFlags, S_IRUSR | S_IWUSR))));
  process = getpid();
  return Status(interpreter->start(&thread));
}

const KrBackend backend{
    .service = KR_EVAL_SERVICE,
    .name = "recorder",
    .start = [](KrThread* thread) { return start(*thread).ok(); },
    .run = run,
    .reconsider = [](KrThread* thread) { interpreter->reconsider(thread, &backend); }};

const KrService* const provided[] = {&backend.service};
const KrRequirement required[] = {
    require_objects(),
    require_execution(),
    require_runtime(),
    {KR_INTERPRETER_SERVICE, "eval_switch", reinterpret_cast<const void**>(&interpreter)}};

}  // namespace
}  // namespace krait::recorder

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "recorder",
                                      .version = KRAIT_VERSION,
                                      .provided = krait::recorder::provided,
                                      .provided_count = std::size(krait::recorder::provided),
                                      .required = krait::recorder::required,
                                      .required_count = std::size(krait::recorder::required)};
