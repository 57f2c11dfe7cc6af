// The module `time`: its clocks, and `sleep`.
#include <pthread.h>

#include <climits>
#include <ctime>

#include "common.h"

namespace krait::time {
namespace {

constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;

struct Clock {
  clockid_t id;
};

}  // namespace
}  // namespace krait::time

template <>
struct krait::Converter<krait::time::Clock> : PassByValue<time::Clock> {
  static Status load(Thread& thread, Value value, time::Clock& out, Parameter /*parameter*/) {
    Result<int64_t> id = to_int64(thread, value);
    if (!id.ok() || id.value() < INT_MIN || id.value() > INT_MAX) {
      take_exception(thread);
      return raise(thread, TypeError, "clk_id should be integer, not {!t}", value);
    }
    out.id = static_cast<clockid_t>(id.value());
    return Ok;
  }
};

namespace krait::time {
namespace {

Result<int64_t> query(Thread& thread, int (*function)(clockid_t, timespec*), Clock clock) {
  timespec reading{};
  if (function(clock.id, &reading) != 0) {
    return raise_os_error(thread);
  }
  return reading.tv_sec * kNanosecondsPerSecond + reading.tv_nsec;
}

double in_seconds(int64_t nanoseconds) {
  return static_cast<double>(nanoseconds) / kNanosecondsPerSecond;
}

Result<int64_t> read_nanoseconds(Thread& thread, Clock clock) {
  return query(thread, clock_gettime, clock);
}

Result<double> read_seconds(Thread& thread, Clock clock) {
  return in_seconds(KR_TRY(read_nanoseconds(thread, clock)));
}

Result<double> resolution(Thread& thread, Clock clock) {
  return in_seconds(KR_TRY(query(thread, clock_getres, clock)));
}

timespec to_timespec(int64_t nanoseconds) {
  return {nanoseconds / kNanosecondsPerSecond, nanoseconds % kNanosecondsPerSecond};
}

Result<int64_t> to_nanoseconds(Thread& thread, Value seconds, double (*round)(double)) {
  if (!seconds.is_float() &&
      KR_TRY(find_special_method(thread, seconds, "__index__"_name)).is_absent()) {
    return raise(thread, TypeError, "'{!t}' object cannot be interpreted as an integer or float",
                 seconds);
  }
  return to_ticks(thread, seconds, kNanosecondsPerSecond, round, "C PyTime_t");
}

Status set_clock(Thread& thread, Clock clock, int64_t nanoseconds) {
  const timespec reading = to_timespec(nanoseconds);
  return clock_settime(clock.id, &reading) == 0 ? Ok : raise_os_error(thread);
}

double round_away_from_zero(double number) {
  return number < 0 ? std::floor(number) : std::ceil(number);
}

// The deadline is absolute, so the time that signal handlers take counts as slept.
Status sleep(Thread& thread, Value seconds) {
  KR_TRY(audit(thread, {"time.sleep"_name, seconds}));
  const int64_t length = KR_TRY(to_nanoseconds(thread, seconds, round_away_from_zero));
  if (length < 0) {
    return raise(thread, ValueError, "sleep length must be non-negative");
  }
  const int64_t now = KR_TRY(read_nanoseconds(thread, {CLOCK_MONOTONIC}));
  const timespec deadline = to_timespec(length > INT64_MAX - now ? INT64_MAX : now + length);
  while (true) {
    KR_TRY(poll_interrupts(thread));
    release_gil(thread);
    const int error = clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, nullptr);
    acquire_gil(thread);
    if (error != EINTR) {
      return error == 0 ? Ok : raise_os_error(thread, error);
    }
  }
}

Result<bool> is_running(Thread& thread, int64_t thread_id) {
  if (static_cast<pthread_t>(thread_id) == pthread_self()) {
    return true;
  }
  const Ref list_frames = KR_TRY(sys_attribute(thread, "_current_frames"));
  if (list_frames.is_absent()) {
    return false;
  }
  const Ref frames = KR_TRY(call(thread, list_frames, {}));
  return contains(thread, frames, KR_TRY(make_int(thread, thread_id)));
}

// To the C library an id is an address, so it must not see one that was made up.
Result<int64_t> clock_of_thread(Thread& thread, int64_t thread_id) {
  if (!KR_TRY(is_running(thread, thread_id))) {
    return raise_os_error(thread, ESRCH);
  }
  clockid_t id = 0;
  if (const int error = pthread_getcpuclockid(static_cast<pthread_t>(thread_id), &id)) {
    return raise_os_error(thread, error);
  }
  return id;
}

struct NamedClock {
  std::string_view name;
  clockid_t id;
  const char* constant;
};

constexpr NamedClock kClocks[] = {
    {"time", CLOCK_REALTIME, "CLOCK_REALTIME"},
    {"monotonic", CLOCK_MONOTONIC, "CLOCK_MONOTONIC"},
    {"perf_counter", CLOCK_MONOTONIC, "CLOCK_MONOTONIC"},
    {"process_time", CLOCK_PROCESS_CPUTIME_ID, "CLOCK_PROCESS_CPUTIME_ID"},
    {"thread_time", CLOCK_THREAD_CPUTIME_ID, "CLOCK_THREAD_CPUTIME_ID"},
};

Ref describe(Thread& thread, const NamedClock& clock) {
  // Its class is `types.SimpleNamespace`, which can be had this way without the library.
  const Ref model = KR_TRY(sys_attribute(thread, "implementation"));
  if (model.is_absent()) {
    return raise(thread, RuntimeError, "lost sys.implementation");
  }
  const Ref implementation = KR_TRY(format(thread, "clock_gettime({})", clock.constant));
  const Ref step = KR_TRY(make_float(thread, KR_TRY(resolution(thread, {clock.id}))));
  const bool is_adjustable = clock.id == CLOCK_REALTIME;
  const Ref names = KR_TRY(make_tuple(
      thread, {"implementation"_name, "monotonic"_name, "adjustable"_name, "resolution"_name}));
  const Value values[] = {implementation, Value::from_bool(!is_adjustable),
                          Value::from_bool(is_adjustable), step};
  return call(thread, type_of(model), Arguments(values, 0, names));
}

Ref clock_info(Thread& thread, std::string_view name) {
  for (const NamedClock& clock : kClocks) {
    if (clock.name == name) {
      return describe(thread, clock);
    }
  }
  return raise(thread, ValueError, "unknown clock");
}

template <clockid_t kId>
void define_clock(const ModuleBuilder& module, const char* in_seconds, const char* in_nanoseconds,
                  const char* doc) {
  module.function(in_seconds, doc, [](Thread& thread) { return read_seconds(thread, {kId}); });
  module.function(in_nanoseconds, "As the function without `_ns`, but an int of nanoseconds.",
                  [](Thread& thread) { return read_nanoseconds(thread, {kId}); });
}

void define_clocks(const ModuleBuilder& module) {
  define_clock<CLOCK_REALTIME>(module, "time()", "time_ns()", "The seconds since the epoch.");
  define_clock<CLOCK_MONOTONIC>(module, "monotonic()", "monotonic_ns()",
                                "The seconds on a clock that never goes back.");
  define_clock<CLOCK_MONOTONIC>(module, "perf_counter()", "perf_counter_ns()",
                                "The seconds on the best clock for timing short spans.");
  define_clock<CLOCK_PROCESS_CPUTIME_ID>(module, "process_time()", "process_time_ns()",
                                         "The seconds of CPU time that this process has used.");
  define_clock<CLOCK_THREAD_CPUTIME_ID>(module, "thread_time()", "thread_time_ns()",
                                        "The seconds of CPU time that this thread has used.");
  module.function("get_clock_info(name, /)", "Describe the clock behind the named function.",
                  named<clock_info>);
  module.function("sleep(seconds, /)", "Wait for at least this long. Other threads run meanwhile.",
                  named<sleep>);
}

void define_system_clocks(const ModuleBuilder& module) {
  for (const NamedClock& clock : kClocks) {
    module.attribute(clock.constant, clock.id);
  }
  module.attribute("CLOCK_MONOTONIC_RAW", CLOCK_MONOTONIC_RAW);
  module.attribute("CLOCK_BOOTTIME", CLOCK_BOOTTIME);
  module.attribute("CLOCK_TAI", CLOCK_TAI);
  module.function("clock_gettime(clk_id, /)", "Read a clock, in seconds.", named<read_seconds>);
  module.function("clock_gettime_ns(clk_id, /)", "Read a clock, in nanoseconds.",
                  named<read_nanoseconds>);
  module.function("clock_getres(clk_id, /)", "The seconds between a clock's ticks.",
                  named<resolution>);
  module.function("clock_settime(clk_id, time, /)", "Set a clock, in seconds.",
                  [](Thread& thread, Clock clock, Value seconds) -> Status {
                    return set_clock(thread, clock, KR_TRY(to_nanoseconds(thread, seconds, floor)));
                  });
  module.function("clock_settime_ns(clk_id, time, /)", "Set a clock, in nanoseconds.",
                  named<set_clock>);
  module.function("pthread_getcpuclockid(thread_id, /)",
                  "The clock of a running thread's CPU time.", named<clock_of_thread>);
}

}  // namespace

Result<int64_t> to_ticks(Thread& thread, Value seconds, int64_t scale, double (*round)(double),
                         const char* target) {
  if (seconds.is_float()) {
    const double ticks = round(KR_TRY(to_double(thread, seconds)) * static_cast<double>(scale));
    if (std::isnan(ticks)) {
      return raise(thread, ValueError, "Invalid value NaN (not a number)");
    }
    if (ticks >= -0x1p63 && ticks < 0x1p63) {
      return static_cast<int64_t>(ticks);
    }
  } else if (Result<int64_t> whole = to_int64(thread, seconds); !whole.ok()) {
    KR_TRY(Status(catch_exception(thread, OverflowError)));
  } else if (int64_t ticks = 0; !__builtin_mul_overflow(whole.value(), scale, &ticks)) {
    return ticks;
  }
  return raise(thread, OverflowError, "timestamp out of range for {}", target);
}

}  // namespace krait::time

KRAIT_MODULE(time, module) {
  module.attribute(
      "__doc__", "Clocks, and conversions between seconds since the epoch, struct_time and text.");
  krait::time::define_clocks(module);
  krait::time::define_system_clocks(module);
  krait::time::define_calendar(module);
}
