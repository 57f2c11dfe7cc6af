// Dates and times as text: repr, str, ISO 8601 and ctime.
#include "text.h"

namespace krait::datetime {
namespace {

// ---- Fixed layouts ----

Result<Precision> precision_for(Thread& thread, TimeOfDay time,
                                std::optional<std::string_view> name) {
  constexpr std::string_view kNames[] = {"hours", "minutes", "seconds", "milliseconds",
                                         "microseconds"};
  if (!name || *name == "auto") {
    return time.microsecond != 0 ? Precision::kMicroseconds : Precision::kSeconds;
  }
  const std::string_view* found = std::find(std::begin(kNames), std::end(kNames), *name);
  if (found == std::end(kNames)) {
    return raise(thread, ValueError, "Unknown timespec value");
  }
  return static_cast<Precision>(found - kNames);
}

Ref iso_time(Thread& thread, Time& self, std::optional<std::string_view> precision) {
  Text text;
  text.time(self.time, KR_TRY(precision_for(thread, self.time, precision)));
  return make_str(thread, text.offset(KR_TRY(utc_offset(thread, self))).view());
}

Ref iso_datetime(Thread& thread, DateTime& self, Value given_separator,
                 std::optional<std::string_view> precision) {
  const Value separator = given_separator.or_else("T"_name);
  if (!separator.is_str()) {
    return raise(thread, TypeError, "isoformat() argument 1 must be a unicode character, not {!t}",
                 separator);
  }
  const KrCharacters characters = str_characters(separator);
  if (characters.length != 1) {
    return raise(thread, TypeError,
                 "isoformat() argument 1 must be a unicode character, not a string of length {}",
                 characters.length);
  }
  Text day;
  Text clock;
  day.date(self.date);
  clock.time(self.time, KR_TRY(precision_for(thread, self.time, precision)));
  clock.offset(KR_TRY(utc_offset(thread, self)));
  if (characters.width == 1 && *static_cast<const uint8_t*>(characters.data) < 0x80) {
    day.add({static_cast<const char*>(characters.data), 1});
    return make_str(thread, day.add(clock.view()).view());
  }
  const Ref plain = KR_TRY(str_from_characters(thread, characters));
  return format(thread, "{}{}{}", day.view(), plain, clock.view());
}

// Such as "Thu Jan  1 00:00:00 1970", in every locale.
Ref c_time(Thread& thread, CalendarDay date, TimeOfDay time) {
  constexpr std::string_view kDays = "Mon Tue Wed Thu Fri Sat Sun ";
  constexpr std::string_view kMonths = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ";
  constexpr size_t kWidth = 4;
  Text text;
  text.add(kDays.substr(kWidth * date.weekday(), kWidth));
  text.add(kMonths.substr(kWidth * (date.month - 1), kWidth));
  text.add(date.day < 10 ? " " : "").number(date.day).add(" ");
  return make_str(thread,
                  text.time(time, Precision::kSeconds).add(" ").number(date.year, 4).view());
}

Ref describe_delta(Thread& thread, Delta& self) {
  Text text;
  if (self.days != 0) {
    text.number(self.days).add(std::abs(self.days) == 1 ? " day, " : " days, ");
  }
  const TimeOfDay rest = TimeOfDay::after_midnight(self.seconds * kSecond + self.microseconds);
  text.number(rest.hour).add(":").number(rest.minute, 2).add(":").number(rest.second, 2);
  if (rest.microsecond != 0) {
    text.add(".").number(rest.microsecond, 6);
  }
  return make_str(thread, text.view());
}

// ---- repr ----

Ref represent_delta(Thread& thread, Delta& self) {
  Text text;
  const auto show = [&](const char* name, int32_t value) {
    if (value != 0) {
      text.add(text.view().empty() ? "" : ", ").add(name).number(value);
    }
  };
  show("days=", self.days);
  show("seconds=", self.seconds);
  show("microseconds=", self.microseconds);
  return format(thread, "{!t}({})", Value(self), text.view().empty() ? "0" : text.view());
}

void add_arguments(Text& text, CalendarDay date) {
  text.number(date.year).add(", ").number(date.month).add(", ").number(date.day);
}

void add_arguments(Text& text, TimeOfDay time) {
  text.number(time.hour).add(", ").number(time.minute);
  if (time.second != 0 || time.microsecond != 0) {
    text.add(", ").number(time.second);
  }
  if (time.microsecond != 0) {
    text.add(", ").number(time.microsecond);
  }
}

Ref represent_date(Thread& thread, Date& self) {
  Text text;
  add_arguments(text, self.date);
  return format(thread, "{!t}({})", Value(self), text.view());
}

Ref represent_time(Thread& thread, Time& self) {
  Text text;
  add_arguments(text, self.time);
  const char* fold = self.time.fold != 0 ? ", fold=1" : "";
  return self.zone.is_none()
             ? format(thread, "{!t}({}{})", Value(self), text.view(), fold)
             : format(thread, "{!t}({}, tzinfo={!r}{})", Value(self), text.view(), self.zone, fold);
}

Ref represent_datetime(Thread& thread, DateTime& self) {
  Text text;
  add_arguments(text, self.date);
  add_arguments(text.add(", "), self.time);
  text.add(self.time.fold != 0 ? ", fold=1" : "");
  return self.zone.is_none()
             ? format(thread, "{!t}({})", Value(self), text.view())
             : format(thread, "{!t}({}, tzinfo={!r})", Value(self), text.view(), self.zone);
}

// These two go through methods, which a subclass may override.
void define_conversions(const TypeBuilder& type) {
  type.special("__str__(self, /)", [](Thread& thread, Value self) {
    return call_method(thread, "isoformat"_name, {self});
  });
  type.special("__format__(self, format, /)", [](Thread& thread, Value self, Value pattern) -> Ref {
    if (!pattern.is_str()) {
      return raise(thread, TypeError, "__format__() argument 1 must be str, not {!t}", pattern);
    }
    return str_characters(pattern).length == 0
               ? str_of(thread, self)
               : call_method(thread, "strftime"_name, {self, pattern});
  });
}

constexpr const char* kStrftimeDoc = "Return text that follows a format with % codes.";
constexpr const char* kCtimeDoc = "Return text like 'Thu Jan  1 00:00:00 1970'.";

}  // namespace

Ref describe_offset(Thread& thread, int64_t offset) {
  Text text;
  return make_str(thread, text.add("UTC").offset(offset != 0 ? offset : Offset()).view());
}

void define_delta_formatting(const TypeBuilder& type) {
  type.special("__repr__(self, /)", named<represent_delta>);
  type.special("__str__(self, /)", named<describe_delta>);
}

void define_date_formatting(const TypeBuilder& type) {
  define_conversions(type);
  type.special("__repr__(self, /)", named<represent_date>);
  type.method("isoformat(self, /)", "Return YYYY-MM-DD.", [](Thread& thread, Date& self) {
    Text text;
    return make_str(thread, text.date(self.date).view());
  });
  type.method("ctime(self, /)", kCtimeDoc,
              [](Thread& thread, Date& self) { return c_time(thread, self.date, {}); });
  type.method("strftime(self, /, format)", kStrftimeDoc, named<fill_in_date>);
}

void define_time_formatting(const TypeBuilder& type) {
  define_conversions(type);
  type.special("__repr__(self, /)", named<represent_time>);
  type.method("isoformat(self, /, timespec='auto')",
              "Return HH:MM:SS.ffffff and the offset.\n\n"
              "timespec names the last unit shown, from 'hours' to 'microseconds'.",
              named<iso_time>);
  type.method("strftime(self, /, format)", kStrftimeDoc, named<fill_in_time>);
}

void define_datetime_formatting(const TypeBuilder& type) {
  type.special("__repr__(self, /)", named<represent_datetime>);
  type.special("__str__(self, /)", [](Thread& thread, Value self) {
    return call_method(thread, "isoformat"_name, {self, " "_name});
  });
  type.method("isoformat(self, /, sep='T', timespec='auto')",
              "Return YYYY-MM-DD, sep, HH:MM:SS.ffffff and the offset.\n\n"
              "timespec names the last unit shown, from 'hours' to 'microseconds'.",
              named<iso_datetime>);
  type.method("ctime(self, /)", kCtimeDoc,
              [](Thread& thread, DateTime& self) { return c_time(thread, self.date, self.time); });
}

}  // namespace krait::datetime
