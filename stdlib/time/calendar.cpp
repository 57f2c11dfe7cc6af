// struct_time, time zones, and times as text.
#include <krait/locale_text.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <ctime>
#include <string>

#include "common.h"

namespace krait::time {
namespace {

constexpr int kFirstYear = 1900;  // the one that C calls zero
constexpr size_t kItemCount = 9;
constexpr size_t kFieldCount = 11;

Value struct_time;

Ref make_struct_time(Thread& thread, const tm& parts) {
  const Ref zone =
      KR_TRY(decode_locale_text(thread, parts.tm_zone != nullptr ? parts.tm_zone : ""));
  const auto number = Value::from_small_int;
  return make_struct_sequence(
      thread, struct_time,
      {number(int64_t{parts.tm_year} + kFirstYear), number(parts.tm_mon + 1), number(parts.tm_mday),
       number(parts.tm_hour), number(parts.tm_min), number(parts.tm_sec),
       number((parts.tm_wday + 6) % 7), number(parts.tm_yday + 1), number(parts.tm_isdst), zone,
       number(parts.tm_gmtoff)});
}

// `seconds` may be omitted or None, which mean now.
Result<tm> split(Thread& thread, Value seconds, tm* (*convert)(const time_t*, tm*)) {
  const time_t when = seconds.is_absent_or_none()
                          ? std::time(nullptr)
                          : KR_TRY(to_ticks(thread, seconds, 1, floor, "platform time_t"));
  tm parts{};
  if (convert(&when, &parts) == nullptr) {
    return raise_os_error(thread);
  }
  return parts;
}

Result<int> to_c_int(Thread& thread, Value value) {
  const int64_t number = KR_TRY(to_int64(thread, value));
  if (number < INT_MIN || number > INT_MAX) {
    return raise(thread, OverflowError, "signed integer is {}",
                 number < 0 ? "less than minimum" : "greater than maximum");
  }
  return static_cast<int>(number);
}

Status read_zone(Thread& thread, Value given, tm& parts) {
  if (const Ref zone = KR_TRY(get_attribute(thread, given, "tm_zone"_name)); !zone.is_none()) {
    if (!zone.is_str()) {
      return raise(thread, TypeError, "bad argument type for built-in operation");
    }
    parts.tm_zone = KR_TRY(str_text(thread, zone)).data();
  }
  if (const Ref offset = KR_TRY(get_attribute(thread, given, "tm_gmtoff"_name));
      !offset.is_none()) {
    parts.tm_gmtoff = KR_TRY(to_int64(thread, offset));
  }
  return Ok;
}

// The result borrows the name of its zone from `given`.
Result<tm> read_parts(Thread& thread, Value given, const char* function) {
  if (!given.is_tuple()) {
    return raise(thread, TypeError, "Tuple or struct_time argument required");
  }
  if (tuple_items(given).size() != kItemCount) {
    return raise(thread, TypeError, "{}(): illegal time tuple argument", function);
  }
  tm parts{};
  const Value* item = tuple_items(given).begin();
  for (int* part : {&parts.tm_year, &parts.tm_mon, &parts.tm_mday, &parts.tm_hour, &parts.tm_min,
                    &parts.tm_sec, &parts.tm_wday, &parts.tm_yday, &parts.tm_isdst}) {
    *part = KR_TRY(to_c_int(thread, *item++));
  }
  if (parts.tm_year < INT_MIN + kFirstYear) {
    return raise(thread, OverflowError, "year out of range");
  }
  parts.tm_year -= kFirstYear;
  parts.tm_mon = std::max(parts.tm_mon, INT_MIN + 1) - 1;
  parts.tm_yday = std::max(parts.tm_yday, INT_MIN + 1) - 1;
  parts.tm_wday = static_cast<int>((int64_t{parts.tm_wday} + 1) % 7);
  if (type_of(given) == struct_time) {
    KR_TRY(read_zone(thread, given, parts));
  }
  return parts;
}

// The C library indexes tables with these. Where Python counts from one, zero stands for one.
Result<tm> read_valid_parts(Thread& thread, Value given, const char* function) {
  if (given.is_absent()) {
    return split(thread, None, localtime_r);
  }
  tm parts = KR_TRY(read_parts(thread, given, function));
  parts.tm_mon += parts.tm_mon == -1 ? 1 : 0;
  parts.tm_mday += parts.tm_mday == 0 ? 1 : 0;
  parts.tm_yday += parts.tm_yday == -1 ? 1 : 0;
  const struct {
    int value;
    int most;
    const char* name;
  } limits[] = {{parts.tm_mon, 11, "month"},        {parts.tm_mday, 31, "day of month"},
                {parts.tm_hour, 23, "hour"},        {parts.tm_min, 59, "minute"},
                {parts.tm_sec, 61, "seconds"},      {parts.tm_wday, 6, "day of week"},
                {parts.tm_yday, 365, "day of year"}};
  for (const auto& limit : limits) {
    if (limit.value < 0 || limit.value > limit.most) {
      return raise(thread, ValueError, "{} out of range", limit.name);
    }
  }
  return parts;
}

// Unlike C's `asctime`, this takes any year.
std::string fixed_text(const tm& parts) {
  char text[80];
  std::snprintf(text, sizeof text, "%.3s %.3s%3d %.2d:%.2d:%.2d %ld",
                &"SunMonTueWedThuFriSat"[3 * parts.tm_wday],
                &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * parts.tm_mon], parts.tm_mday,
                parts.tm_hour, parts.tm_min, parts.tm_sec, long{parts.tm_year} + kFirstYear);
  return text;
}

// `wcsftime` does not depend on the locale's encoding. It gives zero both for an empty result and
// for too little room.
std::wstring expand(const std::wstring& pattern, const tm& parts) {
  for (size_t room = 256;; room *= 2) {
    std::wstring text(room, L'\0');
    text.resize(std::wcsftime(text.data(), room, pattern.c_str(), &parts));
    if (!text.empty() || room >= 1024 + 256 * pattern.size()) {
      return text;
    }
  }
}

// Only runs of ASCII go to the C library, so a zero or a surrogate in the pattern is kept.
Ref format_time(Thread& thread, Value pattern, Value given) {
  if (!pattern.is_str()) {
    return raise(thread, TypeError, "strftime() argument 1 must be str, not {!t}", pattern);
  }
  tm parts = KR_TRY(read_valid_parts(thread, given, "strftime"));
  parts.tm_isdst = std::clamp(parts.tm_isdst, -1, 1);
  std::wstring text;
  std::wstring run;
  for (const wchar_t character : str_to_wide(pattern)) {
    if (character != 0 && character < 0x80) {
      run += character;
    } else {
      text += run.empty() ? run : expand(std::exchange(run, {}), parts);
      text += character;
    }
  }
  return str_from_wide(thread, run.empty() ? text : text + expand(run, parts));
}

Result<double> join(Thread& thread, Value given) {
  tm parts = KR_TRY(read_parts(thread, given, "mktime"));
  parts.tm_wday = -1;  // -1 is a valid result too, but only success sets this
  const time_t when = std::mktime(&parts);
  if (parts.tm_wday == -1) {
    return raise(thread, OverflowError, "mktime argument out of range");
  }
  return static_cast<double>(when);
}

// Looks at this January and this July. Whichever is further east is daylight saving time.
void describe_zone(const Builder& module) {
  constexpr time_t kYear = (365 * 24 + 6) * 3600;
  const time_t january = std::time(nullptr) / kYear * kYear;
  const time_t july = january + kYear / 2;
  tm standard{};
  tm saving{};
  localtime_r(&january, &standard);
  localtime_r(&july, &saving);
  if (standard.tm_gmtoff > saving.tm_gmtoff) {
    std::swap(standard, saving);
  }
  module.attribute("timezone", -standard.tm_gmtoff);
  module.attribute("altzone", -saving.tm_gmtoff);
  module.attribute("daylight", standard.tm_gmtoff != saving.tm_gmtoff ? 1 : 0);
  const Ref names[] = {decode_locale_text(module.thread(), standard.tm_zone),
                       decode_locale_text(module.thread(), saving.tm_zone)};
  if (names[0] && names[1]) {
    module.attribute("tzname", make_tuple(module.thread(), {names[0], names[1]}));
  }
}

Status reload_zone(Thread& thread) {
  const Ref module = KR_TRY(import_module(thread, "time"));
  if (!module.has_kind(KR_KIND_MODULE)) {
    return raise(thread, TypeError, "sys.modules['time'] is not a module");
  }
  tzset();
  describe_zone(Builder(thread, module));
  return Status(!is_raising(thread));
}

Ref parse_time(Thread& thread, Arguments arguments) {
  const Ref module = KR_TRY(import_module(thread, "_strptime"));
  return call(thread, KR_TRY(get_attribute(thread, module, "_strptime_time"_name)), arguments);
}

void define_struct_time(const ModuleBuilder& module) {
  if (!struct_time && !is_raising(module.thread())) {
    struct_time = make_struct_sequence_type(
        module.thread(), "time.struct_time",
        "A time in calendar terms.\n\nMonths and days count from 1, but weekdays from Monday, 0.",
        {"tm_year"_name, "tm_mon"_name, "tm_mday"_name, "tm_hour"_name, "tm_min"_name,
         "tm_sec"_name, "tm_wday"_name, "tm_yday"_name, "tm_isdst"_name, "tm_zone"_name,
         "tm_gmtoff"_name},
        kItemCount);
  }
  module.attribute("struct_time", struct_time);
  module.attribute("_STRUCT_TM_ITEMS", kFieldCount);
}

}  // namespace

