// Work that is requested at any moment, and done when the thread next reaches a safe point.
#include <unistd.h>

#include <csignal>

#include "threads/threads.h"

namespace krait {
namespace {

Thread* signalled_thread = nullptr;

void note_interrupt(int /*number*/) {
  interrupt(*signalled_thread, kSignalPending);
}

}  // namespace

void catch_signals(Thread& thread) {
  signalled_thread = &thread;
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  // A job that was started with Ctrl-C ignored keeps it so.
  struct sigaction action {};
  sigaction(SIGINT, nullptr, &action);
  if (action.sa_handler == SIG_DFL) {
    action.sa_handler = note_interrupt;
    action.sa_flags = 0;  // without SA_RESTART, so that blocking calls return
    sigaction(SIGINT, &action, nullptr);
  }
}

void die_of_interrupt() {
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
  _exit(128 + SIGINT);
}

Status handle_interrupts(Thread& thread) {
  const uint32_t reasons = __atomic_exchange_n(&thread.interrupts, 0, __ATOMIC_RELAXED);
  if ((reasons & kCollectionDue) != 0) {
    collect_garbage(thread, false);
  }
  if ((reasons & kSignalPending) != 0) {
    raise_exception(thread, KR_TRY(call(thread, builtin_exception(KeyboardInterrupt), {})));
    return Error{};
  }
  return Ok;
}

}  // namespace krait
