// Signals, and the module `_signal`. The system's handler only takes note; the main thread calls
// the Python handler at its next safe point.
#include <fcntl.h>
#include <krait/exception_class.h>
#include <krait/system.h>
#include <pthread.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>

#include "sys/remote.h"
#include "threads/semaphore.h"
#include "threads/service.h"
#include "threads/threads.h"

namespace krait {
namespace {

constexpr Value kDefault = Value::from_small_int(0);
constexpr Value kIgnore = Value::from_small_int(1);

KrValue handlers[NSIG];  // owned; null until Python sets one
std::atomic<bool> is_pending[NSIG];
std::atomic<uint32_t> tripped_count = 0;
std::atomic<int> wakeup_descriptor = -1;
std::atomic<int> wakeup_error = 0;  // from the last write that failed, until it is reported
bool wakeup_warns_when_full = true;
Value default_interrupt_handler;
Value timer_error;
Value information_type;

Status raise_keyboard_interrupt(Thread& thread, Value /*number*/, Value /*frame*/) {
  raise_exception(thread, KR_TRY(call(thread, builtin_exception(KeyboardInterrupt), {})));
  return Error{};
}

Result<int> checked_number(Thread& thread, int64_t number) {
  if (number < 1 || number >= NSIG) {
    return raise(thread, ValueError, "signal number out of range");
  }
  return static_cast<int>(number);
}

Status check_main_thread(Thread& thread, const char* function) {
  if (&thread != threads.main) {
    return raise(thread, ValueError, "{} only works in main thread of the main interpreter",
                 function);
  }
  return Ok;
}

Ref handler_of(Thread& thread, int64_t given) {
  const int number = KR_TRY(checked_number(thread, given));
  if (Value(handlers[number])) {
    return handlers[number];
  }
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  if (action.sa_handler == SIG_DFL) {
    return kDefault;
  }
  return action.sa_handler == SIG_IGN ? kIgnore : None;
}

// Without SA_RESTART, so that a blocking call returns and the handler can run.
Status install(Thread& thread, int number, void (*function)(int), Value handler) {
  struct sigaction action {};
  action.sa_handler = function;
  action.sa_flags = SA_ONSTACK;
  if (sigaction(number, &action, nullptr) != 0) {
    return os_error(thread);
  }
  replace(handlers[number], handler);
  give_up_signal(number);
  return Ok;
}

Ref set_handler(Thread& thread, int64_t number, Value handler) {
  KR_TRY(check_main_thread(thread, "signal"));
  Ref previous = KR_TRY(handler_of(thread, number));
  if (handler != kDefault && handler != kIgnore && !is_callable(handler)) {
    return raise(thread, TypeError,
                 "signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object");
  }
  KR_TRY(poll_interrupts(thread));
  const auto special = handler == kDefault ? SIG_DFL : SIG_IGN;
  KR_TRY(install(thread, number, handler.is_small_int() ? special : trip_signal, handler));
  return previous;
}

Status send_to_self(Thread& thread, int number) {
  return std::raise(number) == 0 ? poll_interrupts(thread) : os_error(thread);
}

Status send_to_thread(Thread& thread, int64_t identity, int number) {
  KR_TRY(audit(thread, {"signal.pthread_kill"_name, KR_TRY(make_int(thread, identity)),
                        KR_TRY(make_int(thread, number))}));
  // An identity is an address to the C library, which follows it.
  const int problem = is_living_thread(identity) ? pthread_kill(identity, number) : ESRCH;
  return problem == 0 ? poll_interrupts(thread) : os_error(thread, problem);
}

// A debugger's wake-up is not the program's signal.
Status wait_for_any(Thread& thread) {
  const uint32_t before = tripped_count;
  take_wake_up();
  do {
    without_gil(thread, pause);
    KR_TRY(poll_interrupts(thread));
  } while (take_wake_up() && tripped_count == before);
  return Ok;
}

Result<int> set_wakeup(Thread& thread, int descriptor, std::optional<bool> warns_when_full) {
  KR_TRY(check_main_thread(thread, "set_wakeup_fd"));
  const int flags = descriptor == -1 ? O_NONBLOCK : fcntl(descriptor, F_GETFL);
  if (flags == -1) {
    return os_error(thread);
  }
  if ((flags & O_NONBLOCK) == 0) {
    return raise(thread, ValueError, "the fd {} must be in non-blocking mode", descriptor);
  }
  wakeup_warns_when_full = warns_when_full.value_or(true);
  return wakeup_descriptor.exchange(descriptor);
}

Status set_interrupting(Thread& thread, int64_t given, bool interrupts) {
  const int number = KR_TRY(checked_number(thread, given));
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  action.sa_flags = (action.sa_flags & ~SA_RESTART) | (interrupts ? 0 : SA_RESTART);
  return sigaction(number, &action, nullptr) == 0 ? Ok : os_error(thread);
}

// ---- Sets of signals ----

Result<sigset_t> mask_from(Thread& thread, Value numbers) {
  sigset_t mask;
  sigemptyset(&mask);
  KR_TRY(for_each(thread, numbers, [&](Value item) -> Status {
    const Ref number = KR_TRY(to_index(thread, item));
    sigaddset(&mask,
              KR_TRY(checked_number(thread, number.is_small_int() ? number.small_int() : 0)));
    return Ok;
  }));
  return mask;
}

Ref set_from(Thread& thread, const sigset_t& mask) {
  Ref set = KR_TRY(make_set(thread));
  for (int number = 1; number < NSIG; ++number) {
    KR_TRY(sigismember(&mask, number) == 1 ? set_add(thread, set, Value::from_small_int(number))
                                           : Ok);
  }
  return set;
}

template <int (*Fill)(sigset_t*)>
Ref filled_set(Thread& thread) {
  sigset_t mask;
  Fill(&mask);
  return set_from(thread, mask);
}

Ref change_mask(Thread& thread, int how, Value numbers) {
  const sigset_t mask = KR_TRY(mask_from(thread, numbers));
  sigset_t previous;
  if (const int problem = pthread_sigmask(how, &mask, &previous)) {
    return os_error(thread, problem);
  }
  KR_TRY(poll_interrupts(thread));
  return set_from(thread, previous);
}

Result<int> wait_for_one_of(Thread& thread, Value numbers) {
  const sigset_t mask = KR_TRY(mask_from(thread, numbers));
  int number = 0;
  const int problem = without_gil(thread, [&] { return sigwait(&mask, &number); });
  return problem == 0 ? Result<int>(number) : os_error(thread, problem);
}

// None if the time runs out.
Ref wait_for_information(Thread& thread, Value numbers, double seconds) {
  using Clock = std::chrono::steady_clock;
  const sigset_t mask = KR_TRY(mask_from(thread, numbers));
  if (!(seconds >= 0)) {
    return raise(thread, ValueError, "timeout must be non-negative");
  }
  const Clock::time_point start = Clock::now();
  siginfo_t found{};
  if (KR_TRY(attempt(thread, [&] {
        const double spent = std::chrono::duration<double>(Clock::now() - start).count();
        const double left = std::clamp(seconds - spent, 0.0, 1e15);
        const timespec rest{static_cast<time_t>(left),
                            static_cast<int64_t>(std::fmod(left, 1) * 1e9)};
        return sigtimedwait(&mask, &found, &rest);
      })) == -1) {
    return errno == EAGAIN ? Ref(None) : os_error(thread);
  }
  const auto number = Value::from_small_int;
  return make_struct_sequence(
      thread, information_type,
      {number(found.si_signo), number(found.si_code), number(found.si_errno), number(found.si_pid),
       number(found.si_uid), number(found.si_status), KR_TRY(make_int(thread, found.si_band))});
}

void define_waiting(const Builder& module) {
  information_type = make_struct_sequence_type(
      module.thread(), "signal.struct_siginfo", "A signal, and who sent it.",
      {"si_signo"_name, "si_code"_name, "si_errno"_name, "si_pid"_name, "si_uid"_name,
       "si_status"_name, "si_band"_name},
      7);
  module.attribute("struct_siginfo", information_type);
  module.function("sigwait(sigset, /)", "Wait for one of the signals, and return its number.",
                  named<wait_for_one_of>);
  module.function("sigwaitinfo(sigset, /)", "Wait for one of the signals, and describe it.",
                  [](Thread& thread, Value numbers) {
                    return wait_for_information(thread, numbers, INFINITY);
                  });
  module.function("sigtimedwait(sigset, timeout, /)",
                  "As sigwaitinfo, but return None if the time runs out.",
                  named<wait_for_information>);
}

// ---- Timers ----

timeval time_from(double seconds) {
  const auto microseconds = static_cast<int64_t>(std::clamp(std::ceil(seconds * 1e6), -1.0, 9e18));
  return {microseconds / 1'000'000, microseconds % 1'000'000};
}

Ref describe_timer(Thread& thread, int status, const itimerval& timer) {
  if (status != 0) {
    return raise(thread, timer_error, "{}", std::strerror(errno));
  }
  const auto seconds = [&](timeval time) {
    return make_float(thread, static_cast<double>(time.tv_sec) + time.tv_usec / 1e6);
  };
  return make_tuple(thread, {seconds(timer.it_value), seconds(timer.it_interval)});
}

Ref set_timer(Thread& thread, int which, double seconds, std::optional<double> interval) {
  if (std::isnan(seconds) || std::isnan(interval.value_or(0))) {
    return raise(thread, ValueError, "Invalid value NaN (not a number)");
  }
  if (std::max(seconds, interval.value_or(0)) > Deadline::kMostSeconds) {
    return raise(thread, OverflowError, "timestamp out of range for platform time_t");
  }
  const itimerval wanted{time_from(interval.value_or(0)), time_from(seconds)};
  itimerval previous{};
  return describe_timer(thread, setitimer(which, &wanted, &previous), previous);
}

Ref get_timer(Thread& thread, int which) {
  itimerval timer{};
  return describe_timer(thread, getitimer(which, &timer), timer);
}

void define_numbers(const Builder& module) {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all(SIGSYS + 1);
    for (int number = 1; number <= SIGSYS; ++number) {
      all[number] = std::string("SIG") + sigabbrev_np(number);
    }
    return all;
  }();
  for (int number = 1; number <= SIGSYS; ++number) {
    module.attribute(names[number].c_str(), number);
  }
  define_constants(module, {KR_NAMED(SIGIO), KR_NAMED(SIGIOT), KR_NAMED(SIGCLD), KR_NAMED(SIGRTMIN),
                            KR_NAMED(SIGRTMAX), KR_NAMED(NSIG), KR_NAMED(SIG_BLOCK),
                            KR_NAMED(SIG_UNBLOCK), KR_NAMED(SIG_SETMASK), KR_NAMED(ITIMER_VIRTUAL),
                            KR_NAMED(ITIMER_REAL), KR_NAMED(ITIMER_PROF)});
  module.attribute("SIG_DFL", kDefault);
  module.attribute("SIG_IGN", kIgnore);
}

}  // namespace

