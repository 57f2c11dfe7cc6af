// The module `_abc`: what `abc.ABCMeta` keeps for each class, and how it decides `issubclass`.
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

constexpr uint32_t kPatternFlags = KR_TYPE_SEQUENCE | KR_TYPE_MAPPING;

// Counts registrations. Any of them may turn a "no" into a "yes".
uint64_t registration_count = 0;

// Recent answers of `isinstance`, which spare a search of the sets below. A key is a version of
// the instance's class and a `stamp` of the abstract one. Neither number is ever used again.
struct Verdict {
  uint64_t stamp;
  uint64_t version;
  uint64_t given_at;  // `registration_count`
  bool is_instance;
};

Verdict verdicts[512];

// Three sets of weak references, so that being asked about a class does not keep it alive.
struct AbstractData : Object {
  Ref registered;
  Ref accepted;
  Ref refused;
  uint64_t refused_at = 0;                  // `registration_count`
  uint64_t stamp = ++world().last_version;  // replaced when the sets are cleared

  void traverse(Visitor& visit) { visit(registered, accepted, refused); }
};

RefTo<AbstractData> data_of(Thread& thread, Value cls) {
  Ref data = KR_TRY(get_attribute(thread, cls, "_abc_impl"_name));
  if (!is_native<AbstractData>(data)) {
    return raise(thread, TypeError, "_abc_impl is set to a wrong type");
  }
  return RefTo<AbstractData>(std::move(data));
}

Value weak_reference_type() {
  return *world().types[kWeakReferenceKind];
}

Result<bool> includes(Thread& thread, Value set, Value cls) {
  return class_of(cls).has(KR_TYPE_WEAKLY_REFERABLE) &&
         KR_TRY(contains(thread, set, KR_TRY(call(thread, weak_reference_type(), {cls}))));
}

Status add(Thread& thread, Value set, Value cls) {
  const Ref remove = KR_TRY(get_attribute(thread, set, "discard"_name));
  return set_add(thread, set, KR_TRY(call(thread, weak_reference_type(), {cls, remove})));
}

Status clear(Thread& thread, Value set) {
  return Status(static_cast<bool>(call_method(thread, "clear"_name, {set})));
}

Status add_if_abstract(Thread& thread, Value names, Value name, Value value) {
  const Ref mark = KR_TRY(find_attribute(thread, value.or_else(None), "__isabstractmethod__"_name));
  return KR_TRY(is_true(thread, mark.or_else(False))) ? list_append(thread, names, name) : Ok;
}

Ref find_abstract_methods(Thread& thread, Value cls) {
  const Ref names = KR_TRY(make_list(thread, {}));
  const Ref own = KR_TRY(get_attribute(thread, cls, "__dict__"_name));
  const Ref entries = KR_TRY(call(thread, builtin<Dict>(), {own}));
  size_t cursor = 0;
  for (Value name, value; dict_next(entries, &cursor, &name, &value);) {
    KR_TRY(add_if_abstract(thread, names, Ref(name), Ref(value)));
  }
  KR_TRY(for_each(
      thread, KR_TRY(get_attribute(thread, cls, "__bases__"_name)), [&](Value base) -> Status {
        const Ref inherited = KR_TRY(find_attribute(thread, base, "__abstractmethods__"_name));
        return for_each(thread, inherited.or_else(world().empty_tuple), [&](Value name) -> Status {
          const Ref value =
              KR_TRY(find_attribute(thread, cls, KR_TRY(attribute_name(thread, name))));
          return add_if_abstract(thread, names, name, value);
        });
      }));
  return call(thread, builtin_type(KR_KIND_FROZENSET), {names});
}

// Decides which kind of pattern the instances of a class and its subclasses match.
void set_pattern_flags(Type& root, uint32_t flags) {
  for (std::vector<Type*> pending{&root}; !pending.empty();) {
    Type& type = *pending.back();
    pending.pop_back();
    if (type.has(kHeapType) && (type.flags & kPatternFlags) != flags) {
      type.flags = (type.flags & ~kPatternFlags) | flags;
      std::ranges::copy(subclasses_of(type), std::back_inserter(pending));
    }
  }
}

