// The machine-code backend. docs/jit.md has its design; tiers/arrival.h is the place to start.
#include <krait/conveniences.h>
#include <layouts/id.h>
#include <layouts/provide.h>

#include "observation/description.h"
#include "observation/profilers.h"
#include "observation/statistics.h"
#include "runtime/generators.h"
#include "settings.h"
#include "tiers/arrival.h"
#include "tiers/walker.h"

namespace krait::jit {
namespace {

KrEvent run(KrThread* given, KrEvent event) {
  ThreadState& thread = state_of(*given);
  const KrFrame& frame = *thread.frame;
  if (event.kind == KR_EVENT_START) {
    const Entrance& entrance = static_cast<Code*>(frame.code)->entrance;
    const bool is_compiled = entrance.owner == &backend && entrance.word != nullptr;
    return is_compiled && frame.position == 0 && !thread.is_traced && !is_native_stack_low(thread)
               ? run_compiled(thread, entrance.word)
               : arrive(thread, event.value);
  }
  if (event.kind == KR_EVENT_RAISED) {
    return walk_after_waiting(thread, Value());
  }
  return frame.backend_word == static_cast<uint32_t>(Waiting::kSuspended)
             ? resume_entered(thread, Ref::adopt(event.value))
             : walk_after_waiting(thread, event.value);
}

Status start(Thread& thread) {
  KR_TRY(intern_static_names(thread));
  KR_TRY(read_settings(thread));
  warm_backend = KR_TRY(load_backend(thread, "quicken"));
  return Ok;
}

const MachineCodeService machine_code{KR_MACHINE_CODE_SERVICE, locate};

const KrService* const provided[] = {&backend.service, &machine_code.service};
const KrRequirement required[] = {require_objects(), require_execution(), require_internals(),
                                  require_runtime()};

}  // namespace

const KrBackend backend{.service = KR_EVAL_SERVICE,
                        .name = "jit",
                        .start = [](KrThread* thread) { return start(*thread).ok(); },
                        .run = run,
                        .reconsider = reconsider,
                        .statistics = detail::Exported<statistics>::entry,
                        .describe = detail::Exported<describe>::entry,
                        .before_variable_write = before_variable_write};

}  // namespace krait::jit

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "eval_jit",
                                      .version = KRAIT_VERSION,
                                      .layout_id = KRAIT_LAYOUT_ID,
                                      .provided = krait::jit::provided,
                                      .provided_count = std::size(krait::jit::provided),
                                      .required = krait::jit::required,
                                      .required_count = std::size(krait::jit::required)};