void trip_signal(int number) {
  const int saved = errno;
  is_pending[number] = true;
  ++tripped_count;
  interrupt(*threads.main, kSignalPending);
  if (const int descriptor = wakeup_descriptor; descriptor >= 0) {
    const auto byte = static_cast<uint8_t>(number);
    if (write(descriptor, &byte, 1) < 0) {
      wakeup_error = errno;
      interrupt(*threads.main, kSignalPending);
    }
  }
  errno = saved;
}

bool take_signal(int number) {
  return is_pending[number].exchange(false);
}

Status run_signal_handlers(Thread& thread) {
  if (const int error = wakeup_error.exchange(0);
      error != 0 && (error != EAGAIN || wakeup_warns_when_full)) {
    os_error(thread, error);
    report_unraisable(thread,
                      "Exception ignored while trying to write to the signal wakeup fd"_name);
  }
  for (int number = 1; number < NSIG; ++number) {
    const Ref handler = handlers[number];
    if (!is_pending[number].exchange(false) || !handler.is_heap()) {
      continue;
    }
    const Ref frame = thread.frame != nullptr ? frame_object_of(thread, *thread.frame) : Ref(None);
    if (!frame || !call(thread, handler, {Value::from_small_int(number), frame})) {
      interrupt(thread, kSignalPending);  // for those that are left
      return Error{};
    }
  }
  return Ok;
}

