// When to stop waiting. Signals may cut a wait short, so it is a time and not a length.
#pragma once

#include <krait/system.h>
#include <sys/time.h>

#include <chrono>
#include <cmath>
#include <optional>

namespace krait {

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

}  // namespace krait
