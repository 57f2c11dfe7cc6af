// Dates and times from text: ISO 8601 here, and other formats through the module `_strptime`.
#include <tuple>

#include "fields.h"

namespace krait::datetime {
namespace {

// What was read, before its ranges are checked.
struct Clock {
  int hour = 0;
  int minute = 0;
  int second = 0;
  int microsecond = 0;
};

// Reads ISO 8601, in its basic form (20240131T0930) or its extended one (2024-01-31T09:30). After
// a mistake it goes on with zeros, so only `finish` needs checking.
class Reader {
 public:
  explicit Reader(Value source) : source_(source), text_(str_characters(source)) {}

  bool at_end() const { return position_ >= text_.length; }

  bool take(char32_t expected) {
    const bool is_there = peek() == expected;
    position_ += is_there ? 1 : 0;
    return is_there;
  }

  // Any one character may stand between a date and a time.
  void skip_separator() { ++position_; }

  DateFields date() {
    const int year = digits(4);
    const bool is_extended = take('-');
    if (take('W')) {
      return week_date(year, is_extended);
    }
    const int month = digits(2);
    require(!is_extended || take('-'));
    return {year, month, digits(2)};
  }

  // The rest of the text: a time of day, and perhaps an offset.
  std::pair<Clock, Offset> time() {
    size_t sign = position_;
    while (sign < text_.length && !starts_offset(character_at(text_, sign))) {
      ++sign;
    }
    const Clock local = clock(sign);
    Offset offset;
    if (sign < text_.length) {
      position_ = sign;
      offset = take('Z') ? 0 : signed_offset();
    }
    require(peek() == 0);
    position_ = text_.length;
    return {local, offset};
  }

  // CPython takes ten bytes of UTF-8 for a date, and ignores the last two in the basic form.
  void drop_date_padding() {
    const bool has_two_more = text_.length == 10
                                  ? peek(8) < 0x80 && peek(9) < 0x80
                                  : text_.length == 9 && peek(8) >= 0x80 && peek(8) < 0x800;
    if (has_two_more && peek(4) != '-') {
      text_.length = 8;
    }
  }

  Status finish(Thread& thread) const {
    return is_sound_ && at_end()
               ? Ok
               : raise(thread, ValueError, "Invalid isoformat string: {!r}", source_);
  }

 private:
  // Zero past the end.
  char32_t peek(size_t ahead = 0) const {
    return position_ + ahead < text_.length ? character_at(text_, position_ + ahead) : 0;
  }

  bool is_digit(size_t ahead) const { return peek(ahead) - '0' < 10; }
  void require(bool condition) { is_sound_ = is_sound_ && condition; }

  int digits(size_t count) {
    int value = 0;
    for (size_t i = 0; i < count; ++i) {
      if (!is_digit(i)) {
        is_sound_ = false;
        return 0;
      }
      value = 10 * value + static_cast<int>(peek(i) - '0');
    }
    position_ += count;
    return value;
  }

  static bool starts_offset(char32_t character) {
    return character == 'Z' || character == '+' || character == '-';
  }

  // Reads a time that should stop at `end`. Like CPython, this goes beyond the standard: it leaves
  // one stray character after a field, such as the space that Git writes before an offset, and
  // anything after six digits of a fraction. In the basic form, the fraction needs no point.
  Clock clock(size_t end) {
    Clock clock;
    const bool is_extended = peek(2) == ':';
    for (int* field : {&clock.hour, &clock.minute, &clock.second}) {
      require(field == &clock.hour || !is_extended || take(':'));
      *field = digits(2);
      if (position_ + 1 >= end && peek() < 0x80 && peek() != '.' && peek() != ',') {
        return clock;
      }
    }
    require(take('.') || take(',') || !is_extended);
    clock.microsecond = fraction(end);
    return clock;
  }

  // In microseconds. Further digits are dropped.
  int fraction(size_t end) {
    require(is_digit(0));
    int value = 0;
    for (int unit = kSecond / 10; unit != 0 ? position_ < end : is_digit(0); unit /= 10) {
      value += unit * digits(1);
    }
    return value;
  }

  int64_t signed_offset() {
    const bool is_west = peek() == '-';
    ++position_;
    const Clock size = clock(text_.length);
    const int64_t east =
        size.hour * kHour + size.minute * kMinute + size.second * kSecond + size.microsecond;
    return is_west ? -east : east;
  }

  // The weekday is optional, and the separator that follows it may be a dash or a digit. What
  // decides is that a time's digits come in pairs.
  bool has_weekday(bool is_extended) const {
    if (is_extended) {
      return peek() == '-' && !is_digit(2);
    }
    size_t run = 0;
    while (is_digit(run)) {
      ++run;
    }
    return run == 1 || (run != 0 && run % 2 == 0);
  }

