// The module `faulthandler`: showing where each thread is, when the process crashes or hangs.
#include <krait/system.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <thread>

#include "reports/bus_errors.h"
#include "reports/reports.h"
#include "reports/stack_dumps.h"
#include "sys/remote.h"
#include "threads/threads.h"

namespace krait {
namespace {

constexpr int kFatalSignals[] = {SIGSEGV, SIGFPE, SIGABRT, SIGBUS, SIGILL};

struct Destination {
  int descriptor = -1;
  bool shows_all_threads = true;
};

struct Registration {
  bool is_active = false;
  bool calls_previous = false;
  bool is_dumping = false;
  Destination destination;
  KrValue file{};  // owned, so that the descriptor stays open
  struct sigaction previous {};
};

Registration registrations[NSIG];

bool shows_native_stack = true;

void dump(Destination to) {
  dump_python_stacks(to.descriptor, to.shows_all_threads);
}

void dump_crash(Destination to, int number) {
  print_raw(to.descriptor, "Fatal Python error: %s\n\n",
            number == SIGFPE ? "Floating-point exception" : sigdescr_np(number));
  dump(to);
  if (shows_native_stack) {
    print_raw(to.descriptor, "%c", '\n');
    dump_native_stack(to.descriptor);
  }
  dump_extension_names(to.descriptor);
}

// The handler then runs even if the stack has overflowed, in the first thread that asks.
void give_handlers_a_stack() {
  static char memory[128 * 1024];
  static bool is_in_use = false;
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) != 0 && !std::exchange(is_in_use, true)) {
    stack = {.ss_sp = memory, .ss_size = sizeof memory};
    sigaltstack(&stack, nullptr);
  }
}

bool is_fatal(int number) {
  return std::ranges::count(kFatalSignals, number) != 0;
}

void on_signal(int number, siginfo_t* details, void* /*context*/) {
  const int saved = errno;
  Registration& registration = registrations[number];
  if (number == SIGBUS) {
    meet_bus_error(*details, registration.destination.descriptor);
  }
  if (!is_fatal(number)) {
    dump(registration.destination);
  } else if (!std::exchange(registration.is_dumping, true)) {  // the dump itself may crash
    dump_crash(registration.destination, number);
    registration.is_dumping = false;
  }
  if (registration.calls_previous) {
    struct sigaction own {};
    sigaction(number, &registration.previous, &own);
    std::raise(number);
    sigaction(number, &own, nullptr);
  }
  errno = saved;
}

// `file` becomes `sys.stderr` if none was given.
Result<Destination> destination_for(Thread& thread, Ref& file,
                                    std::optional<bool> shows_all_threads) {
  file = file.is_absent_or_none() ? KR_TRY(required_sys_attribute(thread, "stderr")) : file;
  if (file.is_none()) {
    return raise(thread, RuntimeError, "sys.stderr is None");
  }
  const int descriptor = KR_TRY(to_descriptor(thread, file));
  if (!file.is_int() && !call_method(thread, "flush"_name, {file})) {
    take_exception(thread);
  }
  return Destination{descriptor, shows_all_threads.value_or(true)};
}

Status watch(Thread& thread, int number, Ref file, std::optional<bool> shows_all_threads,
             bool calls_previous) {
  Registration& registration = registrations[number];
  registration.destination = KR_TRY(destination_for(thread, file, shows_all_threads));
  registration.calls_previous = calls_previous;
  replace(registration.file, file);
  KR_TRY(remember_signal_handler(thread, number));
  give_up_signal(number);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK | SA_NODEFER;
  KR_TRY(check(thread, sigaction(number, &action,
                                 registration.is_active ? nullptr : &registration.previous)));
  registration.is_active = true;
  return Ok;
}

bool stop_watching(int number) {
  Registration& registration = registrations[number];
  if (!std::exchange(registration.is_active, false)) {
    return false;
  }
  sigaction(number, &registration.previous, nullptr);
  replace(registration.file, {});
  return true;
}

Status enable(Thread& thread, Value file, std::optional<bool> shows_all_threads,
              std::optional<bool> c_stack) {
  shows_native_stack = c_stack.value_or(true);
  prepare_native_dumps();
  give_handlers_a_stack();
  watch_bus_errors();  // its handler goes beneath this one, and so is what `disable` leaves
  for (const int number : kFatalSignals) {
    KR_TRY(watch(thread, number, file, shows_all_threads, true));
  }
  return Ok;
}

