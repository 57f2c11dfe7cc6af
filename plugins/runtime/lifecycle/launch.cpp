// Starts the runtime, runs the program, works out its exit status and takes everything down.
#include <unistd.h>

#include <clocale>
#include <cstdio>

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
  const Builder builtins(thread, world().builtins);
  define_evaluation(builtins);
  define_import(builtins);
  builtins.attribute("__debug__", runtime.options.optimize == 0);
  KR_TRY(start_sys(thread));
  KR_TRY(Status(world().backend->start(&thread)));
  if (runtime.launch->stats && world().backend->start_statistics != nullptr) {
    world().backend->start_statistics();
  }
  return catch_signals(thread);
}

int status_of_exit(Thread& thread, Value exit) {
  const Ref code = get_attribute(thread, exit, "code"_name);
  if (code.is_none()) {
    return EXIT_SUCCESS;
  }
  if (code.is_int()) {
    Result<int64_t> number = to_int64(thread, code);
    take_exception(thread);
    return number.ok() ? static_cast<int>(number.value()) : -1;
  }
  write_report(thread, text_or(thread, code, "") + "\n");
  return EXIT_FAILURE;
}

// Shows the exception that ended the program, through `sys.excepthook`.
int status_of_failure(Thread& thread, bool may_exit) {
  if (may_exit && is_raising(thread, SystemExit)) {
    return status_of_exit(thread, take_exception(thread));
  }
  const Ref exception = take_exception(thread);
  const Ref type = type_of(exception);
  const Ref traceback = exception.as<ExceptionObject>().traceback;
  // For `pdb.pm()`.
  for (const auto& [name, value] : {std::pair<Value, Value>{"last_exc"_name, exception},
                                    {"last_value"_name, exception},
                                    {"last_type"_name, type},
                                    {"last_traceback"_name, traceback ? Value(traceback) : None}}) {
    (void)dict_set(thread, runtime.sys, name, value);
  }
  const Ref hook = required_sys_attribute(thread, "excepthook");
  if (hook && call(thread, hook, {type, exception, traceback ? Value(traceback) : None})) {
    return EXIT_FAILURE;
  }
  if (is_raising(thread, SystemExit)) {
    return status_of_exit(thread, take_exception(thread));
  }
  const std::string second = describe_exception(thread, take_exception(thread));
  write_report(thread, "Error in sys.excepthook:\n" + second + "\nOriginal exception was:\n" +
                           describe_exception(thread, exception));
  return EXIT_FAILURE;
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

struct Ending {
  int status;
  bool was_interrupted;
};

Ending run_program(PythonThread& thread, const KrLaunch& request) {
  Snapshot modules(thread, runtime.modules);
  Snapshot sys(thread, runtime.sys);
  Snapshot builtins(thread, globals_of(world().builtins));
  const bool has_succeeded = start_library(thread).ok() && run_main(thread, request).ok();
  bool was_interrupted = is_raising(thread, KeyboardInterrupt);
  const bool prompts = wants_prompt(request);
  int status = has_succeeded ? EXIT_SUCCESS : status_of_failure(thread, !prompts);
  if (prompts) {
    was_interrupted = false;
    status = run_prompt(thread).ok() ? EXIT_SUCCESS : status_of_failure(thread, true);
  }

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
  modules.restore(thread);
  collect_garbage(thread, true);
  clear_thread(thread);
  collect_garbage(thread, true);
  has_flushed = has_flushed && flush_streams(thread);
  sys.restore(thread);
  builtins.restore(thread);
  collect_garbage(thread, true);
  has_flushed = has_flushed && flush_streams(thread);
  return {has_flushed ? status : kFlushFailedStatus, was_interrupted};
}

std::string find_library(const KrLaunch& request) {
  std::string folder = std::string(request.prefix) + "/lib/python3.14";
  return access((folder + "/_krait_startup.py").c_str(), R_OK) == 0 ? folder : "";
}

}  // namespace

int launch(const KrLaunch* request) {
  runtime.launch = request;
  try {
    runtime.options = read_options(*request);
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "krait: %s\n", error.what());
    return EXIT_FAILURE;
  }
  std::setlocale(LC_CTYPE, "");
  runtime.library = find_library(*request);
  const KrService wanted = KR_EVAL_SERVICE;
  world().backend =
      static_cast<const KrBackend*>(runtime.host->find_service(request->backend, &wanted));
  if (world().backend == nullptr) {
    std::fprintf(stderr, "krait: %s\n", runtime.host->last_error());
    return EXIT_FAILURE;
  }
  if (!start(main_thread).ok()) {
    const std::string reason = text_or(main_thread, take_exception(main_thread), "out of memory");
    std::fprintf(stderr, "krait: cannot start: %s\n", reason.c_str());
    return EXIT_FAILURE;
  }
  const Ending ending = run_program(main_thread, *request);
  if (request->stats && world().backend->report_statistics != nullptr) {
    world().backend->report_statistics();
  }
  shut_down_objects(main_thread);
  release_gil(main_thread);
  if (ending.was_interrupted) {
    die_of_interrupt();
  }
  return ending.status;
}

}  // namespace krait
