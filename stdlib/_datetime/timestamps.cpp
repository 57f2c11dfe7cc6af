// Where dates meet the system: the clock, POSIX timestamps, the local zone and struct_time.
#include <cmath>
#include <ctime>

#include "fields.h"

namespace krait::datetime {
namespace {

struct Timestamp {
  int64_t seconds;
  int64_t microseconds;  // 0 to 999999
};

Timestamp read_clock() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return {now.tv_sec, now.tv_nsec / 1000};
}

// `round` makes the microseconds whole.
Result<Timestamp> to_timestamp(Thread& thread, Value number, double (*round)(double)) {
  if (KR_TRY(has_index(thread, number))) {
    if (Result<int64_t> seconds = to_int64(thread, number); seconds.ok()) {
      return Timestamp{seconds.value(), 0};
    }
    KR_TRY(Status(catch_exception(thread, OverflowError)));
  } else if (number.is_float()) {
    double whole = 0;
    const double part = std::modf(KR_TRY(to_double(thread, number)), &whole);
    if (std::isnan(whole)) {
      return raise(thread, ValueError, "Invalid value NaN (not a number)");
    }
    if (std::abs(whole) < 0x1p63) {
      const auto microseconds = static_cast<int64_t>(round(part * kSecond));
      return Timestamp{static_cast<int64_t>(whole) + floor_divide(microseconds, kSecond),
                       floor_remainder(microseconds, kSecond)};
    }
  } else {
    return raise(thread, TypeError, "argument must be int or float, not {!t}", number);
  }
  return raise(thread, OverflowError, "timestamp out of range for platform time_t");
}

// ---- The local zone ----

Result<tm> split(Thread& thread, time_t seconds, tm* (*convert)(const time_t*, tm*)) {
  tm parts{};
  if (convert(&seconds, &parts) == nullptr) {
    return os_error(thread);
  }
  parts.tm_sec = std::min(parts.tm_sec, 59);  // a datetime has no leap second
  return parts;
}

DateFields date_of(const tm& parts) {
  return {int64_t{parts.tm_year} + 1900, parts.tm_mon + 1, parts.tm_mday};
}

int64_t seconds_after_midnight(const tm& parts) {
  return (int64_t{parts.tm_hour} * 60 + parts.tm_min) * 60 + parts.tm_sec;
}

// How many seconds the local clock is ahead, when it reads `parts` at this timestamp.
int64_t lead_of(const tm& parts, int64_t seconds) {
  const DateFields date = date_of(parts);
  const int64_t days = ordinal_of(date.year, date.month, date.day) - kEpochOrdinal;
  return days * kSecondsPerDay + seconds_after_midnight(parts) - seconds;
}

Result<int64_t> local_lead(Thread& thread, int64_t seconds) {
  return lead_of(KR_TRY(split(thread, seconds, localtime_r)), seconds);
}

// Whether the local clock read the same before, and has been put back since.
Result<bool> is_second_pass(Thread& thread, int64_t seconds, int64_t lead) {
  const int64_t former = KR_TRY(local_lead(thread, seconds - kSecondsPerDay));
  return former > lead && KR_TRY(local_lead(thread, seconds - (former - lead))) == former;
}

// The offset of the local zone when its clock reads `self`. Around a change that may be so twice
// or never. Then fold 0 takes the offset from before the change, and fold 1 that from after it.
Result<int64_t> local_offset(Thread& thread, const DateTime& self) {
  const int64_t wall = floor_divide(self.moment() - kEpoch, kSecond);
  const int64_t reach = self.time.fold != 0 ? kSecondsPerDay : -kSecondsPerDay;
  for (const int64_t probe : {wall + reach, wall, wall - reach}) {
    const int64_t lead = KR_TRY(local_lead(thread, probe));
    if (KR_TRY(local_lead(thread, wall - lead)) == lead) {
      return lead * kSecond;
    }
  }
  return KR_TRY(local_lead(thread, wall + reach)) * kSecond;
}

Ref local_zone_at(Thread& thread, int64_t utc_moment) {
  const tm parts = KR_TRY(split(thread, floor_divide(utc_moment - kEpoch, kSecond), localtime_r));
  const Ref name = KR_TRY(decode_system_text(thread, parts.tm_zone));
  return make_fixed_zone(thread, parts.tm_gmtoff * kSecond, name);
}

// ---- From timestamps ----

Ref local_date(Thread& thread, Value cls, Timestamp when) {
  const tm parts = KR_TRY(split(thread, when.seconds, localtime_r));
  return make_date(thread, cls, KR_TRY(check_date(thread, date_of(parts))));
}

Ref today(Thread& thread, Value cls) {
  if (cls == native_type<Date>) {
    return local_date(thread, cls, read_clock());
  }
  const Ref module = KR_TRY(import_module(thread, "time"));
  const Ref now = KR_TRY(call_method(thread, "time"_name, {module}));
  return call_method(thread, "fromtimestamp"_name, {cls, now});
}

Ref local_datetime(Thread& thread, Value cls, Timestamp when) {
  const tm parts = KR_TRY(split(thread, when.seconds, localtime_r));
  const CalendarDay date = KR_TRY(check_date(thread, date_of(parts)));
  TimeOfDay time =
      TimeOfDay::after_midnight(seconds_after_midnight(parts) * kSecond + when.microseconds);
  time.fold = KR_TRY(is_second_pass(thread, when.seconds, lead_of(parts, when.seconds))) ? 1 : 0;
  return make_datetime(thread, cls, date, time, None);
}

Result<int64_t> to_utc_moment(Thread& thread, Timestamp when) {
  const int64_t ordinal = floor_divide(when.seconds, kSecondsPerDay) + kEpochOrdinal;
  if (ordinal < 1 || ordinal > kMaxOrdinal) {
    const int64_t year = date_of(KR_TRY(split(thread, when.seconds, gmtime_r))).year;
    return raise(thread, ValueError, "year must be in {}..{}, not {}", kMinYear, kMaxYear, year);
  }
  return kEpoch + when.seconds * kSecond + when.microseconds;
}

Ref move_to_zone(Thread& thread, Value cls, int64_t utc_moment, Value zone) {
  const Ref reading = KR_TRY(datetime_at(thread, cls, utc_moment, zone));
  if (zone.is_none() || (cls == native_type<DateTime> && is_exactly<FixedZone>(zone) &&
                         zone.as<FixedZone>().offset == 0)) {
    return reading;
  }
  return call_method(thread, "fromutc"_name, {zone, reading});
}

Ref datetime_from(Thread& thread, Value cls, Timestamp when, Value given_zone) {
  const Value zone = KR_TRY(check_zone(thread, given_zone));
  return zone.is_none() ? local_datetime(thread, cls, when)
                        : move_to_zone(thread, cls, KR_TRY(to_utc_moment(thread, when)), zone);
}

Ref naive_utc(Thread& thread, Value cls, Timestamp when) {
  return datetime_at(thread, cls, KR_TRY(to_utc_moment(thread, when)), None);
}

Status warn_of_naive_utc(Thread& thread, const char* method, const char* replacement) {
  const Ref message = KR_TRY(format(
      thread,
      "datetime.datetime.{}() is deprecated and scheduled for removal in a future version. Use "
      "timezone-aware objects to represent datetimes in UTC: datetime.datetime.{}.",
      method, replacement));
  return warn(thread, builtin_exception(DeprecationWarning), message);
}

// ---- To timestamps, and between zones ----

// A naive datetime counts as local time.
Result<int64_t> utc_moment_of(Thread& thread, const DateTime& self) {
  const Offset offset = KR_TRY(utc_offset(thread, self));
  return self.moment() - (offset ? *offset : KR_TRY(local_offset(thread, self)));
}

Ref timestamp_of(Thread& thread, DateTime& self) {
  if (self.zone.is_none()) {
    const int64_t seconds = floor_divide(KR_TRY(utc_moment_of(thread, self)) - kEpoch, kSecond);
    return make_float(thread, static_cast<double>(seconds) + self.time.microsecond / 1e6);
  }
  const Offset offset = KR_TRY(utc_offset(thread, self));
  if (!offset) {
    return raise(thread, TypeError, "can't subtract offset-naive and offset-aware datetimes");
  }
  // Python's division rounds once, even where the microseconds are too many for a double.
  return binary_operation(thread, KR_TRUE_DIVIDE, small(self.moment() - *offset - kEpoch),
                          small(kSecond));
}

Ref convert_zone(Thread& thread, DateTime& self, Value given_zone) {
  Ref zone = KR_TRY(check_zone(thread, given_zone));
  if (!zone.is_none() && zone == self.zone) {
    return self;
  }
  const int64_t moment = KR_TRY(utc_moment_of(thread, self));
  if (zone.is_none()) {
    zone = KR_TRY(local_zone_at(thread, moment));
  }
  return move_to_zone(thread, type_of(self), moment, zone);
}

Ref time_tuple(Thread& thread, DateTime& self) {
  const Offset saving = KR_TRY(ask_offset(thread, self.zone, "dst"_name, self));
  return make_time_tuple(thread, self.date, self.time, saving ? int{*saving != 0} : -1);
}

Ref utc_time_tuple(Thread& thread, DateTime& self) {
  const int64_t moment = self.moment() - KR_TRY(utc_offset(thread, self)).value_or(0);
  const RefTo<DateTime> reading(KR_TRY(datetime_at(thread, native_type<DateTime>, moment, None)));
  return make_time_tuple(thread, reading->date, reading->time, 0);
}

}  // namespace

