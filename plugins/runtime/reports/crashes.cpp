// The functions of `faulthandler` that crash on purpose. Programs use them to test how they cope
// with a process that dies.
#include <krait/system.h>
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "reports/reports.h"
#include "reports/stack_dumps.h"

namespace krait {
namespace {

void forbid_core_dump() {
  rlimit limit{};
  getrlimit(RLIMIT_CORE, &limit);
  limit.rlim_cur = 0;
  setrlimit(RLIMIT_CORE, &limit);
}

int send(int number) {
  forbid_core_dump();
  return std::raise(number);
}

int read_null() {
  forbid_core_dump();
  const volatile int* volatile nowhere = nullptr;
  return *nowhere;
}

// The bound is for a stack that has no limit.
size_t descend(size_t pages_left) {
  volatile char page[4096];
  page[0] = 1;
  return pages_left == 0 ? 0 : descend(pages_left - 1) + page[0];
}

Status overflow_stack(Thread& thread) {
  forbid_core_dump();
  return raise(thread, RuntimeError, "unable to raise a stack overflow in {} pages",
               descend(1 << 15));
}

void abort_in_new_thread() {
  forbid_core_dump();
  std::thread([] {
    print_raw(STDERR_FILENO, "Fatal Python error: %s\n\n", "in new thread");
    dump_python_stacks(STDERR_FILENO, true);
    std::signal(SIGABRT, SIG_DFL);
    std::abort();
  }).join();
}

}  // namespace

void define_crashes(const Builder& module) {
  module.function("_sigsegv(release_gil=False, /)", "Raise SIGSEGV.",
                  [](Thread& thread, std::optional<bool> releases_gil) {
                    const auto crash = [] { return send(SIGSEGV); };
                    releases_gil.value_or(false) ? without_gil(thread, crash) : crash();
                  });
  module.function("_sigabrt()", "Abort.", [] {
    forbid_core_dump();
    std::abort();
  });
  module.function("_sigfpe()", "Raise SIGFPE.", [] { send(SIGFPE); });
  module.function("_read_null()", "Read from the address zero.", named<read_null>);
  module.function("_stack_overflow()", "Overflow the native stack.", named<overflow_stack>);
  module.function("_fatal_error_c_thread()", "Abort in a thread that Python does not know.",
                  named<abort_in_new_thread>);
}

}  // namespace krait
