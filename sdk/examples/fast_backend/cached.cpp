// A backend with a loop of its own and inline caches, on the backend kit. What `QuickPaths`
// declines is left to the kit's general meaning of the instruction.
//
// A frame's `backend_state` is the backend that was chosen for it when it came.
#include <layouts/id.h>
#include <semantics/semantics.h>

#include "quick_paths.h"

namespace cached {
namespace {

using semantics::Activation;
using semantics::Flow;

KrEvent stop(Activation& now, KrEventKind kind, Ref value = {}) {
  now.frame.stack_depth = now.depth();
  return {value.leak(), kind};
}

// Only the fallback reports to a debugger. It gives the frame back at the first back edge after
// tracing has ended.
KrEvent hand_over(Activation& now, uint32_t position, Value previous) {
  now.frame.position = position;
  now.frame.backend = now.thread.is_traced ? fallback_backend(now.thread) : nullptr;
  now.frame.backend_word = now.thread.is_traced ? 1 : 0;
  return stop(now, KR_EVENT_START, previous);
}

// Goes on from an instruction that has ended in `flow`, until the frame calls, ends or leaves.
KrEvent go_on(Activation& now, Site* site, Flow flow) {
  KrFrame& frame = now.frame;
  while (true) {
    const Value previous = Value::from_small_int(site->position);
    switch (flow.kind) {
      case Flow::kNext:
        ++site;
        break;
      case Flow::kJump:
        if (site->opcode == KR_JUMP_BACKWARD && frame.backend_word != 0 &&
            --frame.backend_word == 0) {
          frame.backend_state = nullptr;  // the loan has run out
        }
        site = site->target;
        break;
      case Flow::kRaise:
        if (now.thread.is_traced) {
          return hand_over(now, site->start, {});
        }
        add_traceback(now.thread, &frame);
        [[fallthrough]];
      case Flow::kReraise:
        if (const std::optional<uint32_t> handler = semantics::unwind(now, site->position)) {
          site = site_at(static_cast<Code&>(*frame.code), *handler);
          break;
        }
        return stop(now, KR_EVENT_RAISED);
      case Flow::kCall:
        return stop(now, KR_EVENT_START);
      case Flow::kReturn:
        return stop(now, KR_EVENT_RETURNED, now.pop());
      case Flow::kYield:
        return stop(now, KR_EVENT_YIELDED, now.pop());
    }
    if (now.thread.is_traced || frame.backend_state != chosen_backend(*frame.code)) [[unlikely]] {
      return hand_over(now, site->start, previous);
    }
    QuickPaths quick(now.thread, frame, now.top);
    site = quick.run(site);
    now.top = quick.top();
    flow = semantics::execute(now, site->opcode, site->argument);
  }
}

KrEvent run(KrThread* thread, KrEvent event) {
  KrFrame& frame = *thread->frame;
  Activation now(*thread, frame, frame.stack_depth);
  if (event.kind == KR_EVENT_START && thread->is_traced) {
    return hand_over(now, frame.position, event.value);
  }
  Site* site = site_at(static_cast<Code&>(*frame.code), frame.position);
  if (event.kind != KR_EVENT_START) {
    return go_on(now, site,
                 event.kind == KR_EVENT_RAISED ? Flow::kRaise : now.push(Ref::adopt(event.value)));
  }
  frame.backend = &backend;
  frame.backend_state = const_cast<KrBackend*>(chosen_backend(*frame.code));
  frame.position = site->position;
  return go_on(now, site, semantics::execute(now, site->opcode, site->argument));
}

bool start(KrThread* thread) {
  return intern_static_names(*thread).ok();
}

const KrService* const provided[] = {&backend.service};
const KrRequirement required[] = {require_objects(), require_execution(), require_internals(),
                                  require_runtime()};

}  // namespace

const KrBackend backend{KR_EVAL_SERVICE, "cached", start, run};

}  // namespace cached

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "eval_cached",
                                      .version = "1.0",
                                      .layout_id = KRAIT_LAYOUT_ID,
                                      .provided = cached::provided,
                                      .provided_count = std::size(cached::provided),
                                      .required = cached::required,
                                      .required_count = std::size(cached::required)};