  DateFields week_date(int year, bool is_extended) {
    const int64_t week = digits(2);
    int weekday = 1;
    if (has_weekday(is_extended)) {
      take('-');
      weekday = digits(1);
    }
    require(year >= kMinYear && week >= 1 && week <= weeks_in_year(year));
    require(weekday >= 1 && weekday <= 7);
    return is_sound_ ? fields_of(first_monday(year) + 7 * (week - 1) + weekday - 1) : DateFields{};
  }

  Value source_;
  KrCharacters text_;
  size_t position_ = 0;
  bool is_sound_ = true;
};

Status check_is_str(Thread& thread, Value source) {
  return source.is_str() ? Ok : raise(thread, TypeError, "fromisoformat: argument must be str");
}

Ref zone_for(Thread& thread, Offset offset) {
  return offset ? make_fixed_zone(thread, *offset) : Ref(None);
}

// 24:00, the end of a day, gives the midnight that starts the next.
Result<TimeOfDay> check_clock(Thread& thread, Clock clock) {
  if (clock.hour != 24) {
    return check_time(thread, clock.hour, clock.minute, clock.second, clock.microsecond, 0);
  }
  if (clock.minute != 0 || clock.second != 0 || clock.microsecond != 0) {
    return raise(thread, ValueError, "minute, second, and microsecond must be 0 when hour is 24");
  }
  return TimeOfDay{};
}

Ref parse_date(Thread& thread, Value cls, Value source) {
  KR_TRY(check_is_str(thread, source));
  Reader reader(source);
  reader.drop_date_padding();
  const DateFields fields = reader.date();
  KR_TRY(reader.finish(thread));
  return make_date(thread, cls, KR_TRY(check_date(thread, fields)));
}

Ref parse_time(Thread& thread, Value cls, Value source) {
  KR_TRY(check_is_str(thread, source));
  Reader reader(source);
  reader.take('T');
  const auto [clock, offset] = reader.time();
  KR_TRY(reader.finish(thread));
  const Ref zone = KR_TRY(zone_for(thread, offset));
  return make_time(thread, cls, KR_TRY(check_clock(thread, clock)), zone);
}

Ref parse_datetime(Thread& thread, Value cls, Value source) {
  KR_TRY(check_is_str(thread, source));
  Reader reader(source);
  const DateFields fields = reader.date();
  Clock clock;
  Offset offset;
  if (!reader.at_end()) {
    reader.skip_separator();
    std::tie(clock, offset) = reader.time();
  }
  KR_TRY(reader.finish(thread));
  const Ref zone = KR_TRY(zone_for(thread, offset));
  CalendarDay date = KR_TRY(check_date(thread, fields));
  const TimeOfDay time = KR_TRY(check_clock(thread, clock));
  if (clock.hour == 24) {
    date = KR_TRY(check_date(thread, fields_of(date.ordinal() + 1)));
  }
  return make_datetime(thread, cls, date, time, zone);
}

// The function in `_strptime` that makes this type.
template <class T>
Value pattern_parser() {
  if constexpr (std::is_same_v<T, Date>) {
    return "_strptime_datetime_date"_name;
  } else {
    return std::is_same_v<T, Time> ? "_strptime_datetime_time"_name
                                   : "_strptime_datetime_datetime"_name;
  }
}

template <class T>
Ref parse_by_pattern(Thread& thread, Value cls, Value source, Value pattern) {
  if (!source.is_str() || !pattern.is_str()) {
    return raise(thread, TypeError, "strptime() argument {} must be str, not {!t}",
                 source.is_str() ? 2 : 1, source.is_str() ? pattern : source);
  }
  const Ref module = KR_TRY(import_module(thread, "_strptime"));
  return call_method(thread, pattern_parser<T>(), {module, cls, source, pattern});
}

template <class T, auto kParseIso>
void define_parsers(const TypeBuilder& type) {
  type.class_method("fromisoformat(cls, string, /)", "Read text in a format of ISO 8601.",
                    named<kParseIso>);
  type.class_method("strptime(cls, string, format, /)", "Read text as strftime would write it.",
                    named<parse_by_pattern<T>>);
}

}  // namespace

void define_date_parsing(const TypeBuilder& type) {
  define_parsers<Date, parse_date>(type);
}

void define_time_parsing(const TypeBuilder& type) {
  define_parsers<Time, parse_time>(type);
}

void define_datetime_parsing(const TypeBuilder& type) {
  define_parsers<DateTime, parse_datetime>(type);
}

}  // namespace krait::datetime