Result<int> user_signal(Thread& thread, int number) {
  if (is_fatal(number)) {
    return raise(thread, RuntimeError, "signal {} cannot be registered, use enable() instead",
                 number);
  }
  return number >= 1 && number < NSIG ? Result<int>(number)
                                      : raise(thread, ValueError, "signal number out of range");
}

// ---- The watchdog ----

struct Watchdog {
  std::mutex mutex;
  std::condition_variable was_changed;
  uint64_t order = 0;  // a thread ends when this is no longer its own
  Ref file;
};

Watchdog& watchdog = *new Watchdog;

uint64_t cancel_watchdog() {
  const std::lock_guard lock(watchdog.mutex);
  watchdog.was_changed.notify_all();
  return ++watchdog.order;
}

Status dump_later(Thread& thread, double seconds, std::optional<bool> repeats, Value given,
                  std::optional<bool> exits) {
  if (!(seconds > 0)) {
    return raise(thread, ValueError, "timeout must be greater than 0");
  }
  Ref file = given;
  const Destination to = KR_TRY(destination_for(thread, file, true));
  const uint64_t order = cancel_watchdog();
  watchdog.file = file;
  const auto wait = [=] {
    std::unique_lock lock(watchdog.mutex);
    const std::chrono::duration<double> timeout(std::min(seconds, 1e9));
    while (!watchdog.was_changed.wait_for(lock, timeout, [=] { return watchdog.order != order; })) {
      const auto whole = static_cast<int>(timeout.count());
      const auto microseconds = static_cast<int>((timeout.count() - whole) * 1e6);
      print_raw(to.descriptor, "Timeout (%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
      print_raw(to.descriptor, microseconds != 0 ? ".%06d)!\n" : ")!\n", microseconds);
      dump(to);
      if (exits.value_or(false)) {
        _exit(1);
      }
      if (!repeats.value_or(false)) {
        return;
      }
    }
  };
  try {
    std::thread(wait).detach();
  } catch (const std::system_error&) {
    return raise(thread, RuntimeError, "unable to start watchdog thread");
  }
  return Ok;
}

}  // namespace

KR_BUILTIN_MODULE(faulthandler, module) {
  module.function("enable(file=None, all_threads=True, c_stack=True)",
                  "Show the tracebacks if the process crashes.", named<enable>);
  module.function("disable()", "Undo enable(), and return whether it was in force.",
                  [] { return std::ranges::count_if(kFatalSignals, stop_watching) != 0; });
  module.function("is_enabled()", "Return whether enable() is in force.",
                  [] { return registrations[SIGSEGV].is_active; });
  module.function("dump_traceback(file=None, all_threads=True)", "Show the tracebacks now.",
                  [](Thread& thread, Value given, std::optional<bool> shows_all_threads) -> Status {
                    Ref file = given;
                    dump(KR_TRY(destination_for(thread, file, shows_all_threads)));
                    return Ok;
                  });
  module.function("dump_c_stack(file=None)", "Show this thread's native stack now.",
                  [](Thread& thread, Value given) -> Status {
                    Ref file = given;
                    dump_native_stack(KR_TRY(destination_for(thread, file, false)).descriptor);
                    return Ok;
                  });
  module.function("dump_traceback_later(timeout, repeat=False, file=None, exit=False)",
                  "Show the tracebacks after some seconds.", named<dump_later>);
  module.function("cancel_dump_traceback_later()", "Undo dump_traceback_later().", [] {
    cancel_watchdog();
    watchdog.file.reset();
  });
  module.function("register(signum, file=None, all_threads=True, chain=False)",
                  "Show the tracebacks whenever a signal arrives.",
                  [](Thread& thread, int number, Value file, std::optional<bool> shows_all_threads,
                     std::optional<bool> chains) -> Status {
                    return watch(thread, KR_TRY(user_signal(thread, number)), file,
                                 shows_all_threads, chains.value_or(false));
                  });
  module.function("unregister(signum, /)", "Undo register(), and return whether it was in force.",
                  [](Thread& thread, int number) -> Result<bool> {
                    return stop_watching(KR_TRY(user_signal(thread, number)));
                  });
  define_crashes(module);
}

}  // namespace krait