void define_calendar(const ModuleBuilder& module) {
  define_struct_time(module);
  describe_zone(module);
  module.function("gmtime(seconds=None, /)", "The struct_time in UTC of a moment; now by default.",
                  [](Thread& thread, Value seconds) -> Ref {
                    return make_struct_time(thread, KR_TRY(split(thread, seconds, gmtime_r)));
                  });
  module.function("localtime(seconds=None, /)",
                  "The local struct_time of a moment; now by default.",
                  [](Thread& thread, Value seconds) -> Ref {
                    return make_struct_time(thread, KR_TRY(split(thread, seconds, localtime_r)));
                  });
  module.function("mktime(tuple, /)", "The seconds since the epoch of a local time.", named<join>);
  module.function("asctime(tuple=now, /)", "A time as text like 'Thu Jan  1 00:00:00 1970'.",
                  [](Thread& thread, Value given) -> Result<std::string> {
                    return fixed_text(KR_TRY(read_valid_parts(thread, given, "asctime")));
                  });
  module.function("ctime(seconds=None, /)", "asctime(localtime(seconds)).",
                  [](Thread& thread, Value seconds) -> Result<std::string> {
                    return fixed_text(KR_TRY(split(thread, seconds, localtime_r)));
                  });
  module.function("strftime(format, tuple=now, /)",
                  "A time as text, following a format with the C library's % codes.",
                  named<format_time>);
  module.function("strptime(*args)",
                  "strptime(string, format): the struct_time that strftime would write so.",
                  named<parse_time>);
  module.function("tzset()", "Take the time zone anew from the environment variable TZ.",
                  named<reload_zone>);
}

}  // namespace krait::time