// `collections.abc` marks Sequence and Mapping with CPython's bits for these.
Status read_pattern_flags(Thread& thread, Type& type) {
  const Value given = find_name(type.attributes, "__abc_tpflags__"_name);
  if (given.is_small_int()) {
    const uint32_t flags =
        ((given.small_int() & kPublicSequenceFlag) != 0 ? uint32_t{KR_TYPE_SEQUENCE} : 0) |
        ((given.small_int() & kPublicMappingFlag) != 0 ? uint32_t{KR_TYPE_MAPPING} : 0);
    if (flags == kPatternFlags) {
      return raise(thread, TypeError,
                   "__abc_tpflags__ cannot be both Py_TPFLAGS_SEQUENCE and Py_TPFLAGS_MAPPING");
    }
    set_pattern_flags(type, flags);
  }
  KR_TRY(store_in_type(thread, type, "__abc_tpflags__"_name, Absent));
  return Ok;
}

Status initialize(Thread& thread, Value cls) {
  KR_TRY(set_attribute(thread, cls, "__abstractmethods__"_name,
                       KR_TRY(find_abstract_methods(thread, cls))));
  const RefTo<AbstractData> data = KR_TRY(allocate<AbstractData>(thread));
  for (Ref* set : {&data->registered, &data->accepted, &data->refused}) {
    *set = KR_TRY(make_set(thread));
  }
  KR_TRY(set_attribute(thread, cls, "_abc_impl"_name, data));
  return cls.is_type() ? read_pattern_flags(thread, cls.as<Type>()) : Ok;
}

Ref register_subclass(Thread& thread, Value cls, Value subclass) {
  if (!subclass.is_type()) {
    return raise(thread, TypeError, "Can only register classes");
  }
  if (KR_TRY(is_subclass(thread, subclass, cls))) {
    return subclass;
  }
  if (KR_TRY(is_subclass(thread, cls, subclass))) {
    return raise(thread, RuntimeError, "Refusing to create an inheritance cycle");
  }
  KR_TRY(add(thread, KR_TRY(data_of(thread, cls))->registered, subclass));
  ++registration_count;
  if (cls.is_type() && cls.as<Type>().has(kPatternFlags)) {
    set_pattern_flags(subclass.as<Type>(), cls.as<Type>().flags & kPatternFlags);
  }
  return subclass;
}

Result<bool> decide(Thread& thread, Value cls, AbstractData& data, Value subclass) {
  const Ref verdict = KR_TRY(call_method(thread, "__subclasshook__"_name, {cls, subclass}));
  if (verdict != NotImplemented) {
    if (!verdict.is_bool()) {
      return raise(thread, AssertionError,
                   "__subclasshook__ must return either False, True, or NotImplemented");
    }
    return verdict == True;
  }
  if (is_subtype(subclass, cls) || KR_TRY(includes(thread, data.registered, subclass))) {
    return true;
  }
  const Ref references = KR_TRY(to_tuple(thread, data.registered));
  for (const Value reference : tuple_items(references)) {
    const Ref registered = KR_TRY(call(thread, reference, {}));
    if (!registered.is_none() && KR_TRY(is_subclass(thread, subclass, registered))) {
      return true;
    }
  }
  const Ref derived = KR_TRY(call_method(thread, "__subclasses__"_name, {cls}));
  if (!derived.is_list()) {
    return raise(thread, TypeError, "__subclasses__() must return a list");
  }
  return is_subclass(thread, subclass, KR_TRY(to_tuple(thread, derived)));
}

Result<bool> check_subclass(Thread& thread, Value cls, Value subclass) {
  if (!subclass.is_type()) {
    return raise(thread, TypeError, "issubclass() arg 1 must be a class");
  }
  const RefTo<AbstractData> data = KR_TRY(data_of(thread, cls));
  if (KR_TRY(includes(thread, data->accepted, subclass))) {
    return true;
  }
  if (std::exchange(data->refused_at, registration_count) != registration_count) {
    KR_TRY(clear(thread, data->refused));
  } else if (KR_TRY(includes(thread, data->refused, subclass))) {
    return false;
  }
  const bool answer = KR_TRY(decide(thread, cls, *data, subclass));
  KR_TRY(add(thread, answer ? data->accepted : data->refused, subclass));
  return answer;
}