Status catch_signals(Thread& thread) {
  const Ref holder = KR_TRY(make_module(thread, "_signal"_name));
  Builder(thread, holder)
      .function("default_int_handler(signalnum, frame, /)", "Raise KeyboardInterrupt.",
                named<raise_keyboard_interrupt>);
  default_interrupt_handler =
      Ref(KR_TRY(find_name(globals_of(holder), "default_int_handler"_name))).leak();
  KR_TRY(install(thread, SIGPIPE, SIG_IGN, kIgnore));
  KR_TRY(install(thread, SIGXFSZ, SIG_IGN, kIgnore));
  // A job that was started with Ctrl-C ignored keeps it so.
  const bool is_default = handler_of(thread, SIGINT) == kDefault;
  return is_default ? install(thread, SIGINT, trip_signal, default_interrupt_handler) : Ok;
}

Status remember_signal_handler(Thread& thread, int number) {
  replace(handlers[number], KR_TRY(handler_of(thread, number)));
  return Ok;
}

void forget_pending_signals() {
  for (std::atomic<bool>& flag : is_pending) {
    flag = false;
  }
}

void forget_signal_handlers() {
  for (int number = 1; number < NSIG; ++number) {
    if (Value(handlers[number]).is_heap()) {
      std::signal(number, SIG_DFL);
      replace(handlers[number], {});
    }
  }
}

