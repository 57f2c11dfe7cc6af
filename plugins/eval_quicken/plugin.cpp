// The quickening backend. It translates a code object into register form (operation.h), and then
// rewrites each operation to suit the types that it meets (machine/adaptation.cpp).
#include <layouts/id.h>
#include <layouts/listeners.h>
#include <layouts/provide.h>

#include "machine/displacement.h"
#include "machine/frames.h"
#include "machine/hand_over.h"
#include "observation/description.h"
#include "observation/location.h"
#include "observation/statistics.h"
#include "settings.h"

namespace krait::quicken {
namespace {

// Pinned registers are the caller's, which may be an outer `run` that is waiting in a native call,
// so they are put back afterwards.
KrEvent run(KrThread* thread, KrEvent event) {
  Machine machine{};
  Operation* const outer_ip = machine.ip;
  KrFrame* const outer_frame = machine.frame;
  ThreadState* const outer_thread = machine.thread;
  machine.thread = &state_of(*thread);
  receive(machine, event);
  while (machine.ip != &halt) {
    machine.frame = thread->frame;
    machine.ip = machine.ip->handler(KR_STATE_OF(machine));
  }
  machine.ip = outer_ip;
  machine.frame = outer_frame;
  machine.thread = outer_thread;
  return last_event;
}

bool start(KrThread* given) {
  return intern_static_names(*given).ok() && read_settings(*given).ok();
}

const KrService* const provided[] = {&backend.service, &location_table.service};
const KrRequirement required[] = {require_objects(), require_execution(), require_internals(),
                                  require_runtime(), require_listeners()};

}  // namespace

const KrBackend backend{.service = KR_EVAL_SERVICE,
                        .name = "quicken",
                        .start = start,
                        .run = run,
                        .reconsider = reconsider,
                        .statistics = detail::Exported<statistics>::entry,
                        .describe = detail::Exported<describe>::entry,
                        .before_variable_write = note_displacement};

const KrBackend traced_backend{.service = KR_EVAL_SERVICE,
                               .name = "quicken",
                               .start = start,
                               .run = run,
                               .before_variable_write = note_displacement};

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
