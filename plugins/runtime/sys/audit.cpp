// Audit hooks.
#include "sys/sys.h"
#include "tracing/tracing.h"

namespace krait {
namespace {

// Not a list, which `gc.get_objects` would let a program empty. Never destroyed.
RefVector& audit_hooks = *new RefVector;

Status raise_event(Thread& thread, Value event, Arguments arguments) {
  if (!event.is_str()) {
    return raise(thread, TypeError, "audit() argument 1 must be str, not {!t}", event);
  }
  return raise_audit_event(thread, event, arguments);
}

// A hook that is there already may refuse the new one.
Status add_audit_hook(Thread& thread, Value hook) {
  if (!audit(thread, {"sys.addaudithook"_name}).ok()) {
    return Status(catch_exception(thread, Exception));
  }
  audit_hooks.emplace_back(hook);
  return Ok;
}

// A debugger or a profiler hears nothing of a hook, unless the hook asks for that.
Status tell_hook(Thread& thread, Value hook, Value event, Value arguments) {
  const Ref wish = KR_TRY(find_attribute(thread, hook, "__cantrace__"_name));
  const bool is_traced =
      KR_TRY(is_true(thread, wish.or_else(False))) && !state_of(thread).is_in_tracer;
  KR_TRY(call_with_tracing(python_thread(thread), is_traced, hook, {event, arguments}));
  return Ok;
}

}  // namespace

bool is_audited() {
  return !audit_hooks.empty();
}

Status raise_audit_event(Thread& thread, Value event, Items arguments) {
  if (audit_hooks.empty()) [[likely]] {
    return Ok;
  }
  const Ref packed = KR_TRY(make_tuple(thread, arguments));
  // A hook may add another.
  for (size_t i = 0; i < audit_hooks.size(); ++i) {
    KR_TRY(tell_hook(thread, audit_hooks[i], event, packed));
  }
  return Ok;
}

void define_auditing(const Builder& sys) {
  sys.function("audit(event, /, *args)", "Tell the audit hooks of an event.", named<raise_event>);
  sys.function("addaudithook(hook)", "Have hook told of every audit event.", named<add_audit_hook>);
}

}  // namespace krait
