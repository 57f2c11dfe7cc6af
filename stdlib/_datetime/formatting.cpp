// Dates and times as text: repr, ISO 8601, ctime and strftime.
#include <string>

#include "objects.h"

namespace krait::datetime {
namespace {

// ---- Fixed layouts ----

enum class Precision { kHours, kMinutes, kSeconds, kMilliseconds, kMicroseconds };

// ASCII text, of no more than the few fields that one object has.
class Text {
 public:
  std::string_view view() const { return {characters_, size_}; }

  Text& add(std::string_view text) {
    std::copy(text.begin(), text.end(), characters_ + size_);
    size_ += text.size();
    return *this;
  }

  // At least `width` digits, with zeros in front.
  Text& number(int64_t value, size_t width = 1) {
    add(value < 0 ? "-" : "");
    const size_t start = size_;
    for (auto rest = static_cast<uint32_t>(std::abs(value)); rest != 0 || size_ < start + width;
         rest /= 10) {
      characters_[size_++] = static_cast<char>('0' + rest % 10);
    }
    std::reverse(characters_ + start, characters_ + size_);
    return *this;
  }

  Text& date(CalendarDay date) {
    return number(date.year, 4).add("-").number(date.month, 2).add("-").number(date.day, 2);
  }

  Text& time(TimeOfDay time, Precision precision, std::string_view colon = ":") {
    number(time.hour, 2);
    if (precision >= Precision::kMinutes) {
      add(colon).number(time.minute, 2);
    }
    if (precision >= Precision::kSeconds) {
      add(colon).number(time.second, 2);
    }
    if (precision == Precision::kMilliseconds) {
      add(".").number(time.microsecond / 1000, 3);
    } else if (precision == Precision::kMicroseconds) {
      add(".").number(time.microsecond, 6);
    }
    return *this;
  }

  Text& offset(Offset offset, std::string_view colon = ":") {
    if (!offset) {
      return *this;
    }
    const TimeOfDay size = TimeOfDay::after_midnight(std::abs(*offset));
    const Precision whole = size.second != 0 ? Precision::kSeconds : Precision::kMinutes;
    add(*offset < 0 ? "-" : "+");
    return time(size, size.microsecond != 0 ? Precision::kMicroseconds : whole, colon);
  }

 private:
  char characters_[96];
  size_t size_ = 0;
};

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

// ---- strftime ----

std::u32string code_points(Value str) {
  const KrCharacters characters = str_characters(str);
  std::u32string result(characters.length, 0);
  for (size_t i = 0; i < characters.length; ++i) {
    result[i] = character_at(characters, i);
  }
  return result;
}

// What a pattern is filled in from.
struct Subject {
  CalendarDay date;
  TimeOfDay time;
  Value zone;
  Value zone_argument;
  bool is_subclass;  // whose `timetuple` may give other fields
};

// C leaves years below 1000 unpadded, which `strptime` could not read back.
void add_year(Text& text, char32_t code, CalendarDay date) {
  switch (code) {
    case 'Y':
      text.number(date.year, 4);
      break;
    case 'G':
      text.number(date.iso_year(), 4);
      break;
    case 'C':
      text.number(date.year / 100, 2);
      break;
    case 'F':
      text.date(date);
      break;
    default:
      break;
  }
}

void add_field(Text& text, char32_t code, const Subject& subject) {
  constexpr std::u32string_view kCodes = U"mdHMSy";
  const int fields[] = {subject.date.month,  subject.date.day,    subject.time.hour,
                        subject.time.minute, subject.time.second, subject.date.year % 100};
  if (const size_t index = kCodes.find(code); index != std::u32string_view::npos) {
    text.number(fields[index], 2);
  }
}

Ref escaped_zone_name(Thread& thread, const Subject& subject) {
  const Ref name = KR_TRY(ask_name(thread, subject.zone, subject.zone_argument));
  if (name.is_none()) {
    return ""_name;
  }
  const Ref escaped = KR_TRY(call_method(thread, "replace"_name, {name, "%"_name, "%%"_name}));
  return escaped.is_str() ? escaped
                          : raise(thread, TypeError, "tzname.replace() did not return a string");
}

// Takes one directive, which follows a `%`, off `rest` and appends what it stands for. That is
// still a pattern: a directive that needs the locale stays as it is.
Status expand(Thread& thread, const Subject& subject, std::u32string_view& rest,
              std::u32string& output) {
  const char32_t code = rest[0];
  const bool has_colon = rest.starts_with(U":z");
  rest.remove_prefix(has_colon ? 2 : 1);
  Text text;
  if (code == 'Z') {
    output += code_points(KR_TRY(escaped_zone_name(thread, subject)));
  } else if (code == 'z' || has_colon) {
    text.offset(KR_TRY(ask_offset(thread, subject.zone, "utcoffset"_name, subject.zone_argument)),
                has_colon ? ":" : "");
  } else if (code == 'f') {
    text.number(subject.time.microsecond, 6);
  } else {
    if (!subject.is_subclass || subject.date.year <= 1000) {
      add_year(text, code, subject.date);
      add_field(text, code, subject);
    }
    if (text.view().empty()) {
      output.append({U'%', code});
    }
  }
  for (const char character : text.view()) {
    output.push_back(character);
  }
  return Ok;
}

// Most patterns hold numbers alone, and never reach the C library.
Ref fill_in(Thread& thread, Value self, const Subject& subject, Value pattern) {
  if (!pattern.is_str()) {
    return raise(thread, TypeError, "strftime() argument 1 must be str, not {!t}", pattern);
  }
  const std::u32string input = code_points(pattern);
  std::u32string output;
  output.reserve(2 * input.size());
  for (std::u32string_view rest = input; !rest.empty();) {
    const char32_t character = rest[0];
    rest.remove_prefix(1);
    if (character == '%' && !rest.empty()) {
      KR_TRY(expand(thread, subject, rest, output));
    } else {
      output.push_back(character);
    }
  }
  Ref text = KR_TRY(str_from_characters(thread, {output.data(), output.size(), sizeof(char32_t)}));
  if (output.find('%') == std::u32string::npos) {
    return text;
  }
  const Ref fields =
      KR_TRY(is_native<Date>(self) ? call_method(thread, "timetuple"_name, {self})
                                   : make_time_tuple(thread, subject.date, subject.time, -1));
  const Ref module = KR_TRY(import_module(thread, "time"));
  return call_method(thread, "strftime"_name, {module, text, fields});
}

Ref fill_in_date(Thread& thread, Date& self, Value pattern) {
  Subject subject{
      self.date, {}, None, self, !is_exactly<Date>(self) && !is_exactly<DateTime>(self)};
  if (is_native<DateTime>(self)) {
    subject.time = static_cast<DateTime&>(self).time;
    subject.zone = static_cast<DateTime&>(self).zone;
  }
  return fill_in(thread, self, subject, pattern);
}

Ref fill_in_time(Thread& thread, Time& self, Value pattern) {
  return fill_in(thread, self, {{1900, 1, 1}, self.time, self.zone, None, false}, pattern);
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
