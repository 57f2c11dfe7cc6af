// A backend on the reference loop. In a function that is named after a mistake, it makes that one.
#include <krait/conveniences.h>
#include <layouts/id.h>
#include <layouts/internals.h>

#include <csignal>

namespace {

using namespace krait;

extern const KrBackend backend;
const KrInterpreterService* interpreter = nullptr;

KrEvent hand_over(KrFrame& frame, const KrBackend* owner) {
  frame.backend = owner;
  return {Value(), KR_EVENT_START};
}

KrEvent run(KrThread* thread, KrEvent event) {
  KrFrame& frame = *thread->frame;
  const Value name = static_cast<Code*>(frame.code)->parts.name;
  if (name == "goes_round"_name) {
    return hand_over(frame, nullptr);
  }
  if (name == "has_a_wrong_depth"_name) {
    frame.position = 1;
    frame.slots[frame.code->variable_count + frame.stack_depth++] = None;
    return hand_over(frame, fallback_backend(*thread));
  }
  if (name == "borrows"_name) {
    frame.slots[1] = frame.slots[2] = frame.slots[0];
    return hand_over(frame, fallback_backend(*thread));
  }
  if (name == "raises_elsewhere"_name) {
    raise(*thread, KeyError, "lost");
    return hand_over(frame, nullptr);
  }
  if (name == "raises_nothing"_name) {
    return {Value(), KR_EVENT_RAISED};
  }
  if (name == "returns_null"_name) {
    return {Value(), KR_EVENT_RETURNED};
  }
  if (name == "returns_borrowed"_name) {
    return {frame.slots[0], KR_EVENT_RETURNED};
  }
  if (name == "returns_two"_name) {
    return {Value::from_small_int(2), KR_EVENT_RETURNED};
  }
  if (name == "crashes"_name) {
    std::raise(SIGKILL);
  }
  return interpreter->run(thread, event, &backend, nullptr);
}

bool start(KrThread* thread) {
  return intern_static_names(*thread).ok() && interpreter->start(thread);
}

// Rows with keys of its own.
Ref describe(Thread& thread) {
  const Ref row = KR_TRY(make_dict(thread));
  KR_TRY(dict_set(thread, row, "mood"_name, "careless"_name));
  return make_list(thread, {row});
}

const KrBackend backend{.service = KR_EVAL_SERVICE,
                        .name = "careless",
                        .start = start,
                        .run = run,
                        .describe = [](KrThread* thread, KrCode* /*code*/) -> KrValue {
                          return describe(*thread).leak();
                        }};
const KrFallbackService fallback{KR_FALLBACK_SERVICE, &backend};

const KrService* const provided[] = {&backend.service, &fallback.service};
const KrRequirement required[] = {
    require_objects(),
    require_runtime(),
    {KR_INTERPRETER_SERVICE, "eval_switch", reinterpret_cast<const void**>(&interpreter)}};

}  // namespace

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "careless_backend",
                                      .version = "1",
                                      .layout_id = KRAIT_LAYOUT_ID,
                                      .provided = provided,
                                      .provided_count = std::size(provided),
                                      .required = required,
                                      .required_count = std::size(required)};
