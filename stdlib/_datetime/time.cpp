// time: a time of day, on no day in particular.
#include "fields.h"

namespace krait::datetime {
namespace {

Ref allocate_time(Thread& thread, Value cls, TimeOfDay time, Value zone) {
  RefTo<Time> self = KR_TRY(create<Time>(thread, cls));
  self->time = time;
  self->zone = zone;
  return self;
}

Ref construct(Thread& thread, Value cls, Value given_hour, Value given_minute, OptionalField second,
              OptionalField microsecond, Value zone, OptionalField fold) {
  std::array<uint8_t, kTimeSize> state{};
  if (!second && KR_TRY(read_state(thread, given_hour, "time", state)) &&
      (state[0] & ~kFoldBit) < 24) {
    const bool is_folded = std::exchange(state[0], state[0] & ~kFoldBit) >= kFoldBit;
    return allocate_time(thread, cls, unpack_time(state.data(), is_folded),
                         KR_TRY(check_pickled_zone(thread, given_minute)));
  }
  const int hour = KR_TRY(field_or_zero(thread, given_hour));
  const int minute = KR_TRY(field_or_zero(thread, given_minute));
  const TimeOfDay time = KR_TRY(check_time(thread, hour, minute, second.value_or(0),
                                           microsecond.value_or(0), fold.value_or(0)));
  return allocate_time(thread, cls, time, KR_TRY(check_zone(thread, zone)));
}

Ref reduce(Thread& thread, Time& self, OptionalField protocol) {
  std::array<uint8_t, kTimeSize> state{};
  pack(self.time, state.data());
  state[0] |= fold_mark(self.time, protocol.value_or(2));
  return reduce_to(thread, self, state, self.zone);
}

Ref replace_fields(Thread& thread, Time& self, OptionalField hour, OptionalField minute,
                   OptionalField second, OptionalField microsecond, Value zone,
                   OptionalField fold) {
  const TimeOfDay old = self.time;
  const TimeOfDay time = KR_TRY(check_time(
      thread, hour.value_or(old.hour), minute.value_or(old.minute), second.value_or(old.second),
      microsecond.value_or(old.microsecond), fold.value_or(old.fold)));
  const Value new_zone = KR_TRY(check_zone(thread, zone.or_else(self.zone)));
  return make_time(thread, type_of(self), time, new_zone);
}

Ref compare_times(Thread& thread, KrComparison comparison, Value left, Value right) {
  if (!is_native<Time>(right)) {
    return NotImplemented;
  }
  const Time& first = left.as<Time>();
  const Time& second = right.as<Time>();
  int64_t lead = first.time.elapsed() - second.time.elapsed();
  if (first.zone != second.zone) {
    const Offset first_offset = KR_TRY(utc_offset(thread, first));
    const Offset second_offset = KR_TRY(utc_offset(thread, second));
    if (first_offset.has_value() != second_offset.has_value()) {
      return compare_naive_with_aware(thread, comparison, "times");
    }
    lead -= first_offset.value_or(0) - second_offset.value_or(0);
  }
  return Value::from_bool(holds<int64_t>(comparison, lead, 0));
}

Result<uint32_t> hash(Thread& thread, Time& self) {
  return scramble(self.time.elapsed() - KR_TRY(utc_offset(thread, self)).value_or(0));
}

}  // namespace

Ref make_time(Thread& thread, Value cls, TimeOfDay time, Value zone) {
  if (cls == native_type<Time>) {
    return allocate_time(thread, cls, time, zone);
  }
  return call_with_fold(thread, Ref(cls),
                        {small(time.hour), small(time.minute), small(time.second),
                         small(time.microsecond), zone, small(1)},
                        time.fold != 0);
}

void define_time(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Time>(
      "datetime.time", "A time of day, with or without a time zone.", KR_TYPE_SUBCLASSABLE);
  type.constructor(
      "__new__(cls, /, hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0)",
      named<construct>);
  define_clock_members<Time>(type);
  type.comparisons<compare_times>();
  type.special("__hash__(self, /)", named<hash>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__reduce_ex__(self, protocol, /)", named<reduce>);
  for (const char* signature :
       {"replace(self, /, hour=..., minute=..., second=..., microsecond=..., tzinfo=..., *, "
        "fold=...)",
        "__replace__(self, /, hour=..., minute=..., second=..., microsecond=..., tzinfo=..., *, "
        "fold=...)"}) {
    type.method(signature, "Return a copy with some fields changed.", named<replace_fields>);
  }
  define_time_formatting(type);
  define_time_parsing(type);
  Thread& thread = module.thread();
  if (!is_raising(thread)) {
    type.attribute("min", make_time(thread, type.owner(), {}, None));
    type.attribute("max",
                   make_time(thread, type.owner(), TimeOfDay::after_midnight(kDay - 1), None));
    type.attribute("resolution", make_delta(thread, 1));
  }
}

}  // namespace krait::datetime
