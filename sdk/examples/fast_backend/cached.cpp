// A backend with a loop of its own and inline caches, on the backend kit. Each site jumps straight
// to its quick path in `paths.def`. If that declines, the instruction's general meaning runs.
#include <layouts/id.h>

#include "caches.h"
#include "calls.h"
#include "events.h"
#include "values.h"

namespace cached {
namespace {

// Lists the paths in the order of the loop's labels.
enum class Path {
#define PATH(name, condition, action) name,
#define PAIR(first, second) first##Then##second,
#include "paths.def"
};

#define PATH(name, condition, action)                               \
  KR_ALWAYS_INLINE bool take_##name([[maybe_unused]] Machine& vm) { \
    return action;                                                  \
  }
#define PAIR(first, second)
#include "paths.def"

// Goes backwards, since a site may be paired with the one after it.
void choose_paths(std::vector<Site>& sites, const void* const* labels) {
  Path next = Path::General;
  for (size_t i = sites.size(); i-- > 0;) {
    Site& site = sites[i];
    const auto is = [&](auto... opcodes) { return ((site.opcode == opcodes) || ...); };
    const auto operates = [&](uint32_t operation) {
      return is(KR_BINARY_OP) && site.argument != KR_SUBSCRIPT &&
             site.argument % KR_IN_PLACE == operation;
    };
    Path own = Path::General;
#define PATH(name, condition, action)           \
  if (condition) {                              \
    own = Path::name;                           \
    site.label = labels[static_cast<int>(own)]; \
  }
#define PAIR(first, second)                                           \
  if (own == Path::first && next == Path::second) {                   \
    site.label = labels[static_cast<int>(Path::first##Then##second)]; \
  }
#include "paths.def"
    next = own;
  }
}

// Decodes the code if it is new. False if memory runs out.
[[gnu::noinline]] bool claim(KrCode& code, const void* const* labels) try {
  Decoded* decoded = find_decoded(code);
  if (decoded == nullptr) {
    decoded = new Decoded(code);
    choose_paths(decoded->sites, labels);
  }
  static_cast<Code&>(code).entrance = {&backend, decoded->at.data()};
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

// Each path has a jump of its own to the next, so the processor learns what tends to follow it.
#define DISPATCH goto* vm.site->label

// Flattening keeps helpers from being called where the compiler guesses that the loop is cold.
[[gnu::flatten]] KrEvent run(KrThread* thread, KrEvent event) {
  static const void* const labels[] = {
#define PATH(name, condition, action) &&name,
#define PAIR(first, second) &&first##Then##second,
#include "paths.def"
  };
  Machine vm{state_of(*thread), thread->frame};
  KrFrame& frame = *vm.frame;
  Flow flow = Flow::kNext;
  const bool is_ready = is_claimed(*frame.code) || claim(*frame.code, labels);
  if (event.kind == KR_EVENT_START && !(is_ready && vm.may_run(*frame.code))) [[unlikely]] {
    // A frame that another backend has lent is lent on, for the same number of back edges.
    frame.backend_word = frame.backend == &backend ? frame.backend_word : 1;
    frame.backend = fallback_backend(*thread);
    return event;
  }
  vm.switch_to(frame, site_at(*frame.code, frame.position));
  if (event.kind != KR_EVENT_START) {
    flow = receive(vm, event);
    goto finished;
  }
  frame.backend = &backend;
  frame.backend_word = 0;
  frame.flags &= ~kCalledInline;
  DISPATCH;

#define TAKE(name)                     \
  vm.has_destroyed = false;            \
  if (!take_##name(vm)) [[unlikely]] { \
    goto declined;                     \
  }                                    \
  if (vm.has_destroyed) [[unlikely]] { \
    goto reconsider;                   \
  }
#define PATH(name, condition, action) \
  name:                               \
  TAKE(name) DISPATCH;
#define PAIR(first, second) first##Then##second : TAKE(first) TAKE(second) DISPATCH;
#include "paths.def"

declined:
  flow = vm.execute_generally();
finished:
  if (flow.kind == Flow::kNext) [[likely]] {
    vm.proceed();
  } else if (const std::optional<KrEvent> last = go_on(vm, flow)) {
    return *last;
  }
reconsider:  // other code has run, which may have started a debugger or chosen another backend
  if (!vm.may_run(*vm.frame->code)) [[unlikely]] {
    return hand_over(vm, Value::from_small_int(vm.frame->position));
  }
  DISPATCH;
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
