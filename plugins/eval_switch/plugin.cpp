// The reference backend, and its loop as a service for other backends to build on.
#include <semantics/stress.h>

#include <iterator>

#include "interpreter.h"

namespace krait {
namespace {

KrInstructionHook stress_hook = nullptr;
const KrBackend* partner = nullptr;  // the one that was running when this one started

bool swap_backends(KrThread* thread, KrFrame* /*frame*/) {
  semantics::swap_now_and_then(*thread, partner);
  return true;
}

bool start_interpreter(KrThread* thread) {
  return intern_static_names(*thread).ok();
}

Status start(Thread& thread) {
  KR_TRY(intern_static_names(thread));
  stress_hook = semantics::is_stressed("swap") ? swap_backends : nullptr;
  partner = thread.frame != nullptr ? backend_for(thread.frame) : nullptr;
  return Ok;
}

KrEvent run(KrThread* thread, KrEvent event) {
  return interpret(thread, event, &switch_backend, stress_hook);
}

const KrInterpreterService interpreter{KR_INTERPRETER_SERVICE, start_interpreter, interpret,
                                       reconsider_frames};

const KrFallbackService fallback{KR_FALLBACK_SERVICE, &switch_backend};

const KrService* const provided[] = {&switch_backend.service, &interpreter.service,
                                     &fallback.service};
const KrRequirement required[] = {require_objects(), require_execution(), require_runtime()};

}  // namespace

const KrBackend switch_backend{
    .service = KR_EVAL_SERVICE,
    .name = "switch",
    .start = [](KrThread* thread) { return start(*thread).ok(); },
    .run = run,
    .reconsider = [](KrThread* thread) { reconsider_frames(thread, &switch_backend); }};

}  // namespace krait

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "eval_switch",
                                      .version = KRAIT_VERSION,
                                      .provided = krait::provided,
                                      .provided_count = std::size(krait::provided),
                                      .required = krait::required,
                                      .required_count = std::size(krait::required)};