void die_of_interrupt() {
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
  _exit(128 + SIGINT);
}

KR_BUILTIN_MODULE(_signal, module) {
  define_numbers(module);
  define_exception_class(module, timer_error, "signal.ItimerError", "A timer cannot be set.",
                         {builtin_exception(OSError)});
  module.attribute("default_int_handler", default_interrupt_handler);
  module.function("signal(signalnum, handler, /)", "Set a signal's handler, and return the last.",
                  named<set_handler>);
  module.function("getsignal(signalnum, /)", "Return a signal's handler.", named<handler_of>);
  module.function("strsignal(signalnum, /)", "Return the system's words for a signal, or None.",
                  [](Thread& thread, int64_t number) -> Ref {
                    const std::string_view text = strsignal(KR_TRY(checked_number(thread, number)));
                    return text.starts_with("Unknown") ? Ref(None) : make_str(thread, text);
                  });
  module.function("raise_signal(signalnum, /)", "Send a signal to this process.",
                  named<send_to_self>);
  module.function("pthread_kill(thread_id, signalnum, /)", "Send a signal to a thread.",
                  named<send_to_thread>);
  module.function("pause()", "Wait until a signal arrives.", named<wait_for_any>);
  module.function("set_wakeup_fd(fd, /, *, warn_on_full_buffer=True)",
                  "Have each signal's number written to fd, and return the last descriptor.",
                  named<set_wakeup>);
  module.function("siginterrupt(signalnum, flag, /)",
                  "Set whether a signal interrupts system calls.", named<set_interrupting>);
  module.function("valid_signals()", "Return the set of all signal numbers.",
                  named<filled_set<sigfillset>>);
  module.function("sigpending()", "Return the set of blocked signals that have arrived.",
                  named<filled_set<sigpending>>);
  module.function("pthread_sigmask(how, mask, /)",
                  "Change which signals this thread blocks, and return those that it did.",
                  named<change_mask>);
  define_waiting(module);
  module.function("alarm(seconds, /)", "Have SIGALRM sent after a number of seconds.",
                  [](int seconds) { return alarm(static_cast<unsigned>(seconds)); });
  module.function("setitimer(which, seconds, interval=0.0, /)",
                  "Set a timer, and return its last delay and interval.", named<set_timer>);
  module.function("getitimer(which, /)", "Return a timer's delay and interval.", named<get_timer>);
}

}  // namespace krait
