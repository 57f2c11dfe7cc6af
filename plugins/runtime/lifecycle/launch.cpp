// Starts the runtime, runs the program and takes everything down.
#include <unistd.h>

#include <clocale>
#include <cstdio>
#include <memory>

#include "backends/backends.h"
#include "compilation/compile.h"
#include "import/import.h"
#include "lifecycle/lifecycle.h"
#include "reports/reports.h"
#include "sys/sys.h"
#include "tracing/tracing.h"

namespace krait {
namespace {

constexpr int kFlushFailedStatus = 120;

// Never destroyed, since a daemon thread may still interrupt it at exit.
PythonThread& main_thread = *new PythonThread{};

// `objects` takes the key of its hashes from the environment as it boots. A seed that the options
// overrule is hidden meanwhile, but stays for child processes.
Status boot_with_hash_seed(PythonThread& thread) {
  constexpr const char* kName = "PYTHONHASHSEED";
  const char* given = std::getenv(kName);
  if (given == nullptr || runtime.options.hash_seed) {
    return boot_objects(thread);
  }
  const std::string overruled = given;
  setenv(kName, "random", /*replace=*/1);
  const Status status = boot_objects(thread);
  setenv(kName, overruled.c_str(), /*replace=*/1);
  return status;
}

Status start(PythonThread& thread) {
  attach_thread(thread);
  KR_TRY(boot_with_hash_seed(thread));
  KR_TRY(intern_static_names(thread));
  world().most_int_digits = runtime.options.most_int_digits;
  world().collects_eagerly = runtime.options.collects_eagerly;
  const Builder builtins(thread, world().builtins);
  define_evaluation(builtins);
  define_import(builtins);
  builtins.attribute("__debug__", runtime.options.optimize == 0);
  KR_TRY(start_sys(thread));
  KR_TRY(start_backend(thread, runtime.launch->backend));
  return catch_signals(thread);
}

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

// False if output was lost.
bool end_program(PythonThread& thread) {
  const std::unique_ptr<Snapshots> before(std::exchange(snapshots, nullptr));
  wait_for_threads(thread);
  run_exit_functions(thread);
  bool has_flushed = flush_streams(thread);
  keep_gil_from_others(thread);
  forget_signal_handlers();
  stop_monitoring();
  stop_tracing(thread);

  // Modules are dropped, not emptied, so a finalizer still finds its globals, `print` and `sys`.
  for (const Value name :
       {"last_exc"_name, "last_value"_name, "last_type"_name, "last_traceback"_name}) {
    dict_pop(thread, runtime.sys, name);
  }
  before->modules.restore(thread);
  collect_garbage(thread, true);
  clear_thread(thread);
  collect_garbage(thread, true);
  has_flushed = has_flushed && flush_streams(thread);
  before->sys.restore(thread);
  before->builtins.restore(thread);
  collect_garbage(thread, true);
  return has_flushed && flush_streams(thread);
}

std::string find_library(const KrLaunch& request) {
  std::string folder = std::string(request.prefix) + "/lib/python3.14";
  return access((folder + "/_krait_startup.py").c_str(), R_OK) == 0 ? folder : "";
}

// All that comes before Python's library. False, after giving the reason, on failure.
bool boot(const KrLaunch& request) {
  if (runtime.launch != nullptr) {
    std::fputs("krait: cannot start: a process has one runtime in its life\n", stderr);
    return false;
  }
  runtime.launch = &request;
  try {
    runtime.options = read_options(request);
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "krait: %s\n", error.what());
    return false;
  }
  std::setlocale(LC_CTYPE, "");
  runtime.library = find_library(request);
  if (!start(main_thread).ok()) {
    const std::string reason = text_or(main_thread, take_exception(main_thread), "out of memory");
    std::fprintf(stderr, "krait: cannot start: %s\n", reason.c_str());
    return false;
  }
  snapshots = new Snapshots(main_thread);
  return true;
}

int shut_down(PythonThread& thread, int status) {
  const bool has_flushed = end_program(thread);
  if (runtime.launch->stats) {
    report_statistics(thread);
  }
  shut_down_objects(thread);
  release_gil(thread);
  return has_flushed ? status : kFlushFailedStatus;
}

}  // namespace

int launch(const KrLaunch* request) {
  if (!boot(*request)) {
    return EXIT_FAILURE;
  }
  PythonThread& thread = main_thread;
  const bool has_succeeded = start_library(thread).ok() && run_main(thread, *request).ok();
  const bool prompts = wants_prompt(*request);
  const bool was_interrupted = is_raising(thread, KeyboardInterrupt) && !prompts;
  int status = has_succeeded ? EXIT_SUCCESS : status_of_failure(thread, !prompts);
  if (prompts) {
    status = run_prompt(thread).ok() ? EXIT_SUCCESS : status_of_failure(thread, true);
  }
  status = shut_down(thread, status);
  if (was_interrupted) {
    die_of_interrupt();
  }
  return status;
}

KrThread* start_embedded(const KrLaunch* request) {
  if (!boot(*request)) {
    return nullptr;
  }
  if (!start_library(main_thread).ok() || !make_main_module(main_thread)) {
    shut_down(main_thread, status_of_failure(main_thread, false));
    return nullptr;
  }
  return &main_thread;
}

int finish_embedded(KrThread* thread) {
  return shut_down(main_thread,
                   is_raising(*thread) ? status_of_failure(*thread, true) : EXIT_SUCCESS);
}

}  // namespace krait
