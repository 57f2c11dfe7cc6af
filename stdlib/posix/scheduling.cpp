// When and where a process runs, and timers.
#include <sys/resource.h>
#include <sys/timerfd.h>

#include <cmath>

#include "common.h"

namespace krait::posix {
namespace {

constexpr int64_t kBillion = 1'000'000'000;

// A set of processors of any size, a bit each.
using Processors = std::vector<uint64_t>;

Value scheduling_parameter;

// For a call whose result may rightly be -1.
template <class Function>
Result<int64_t> priority_from(Thread& thread, Function function) {
  errno = 0;
  const int priority = function();
  return errno != 0 ? checked(thread, priority) : priority;
}

Ref get_affinity(Thread& thread, int process) {
  Processors mask(16);
  while (sched_getaffinity(process, mask.size() * 8, reinterpret_cast<cpu_set_t*>(mask.data())) !=
         0) {
    if (errno != EINVAL) {
      return os_error(thread);
    }
    mask.resize(mask.size() * 2);
  }
  Ref processors = KR_TRY(make_set(thread));
  for (int64_t i = 0; i < std::ssize(mask) * 64; ++i) {
    if ((mask[i / 64] >> i % 64 & 1) != 0) {
      KR_TRY(set_add(thread, processors, Value::from_small_int(i)));
    }
  }
  return processors;
}

Status set_affinity(Thread& thread, int process, Value processors) {
  Processors mask(1);
  KR_TRY(for_each(thread, processors, [&](Value item) -> Status {
    const int number = KR_TRY(to_c_int(thread, item));
    if (number < 0) {
      return raise(thread, ValueError, "negative CPU number");
    }
    mask.resize(std::max<size_t>(mask.size(), number / 64 + 1));
    mask[number / 64] |= uint64_t{1} << number % 64;
    return Ok;
  }));
  return check(thread, sched_setaffinity(process, mask.size() * 8,
                                         reinterpret_cast<cpu_set_t*>(mask.data())));
}

Ref get_parameter(Thread& thread, int process) {
  sched_param parameter{};
  KR_TRY(check(thread, sched_getparam(process, &parameter)));
  return make_record(thread, scheduling_parameter, parameter.sched_priority);
}

int64_t in_nanoseconds(timespec time) {
  return time.tv_sec * kBillion + time.tv_nsec;
}

double in_seconds(timespec time) {
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

Result<double> time_slice(Thread& thread, int process) {
  timespec length{};
  KR_TRY(check(thread, sched_rr_get_interval(process, &length)));
  return in_seconds(length);
}

// `Unit` is double for seconds, and int64_t for nanoseconds.
template <class Unit>
Ref describe_timer(Thread& thread, const itimerspec& timer) {
  if constexpr (std::is_same_v<Unit, double>) {
    return tuple_of(thread, in_seconds(timer.it_value), in_seconds(timer.it_interval));
  } else {
    return tuple_of(thread, in_nanoseconds(timer.it_value), in_nanoseconds(timer.it_interval));
  }
}

Result<timespec> to_timespec(Thread& /*thread*/, int64_t nanoseconds) {
  return timespec{nanoseconds / kBillion, nanoseconds % kBillion};
}

Result<timespec> to_timespec(Thread& thread, double seconds) {
  const double nanoseconds = std::floor(seconds * kBillion);
  if (!(std::abs(nanoseconds) < 0x1p63)) {
    return raise(thread, ValueError, "invalid time value");
  }
  return to_timespec(thread, static_cast<int64_t>(nanoseconds));
}

template <class Unit>
Ref get_timer(Thread& thread, Descriptor file) {
  itimerspec timer{};
  KR_TRY(check(thread, timerfd_gettime(file, &timer)));
  return describe_timer<Unit>(thread, timer);
}

template <class Unit>
Ref set_timer(Thread& thread, Descriptor file, std::optional<int> flags,
              std::optional<Unit> initial, std::optional<Unit> interval) {
  const itimerspec timer{KR_TRY(to_timespec(thread, interval.value_or(0))),
                         KR_TRY(to_timespec(thread, initial.value_or(0)))};
  itimerspec previous{};
  KR_TRY(check(thread, timerfd_settime(file, flags.value_or(0), &timer, &previous)));
  return describe_timer<Unit>(thread, previous);
}

void define_priorities(const ModuleBuilder& module) {
  module.function("nice(increment, /)", "Add to this process's niceness, and return it.",
                  [](Thread& thread, int increment) {
                    return priority_from(thread, [&] { return nice(increment); });
                  });
  module.function("getpriority(which, who)", "The niceness of a process, group or user.",
                  [](Thread& thread, int kind, int id) {
                    return priority_from(thread, [&] {
                      return getpriority(static_cast<__priority_which>(kind), id);
                    });
                  });
  module.function(
      "setpriority(which, who, priority)", "Set the niceness of a process, group or user.",
      [](Thread& thread, int kind, int id, int priority) {
        return check(thread, setpriority(static_cast<__priority_which>(kind), id, priority));
      });
  module.function("sched_yield()", "Let another thread or process run.",
                  [](Thread& thread) { return perform(thread, sched_yield); });
  module.function("sched_getaffinity(pid, /)", "The set of processors that a process may run on.",
                  named<get_affinity>);
  module.function("sched_setaffinity(pid, mask, /)",
                  "Set the processors that a process may run on.", named<set_affinity>);
}

void define_parameter_type(const ModuleBuilder& module) {
  const bool is_new = !scheduling_parameter;
  define_record(module, scheduling_parameter, "posix.sched_param",
                "How a policy is to treat a process.", "sched_priority");
  if (is_new) {
    const TypeBuilder type(module.thread(), scheduling_parameter);
    type.constructor("__new__(cls, /, sched_priority)",
                     [](Thread& thread, Value cls, Value priority) {
                       return make_record(thread, cls, priority);
                     });
    type.special("__reduce__(self, /)", [](Thread& thread, Value self) {
      return tuple_of(thread, type_of(self), make_tuple(thread, tuple_items(self)));
    });
  }
}

void define_policies(const ModuleBuilder& module) {
  define_parameter_type(module);
  module.function(
      "sched_get_priority_min(policy)", "A policy's lowest priority.",
      [](Thread& thread, int policy) { return checked(thread, sched_get_priority_min(policy)); });
  module.function(
      "sched_get_priority_max(policy)", "A policy's highest priority.",
      [](Thread& thread, int policy) { return checked(thread, sched_get_priority_max(policy)); });
  module.function(
      "sched_getscheduler(pid, /)", "A process's policy.",
      [](Thread& thread, int process) { return checked(thread, sched_getscheduler(process)); });
  module.function("sched_setscheduler(pid, policy, param, /)", "Set a process's policy.",
                  [](Thread& thread, int process, int policy, Value given) -> Status {
                    const sched_param parameter = KR_TRY(to_scheduling_parameter(thread, given));
                    return check(thread, sched_setscheduler(process, policy, &parameter));
                  });
  module.function("sched_getparam(pid, /)", "A process's sched_param.", named<get_parameter>);
  module.function("sched_setparam(pid, param, /)", "Set a process's sched_param.",
                  [](Thread& thread, int process, Value given) -> Status {
                    const sched_param parameter = KR_TRY(to_scheduling_parameter(thread, given));
                    return check(thread, sched_setparam(process, &parameter));
                  });
  module.function("sched_rr_get_interval(pid, /)", "A process's time slice, in seconds.",
                  named<time_slice>);
}

void define_timers(const ModuleBuilder& module) {
  module.function("timerfd_create(clockid, /, *, flags=0)",
                  "A descriptor that is readable when its timer expires.",
                  [](Thread& thread, int clock, std::optional<int> flags) {
                    return checked(thread, timerfd_create(clock, flags.value_or(0) | TFD_CLOEXEC));
                  });
  module.function("timerfd_gettime(fd, /)", "A timer's seconds to go, and its interval.",
                  named<get_timer<double>>);
  module.function("timerfd_gettime_ns(fd, /)", "As timerfd_gettime, in nanoseconds.",
                  named<get_timer<int64_t>>);
  module.function("timerfd_settime(fd, /, *, flags=0, initial=0.0, interval=0.0)",
                  "Set a timer, and return what it was.", named<set_timer<double>>);
  module.function("timerfd_settime_ns(fd, /, *, flags=0, initial=0, interval=0)",
                  "As timerfd_settime, in nanoseconds.", named<set_timer<int64_t>>);
}

}  // namespace

Result<sched_param> to_scheduling_parameter(Thread& thread, Value value) {
  if (type_of(value) != scheduling_parameter) {
    return raise(thread, TypeError, "must have a sched_param object");
  }
  return sched_param{KR_TRY(to_c_int(thread, tuple_items(value)[0]))};
}

void define_scheduling(const ModuleBuilder& module) {
  define_priorities(module);
  define_policies(module);
  define_timers(module);
}

}  // namespace krait::posix
