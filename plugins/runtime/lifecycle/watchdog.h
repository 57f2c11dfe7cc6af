// At exit, a finalizer may wait for a daemon thread that has been stopped, or for room in a pipe
// that only that thread would have emptied. While a Watchdog lasts, such waits end in an exception.
#pragma once

#include <thread>

namespace krait {

// It guards the thread that makes it.
class Watchdog {
 public:
  Watchdog();

 private:
  std::jthread watcher_;
};

}  // namespace krait
