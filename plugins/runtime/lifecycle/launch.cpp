// Starts the runtime, runs the program and takes everything down.
#include <unistd.h>

#include <clocale>
#include <cstdio>

#include "backends/backends.h"
#include "checking.h"
#include "import/import.h"
#include "lifecycle/lifecycle.h"
#include "reports/reports.h"
#include "reports/source_lines.h"
#include "sys/sys.h"
#include "threads/threads.h"
#include "tracing/allocations.h"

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

// The name is a plugin's, such as "eval_switch" or a file; or else a backend's, such as "switch".
const KrBackend* start_first_backend(Thread& thread, const char* name) {
  const bool is_plugin = std::strchr(name, '/') != nullptr ||
                         std::string_view(name).starts_with("eval_") ||
                         runtime.host->load(name) != nullptr;
  return is_plugin ? start_backend(thread, name) : load_backend(thread, name);
}

Status start(PythonThread& thread) {
  attach_thread(thread);
  KR_TRY(boot_with_hash_seed(thread));
  KR_TRY(intern_static_names(thread));
  world().most_int_digits = runtime.options.most_int_digits;
  world().collects_eagerly = runtime.options.collects_eagerly;
  if (const std::optional<int64_t> megabytes = runtime.options.reference_megabytes) {
    limit_reference_memory(*megabytes << 20);
  }
  KR_TRY(start_compiler(thread, {show_warning, line_of_file}));
  const Builder builtins(thread, world().builtins);
  define_import(builtins);
  builtins.attribute("__debug__", runtime.options.optimize == 0);
  KR_TRY(start_sys(thread));
  KR_TRY(start_first_backend(thread, runtime.launch->backend));
  KR_TRY(runtime.options.checks_modules ? check_backends(thread) : Ok);
  if (runtime.options.traced_frames != 0) {
    start_tracing_memory(runtime.options.traced_frames);
  }
  return catch_signals(thread);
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
  adopt_locale(runtime.options);
  runtime.library = find_library(request);
  if (!start(main_thread).ok()) {
    const std::string reason = text_or(main_thread, take_exception(main_thread), "out of memory");
    std::fprintf(stderr, "krait: cannot start: %s\n", reason.c_str());
    return false;
  }
  remember_initial_state(main_thread);
  return true;
}

int shut_down(PythonThread& thread, int status) {
  const bool has_flushed = end_program(thread);
  stop_tracing_memory();
  if (runtime.launch->stats) {
    report_statistics(thread);
  }
  shut_down_objects(thread);
  if (runtime.has_foreign_code) {
    disarm_destructors();
  }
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
  runtime.has_foreign_code = true;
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
