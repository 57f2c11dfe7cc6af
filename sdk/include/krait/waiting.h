// Waiting without the GIL: timeouts, deadlines and semaphores.
#pragma once

#include <krait/system.h>
#include <semaphore.h>
#include <sys/time.h>

#include <chrono>
#include <cmath>
#include <optional>

namespace krait {

// When to stop waiting. Signals may cut a wait short, so it is a time and not a length.
class Deadline {
 public:
  // What a count of nanoseconds holds, which is Python's bound on a timeout.
  static constexpr double kMostSeconds = 0x1p63 / 1e9;

  // For ever.
  Deadline() = default;
  // For ever, if `seconds` is negative.
  explicit Deadline(double seconds) {
    if (seconds >= 0) {
      end_ = now() + seconds;
    }
  }

  bool has_passed() const { return end_ && now() >= *end_; }

  // Rounded up, so that a wait is never too short. -1 is for ever.
  int milliseconds_left() const {
    return end_ ? static_cast<int>(std::min<double>(std::ceil(seconds_to(*end_) * 1e3), INT_MAX))
                : -1;
  }

  // Null is for ever.
  timeval* time_left(timeval& storage) const {
    const auto microseconds = static_cast<int64_t>(end_ ? std::ceil(seconds_to(*end_) * 1e6) : 0);
    storage = {microseconds / 1'000'000, microseconds % 1'000'000};
    return end_ ? &storage : nullptr;
  }

  // By CLOCK_MONOTONIC, which `steady_clock` reads. For ever is some centuries after its start.
  timespec time() const {
    const double end = std::min(end_.value_or(kMostSeconds), kMostSeconds);
    const auto whole = static_cast<int64_t>(end);
    const auto nanoseconds = static_cast<int64_t>(std::ceil((end - whole) * 1e9));
    return {whole + nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  }

 private:
  static double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }
  static double seconds_to(double time) { return std::max(time - now(), 0.0); }

  std::optional<double> end_;
};

// `limit` bounds its magnitude.
inline Result<double> to_timeout(Thread& thread, Value value, double limit) {
  if (!value.is_float() && !KR_TRY(has_index(thread, value))) {
    return raise(thread, TypeError, "timeout must be a real number or None, not {!t}", value);
  }
  const double timeout = KR_TRY(to_double(thread, value));
  if (std::isnan(timeout)) {
    return raise(thread, ValueError, "Invalid value NaN (not a number)");
  }
  if (timeout > limit || timeout < -limit - 1) {
    return raise(thread, OverflowError, "timeout is too large");
  }
  return timeout;
}

// One wait without the GIL, which a signal ends. False, with the reason in errno, if it did not get
// the semaphore.
inline bool sleep_on(Thread& thread, sem_t& semaphore, const Deadline& deadline) {
  const timespec end = deadline.time();
  return without_gil(thread, [&] { return sem_clockwait(&semaphore, CLOCK_MONOTONIC, &end); }) == 0;
}

// False if the time runs out. Signal handlers run meanwhile, and may raise. To keep the GIL when
// there is no need to wait, call `sem_trywait` first.
inline Result<bool> wait_for(Thread& thread, sem_t& semaphore, const Deadline& deadline) {
  do {
    KR_TRY(poll_interrupts(thread));
    if (sleep_on(thread, semaphore, deadline)) {
      return true;
    }
  } while (errno == EINTR);
  return errno == ETIMEDOUT ? Result<bool>(false) : os_error(thread);
}

}  // namespace krait
