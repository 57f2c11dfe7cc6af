// The quickening backend. It translates a code object into register form (operation.h), and then
// rewrites each operation to suit the types that it meets (machine/adaptation.cpp).
#include <layouts/id.h>
#include <layouts/provide.h>

#include "machine/displacement.h"
#include "machine/frames.h"
#include "machine/hand_over.h"
#include "observation/description.h"
#include "observation/statistics.h"
#include "settings.h"

namespace krait::quicken {
namespace {

KR_ALWAYS_INLINE void receive(KrEvent event) {
  if (event.kind == KR_EVENT_START) {
    return start_running(event.value);
  }
  switch_to_waiting(thread->frame);
  if (current_code().first_operation == nullptr) [[unlikely]] {
    reconsider_resumed_frame();
  }
  if (event.kind == KR_EVENT_RAISED) {
    deliver_exception();
  } else if (event.kind == KR_EVENT_RETURNED && thread->is_traced) {
    hand_over_with_result(event.value);
  } else if (event.kind == KR_EVENT_RETURNED) {
    deliver_quickly(event.value);
  } else {
    store_result(event.value);
    ip = ip->target;
  }
}

// An outer `run` may be waiting in a native call, so the machine's state is put back afterwards.
KrEvent run(KrThread* given, KrEvent event) {
  Operation* const outer_ip = ip;
  KrFrame* const outer_frame = frame;
  ThreadState* const outer_thread = thread;
  thread = &state_of(*given);
  receive(event);
  const KrEvent outcome = run_operations();
  ip = outer_ip;
  frame = outer_frame;
  thread = outer_thread;
  return outcome;
}

bool start(KrThread* given) {
  world().before_variable_write = note_displacement;
  return intern_static_names(*given).ok() && read_settings(*given).ok();
}

const KrService* const provided[] = {&backend.service};
const KrRequirement required[] = {require_objects(), require_execution(), require_internals(),
                                  require_runtime()};

}  // namespace

const KrBackend backend{.service = KR_EVAL_SERVICE,
                        .name = "quicken",
                        .start = start,
                        .run = run,
                        .reconsider = reconsider,
                        .statistics = detail::Exported<statistics>::entry,
                        .describe = detail::Exported<describe>::entry};

}  // namespace krait::quicken

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "eval_quicken",
                                      .version = KRAIT_VERSION,
                                      .layout_id = KRAIT_LAYOUT_ID,
                                      .provided = krait::quicken::provided,
                                      .provided_count = std::size(krait::quicken::provided),
                                      .required = krait::quicken::required,
                                      .required_count = std::size(krait::quicken::required)};
