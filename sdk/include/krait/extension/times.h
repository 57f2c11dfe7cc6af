// std::chrono. What is finer than the other side can hold is rounded down. A float, which is seldom
// exact, is first rounded to the nearest microsecond, or to the nearest tick if that is finer.
//
//   a duration                         from a timedelta or a number of seconds; to a timedelta
//   a time_point of the system clock   from a datetime, which is local if naive; to one in UTC
//   any other time_point               as the duration since its clock's epoch
#pragma once

#include <krait/extension/any.h>

#include <chrono>
#include <cmath>

namespace krait::detail {

inline Any datetime_class(const char* name) {
  return import("datetime").attribute(name);
}

template <class Rep, class Period>
struct DefaultCast<std::chrono::duration<Rep, Period>> {
  using Duration = std::chrono::duration<Rep, Period>;

  static std::string name() { return "timedelta or float"; }
  static std::string annotation(Flow flow) {
    return flow == Flow::kToPython ? "datetime.timedelta" : "datetime.timedelta | float";
  }
  static int cost(Thread& thread, Value value) {
    return cost_by_trying<Duration>(
        thread, value, value.is_int() || value.is_float() ? 3 * kConversion : kExactFit);
  }

  static std::optional<Duration> from_python(Thread& thread, Value value) {
    const Any timedelta = datetime_class("timedelta");
    const bool is_number = value.is_int() || value.is_float();
    if (!is_number && !has_type(value, timedelta)) {
      return std::nullopt;
    }
    if (is_number && (kIsReal || Ticks::num < Ticks::den)) {  // a timedelta would lose digits
      return from_seconds(thread, value);
    }
    const Any delta = is_number ? timedelta(0, value) : Any(value);
    const auto part = [&](const char* name) { return Wide{delta.attribute(name).to<int64_t>()}; };
    const Wide microseconds =
        part("days") * kMicrosecondsInDay + part("seconds") * 1'000'000 + part("microseconds");
    const long double ticks = static_cast<long double>(microseconds) * Ticks::den / Ticks::num;
    if constexpr (kIsReal) {
      return Duration(static_cast<Rep>(ticks));
    } else {
      check_range(std::floor(ticks));
      return Duration(static_cast<Rep>(divide_down(microseconds * Ticks::den, Ticks::num)));
    }
  }

  static Ref to_python(Thread& /*thread*/, Duration duration) {
    const Any timedelta = datetime_class("timedelta");
    if constexpr (kIsReal) {
      return timedelta(0, std::chrono::duration<double>(duration).count());
    } else {
      const Wide microseconds = divide_down(Wide{duration.count()} * Ticks::num, Ticks::den);
      const Wide days = microseconds / kMicrosecondsInDay;
      // `timedelta` refuses a number of days that is too large for it, as any such double is.
      return timedelta(static_cast<double>(days), 0,
                       static_cast<int64_t>(microseconds % kMicrosecondsInDay));
    }
  }

 private:
  using Wide = __int128_t;
  using Ticks = std::ratio_divide<Period, std::micro>;  // the microseconds in one
  static constexpr int64_t kMicrosecondsInDay = 86'400'000'000;
  static constexpr bool kIsReal = std::is_floating_point_v<Rep>;

  static void check_range(long double ticks) {
    if (!(ticks >= std::numeric_limits<Rep>::min() && ticks <= std::numeric_limits<Rep>::max())) {
      throw CastError(OverflowError, "is out of the range of its C++ type");
    }
  }

  static Duration from_seconds(Thread& thread, Value number) {
    const long double seconds = or_throw(thread, to_double(thread, number));
    long double ticks = seconds * Period::den / Period::num;
    if constexpr (!kIsReal) {
      ticks = std::round(ticks);
      check_range(ticks);
    }
    return Duration(static_cast<Rep>(ticks));
  }

  static Wide divide_down(Wide dividend, Wide divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
  }
};

template <class Clock, class Duration>
struct DefaultCast<std::chrono::time_point<Clock, Duration>> {
  using Point = std::chrono::time_point<Clock, Duration>;
  static constexpr bool kIsCalendar = std::is_same_v<Clock, std::chrono::system_clock>;

  static std::string name() { return kIsCalendar ? "datetime" : Cast<Duration>::name(); }
  static std::string annotation(Flow flow) {
    return kIsCalendar ? "datetime.datetime" : annotation_of<Duration>(flow);
  }

  static std::optional<Point> from_python(Thread& thread, Value value) {
    Any elapsed(value);
    if constexpr (kIsCalendar) {
      if (!has_type(value, datetime_class("datetime"))) {
        return std::nullopt;
      }
      const Any in_utc = elapsed.attribute("astimezone")(datetime_class("UTC"));
      elapsed = in_utc.attribute("__sub__")(epoch());
    }
    const std::optional<Duration> duration = Cast<Duration>::from_python(thread, elapsed);
    return duration ? std::optional(Point(*duration)) : std::nullopt;
  }

  static Ref to_python(Thread& /*thread*/, Point point) {
    const Any elapsed = Any::from(point.time_since_epoch());
    return kIsCalendar ? epoch().attribute("__add__")(elapsed) : elapsed;
  }

 private:
  static Any epoch() {
    return datetime_class("datetime")(1970, 1, 1, 0, 0, 0, 0, datetime_class("UTC"));
  }
};

}  // namespace krait::detail
