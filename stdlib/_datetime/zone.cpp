// tzinfo and timezone, and the questions that other types put to a zone.
#include "objects.h"

namespace krait::datetime {
namespace {

Value utc;

Result<int64_t> check_offset(Thread& thread, const Delta& delta) {
  if (delta.length() <= -kDay || delta.length() >= kDay) {
    return raise(thread, ValueError,
                 "offset must be a timedelta strictly between -timedelta(hours=24) and "
                 "timedelta(hours=24), not {!r}",
                 Value(delta));
  }
  return static_cast<int64_t>(delta.length());
}

// The argument of `fromutc`.
Result<DateTime*> check_utc_reading(Thread& thread, Value zone, Value given) {
  if (!is_native<DateTime>(given)) {
    return raise(thread, TypeError, "fromutc: argument must be a datetime");
  }
  if (given.as<DateTime>().zone != zone) {
    return raise(thread, ValueError, "fromutc: dt.tzinfo is not self");
  }
  return &given.as<DateTime>();
}

// ---- tzinfo ----

Ref raise_abstract(Thread& thread, const char* method) {
  return raise(thread, NotImplementedError, "a tzinfo subclass must implement {}()", method);
}

// Goes to standard time first, and asks there about daylight saving. That is right for any zone
// whose standard offset never changes.
Ref convert_from_utc(Thread& thread, Value self, Value given) {
  const DateTime& reading = *KR_TRY(check_utc_reading(thread, self, given));
  const Offset offset = KR_TRY(utc_offset(thread, reading));
  if (!offset) {
    return raise(thread, ValueError, "fromutc: non-None utcoffset() result required");
  }
  const Offset assumed = KR_TRY(ask_offset(thread, self, "dst"_name, given));
  if (!assumed) {
    return raise(thread, ValueError, "fromutc: non-None dst() result required");
  }
  const int64_t moment = reading.moment() + *offset - *assumed;
  const Ref standard = KR_TRY(datetime_at(thread, type_of(given), moment, self));
  const Offset saving = KR_TRY(ask_offset(thread, self, "dst"_name, standard));
  if (!saving) {
    return raise(thread, ValueError, "fromutc: tz.dst() gave inconsistent results; cannot convert");
  }
  return *saving == 0 ? standard : datetime_at(thread, type_of(given), moment + *saving, self);
}

Ref reduce(Thread& thread, Value self) {
  const Ref method = KR_TRY(find_attribute(thread, self, "__getinitargs__"_name));
  const Ref arguments =
      KR_TRY(method.is_absent() ? make_tuple(thread, {}) : call(thread, method, {}));
  const Ref state = KR_TRY(call_method(thread, "__getstate__"_name, {self}));
  return make_tuple(thread, {type_of(self), arguments, state});
}

void define_abstract_zone(const ModuleBuilder& module) {
  const TypeBuilder type =
      module.type<Zone>("datetime.tzinfo", "The base class of time zones.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Zone>(thread, cls); });
  type.method("utcoffset(self, dt, /)", "Return how far local time is east of UTC.",
              [](Thread& thread) { return raise_abstract(thread, "utcoffset"); });
  type.method("dst(self, dt, /)", "Return the part of the offset that is daylight saving.",
              [](Thread& thread) { return raise_abstract(thread, "dst"); });
  type.method("tzname(self, dt, /)", "Return the name that the zone has at that time.",
              [](Thread& thread) { return raise_abstract(thread, "tzname"); });
  type.method("fromutc(self, dt, /)", "Return the local time for a datetime whose fields are UTC.",
              named<convert_from_utc>);
  type.special("__reduce__(self, /)", named<reduce>);
}

// ---- timezone ----

Ref allocate_fixed_zone(Thread& thread, const Delta& delta, Value name) {
  const int64_t offset = KR_TRY(check_offset(thread, delta));
  if (offset == 0 && name.is_absent() && utc) {
    return utc;
  }
  RefTo<FixedZone> self = KR_TRY(create<FixedZone>(thread));
  self->offset = offset;
  self->delta = delta;
  self->name = name;
  return self;
}

Ref construct(Thread& thread, Value /*cls*/, Value offset, Value name) {
  if (!is_native<Delta>(offset)) {
    return raise(thread, TypeError, "timezone() argument 1 must be datetime.timedelta, not {!t}",
                 offset);
  }
  if (!name.is_absent() && !name.is_str()) {
    return raise(thread, TypeError, "timezone() argument 2 must be str, not {!t}", name);
  }
  return allocate_fixed_zone(thread, offset.as<Delta>(), name);
}

Ref name_of(Thread& thread, FixedZone& self) {
  return self.name.is_absent() ? describe_offset(thread, self.offset) : self.name;
}

Ref represent(Thread& thread, FixedZone& self) {
  if (Value(self) == utc) {
    return make_str(thread, "datetime.timezone.utc");
  }
  return self.name.is_absent()
             ? format(thread, "datetime.timezone({!r})", self.delta)
             : format(thread, "datetime.timezone({!r}, {!r})", self.delta, self.name);
}

Ref compare_zones(Thread& /*thread*/, KrComparison comparison, Value left, Value right) {
  if ((comparison != KR_EQUAL && comparison != KR_NOT_EQUAL) || !is_exactly<FixedZone>(right)) {
    return NotImplemented;
  }
  return Value::from_bool(
      holds(comparison, left.as<FixedZone>().offset, right.as<FixedZone>().offset));
}

Status check_question(Thread& thread, Value given, const char* method) {
  if (!given.is_none() && !is_native<DateTime>(given)) {
    return raise(thread, TypeError, "{}(dt) argument must be a datetime instance or None, not {!t}",
                 method, given);
  }
  return Ok;
}

void define_answers(const TypeBuilder& type) {
  type.method("utcoffset(self, dt, /)", "Return the offset, which is always the same.",
              [](Thread& thread, FixedZone& self, Value given) -> Ref {
                KR_TRY(check_question(thread, given, "utcoffset"));
                return self.delta;
              });
  type.method("dst(self, dt, /)", "Return None.", [](Thread& thread, Value /*self*/, Value given) {
    return check_question(thread, given, "dst");
  });
  type.method("tzname(self, dt, /)", "Return the given name, or one such as 'UTC+01:00'.",
              [](Thread& thread, FixedZone& self, Value given) -> Ref {
                KR_TRY(check_question(thread, given, "tzname"));
                return name_of(thread, self);
              });
  type.method("fromutc(self, dt, /)", "Return the datetime plus the offset.",
              [](Thread& thread, FixedZone& self, Value given) -> Ref {
                const DateTime& reading = *KR_TRY(check_utc_reading(thread, self, given));
                return datetime_at(thread, type_of(given), reading.moment() + self.offset, self);
              });
}

void define_fixed_zone(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<FixedZone, Zone>(
      "datetime.timezone", "A time zone whose offset from UTC never changes.");
  type.constructor("__new__(cls, /, offset, name=...)", named<construct>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__str__(self, /)", named<name_of>);
  type.comparisons<compare_zones>();
  type.special("__hash__(self, /)", [](FixedZone& self) { return scramble(self.offset); });
  type.special("__getinitargs__(self, /)", [](Thread& thread, FixedZone& self) {
    return self.name.is_absent() ? make_tuple(thread, {self.delta})
                                 : make_tuple(thread, {self.delta, self.name});
  });
  define_answers(type);
  Thread& thread = module.thread();
  if (!is_raising(thread)) {
    const Ref zero = make_fixed_zone(thread, 0);
    type.attribute("utc", zero);
    module.attribute("UTC", zero);
    utc = is_raising(thread) ? utc : Value(zero);  // the type keeps it alive
    type.attribute("min", make_fixed_zone(thread, kMinute - kDay));
    type.attribute("max", make_fixed_zone(thread, kDay - kMinute));
  }
}

}  // namespace

Result<Value> check_zone(Thread& thread, Value zone) {
  if (!zone.is_absent_or_none() && !is_exactly<FixedZone>(zone) && !is_native<Zone>(zone)) {
    return raise(thread, TypeError,
                 "tzinfo argument must be None or of a tzinfo subclass, not type '{!t}'", zone);
  }
  return zone.or_else(None);
}

Ref make_fixed_zone(Thread& thread, int64_t offset, Value name) {
  const Ref delta = KR_TRY(make_delta(thread, offset));
  return allocate_fixed_zone(thread, delta.as<Delta>(), name);
}

Ref ask_delta(Thread& thread, Value zone, Value method, Value argument) {
  if (zone.is_none()) {
    return None;
  }
  if (is_exactly<FixedZone>(zone)) {
    return method == "dst"_name ? None : Value(zone.as<FixedZone>().delta);
  }
  Ref answer = KR_TRY(call_method(thread, method, {zone, argument}));
  if (is_native<Delta>(answer)) {
    KR_TRY(check_offset(thread, answer.as<Delta>()));
  } else if (!answer.is_none()) {
    return raise(thread, TypeError, "tzinfo.{}() must return None or timedelta, not '{!t}'", method,
                 answer);
  }
  return answer;
}

Result<Offset> ask_offset(Thread& thread, Value zone, Value method, Value argument) {
  const Ref answer = KR_TRY(ask_delta(thread, zone, method, argument));
  return answer.is_none() ? Offset() : static_cast<int64_t>(answer.as<Delta>().length());
}

Ref ask_name(Thread& thread, Value zone, Value argument) {
  if (zone.is_none()) {
    return None;
  }
  Ref answer = KR_TRY(call_method(thread, "tzname"_name, {zone, argument}));
  if (!answer.is_none() && !answer.is_str()) {
    return raise(thread, TypeError, "tzinfo.tzname() must return None or a string, not '{!t}'",
                 answer);
  }
  return answer;
}

void define_zones(const ModuleBuilder& module) {
  define_abstract_zone(module);
  define_fixed_zone(module);
}

}  // namespace krait::datetime
