#include "reports/bus_errors.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csetjmp>

#include "threads/threads.h"

namespace krait {
namespace {

// The innermost `touch_mapped_memory`. Only the thread with the GIL can be inside one.
std::atomic<sigjmp_buf*> escape = nullptr;
std::atomic<pthread_t> touching_thread;

struct sigaction former_action {};

void on_bus_error(int number, siginfo_t* details, void* /*context*/) {
  meet_bus_error(*details, STDERR_FILENO);
  struct sigaction own {};
  sigaction(number, &former_action, &own);
  std::raise(number);
  sigaction(number, &own, nullptr);
}

}  // namespace

void watch_bus_errors() {
  static bool is_watching = false;
  if (!std::exchange(is_watching, true)) {
    (void)remember_signal_handler(*current_thread(), SIGBUS);  // for `getsignal`; it makes nothing
    struct sigaction action {};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO | SA_NODEFER;  // so that a jump has no mask to restore
    sigaction(SIGBUS, &action, &former_action);
  }
}

void meet_bus_error(const siginfo_t& details, int descriptor) {
  if (details.si_code != BUS_ADRERR) {
    return;
  }
  if (sigjmp_buf* target = escape; target != nullptr && touching_thread == pthread_self()) {
    siglongjmp(*target, 1);
  }
  constexpr std::string_view kCause =
      "Fatal error: a page of a mapped file is gone. The file has shrunk, its disk is full or "
      "faulty, or the page was kept from this child process.\n";
  [[maybe_unused]] const ssize_t written = write(descriptor, kCause.data(), kCause.size());
}

bool touch_mapped_memory(void (*touch)(void* context), void* context) {
  watch_bus_errors();
  sigjmp_buf here;
  sigjmp_buf* const outer = escape;
  if (sigsetjmp(here, 0) != 0) {
    escape = outer;
    return false;
  }
  touching_thread.store(pthread_self(), std::memory_order_relaxed);
  escape.store(&here, std::memory_order_release);
  touch(context);
  escape.store(outer, std::memory_order_release);
  return true;
}

}  // namespace krait
