// A socket with a timeout is non-blocking to the system, and waits in `poll`.
#pragma once

#include <poll.h>

#include <chrono>
#include <cmath>

#include "socket.h"

namespace krait::sockets {

using Clock = std::chrono::steady_clock;

struct Socket : Object {
  int descriptor = -1;
  int family = 0;
  int type = 0;
  int protocol = 0;
  double timeout = kNoTimeout;
};

// Waits for a socket, within one operation's time.
class Waiter {
 public:
  Waiter(Thread& thread, const Socket& socket)
      : thread_(thread), descriptor_(socket.descriptor), timeout_(socket.timeout) {}

  Status wait(short events) const {
    pollfd entry{descriptor_, events};
    const int64_t ready =
        KR_TRY(system_call(thread_, [&] { return poll(&entry, 1, milliseconds_left()); }));
    return ready != 0 ? Ok : raise(thread_, TimeoutError, "timed out");
  }

  template <class Call>
  Result<int64_t> run(short events, Call call) const {
    while (true) {
      const int64_t result = KR_TRY(attempt(thread_, [&] { return call(descriptor_); }));
      if (result != -1 || errno != EAGAIN || timeout_ <= 0) {
        return checked(thread_, result);
      }
      KR_TRY(wait(events));
    }
  }

 private:
  int milliseconds_left() const {
    const double left = timeout_ - std::chrono::duration<double>(Clock::now() - start_).count();
    return timeout_ < 0 ? -1
                        : static_cast<int>(std::clamp<double>(std::ceil(left * 1000), 0, INT_MAX));
  }

  Thread& thread_;
  int descriptor_;
  double timeout_;
  Clock::time_point start_ = Clock::now();
};

void define_messages(const ModuleBuilder& module, const TypeBuilder& type);

}  // namespace krait::sockets