// Whether the sets say that `type` is a subclass; nothing if they do not know.
Result<std::optional<bool>> recall(Thread& thread, AbstractData& data, Type& type) {
  Verdict& verdict = verdicts[(data.stamp * 31 + type.version) % std::size(verdicts)];
  if (verdict.stamp != data.stamp || verdict.version != type.version ||
      verdict.given_at != registration_count) {
    const bool is_accepted = KR_TRY(includes(thread, data.accepted, type));
    if (!is_accepted &&
        (data.refused_at != registration_count || !KR_TRY(includes(thread, data.refused, type)))) {
      return std::optional<bool>();
    }
    verdict = {data.stamp, watched_version(type), registration_count, is_accepted};
  }
  return std::optional(verdict.is_instance);
}

// An object may claim another class than its type, and either will do.
Ref check_instance(Thread& thread, Value cls, Value instance) {
  const RefTo<AbstractData> data = KR_TRY(data_of(thread, cls));
  const Ref actual = type_of(instance);
  const Ref claimed = actual.as<Type>().has(kPlainClass)
                          ? actual
                          : KR_TRY(get_attribute(thread, instance, "__class__"_name));
  if (claimed == actual) {
    if (const std::optional<bool> known = KR_TRY(recall(thread, *data, actual.as<Type>()))) {
      return Value::from_bool(*known);
    }
  } else if (KR_TRY(includes(thread, data->accepted, claimed))) {
    return True;
  }
  Ref answer = KR_TRY(call_method(thread, "__subclasscheck__"_name, {cls, claimed}));
  if (claimed == actual || KR_TRY(is_true(thread, answer))) {
    return answer;
  }
  return call_method(thread, "__subclasscheck__"_name, {cls, actual});
}

Ref dump(Thread& thread, Value cls) {
  const RefTo<AbstractData> data = KR_TRY(data_of(thread, cls));
  RefVector parts;
  for (const Ref& set : {data->registered, data->accepted, data->refused}) {
    parts.push_back(KR_TRY(call_method(thread, "copy"_name, {set})));
  }
  parts.push_back(KR_TRY(make_unsigned(thread, data->refused_at)));
  return make_tuple(thread, parts);
}

KR_BUILTIN_MODULE(_abc, module) {
  module.function("get_cache_token()", "Return a number that changes with each registration.",
                  [] { return registration_count; });
  module.function("_abc_init(self, /)", "Prepare a new abstract class.", named<initialize>);
  module.function("_abc_register(self, subclass, /)", "Declare a virtual subclass.",
                  named<register_subclass>);
  module.function("_abc_instancecheck(self, instance, /)", "Decide isinstance.",
                  named<check_instance>);
  module.function("_abc_subclasscheck(self, subclass, /)", "Decide issubclass.",
                  named<check_subclass>);
  module.function("_get_dump(self, /)",
                  "Return the registry, both caches, and the age of the second.", named<dump>);
  module.function("_reset_registry(self, /)", "Forget the virtual subclasses.",
                  [](Thread& thread, Value cls) -> Status {
                    return clear(thread, KR_TRY(data_of(thread, cls))->registered);
                  });
  module.function("_reset_caches(self, /)", "Forget the answers given so far.",
                  [](Thread& thread, Value cls) -> Status {
                    const RefTo<AbstractData> data = KR_TRY(data_of(thread, cls));
                    data->stamp = ++world().last_version;
                    KR_TRY(clear(thread, data->accepted));
                    return clear(thread, data->refused);
                  });
}

}  // namespace

KR_AT_BOOT(thread) {
  define_type<AbstractData>(thread, "_abc._abc_data", "What an abstract class remembers.");
}

}  // namespace krait
