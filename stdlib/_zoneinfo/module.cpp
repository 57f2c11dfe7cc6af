// The module `_zoneinfo`. The library finds a zone's file and unpacks it, as it does for CPython.
#include <array>

#include "../_datetime/objects.h"
#include "../support/imported_type.h"
#include "offsets.h"

namespace krait::zones {
namespace {

using datetime::DateTime;
using datetime::small;

constexpr size_t kRecentZones = 8;
// A file may hold any number, and sums of them must not overflow.
constexpr int64_t kFarthestMoment = int64_t{1} << 62;

enum Answer : uint8_t { kOffset, kSaving, kName };

struct ZoneInfo : datetime::Zone {
  Offsets offsets;
  std::vector<std::array<Ref, 3>> answers;  // for each setting
  Ref key = None;
  Ref file_text;  // the repr of the file that it was read from; null if it was found by its key
  bool is_cached = false;

  void traverse(Visitor& visit) { visit(key); }
  void clear_cycles() { key = None; }
};

// Those of `ZoneInfo` itself. A subclass has the first alone, as an attribute.
Value living_zones;  // a WeakValueDictionary
Value recent_zones;  // a dict, oldest first, which keeps them alive

Ref call_library(Thread& thread, const char* module, Value function, Arguments arguments) {
  const Ref owner = KR_TRY(import_module(thread, module));
  return call(thread, KR_TRY(get_attribute(thread, owner, function)), arguments);
}

Ref make_cache(Thread& thread) {
  return call_library(thread, "weakref", "WeakValueDictionary"_name, {});
}

Ref cache_of(Thread& thread, Value cls) {
  return cls == native_type<ZoneInfo> ? Ref(living_zones)
                                      : get_attribute(thread, cls, "_weak_cache"_name);
}

// ---- Loading ----

Result<std::vector<int64_t>> to_numbers(Thread& thread, Value iterable) {
  std::vector<int64_t> numbers;
  KR_TRY(for_each(thread, iterable, [&](Value item) -> Status {
    numbers.push_back(
        std::clamp(KR_TRY(to_int64(thread, item)), -kFarthestMoment, kFarthestMoment));
    return Ok;
  }));
  return numbers;
}

Result<std::optional<Rule>> to_rule(Thread& thread, Value text) {
  if (!text.is_bytes() || bytes_data(text).empty()) {
    return std::optional<Rule>();
  }
  const std::optional<Rule> rule = Rule::parse(bytes_data(text));
  if (!rule) {
    return raise(thread, ValueError, "{!r} is not a valid TZ string", text);
  }
  return rule;
}

Status read_offsets(Thread& thread, Offsets& offsets, Value file) {
  const Ref data = KR_TRY(call_library(thread, "zoneinfo._common", "load_data"_name, {file}));
  if (!data.is_tuple() || tuple_items(data).size() != 6) {
    return raise(thread, ValueError, "Invalid data result type: {!r}", data);
  }
  const Items columns = tuple_items(data);
  const auto choices = KR_TRY(to_numbers(thread, columns[0]));
  const auto moments = KR_TRY(to_numbers(thread, columns[1]));
  const auto seconds = KR_TRY(to_numbers(thread, columns[2]));
  const auto daylight_flags = KR_TRY(to_numbers(thread, columns[3]));
  const Ref names = KR_TRY(to_tuple(thread, columns[4]));
  std::optional<Rule> rule = KR_TRY(to_rule(thread, columns[5]));

  // `at` throws for columns of unequal length.
  std::vector<Setting> settings;
  for (const Value name : tuple_items(names)) {
    const size_t index = settings.size();
    const Ref text = KR_TRY(str_of(thread, name));
    settings.push_back({static_cast<int32_t>(seconds.at(index)), 0, daylight_flags.at(index) != 0,
                        std::string(KR_TRY(str_text(thread, text)))});
  }
  std::vector<Change> changes;
  for (const size_t choice : choices) {
    if (choice >= settings.size()) {
      return raise(thread, ValueError, "Invalid transition index found while reading: {}", choice);
    }
    changes.push_back({moments.at(changes.size()), choice});
  }
  if (settings.empty() && !rule) {
    return raise(thread, ValueError, "No time zone information found.");
  }
  offsets.load(std::move(settings), std::move(changes), std::move(rule));
  return Ok;
}

RefTo<ZoneInfo> read_zone(Thread& thread, Value cls, Value file, Value key) {
  // The object comes last, since the collector would show it to Python code before it is whole.
  Offsets offsets;
  KR_TRY(read_offsets(thread, offsets, file));
  std::vector<std::array<Ref, 3>> answers;
  const auto delta = [&](int64_t seconds) {
    return call(thread, native_type<datetime::Delta>, {small(0), small(seconds)});
  };
  for (const Setting& setting : offsets.settings()) {
    Ref offset = KR_TRY(delta(setting.offset));
    Ref saving = KR_TRY(delta(setting.saving));
    Ref name = KR_TRY(make_str(thread, setting.name));
    answers.push_back({std::move(offset), std::move(saving), std::move(name)});
  }
  RefTo<ZoneInfo> self = KR_TRY(create<ZoneInfo>(thread, cls));
  self->offsets = std::move(offsets);
  self->answers = std::move(answers);
  self->key = key;
  return self;
}

RefTo<ZoneInfo> find_zone(Thread& thread, Value cls, Value key) {
  const Ref path = KR_TRY(call_library(thread, "zoneinfo._tzpath", "find_tzfile"_name, {key}));
  const Ref file =
      KR_TRY(path.is_none() ? call_library(thread, "zoneinfo._common", "load_tzdata"_name, {key})
                            : call_library(thread, "io", "open"_name, {path, "rb"_name}));
  RefTo<ZoneInfo> zone = read_zone(thread, cls, file, key);
  Ref failure = take_exception(thread);
  KR_TRY(call_method(thread, "close"_name, {file}));
  restore_exception(thread, std::move(failure));
  return zone;
}

Ref from_file(Thread& thread, Value cls, Value file, Value key) {
  Ref text = KR_TRY(repr_of(thread, file));
  RefTo<ZoneInfo> zone = KR_TRY(read_zone(thread, cls, file, key.or_else(None)));
  zone->file_text = std::move(text);
  return zone;
}

// ---- The caches ----

Status note_as_recent(Thread& thread, Value key, Value zone) {
  KR_TRY(dict_set(thread, recent_zones, key, zone));
  Value oldest;
  Value unused;
  size_t cursor = 0;
  if (dict_size(recent_zones) > kRecentZones &&
      dict_next(recent_zones, &cursor, &oldest, &unused)) {
    KR_TRY(dict_pop(thread, recent_zones, Ref(oldest)));
  }
  return Ok;
}

Ref find_living_zone(Thread& thread, Value cls, Value key) {
  const Ref cache = KR_TRY(cache_of(thread, cls));
  Ref zone = KR_TRY(call_method(thread, "get"_name, {cache, key, None}));
  if (zone.is_none()) {
    const RefTo<ZoneInfo> loaded = KR_TRY(find_zone(thread, cls, key));
    loaded->is_cached = true;
    zone = KR_TRY(call_method(thread, "setdefault"_name, {cache, key, loaded}));
  }
  if (!has_type(zone, cls)) {
    return raise(thread, RuntimeError, "Unexpected instance of {!t} in {} weak cache for key {!r}",
                 zone, type_name(cls), key);
  }
  return zone;
}

Ref construct(Thread& thread, Value cls, Value key) {
  if (cls != native_type<ZoneInfo>) {
    return find_living_zone(thread, cls, key);
  }
  Ref zone = KR_TRY(dict_pop(thread, recent_zones, key));
  if (zone.is_absent()) {
    zone = KR_TRY(find_living_zone(thread, cls, key));
  }
  KR_TRY(note_as_recent(thread, key, zone));
  return zone;
}

Status clear_cache(Thread& thread, Value cls, Value keys) {
  const Ref living = KR_TRY(cache_of(thread, cls));
  const Ref recent = cls == native_type<ZoneInfo> ? Ref(recent_zones) : KR_TRY(make_dict(thread));
  if (keys.is_absent_or_none()) {
    KR_TRY(call_method(thread, "clear"_name, {living}));
    KR_TRY(call_method(thread, "clear"_name, {recent}));
    return Ok;
  }
  return for_each(thread, keys, [&](Value key) -> Status {
    KR_TRY(dict_pop(thread, recent, key));
    KR_TRY(call_method(thread, "pop"_name, {living, key, None}));
    return Ok;
  });
}

// ---- Questions ----

int64_t seconds_of(const DateTime& reading) {
  return (reading.moment() - reading.time.microsecond - datetime::kEpoch) / datetime::kSecond;
}

// For what only acts as a datetime, such as pandas' missing value.
Result<int64_t> read_field(Thread& thread, Value reading, Value name) {
  return KR_TRY(to_c_int(thread, KR_TRY(get_attribute(thread, reading, name))));
}

Result<size_t> setting_for_lookalike(Thread& thread, const Offsets& offsets, Value reading) {
  const Ref day = KR_TRY(call_method(thread, "toordinal"_name, {reading}));
  const int64_t ordinal =
      std::clamp<int64_t>(KR_TRY(to_int64(thread, day)), 1, datetime::kMaxOrdinal);
  int64_t time = (ordinal - datetime::kEpochOrdinal) * datetime::kSecondsPerDay;
  time += 3600 * KR_TRY(read_field(thread, reading, "hour"_name));
  time += 60 * KR_TRY(read_field(thread, reading, "minute"_name));
  time += KR_TRY(read_field(thread, reading, "second"_name));
  const bool fold = KR_TRY(read_field(thread, reading, "fold"_name)) != 0;
  return offsets.at_local(time, static_cast<int>(datetime::fields_of(ordinal).year), fold);
}

template <Answer kAnswer>
Ref answer(Thread& thread, ZoneInfo& self, Value given) {
  std::optional<size_t> setting = self.offsets.only_setting();
  if (is_native<DateTime>(given)) {
    const auto& reading = given.as<DateTime>();
    setting = self.offsets.at_local(seconds_of(reading), reading.date.year, reading.time.fold != 0);
  } else if (!given.is_none()) {
    setting = KR_TRY(setting_for_lookalike(thread, self.offsets, given));
  }
  return setting ? self.answers[*setting][kAnswer] : Ref(None);
}

Ref from_utc(Thread& thread, ZoneInfo& self, Value given) {
  if (!is_native<DateTime>(given)) {
    return raise(thread, TypeError, "fromutc: argument must be a datetime");
  }
  const auto& reading = given.as<DateTime>();
  if (reading.zone != Value(self)) {
    return raise(thread, ValueError, "fromutc: dt.tzinfo is not self");
  }
  const auto [setting, is_repeated] = self.offsets.at_utc(seconds_of(reading), reading.date.year);
  Ref local = KR_TRY(binary_operation(thread, KR_ADD, given, self.answers[setting][kOffset]));
  if (!is_repeated) {
    return local;
  }
  const Value arguments[] = {local, small(1)};
  const Ref keywords = KR_TRY(make_tuple(thread, {"fold"_name}));
  return call_method(thread, "replace"_name, Arguments(arguments, 1, keywords));
}

// ---- Names and pickles ----

Ref represent(Thread& thread, ZoneInfo& self) {
  const char* name = type_name(type_of(self));
  const Ref key = self.key;
  return key.is_none() && self.file_text ? format(thread, "{}.from_file({})", name, self.file_text)
                                         : format(thread, "{}(key={!r})", name, key);
}

Ref reduce(Thread& thread, ZoneInfo& self) {
  if (self.file_text) {
    const Ref pickle = KR_TRY(import_module(thread, "pickle"));
    return raise(thread, KR_TRY(get_attribute(thread, pickle, "PicklingError"_name)),
                 "Cannot pickle a ZoneInfo file from a file stream.");
  }
  const Ref restore = KR_TRY(get_attribute(thread, type_of(self), "_unpickle"_name));
  return make_tuple(thread,
                    {restore, KR_TRY(make_tuple(thread, {self.key, small(self.is_cached)}))});
}

Status import_types(Thread& thread) {
  KR_TRY(import_native_type<datetime::Zone>(thread, "_datetime", "datetime.tzinfo"));
  KR_TRY(import_native_type<datetime::Delta>(thread, "_datetime", "datetime.timedelta"));
  KR_TRY(import_native_type<DateTime>(thread, "_datetime", "datetime.datetime"));
  living_zones = KR_TRY(make_cache(thread)).leak();
  recent_zones = KR_TRY(make_dict(thread)).leak();
  return Ok;
}

void define_zone(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<ZoneInfo, datetime::Zone>(
      "zoneinfo.ZoneInfo", "A time zone of the IANA database.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, key)", named<construct>);
  type.class_method("no_cache(cls, /, key)", "Return a new zone, which no cache knows.",
                    named<find_zone>);
  type.class_method("from_file(cls, file_obj, /, key=None)",
                    "Return the zone that a TZif file holds.", named<from_file>);
  type.class_method("clear_cache(cls, /, *, only_keys=None)", "Forget all zones, or some.",
                    named<clear_cache>);
  type.class_method("_unpickle(cls, key, from_cache, /)", nullptr,
                    [](Thread& thread, Value cls, Value key, bool is_cached) -> Ref {
                      return is_cached ? call(thread, cls, {key}) : find_zone(thread, cls, key);
                    });
  type.class_method("__init_subclass__(cls, /, *args, **kwargs)", nullptr,
                    [](Thread& thread, Value cls) -> Status {
                      return set_attribute(thread, cls, "_weak_cache"_name,
                                           KR_TRY(make_cache(thread)));
                    });
  type.method("utcoffset(self, dt, /)", "Return how far local time is east of UTC.",
              named<answer<kOffset>>);
  type.method("dst(self, dt, /)", "Return the part of the offset that is daylight saving.",
              named<answer<kSaving>>);
  type.method("tzname(self, dt, /)", "Return the name that the zone has at that time.",
              named<answer<kName>>);
  type.method("fromutc(self, dt, /)", "Return the local time for a datetime whose fields are UTC.",
              named<from_utc>);
  type.property("key", "The name that it was found by, or None.",
                [](ZoneInfo& self) { return self.key; });
  type.special("__repr__(self, /)", named<represent>);
  type.special("__str__(self, /)", [](Thread& thread, ZoneInfo& self) {
    return self.key.is_none() ? represent(thread, self) : str_of(thread, Ref(self.key));
  });
  type.special("__reduce__(self, /)", named<reduce>);
}

}  // namespace
}  // namespace krait::zones

KRAIT_MODULE(_zoneinfo, module) {
  if (krait::zones::import_types(module.thread()).ok()) {
    krait::zones::define_zone(module);
  }
}
