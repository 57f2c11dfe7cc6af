// Dates, times and their differences. They are immutable and start on Krait's side, so the C half
// is a copy of the fields. Those are read by the getters of `_datetime`'s own types, whatever a
// subclass overrides.
#include "forms/form.h"

#define _PY_DATETIME_IMPL  // or the header defines a variable that is of use only to extensions
#include <datetime.h>

namespace krait::cpython {
namespace {

// A getter of a native type, which lasts as long as the process.
class Field {
 public:
  Field() = default;
  Field(Type& type, Value name) : getter_(find_in_type(type, name).as<NativeProperty>().getter) {}

  Ref read(Thread& thread, Value value) const {
    return Ref::adopt(getter_->call(thread, &value, 1));
  }
  // This cannot fail, since nothing is allocated.
  int number(Thread& thread, Value value) const {
    return static_cast<int>(read(thread, value).small_int());
  }

 private:
  const Native* getter_ = nullptr;
};

// The structs hold a number in as few bytes as it needs, with the highest first.
void pack(unsigned char* bytes, int size, int number) {
  for (int i = size; i-- > 0; number >>= 8) {
    bytes[i] = static_cast<unsigned char>(number);
  }
}

struct DayFields {
  DayFields() = default;
  explicit DayFields(Type& type)
      : year(type, "year"_name), month(type, "month"_name), day(type, "day"_name) {}

  template <class Struct>
  void copy(Thread& thread, Value value, Struct& twin) const {
    twin.hashcode = -1;
    pack(twin.data, 2, year.number(thread, value));
    twin.data[2] = month.number(thread, value);
    twin.data[3] = day.number(thread, value);
  }

  Field year, month, day;
};

struct ClockFields {
  ClockFields() = default;
  explicit ClockFields(Type& type)
      : hour(type, "hour"_name),
        minute(type, "minute"_name),
        second(type, "second"_name),
        microsecond(type, "microsecond"_name),
        fold(type, "fold"_name),
        zone(type, "tzinfo"_name) {}

  template <class Struct>
  Status copy(Thread& thread, Value value, Struct& twin) const {
    unsigned char* const bytes = std::end(twin.data) - _PyDateTime_TIME_DATASIZE;
    twin.hashcode = -1;
    bytes[0] = hour.number(thread, value);
    bytes[1] = minute.number(thread, value);
    bytes[2] = second.number(thread, value);
    pack(bytes + 3, 3, microsecond.number(thread, value));
    twin.fold = fold.number(thread, value);
    const Ref tzinfo = KR_TRY(zone.read(thread, value));
    KR_TRY(fill_field(thread, twin.tzinfo, tzinfo));
    twin.hastzinfo = !tzinfo.is_none();
    return Ok;
  }

  Field hour, minute, second, microsecond, fold, zone;
};

struct DeltaFields {
  Field days, seconds, microseconds;
};

DayFields day_fields;
ClockFields time_fields;
ClockFields datetime_fields;
DeltaFields delta_fields;

Status fill_date(Thread& thread, Value value, PyObject* object) {
  day_fields.copy(thread, value, as<PyDateTime_Date>(object));
  return Ok;
}

Status fill_time(Thread& thread, Value value, PyObject* object) {
  return time_fields.copy(thread, value, as<PyDateTime_Time>(object));
}

Status fill_datetime(Thread& thread, Value value, PyObject* object) {
  day_fields.copy(thread, value, as<PyDateTime_DateTime>(object));
  return datetime_fields.copy(thread, value, as<PyDateTime_DateTime>(object));
}

Status fill_delta(Thread& thread, Value value, PyObject* object) {
  PyDateTime_Delta& twin = as<PyDateTime_Delta>(object);
  twin.hashcode = -1;
  twin.days = delta_fields.days.number(thread, value);
  twin.seconds = delta_fields.seconds.number(thread, value);
  twin.microseconds = delta_fields.microseconds.number(thread, value);
  return Ok;
}

constexpr size_t kTimeReferences[] = {offsetof(PyDateTime_Time, tzinfo)};
constexpr size_t kDateTimeReferences[] = {offsetof(PyDateTime_DateTime, tzinfo)};

constexpr Form kDateForm = {.size = sizeof(PyDateTime_Date), .fill = fill_date};
constexpr Form kDeltaForm = {.size = sizeof(PyDateTime_Delta), .fill = fill_delta};
constexpr Form kTimeForm = {
    .size = sizeof(PyDateTime_Time), .references = kTimeReferences, .fill = fill_time};
constexpr Form kDateTimeForm = {
    .size = sizeof(PyDateTime_DateTime), .references = kDateTimeReferences, .fill = fill_datetime};

}  // namespace

const Form* find_datetime_form(const Type& candidate) {
  if (candidate.has(kHeapType | kForeign)) {
    return nullptr;
  }
  Type& type = Value(candidate).as<Type>();
  const std::string_view name = type.display_name;
  if (name == "datetime.date") {
    day_fields = DayFields(type);
    return &kDateForm;
  }
  if (name == "datetime.datetime") {
    day_fields = DayFields(type);
    datetime_fields = ClockFields(type);
    return &kDateTimeForm;
  }
  if (name == "datetime.time") {
    time_fields = ClockFields(type);
    return &kTimeForm;
  }
  if (name == "datetime.timedelta") {
    delta_fields = {{type, "days"_name}, {type, "seconds"_name}, {type, "microseconds"_name}};
    return &kDeltaForm;
  }
  return nullptr;
}

}  // namespace krait::cpython
