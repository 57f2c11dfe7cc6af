// How an operation waits for its socket.
//
// Another thread, or a signal handler, may close the socket during any wait, and the next file to
// be opened then takes its number. So nothing keeps that number: each system call reads it afresh,
// after the GIL is given up.
#pragma once

#include <krait/waiting.h>
#include <poll.h>

#include <atomic>

#include "socket.h"

namespace krait::sockets {

struct Socket : Object {
  std::atomic<int> descriptor = -1;
  int family = 0;
  int type = 0;
  int protocol = 0;
  double timeout = kNoTimeout;
};

// Waits for a socket, within one operation's time.
class Waiter {
 public:
  Waiter(Thread& thread, const Socket& socket)
      : thread_(thread),
        socket_(socket),
        is_timed_(socket.timeout > 0),
        deadline_(is_timed_ ? socket.timeout : kNoTimeout) {}

  // Returns at once if the socket is closed, and leaves it to the next call to say so.
  Status wait(short events) const {
    const auto ask = [&] {
      pollfd entry{socket_.descriptor, events};
      return entry.fd < 0 ? 1 : poll(&entry, 1, deadline_.milliseconds_left());
    };
    while (KR_TRY(system_call(thread_, ask)) == 0) {
      KR_TRY(check_time());
    }
    return Ok;
  }

  // Repeats `call(descriptor, flags)` until it need not wait. A socket with a timeout is
  // non-blocking, but shares that state with its duplicates, so the flags say it again.
  template <class Call>
  Result<int64_t> run(short events, int flags, Call call) const {
    flags |= is_timed_ ? MSG_DONTWAIT : 0;
    while (true) {
      const int64_t result =
          KR_TRY(attempt(thread_, [&] { return call(socket_.descriptor.load(), flags); }));
      if (result != -1 || errno != EAGAIN || !is_timed_) {
        return checked(thread_, result);
      }
      KR_TRY(check_time());
      KR_TRY(poll_interrupts(thread_));
      KR_TRY(wait(events));
    }
  }

  Status check_time() const {
    return deadline_.has_passed() ? raise(thread_, TimeoutError, "timed out") : Ok;
  }

 private:
  Thread& thread_;
  const Socket& socket_;
  bool is_timed_;
  Deadline deadline_;
};

void define_transfers(const TypeBuilder& type);
void define_messages(const ModuleBuilder& module, const TypeBuilder& type);

}  // namespace krait::sockets
