// `strftime`: text from a pattern of % directives.
#include <krait/str_builder.h>

#include <ctime>
#include <string>

#include "text.h"

namespace krait::datetime {
namespace {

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

// Names and week numbers are the C library's. A name that is not ASCII needs the locale's decoding,
// and is left to `time.strftime`.
void add_library_field(Text& text, char32_t code, const Subject& subject) {
  if (std::u32string_view(U"aAbBeIjpuUVwW").find(code) == std::u32string_view::npos) {
    return;
  }
  tm parts{};
  parts.tm_year = subject.date.year - 1900;
  parts.tm_mon = subject.date.month - 1;
  parts.tm_mday = subject.date.day;
  parts.tm_hour = subject.time.hour;
  parts.tm_wday = (subject.date.weekday() + 1) % 7;
  parts.tm_yday = static_cast<int>(subject.date.day_of_year() - 1);
  const char pattern[] = {'%', static_cast<char>(code), '\0'};
  char buffer[32];
  const std::string_view field(buffer, std::strftime(buffer, sizeof buffer, pattern, &parts));
  if (std::all_of(field.begin(), field.end(), [](uint8_t byte) { return byte < 0x80; })) {
    text.add(field);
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
// still a pattern: a directive that is not known here stays as it is.
Status expand(Thread& thread, const Subject& subject, std::u32string_view& rest,
              StrBuilder& output) {
  const char32_t code = rest[0];
  const bool has_colon = rest.starts_with(U":z");
  rest.remove_prefix(has_colon ? 2 : 1);
  Text text;
  if (code == 'Z') {
    output.append(KR_TRY(escaped_zone_name(thread, subject)));
  } else if (code == 'z' || has_colon) {
    text.offset(KR_TRY(ask_offset(thread, subject.zone, "utcoffset"_name, subject.zone_argument)),
                has_colon ? ":" : "");
  } else if (code == 'f') {
    text.number(subject.time.microsecond, 6);
  } else {
    if (!subject.is_subclass || subject.date.year <= 1000) {
      add_year(text, code, subject.date);
    }
    if (!subject.is_subclass) {
      add_field(text, code, subject);
      add_library_field(text, code, subject);
    }
    if (text.view().empty()) {
      output.append_character('%');
      output.append_character(code);
    }
  }
  for (const char character : text.view()) {
    output.append_character(character);
  }
  return Ok;
}

bool has_directive(KrCharacters text) {
  for (size_t i = 0; i < text.length; ++i) {
    if (character_at(text, i) == '%') {
      return true;
    }
  }
  return false;
}

// Most patterns are done after one pass, and never reach `time.strftime`.
Ref fill_in(Thread& thread, Value self, const Subject& subject, Value pattern) {
  if (!pattern.is_str()) {
    return raise(thread, TypeError, "strftime() argument 1 must be str, not {!t}", pattern);
  }
  const std::u32string input = code_points(pattern);
  StrBuilder output;
  for (std::u32string_view rest = input; !rest.empty();) {
    const char32_t character = rest[0];
    rest.remove_prefix(1);
    if (character == '%' && !rest.empty()) {
      KR_TRY(expand(thread, subject, rest, output));
    } else {
      output.append_character(character);
    }
  }
  Ref text = KR_TRY(output.finish(thread));
  if (!subject.is_subclass && !has_directive(str_characters(text))) {
    return text;
  }
  const Ref fields =
      KR_TRY(is_native<Date>(self) ? call_method(thread, "timetuple"_name, {self})
                                   : make_time_tuple(thread, subject.date, subject.time, -1));
  const Ref module = KR_TRY(import_module(thread, "time"));
  return call_method(thread, "strftime"_name, {module, text, fields});
}

}  // namespace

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

}  // namespace krait::datetime
