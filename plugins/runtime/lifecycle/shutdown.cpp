// The end of a program. Modules are dropped, not emptied, so a finalizer still finds its globals.
#include <memory>

#include "lifecycle/lifecycle.h"
#include "lifecycle/watchdog.h"
#include "tracing/tracing.h"

namespace krait {
namespace {

Status flush_replacement(Thread& thread, std::string_view name) {
  const Ref stream = KR_TRY(sys_attribute(thread, name));
  if (stream.is_absent_or_none()) {
    return Ok;
  }
  if (KR_TRY(find_attribute(thread, stream, "closed"_name)) != True) {
    KR_TRY(call_method(thread, "flush"_name, {stream}));
  }
  return Ok;
}

// A dict as it was before the program ran.
class Snapshot {
 public:
  Snapshot(Thread& thread, Value dict)
      : dict_(dict), copy_(call_method(thread, "copy"_name, {dict})) {}

  // Finalizers may run as entries go, so the original ones are put back first.
  void restore(Thread& thread) {
    const Ref changed = call_method(thread, "copy"_name, {dict_});
    if (changed && copy_ && call_method(thread, "clear"_name, {dict_})) {
      (void)dict_update(thread, dict_, copy_);
    }
    take_exception(thread);
  }

 private:
  Value dict_;
  Ref copy_;
};

void wait_for_threads(Thread& thread) {
  const Ref module = find_name(runtime.modules, "threading"_name);
  if (module.is<Module>() && !call_method(thread, "_shutdown"_name, {module})) {
    report_unraisable(thread, "Exception ignored on threading shutdown"_name);
  }
}

// False if output was lost.
bool flush_streams(Thread& thread) {
  const bool has_flushed = flush_replacement(thread, "stdout").ok();
  if (!has_flushed) {
    report_unraisable(thread, "Exception ignored while flushing sys.stdout"_name);
  }
  (void)flush_replacement(thread, "stderr");
  take_exception(thread);
  return has_flushed;
}

// What the program may change, and the shutdown puts back.
struct Snapshots {
  explicit Snapshots(Thread& thread)
      : modules(thread, runtime.modules),
        sys(thread, runtime.sys),
        builtins(thread, globals_of(world().builtins)) {}

  Snapshot modules;
  Snapshot sys;
  Snapshot builtins;
};

Snapshots* snapshots = nullptr;
bool is_clearing_up_after_daemons = false;
bool has_lost_output = false;

// Finalizers may print, so these outlast the others.
RefVector standard_streams() {
  RefVector streams;
  for (const Value name : {"stdin"_name, "stdout"_name, "stderr"_name, "__stdin__"_name,
                           "__stdout__"_name, "__stderr__"_name}) {
    streams.emplace_back(find_name(runtime.sys, name));
  }
  return streams;
}

void finalize_the_rest(Items spared, bool has_daemons) {
  std::optional<Watchdog> watchdog;
  if (has_daemons) {
    watchdog.emplace();
  }
  is_clearing_up_after_daemons = has_daemons;
  finalize_survivors(spared, has_daemons);
  is_clearing_up_after_daemons = false;
}

bool is_failure_of_storage(Thread& thread, Value exception) {
  if (!exception_matches(exception, builtin_exception(OSError))) {
    return false;
  }
  const Ref number = get_attribute(thread, exception, "errno"_name);
  take_exception(thread);
  return std::ranges::any_of(std::array{ENOSPC, EDQUOT, EFBIG, EIO},
                             [&](int each) { return number == Value::from_small_int(each); });
}

}  // namespace

bool note_failure_at_exit(Thread& thread, Value exception) {
  has_lost_output = has_lost_output || is_failure_of_storage(thread, exception);
  // Daemon threads are cut off at exit by design, and with them whoever they were talking to.
  return !is_clearing_up_after_daemons ||
         !(exception_matches(exception, builtin_exception(PythonFinalizationError)) ||
           exception_matches(exception, builtin_exception(ConnectionError)));
}

void end_forked_worker(Thread& thread) {
  finalize_the_rest(standard_streams(), stop_other_threads(thread));
  flush_streams(thread);
}

void remember_initial_state(Thread& thread) {
  snapshots = new Snapshots(thread);
}

bool end_program(PythonThread& thread) {
  const std::unique_ptr<Snapshots> before(std::exchange(snapshots, nullptr));
  wait_for_threads(thread);
  run_exit_functions(thread);
  bool has_flushed = flush_streams(thread);
  const bool has_daemons = stop_other_threads(thread);
  forget_signal_handlers();
  stop_monitoring();
  stop_tracing(thread);

  for (const Value name :
       {"last_exc"_name, "last_value"_name, "last_type"_name, "last_traceback"_name}) {
    dict_pop(thread, runtime.sys, name);
  }
  before->modules.restore(thread);
  collect_garbage(thread, true);
  clear_thread(thread);
  finalize_the_rest(standard_streams(), has_daemons);
  has_flushed = has_flushed && flush_streams(thread);

  // From here on the standard streams are the native ones.
  before->sys.restore(thread);
  finalize_the_rest({}, has_daemons);
  before->builtins.restore(thread);
  // Only a user's native class can have work left in a destructor, and freeing takes time.
  if (runtime.has_foreign_code) {
    empty_surviving_modules(thread, {runtime.sys, globals_of(world().builtins)});
  } else {
    collect_garbage(thread, true);
  }
  return has_flushed && flush_streams(thread) && !has_lost_output;
}

}  // namespace krait
