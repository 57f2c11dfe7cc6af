#include "lifecycle/watchdog.h"

#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <mutex>

#include "files.h"
#include "runtime.h"
#include "sys/remote.h"

namespace krait {
namespace {

constexpr std::chrono::milliseconds kBetweenLooks{20};
constexpr int kLooksTolerated = 100;
constexpr int kSignal = SIGURG;  // one that is ignored by default

// Computing, waiting for a processor and waiting for a disk do not count, since they come to an
// end.
bool is_asleep(pid_t thread) {
  const std::string status =
      read_file("/proc/self/task/" + std::to_string(thread) + "/stat").value_or("");
  const size_t name_end = status.rfind(')');
  return name_end != std::string::npos && status.substr(name_end).starts_with(") S");
}

void give_up_waiting(int /*number*/) {
  post_error(builtin_exception(RuntimeError),
             "a finalizer has waited too long at interpreter shutdown");
}

void watch(const std::stop_token& stop, pid_t thread) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any is_over;
  int times_asleep = 0;
  while (!is_over.wait_for(lock, stop, kBetweenLooks, [&] { return stop.stop_requested(); })) {
    if (is_asleep(thread) && ++times_asleep > kLooksTolerated && !stop.stop_requested()) {
      tgkill(getpid(), thread, kSignal);
    }
  }
}

}  // namespace

Watchdog::Watchdog() {
  give_up_signal(kSignal);
  struct sigaction action {};  // without SA_RESTART, so that the system call returns
  action.sa_handler = give_up_waiting;
  sigaction(kSignal, &action, nullptr);
  try {
    watcher_ = std::jthread(watch, gettid());
  } catch (const std::system_error&) {
    return;  // finalizers are still worth running
  }
}

}  // namespace krait
