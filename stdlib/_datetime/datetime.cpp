// datetime: construction, arithmetic and comparison.
#include "fields.h"

namespace krait::datetime {
namespace {

constexpr int64_t kFirstMoment = kDay;
constexpr int64_t kLastMoment = (kMaxOrdinal + 1) * kDay - 1;

using State = std::array<uint8_t, kDateSize + kTimeSize>;

Ref allocate_datetime(Thread& thread, Value cls, CalendarDay date, TimeOfDay time, Value zone) {
  RefTo<DateTime> self = KR_TRY(create<DateTime>(thread, cls));
  self->date = date;
  self->time = time;
  self->zone = zone;
  return self;
}

Ref construct(Thread& thread, Value cls, Value year, Value month, Value day, OptionalField hour,
              OptionalField minute, OptionalField second, OptionalField microsecond, Value zone,
              OptionalField fold) {
  if (State state{}; day.is_absent() && KR_TRY(read_state(thread, year, "datetime", state))) {
    uint8_t& month_byte = state[kMonthIndex];
    const bool is_folded = std::exchange(month_byte, month_byte & ~kFoldBit) >= kFoldBit;
    if (month_byte >= 1 && month_byte <= 12) {
      return allocate_datetime(thread, cls, unpack_date(state.data()),
                               unpack_time(state.data() + kDateSize, is_folded),
                               KR_TRY(check_pickled_zone(thread, month)));
    }
  }
  const DateFields fields = KR_TRY(date_arguments(thread, year, month, day));
  const CalendarDay date = KR_TRY(check_date(thread, fields));
  const TimeOfDay time =
      KR_TRY(check_time(thread, hour.value_or(0), minute.value_or(0), second.value_or(0),
                        microsecond.value_or(0), fold.value_or(0)));
  return allocate_datetime(thread, cls, date, time, KR_TRY(check_zone(thread, zone)));
}

Ref reduce(Thread& thread, DateTime& self, OptionalField protocol) {
  State state{};
  pack(self.date, state.data());
  pack(self.time, state.data() + kDateSize);
  state[kMonthIndex] |= fold_mark(self.time, protocol.value_or(2));
  return reduce_to(thread, self, state, self.zone);
}

Ref replace_fields(Thread& thread, DateTime& self, OptionalField year, OptionalField month,
                   OptionalField day, OptionalField hour, OptionalField minute,
                   OptionalField second, OptionalField microsecond, Value zone,
                   OptionalField fold) {
  const DateFields fields{year.value_or(self.date.year), month.value_or(self.date.month),
                          day.value_or(self.date.day)};
  const CalendarDay date = KR_TRY(check_date(thread, fields));
  const TimeOfDay old = self.time;
  const TimeOfDay time = KR_TRY(check_time(
      thread, hour.value_or(old.hour), minute.value_or(old.minute), second.value_or(old.second),
      microsecond.value_or(old.microsecond), fold.value_or(old.fold)));
  const Value new_zone = KR_TRY(check_zone(thread, zone.or_else(self.zone)));
  return make_datetime(thread, type_of(self), date, time, new_zone);
}

Ref combine(Thread& thread, Value cls, Date& day, Time& clock, Value zone) {
  return make_datetime(thread, cls, day.date, clock.time,
                       KR_TRY(check_zone(thread, zone.or_else(clock.zone))));
}

// ---- Operators ----

Ref add(Thread& thread, DateTime& self, Value other) {
  if (!is_native<Delta>(other)) {
    return NotImplemented;
  }
  return datetime_at(thread, type_of(self), self.moment() + other.as<Delta>().length(), self.zone);
}

// How much later `first` is than `second`; nothing if just one of them is naive.
Result<std::optional<int64_t>> lead_across_zones(Thread& thread, const DateTime& first,
                                                 const DateTime& second) {
  const Offset first_offset = KR_TRY(utc_offset(thread, first));
  const Offset second_offset = KR_TRY(utc_offset(thread, second));
  if (first_offset.has_value() != second_offset.has_value()) {
    return std::optional<int64_t>();
  }
  return std::optional((first.moment() - first_offset.value_or(0)) -
                       (second.moment() - second_offset.value_or(0)));
}

// Within one zone the wall clock decides, here and in comparisons, and the zone is not asked.
Ref subtract(Thread& thread, Value left, Value right) {
  if (!is_native<DateTime>(left)) {
    return NotImplemented;
  }
  const DateTime& self = left.as<DateTime>();
  if (!is_exactly<DateTime>(right) && is_native<Delta>(right)) {
    return datetime_at(thread, type_of(self), self.moment() - right.as<Delta>().length(),
                       self.zone);
  }
  if (!is_native<DateTime>(right)) {
    return NotImplemented;
  }
  const DateTime& other = right.as<DateTime>();
  if (self.zone == other.zone) {
    return make_delta(thread, self.moment() - other.moment());
  }
  const std::optional<int64_t> lead = KR_TRY(lead_across_zones(thread, self, other));
  if (!lead) {
    return raise(thread, TypeError, "can't subtract offset-naive and offset-aware datetimes");
  }
  return make_delta(thread, *lead);
}

Result<Offset> offset_with_fold(Thread& thread, const DateTime& self, uint8_t fold) {
  if (self.time.fold == fold || self.zone.is_none() || is_exactly<FixedZone>(self.zone)) {
    return utc_offset(thread, self);
  }
  TimeOfDay time = self.time;
  time.fold = fold;
  const Ref twin = KR_TRY(allocate_datetime(thread, type_of(self), self.date, time, self.zone));
  return utc_offset(thread, twin.as<DateTime>());
}

Result<bool> depends_on_fold(Thread& thread, const DateTime& self) {
  const Offset first = KR_TRY(offset_with_fold(thread, self, 0));
  return first != KR_TRY(offset_with_fold(thread, self, 1));
}

Ref compare_datetimes(Thread& thread, KrComparison comparison, Value left, Value right) {
  if (!is_native<DateTime>(right)) {
    return NotImplemented;
  }
  const DateTime& first = left.as<DateTime>();
  const DateTime& second = right.as<DateTime>();
  if (first.zone == second.zone) {
    return Value::from_bool(first.date.key() != second.date.key()
                                ? holds(comparison, first.date.key(), second.date.key())
                                : holds(comparison, first.time.elapsed(), second.time.elapsed()));
  }
  const std::optional<int64_t> lead = KR_TRY(lead_across_zones(thread, first, second));
  if (!lead) {
    return compare_naive_with_aware(thread, comparison, "datetimes");
  }
  // Both passes of a repeated time are equal within their zone, and so share a hash. That leaves
  // neither free to equal a time in another zone.
  const bool is_equality = comparison == KR_EQUAL || comparison == KR_NOT_EQUAL;
  if (is_equality && *lead == 0 &&
      (KR_TRY(depends_on_fold(thread, first)) || KR_TRY(depends_on_fold(thread, second)))) {
    return Value::from_bool(comparison == KR_NOT_EQUAL);
  }
  return Value::from_bool(holds<int64_t>(comparison, *lead, 0));
}

Result<uint32_t> hash(Thread& thread, DateTime& self) {
  if (self.hash == 0) {
    self.hash = scramble(self.moment() - KR_TRY(offset_with_fold(thread, self, 0)).value_or(0));
  }
  return self.hash;
}

void define_parts(const TypeBuilder& type) {
  type.class_method("combine(cls, /, date, time, tzinfo=...)",
                    "Join a date and a time. The zone is the time's, unless one is given.",
                    named<combine>);
  type.method("date(self, /)", "Return the date alone.", [](Thread& thread, DateTime& self) {
    return make_date(thread, native_type<Date>, self.date);
  });
  type.method("time(self, /)", "Return the time of day, without the zone.",
              [](Thread& thread, DateTime& self) {
                return make_time(thread, native_type<Time>, self.time, None);
              });
  type.method("timetz(self, /)", "Return the time of day, with the zone.",
              [](Thread& thread, DateTime& self) {
                return make_time(thread, native_type<Time>, self.time, self.zone);
              });
  for (const char* signature :
       {"replace(self, /, year=..., month=..., day=..., hour=..., minute=..., second=..., "
        "microsecond=..., tzinfo=..., *, fold=...)",
        "__replace__(self, /, year=..., month=..., day=..., hour=..., minute=..., second=..., "
        "microsecond=..., tzinfo=..., *, fold=...)"}) {
    type.method(signature, "Return a copy with some fields changed.", named<replace_fields>);
  }
}

}  // namespace

Ref make_datetime(Thread& thread, Value cls, CalendarDay date, TimeOfDay time, Value zone) {
  if (cls == native_type<DateTime>) {
    return allocate_datetime(thread, cls, date, time, zone);
  }
  return call_with_fold(
      thread, Ref(cls),
      {small(date.year), small(date.month), small(date.day), small(time.hour), small(time.minute),
       small(time.second), small(time.microsecond), zone, small(1)},
      time.fold != 0);
}

Ref datetime_at(Thread& thread, Value cls, Duration moment, Value zone) {
  if (moment < kFirstMoment || moment > kLastMoment) {
    return raise(thread, OverflowError, "date value out of range");
  }
  const auto narrow = static_cast<int64_t>(moment);
  return make_datetime(thread, cls, CalendarDay::of(fields_of(narrow / kDay)),
                       TimeOfDay::after_midnight(narrow % kDay), zone);
}

void define_datetime(const ModuleBuilder& module) {
  const TypeBuilder type =
      module.type<DateTime, Date>("datetime.datetime",
                                  "A date and a time of day, with or without a time zone.\n\n"
                                  "The year, the month and the day must be given.",
                                  KR_TYPE_SUBCLASSABLE);
  type.constructor(
      "__new__(cls, /, year, month=..., day=..., hour=0, minute=0, second=0, microsecond=0, "
      "tzinfo=None, *, fold=0)",
      named<construct>);
  define_clock_members<DateTime>(type);
  type.special("__add__(self, value, /)", named<add>);
  type.special("__radd__(self, value, /)", named<add>);
  type.binary_operator<subtract>("__sub__(self, value, /)", "__rsub__(self, value, /)");
  type.comparisons<compare_datetimes>();
  type.special("__hash__(self, /)", named<hash>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__reduce_ex__(self, protocol, /)", named<reduce>);
  define_parts(type);
  define_datetime_timestamps(type);
  define_datetime_formatting(type);
  define_datetime_parsing(type);
  Thread& thread = module.thread();
  if (!is_raising(thread)) {
    type.attribute("min", datetime_at(thread, type.owner(), kFirstMoment, None));
    type.attribute("max", datetime_at(thread, type.owner(), kLastMoment, None));
    type.attribute("resolution", make_delta(thread, 1));
  }
}

}  // namespace krait::datetime