Ref make_time_tuple(Thread& thread, CalendarDay date, TimeOfDay time, int is_dst) {
  const Ref fields =
      KR_TRY(make_tuple(thread, {small(date.year), small(date.month), small(date.day),
                                 small(time.hour), small(time.minute), small(time.second),
                                 small(date.weekday()), small(date.day_of_year()), small(is_dst)}));
  return call_method(thread, "struct_time"_name, {KR_TRY(import_module(thread, "time")), fields});
}

void define_date_timestamps(const TypeBuilder& type) {
  type.class_method("today(cls, /)", "Return fromtimestamp(time.time()).", named<today>);
  type.class_method("fromtimestamp(cls, timestamp, /)", "Return the local date at a POSIX time.",
                    [](Thread& thread, Value cls, Value number) -> Ref {
                      return local_date(thread, cls, KR_TRY(to_timestamp(thread, number, floor)));
                    });
  type.method(
      "timetuple(self, /)", "Return the date's midnight as a time.struct_time.",
      [](Thread& thread, Date& self) { return make_time_tuple(thread, self.date, {}, -1); });
}

void define_datetime_timestamps(const TypeBuilder& type) {
  type.class_method("now(cls, /, tz=None)", "Return the present in a zone, or in naive local time.",
                    [](Thread& thread, Value cls, Value zone) {
                      return datetime_from(thread, cls, read_clock(), zone);
                    });
  type.class_method("fromtimestamp(cls, /, timestamp, tz=None)",
                    "Return a POSIX time in a zone, or in naive local time.",
                    [](Thread& thread, Value cls, Value number, Value zone) -> Ref {
                      const Timestamp when = KR_TRY(to_timestamp(thread, number, rint));
                      return datetime_from(thread, cls, when, zone);
                    });
  type.class_method("utcnow(cls, /)", "Return the present as naive UTC. Deprecated.",
                    [](Thread& thread, Value cls) -> Ref {
                      KR_TRY(warn_of_naive_utc(thread, "utcnow", "now(datetime.UTC)"));
                      return naive_utc(thread, cls, read_clock());
                    });
  type.class_method("utcfromtimestamp(cls, timestamp, /)",
                    "Return a POSIX time as naive UTC. Deprecated.",
                    [](Thread& thread, Value cls, Value number) -> Ref {
                      KR_TRY(warn_of_naive_utc(thread, "utcfromtimestamp",
                                               "fromtimestamp(timestamp, datetime.UTC)"));
                      return naive_utc(thread, cls, KR_TRY(to_timestamp(thread, number, rint)));
                    });
  type.method("timestamp(self, /)", "Return the POSIX time, as a float.", named<timestamp_of>);
  type.method("astimezone(self, /, tz=None)",
              "Return the same instant in another zone; by default the local one.",
              named<convert_zone>);
  type.method("timetuple(self, /)", "Return the fields as a time.struct_time.", named<time_tuple>);
  type.method("utctimetuple(self, /)", "Return the instant in UTC as a time.struct_time.",
              named<utc_time_tuple>);
}

}  // namespace krait::datetime
