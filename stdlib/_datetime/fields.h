// What date, time and datetime share: fields as arguments, as attributes and in pickles.
#pragma once

#include <array>

#include "objects.h"

namespace krait::datetime {

using OptionalField = std::optional<int>;

KR_ALWAYS_INLINE Result<CalendarDay> check_date(Thread& thread, DateFields fields) {
  if (fields.year < kMinYear || fields.year > kMaxYear) {
    return raise(thread, ValueError, "year must be in {}..{}, not {}", kMinYear, kMaxYear,
                 fields.year);
  }
  if (fields.month < 1 || fields.month > 12) {
    return raise(thread, ValueError, "month must be in 1..12, not {}", fields.month);
  }
  const int last = days_in_month(static_cast<int>(fields.year), fields.month);
  if (fields.day < 1 || fields.day > last) {
    return raise(thread, ValueError, "day {} must be in range 1..{} for month {} in year {}",
                 fields.day, last, fields.month, fields.year);
  }
  return CalendarDay::of(fields);
}

KR_ALWAYS_INLINE Result<TimeOfDay> check_time(Thread& thread, int hour, int minute, int second,
                                              int microsecond, int fold) {
  const auto check = [&](const char* name, int value, int most) {
    return value >= 0 && value <= most
               ? Ok
               : raise(thread, ValueError, "{} must be in 0..{}, not {}", name, most, value);
  };
  KR_TRY(check("hour", hour, 23));
  KR_TRY(check("minute", minute, 59));
  KR_TRY(check("second", second, 59));
  KR_TRY(check("microsecond", microsecond, kSecond - 1));
  if (fold != 0 && fold != 1) {
    return raise(thread, ValueError, "fold must be either 0 or 1, not {}", fold);
  }
  return TimeOfDay{static_cast<uint8_t>(hour), static_cast<uint8_t>(minute),
                   static_cast<uint8_t>(second), static_cast<uint8_t>(fold),
                   static_cast<uint32_t>(microsecond)};
}

inline Result<int> required_field(Thread& thread, Value value, const char* name, int position) {
  if (value.is_absent()) {
    return raise(thread, TypeError, "function missing required argument '{}' (pos {})", name,
                 position);
  }
  return to_c_int(thread, value);
}

inline Result<int> field_or_zero(Thread& thread, Value value) {
  return value.is_absent() ? 0 : to_c_int(thread, value);
}

inline Result<DateFields> date_arguments(Thread& thread, Value year, Value month, Value day) {
  DateFields fields{};
  fields.year = KR_TRY(required_field(thread, year, "year", 1));
  fields.month = KR_TRY(required_field(thread, month, "month", 2));
  fields.day = KR_TRY(required_field(thread, day, "day", 3));
  return fields;
}

// `cls(*values)`, with `fold=1` if that is set. The last value is a 1, for that keyword.
inline Ref call_with_fold(Thread& thread, Value cls, Items values, bool fold) {
  const Ref keywords = fold ? KR_TRY(make_tuple(thread, {"fold"_name})) : Ref();
  return call(thread, cls, Arguments(values.first(values.size() - 1), keywords));
}

// The attributes of a Time or a DateTime that concern its clock.
template <class Self>
void define_clock_members(const TypeBuilder& type) {
  type.property("hour", nullptr, [](Self& self) { return self.time.hour; });
  type.property("minute", nullptr, [](Self& self) { return self.time.minute; });
  type.property("second", nullptr, [](Self& self) { return self.time.second; });
  type.property("microsecond", nullptr, [](Self& self) { return self.time.microsecond; });
  type.property("fold", nullptr, [](Self& self) { return self.time.fold; });
  type.property("tzinfo", nullptr, [](Self& self) { return self.zone; });
  type.method("utcoffset(self, /)", "Return how far the zone is east of UTC, or None.",
              [](Thread& thread, Self& self) {
                return ask_delta(thread, self.zone, "utcoffset"_name, self.zone_argument());
              });
  type.method("dst(self, /)", "Return the part of the offset that is daylight saving, or None.",
              [](Thread& thread, Self& self) {
                return ask_delta(thread, self.zone, "dst"_name, self.zone_argument());
              });
  type.method(
      "tzname(self, /)", "Return the zone's name, or None.",
      [](Thread& thread, Self& self) { return ask_name(thread, self.zone, self.zone_argument()); });
}

// A naive and an aware value are unequal, and have no order.
inline Ref compare_naive_with_aware(Thread& thread, KrComparison comparison, const char* kind) {
  if (comparison == KR_EQUAL || comparison == KR_NOT_EQUAL) {
    return Value::from_bool(comparison == KR_NOT_EQUAL);
  }
  return raise(thread, TypeError, "can't compare offset-naive and offset-aware {}", kind);
}

// ---- Pickles ----
//
// The constructors also take their fields as one big-endian byte string:
//
//   date      year (2), month, day
//   time      hour, minute, second, microsecond (3)
//   datetime  a date, then a time
//
// From protocol 4 on, the fold is the top bit of a time's hour or of a datetime's month.

inline constexpr size_t kDateSize = 4;
inline constexpr size_t kTimeSize = 6;
inline constexpr size_t kMonthIndex = 2;
inline constexpr uint8_t kFoldBit = 0x80;

inline void pack(CalendarDay date, uint8_t* state) {
  state[0] = date.year >> 8;
  state[1] = date.year & 0xff;
  state[2] = date.month;
  state[3] = date.day;
}

inline void pack(TimeOfDay time, uint8_t* state) {
  state[0] = time.hour;
  state[1] = time.minute;
  state[2] = time.second;
  state[3] = time.microsecond >> 16;
  state[4] = time.microsecond >> 8 & 0xff;
  state[5] = time.microsecond & 0xff;
}

inline CalendarDay unpack_date(const uint8_t* state) {
  return CalendarDay::of({state[0] << 8 | state[1], state[2], state[3]});
}

inline TimeOfDay unpack_time(const uint8_t* state, bool fold) {
  return {state[0], state[1], state[2], static_cast<uint8_t>(fold),
          static_cast<uint32_t>(state[3] << 16 | state[4] << 8 | state[5])};
}

constexpr uint8_t fold_mark(TimeOfDay time, int protocol) {
  return time.fold != 0 && protocol > 3 ? kFoldBit : 0;
}

// Copies `value` to `state`, if it is a byte string of that size. Python 2's pickles hold a str.
template <size_t kSize>
Result<bool> read_state(Thread& thread, Value value, const char* kind,
                        std::array<uint8_t, kSize>& state) {
  KrCharacters given{};
  if (value.is_bytes()) {
    given = {bytes_data(value).data(), bytes_data(value).size(), 1};
  } else if (value.is_str()) {
    given = str_characters(value);
  }
  if (given.length != kSize) {
    return false;
  }
  if (given.width != 1) {
    return raise(thread, ValueError,
                 "Failed to encode latin1 string when unpickling a {} object. "
                 "pickle.load(data, encoding='latin1') is assumed.",
                 kind);
  }
  std::memcpy(state.data(), given.data, kSize);
  return true;
}

inline Result<Value> check_pickled_zone(Thread& thread, Value zone) {
  if (!zone.is_absent_or_none() && !is_native<Zone>(zone)) {
    return raise(thread, TypeError, "bad tzinfo state arg");
  }
  return zone.or_else(None);
}

template <size_t kSize>
Ref reduce_to(Thread& thread, Value self, const std::array<uint8_t, kSize>& state, Value zone) {
  const Ref bytes =
      KR_TRY(make_bytes(thread, {reinterpret_cast<const char*>(state.data()), kSize}));
  const Ref arguments =
      KR_TRY(zone.is_none() ? make_tuple(thread, {bytes}) : make_tuple(thread, {bytes, zone}));
  return make_tuple(thread, {type_of(self), arguments});
}

}  // namespace krait::datetime
