// The module `faulthandler`: showing where each thread is, when the process crashes or hangs.
//
// That happens in a signal handler or in a watchdog thread, so it takes no lock, allocates nothing
// and only reads the frames.
#include <krait/system.h>
#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <thread>

#include "reports/bus_errors.h"
#include "threads/threads.h"

namespace krait {
namespace {

constexpr int kFatalSignals[] = {SIGSEGV, SIGFPE, SIGABRT, SIGBUS, SIGILL};
constexpr size_t kMostFrames = 100;
constexpr size_t kLongestName = 500;

struct Destination {
  int descriptor = -1;
  bool shows_all_threads = true;
};

struct Registration {
  bool is_active = false;
  bool calls_previous = false;
  Destination destination;
  KrValue file{};  // owned, so that the descriptor stays open
  struct sigaction previous {};
};

Registration registrations[NSIG];

template <class... Values>
void print(int descriptor, const char* pattern, Values... values) {
  char text[128];
  const int size = std::snprintf(text, sizeof text, pattern, values...);
  [[maybe_unused]] const ssize_t written =
      write(descriptor, text, std::min<size_t>(size, sizeof text - 1));
}

void print_name(int descriptor, const Str& name) {
  for (size_t i = 0; i < std::min(name.length, kLongestName); ++i) {
    const uint32_t character = name.at(i);
    const char* escape = character > 0xffff ? "\\U%08x" : character > 0xff ? "\\u%04x" : "\\x%02x";
    print(descriptor, character >= ' ' && character <= '~' ? "%c" : escape, character);
  }
  print(descriptor, "%s", name.length > kLongestName ? "..." : "");
}

void print_frames(int descriptor, const KrFrame* frame) {
  if (frame == nullptr) {
    print(descriptor, "  %s\n", "<no Python frame>");
  }
  for (size_t count = 0; frame != nullptr; frame = frame->caller) {
    if (++count > kMostFrames) {
      return print(descriptor, "  %s\n", "...");
    }
    const auto& code = static_cast<const Code&>(*frame->code);
    print(descriptor, "  %s", "File \"");
    print_name(descriptor, code.parts.filename.as<Str>());
    print(descriptor, "\", line %d in ", span_at(code, frame->position).line);
    print_name(descriptor, code.parts.name.as<Str>());
    print(descriptor, "%c", '\n');
  }
}

void dump(Destination to) {
  for (size_t i = threads.all.size(); i-- > 0;) {
    const PythonThread& thread = *threads.all[i];
    const bool is_own = thread.identity == pthread_self();
    if (to.shows_all_threads) {
      print(to.descriptor, "%s%s 0x%016lx (most recent call first):\n",
            i + 1 < threads.all.size() ? "\n" : "", is_own ? "Current thread" : "Thread",
            thread.identity);
    } else if (is_own) {
      print(to.descriptor, "%s (most recent call first):\n", "Stack");
    } else {
      continue;
    }
    print_frames(to.descriptor, thread.frame);
  }
}

bool is_fatal(int number) {
  return std::ranges::count(kFatalSignals, number) != 0;
}

void on_signal(int number, siginfo_t* details, void* /*context*/) {
  const int saved = errno;
  const Registration& registration = registrations[number];
  if (number == SIGBUS) {
    meet_bus_error(*details, registration.destination.descriptor);
  }
  if (is_fatal(number)) {
    print(registration.destination.descriptor, "Fatal Python error: %s\n\n", sigdescr_np(number));
  }
  dump(registration.destination);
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
              Value /*c_stack*/) {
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
      print(to.descriptor, "Timeout (%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
      print(to.descriptor, microseconds != 0 ? ".%06d)!\n" : ")!\n", microseconds);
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
}

}  // namespace krait
