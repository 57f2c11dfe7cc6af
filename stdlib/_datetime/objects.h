// The layouts of the types in `datetime`, and what their files share.
//
// A datetime is handled as a "moment": the microseconds since the start of ordinal 0, on its own
// wall clock. That fits 64 bits, so arithmetic, comparison and hashing are done on one number.
#pragma once

#include <krait/system.h>

#include "calendar.h"

namespace krait::datetime {

// Microseconds. The longest timedelta needs 68 bits.
__extension__ using Duration = __int128;

// An offset from UTC in microseconds; or nothing, for a naive value.
using Offset = std::optional<int64_t>;

inline constexpr int64_t kEpoch = kEpochOrdinal * kDay;

struct Delta : Object {
  int32_t days = 0;
  int32_t seconds = 0;
  int32_t microseconds = 0;

  Duration length() const { return Duration{days} * kDay + (seconds * kSecond + microseconds); }
};

struct Date : Object {
  CalendarDay date;
};

// A zone written in Python leads to the globals of its module, which often hold the time in turn.
// So, unlike CPython, these take part in cycle collection.
struct Time : Object {
  TimeOfDay time;
  Ref zone = None;

  Value zone_argument() const { return None; }
  void traverse(Visitor& visit) { visit(zone); }
};

struct DateTime : Date {
  uint32_t hash = 0;  // 0 until it is known
  TimeOfDay time;
  Ref zone = None;

  Value zone_argument() const { return *this; }
  int64_t moment() const { return date.ordinal() * kDay + time.elapsed(); }
  void traverse(Visitor& visit) { visit(zone); }
};

// `tzinfo`.
struct Zone : Object {};

// `timezone`.
struct FixedZone : Zone {
  int64_t offset = 0;
  Ref delta;
  Ref name = Absent;

  void traverse(Visitor& visit) { visit(delta, name); }
};

template <class T>
bool is_exactly(Value value) {
  return value.is_heap() && Value(*value.object()->type) == native_type<T>;
}

constexpr Value small(int64_t number) {
  return Value::from_small_int(number);
}

// Dates often come from outside, so their hashes are as hard to foresee as those of strs.
inline uint64_t hash_key = 0;

// Spreads a number over the bits of a hash: whole days or seconds would share their low bits.
inline uint32_t scramble(int64_t number) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const uint64_t product = (static_cast<uint64_t>(number) ^ hash_key) * kGoldenRatio;
  return static_cast<uint32_t>((product ^ product >> 32) * kGoldenRatio >> 32);
}

// ---- delta.cpp ----

Ref make_delta(Thread& thread, Duration length);
void define_delta(const ModuleBuilder& module);

// ---- zone.cpp ----

// None for Absent. Raises unless `zone` is None or a tzinfo.
Result<Value> check_zone(Thread& thread, Value zone);
// Without a name, an offset of zero gives the one `timezone.utc`.
Ref make_fixed_zone(Thread& thread, int64_t offset, Value name = Absent);
// These check what a tzinfo answers. `zone` may be None, and `method` is `utcoffset` or `dst`.
Ref ask_delta(Thread& thread, Value zone, Value method, Value argument);
Result<Offset> ask_offset(Thread& thread, Value zone, Value method, Value argument);
Ref ask_name(Thread& thread, Value zone, Value argument);
void define_zones(const ModuleBuilder& module);

template <class Self>
Result<Offset> utc_offset(Thread& thread, const Self& self) {
  return ask_offset(thread, self.zone, "utcoffset"_name, self.zone_argument());
}

// ---- date.cpp, time.cpp and datetime.cpp ----

// For a subclass these call `cls`, so the result may be of any type.
Ref make_date(Thread& thread, Value cls, CalendarDay date);
Ref make_time(Thread& thread, Value cls, TimeOfDay time, Value zone);
Ref make_datetime(Thread& thread, Value cls, CalendarDay date, TimeOfDay time, Value zone);
Ref datetime_at(Thread& thread, Value cls, Duration moment, Value zone);

void define_date(const ModuleBuilder& module);
void define_time(const ModuleBuilder& module);
void define_datetime(const ModuleBuilder& module);

// ---- timestamps.cpp ----

Ref make_time_tuple(Thread& thread, CalendarDay date, TimeOfDay time, int is_dst);
void define_date_timestamps(const TypeBuilder& type);
void define_datetime_timestamps(const TypeBuilder& type);

// ---- formatting.cpp, strftime.cpp and parsing.cpp ----

inline char32_t character_at(KrCharacters text, size_t index) {
  if (text.width == 1) {
    return static_cast<const uint8_t*>(text.data)[index];
  }
  return text.width == 2 ? static_cast<const uint16_t*>(text.data)[index]
                         : static_cast<const uint32_t*>(text.data)[index];
}

Ref fill_in_date(Thread& thread, Date& self, Value pattern);
Ref fill_in_time(Thread& thread, Time& self, Value pattern);

// Such as "UTC+05:30".
Ref describe_offset(Thread& thread, int64_t offset);

// Each takes the type that it names.
void define_delta_formatting(const TypeBuilder& type);
void define_date_formatting(const TypeBuilder& type);
void define_time_formatting(const TypeBuilder& type);
void define_datetime_formatting(const TypeBuilder& type);
void define_date_parsing(const TypeBuilder& type);
void define_time_parsing(const TypeBuilder& type);
void define_datetime_parsing(const TypeBuilder& type);

}  // namespace krait::datetime
