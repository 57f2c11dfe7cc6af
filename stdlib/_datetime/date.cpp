// date, and the result of its `isocalendar`.
#include "fields.h"

namespace krait::datetime {
namespace {

Ref allocate_date(Thread& thread, Value cls, CalendarDay date) {
  RefTo<Date> self = KR_TRY(create<Date>(thread, cls));
  self->date = date;
  return self;
}

Ref construct(Thread& thread, Value cls, Value year, Value month, Value day) {
  std::array<uint8_t, kDateSize> state{};
  if (month.is_absent() && day.is_absent() && KR_TRY(read_state(thread, year, "date", state)) &&
      state[kMonthIndex] >= 1 && state[kMonthIndex] <= 12) {
    return allocate_date(thread, cls, unpack_date(state.data()));
  }
  const DateFields fields = KR_TRY(date_arguments(thread, year, month, day));
  return allocate_date(thread, cls, KR_TRY(check_date(thread, fields)));
}

Ref reduce(Thread& thread, Date& self) {
  std::array<uint8_t, kDateSize> state{};
  pack(self.date, state.data());
  return reduce_to(thread, self, state, None);
}

Ref replace_fields(Thread& thread, Date& self, OptionalField year, OptionalField month,
                   OptionalField day) {
  const DateFields fields{year.value_or(self.date.year), month.value_or(self.date.month),
                          day.value_or(self.date.day)};
  return make_date(thread, type_of(self), KR_TRY(check_date(thread, fields)));
}

Ref from_ordinal(Thread& thread, Value cls, int ordinal) {
  if (ordinal < 1) {
    return raise(thread, ValueError, "ordinal must be >= 1");
  }
  return make_date(thread, cls, KR_TRY(check_date(thread, fields_of(ordinal))));
}

// ---- Operators ----

// A datetime inherits from date, but the two neither compare nor subtract.
bool is_only_date(Value value) {
  return is_exactly<Date>(value) || (is_native<Date>(value) && !is_native<DateTime>(value));
}

Ref add_days(Thread& thread, const Date& self, int64_t days) {
  const int64_t ordinal = self.date.ordinal() + days;
  if (ordinal < 1 || ordinal > kMaxOrdinal) {
    return raise(thread, OverflowError, "date value out of range");
  }
  return make_date(thread, type_of(self), CalendarDay::of(fields_of(ordinal)));
}

Ref add(Thread& thread, Date& self, Value other) {
  return is_only_date(self) && is_native<Delta>(other)
             ? add_days(thread, self, other.as<Delta>().days)
             : Ref(NotImplemented);
}

Ref subtract(Thread& thread, Value left, Value right) {
  if (!is_only_date(left)) {
    return NotImplemented;
  }
  const Date& self = left.as<Date>();
  if (is_only_date(right)) {
    return make_delta(thread,
                      Duration{self.date.ordinal() - right.as<Date>().date.ordinal()} * kDay);
  }
  return is_native<Delta>(right) ? add_days(thread, self, -right.as<Delta>().days)
                                 : Ref(NotImplemented);
}

Ref compare_dates(Thread& /*thread*/, KrComparison comparison, Value left, Value right) {
  if (!is_only_date(right)) {
    return NotImplemented;
  }
  return Value::from_bool(
      holds(comparison, left.as<Date>().date.key(), right.as<Date>().date.key()));
}

// ---- ISO weeks ----

Value week_date_type;

Ref to_week_date(Thread& thread, Date& self) {
  const int64_t year = self.date.iso_year();
  const int64_t days = self.date.ordinal() - first_monday(year);
  return make_struct_sequence(thread, week_date_type,
                              {small(year), small(days / 7 + 1), small(days % 7 + 1)});
}

Result<int> week_date_field(Thread& thread, Value value) {
  const Result<int> field = to_c_int(thread, value);
  if (!field.ok() && catch_exception(thread, OverflowError)) {
    return raise(thread, ValueError, "ISO calendar component out of range");
  }
  return field;
}

Ref from_week_date(Thread& thread, Value cls, Value given_year, Value given_week, Value given_day) {
  const int year = KR_TRY(week_date_field(thread, given_year));
  const int64_t week = KR_TRY(week_date_field(thread, given_week));
  const int day = KR_TRY(week_date_field(thread, given_day));
  KR_TRY(check_date(thread, {year, 1, 1}));
  if (week < 1 || week > weeks_in_year(year)) {
    return raise(thread, ValueError, "Invalid week: {}", week);
  }
  if (day < 1 || day > 7) {
    return raise(thread, ValueError, "Invalid weekday: {} (range is [1, 7])", day);
  }
  const int64_t ordinal = first_monday(year) + 7 * (week - 1) + day - 1;
  return make_date(thread, cls, KR_TRY(check_date(thread, fields_of(ordinal))));
}

void define_week_date(Thread& thread) {
  if (week_date_type || is_raising(thread)) {
    return;
  }
  week_date_type = make_struct_sequence_type(thread, "datetime.IsoCalendarDate",
                                             "A date as its ISO year, week and weekday.",
                                             {"year"_name, "week"_name, "weekday"_name}, 3);
  const TypeBuilder type(thread, week_date_type);
  type.constructor("__new__(cls, /, year, week, weekday)", [](Thread& thread, Value cls, int year,
                                                              int week, int weekday) {
    return make_struct_sequence(thread, cls, {small(year), small(week), small(weekday)});
  });
  // No module exports the type, so it is pickled as a plain tuple.
  type.special("__reduce__(self, /)", [](Thread& thread, Value self) -> Ref {
    const Ref items = KR_TRY(make_tuple(thread, tuple_items(self)));
    return make_tuple(thread, {builtin_type(KR_KIND_TUPLE), KR_TRY(make_tuple(thread, {items}))});
  });
}

void define_calendar_methods(const TypeBuilder& type) {
  type.method("toordinal(self, /)", "Return the day's number; 1 January of the year 1 is 1.",
              [](Date& self) { return self.date.ordinal(); });
  type.class_method("fromordinal(cls, ordinal, /)", "Return the day that has this number.",
                    named<from_ordinal>);
  type.method("weekday(self, /)", "Return 0 for Monday, up to 6 for Sunday.",
              [](Date& self) { return self.date.weekday(); });
  type.method("isoweekday(self, /)", "Return 1 for Monday, up to 7 for Sunday.",
              [](Date& self) { return self.date.weekday() + 1; });
  type.method("isocalendar(self, /)", "Return the ISO year, week and weekday.",
              named<to_week_date>);
  type.class_method("fromisocalendar(cls, /, year, week, day)",
                    "Return the day with this ISO year, week and weekday.", named<from_week_date>);
}

}  // namespace

Ref make_date(Thread& thread, Value cls, CalendarDay date) {
  return cls == native_type<Date>
             ? allocate_date(thread, cls, date)
             : call(thread, Ref(cls), {small(date.year), small(date.month), small(date.day)});
}

void define_date(const ModuleBuilder& module) {
  const TypeBuilder type =
      module.type<Date>("datetime.date", "date(year, month, day): a day of the Gregorian calendar.",
                        KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, year, month=..., day=...)", named<construct>);
  type.property("year", nullptr, [](Date& self) { return self.date.year; });
  type.property("month", nullptr, [](Date& self) { return self.date.month; });
  type.property("day", nullptr, [](Date& self) { return self.date.day; });
  type.special("__add__(self, value, /)", named<add>);
  type.special("__radd__(self, value, /)", named<add>);
  type.binary_operator<subtract>("__sub__(self, value, /)", "__rsub__(self, value, /)");
  type.comparisons<compare_dates>();
  type.special("__hash__(self, /)", [](Date& self) { return scramble(self.date.key()); });
  type.special("__reduce__(self, /)", named<reduce>);
  for (const char* signature : {"replace(self, /, year=..., month=..., day=...)",
                                "__replace__(self, /, year=..., month=..., day=...)"}) {
    type.method(signature, "Return a copy with some fields changed.", named<replace_fields>);
  }
  define_calendar_methods(type);
  define_date_timestamps(type);
  define_date_formatting(type);
  define_date_parsing(type);
  Thread& thread = module.thread();
  define_week_date(thread);
  if (!is_raising(thread)) {
    type.attribute("min", make_date(thread, type.owner(), {}));
    type.attribute("max", make_date(thread, type.owner(), {kMaxYear, 12, 31}));
    type.attribute("resolution", make_delta(thread, kDay));
  }
}

}  // namespace krait::datetime

KRAIT_MODULE(_datetime, module) {
  using namespace krait;
  using namespace krait::datetime;
  module.attribute("__doc__", "The native types of `datetime`.");
  hash_key = hash_of(module.thread(), "datetime"_name).value();
  module.attribute("MINYEAR", kMinYear);
  module.attribute("MAXYEAR", kMaxYear);
  define_delta(module);
  define_zones(module);
  define_date(module);
  define_time(module);
  define_datetime(module);
}
