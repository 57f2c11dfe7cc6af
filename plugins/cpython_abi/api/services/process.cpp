// What the process has from the operating system: clocks, signal handlers and forks.
#include <csignal>
#include <ctime>

#include "api/services/services.h"

using namespace krait;
using namespace krait::cpython;

namespace {

constexpr PyTime_t kSecond = 1'000'000'000;

// The two clocks that are read here cannot fail.
int read_clock(clockid_t clock, PyTime_t* result) {
  timespec time{};
  clock_gettime(clock, &time);
  *result = time.tv_sec * kSecond + time.tv_nsec;
  return 0;
}

// `posix` keeps the hooks of `os.register_at_fork`. The runtime mends its own state in the child,
// through `pthread_atfork`.
void run_fork_hooks(Value step, Arguments arguments) {
  api([&](Thread& thread) {
    if (!call_in_module(thread, "posix", step, arguments)) {
      report_unraisable(thread, "Exception ignored in atfork callback"_name);
    }
    return Ok;
  });
}

}  // namespace

// ---- Clocks ----

int PyTime_TimeRaw(PyTime_t* result) {
  return read_clock(CLOCK_REALTIME, result);
}

int PyTime_MonotonicRaw(PyTime_t* result) {
  return read_clock(CLOCK_MONOTONIC, result);
}

int PyTime_PerfCounterRaw(PyTime_t* result) {
  return PyTime_MonotonicRaw(result);
}

int PyTime_Time(PyTime_t* result) {
  return PyTime_TimeRaw(result);
}

int PyTime_Monotonic(PyTime_t* result) {
  return PyTime_MonotonicRaw(result);
}

int PyTime_PerfCounter(PyTime_t* result) {
  return PyTime_PerfCounterRaw(result);
}

// Whole seconds are divided as integers, so that they stay exact.
double PyTime_AsSecondsDouble(PyTime_t time) {
  const PyTime_t seconds = time / kSecond;
  return time % kSecond == 0 ? static_cast<double>(seconds) : static_cast<double>(time) / kSecond;
}

// ---- Signals ----

PyOS_sighandler_t PyOS_getsig(int number) {
  struct sigaction action {};
  return sigaction(number, nullptr, &action) == 0 ? action.sa_handler : SIG_ERR;
}

PyOS_sighandler_t PyOS_setsig(int number, PyOS_sighandler_t handler) {
  struct sigaction action {};
  struct sigaction former {};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  return sigaction(number, &action, &former) == 0 ? former.sa_handler : SIG_ERR;
}

// ---- Forks ----

void PyOS_BeforeFork() {
  run_fork_hooks("_before_fork"_name, {});
}

void PyOS_AfterFork_Parent() {
  run_fork_hooks("_after_fork"_name, {False});
}

void PyOS_AfterFork_Child() {
  run_fork_hooks("_after_fork"_name, {True});
}

void PyOS_AfterFork() {
  PyOS_AfterFork_Child();
}
