// set and frozenset: collections of distinct, hashable items.
#include "containers/set.h"

#include "containers/common.h"
#include "containers/list.h"

namespace krait {
namespace {

using Operation = Ref (*)(Thread&, Value, Value);
using Update = Status (*)(Thread&, Value, Value);

// Independent of the order of the elements. The values are CPython's.
int64_t hash_of_elements(const SetTable& set) {
  uint64_t state = 0;
  for (size_t i = 0; i <= set.mask; ++i) {
    if (set.entries[i].key) {
      // Spreads the bits, so that nearby hashes do not cancel out.
      const auto hash = static_cast<uint64_t>(set.entries[i].hash);
      state ^= (hash ^ 89869747U ^ (hash << 16)) * 3644798167U;
    }
  }
  state ^= (set.size + 1) * 1927868237U;
  state ^= (state >> 11) ^ (state >> 25);
  const auto hash = static_cast<int64_t>(state * 69069U + 907133923U);
  return hash == -1 ? 590923713 : hash;
}

// A set may be looked for as if it were a frozenset.
KR_ALWAYS_INLINE Result<int64_t> hash_for_search(Thread& thread, Value key) {
  const Result<int64_t> hash = hash_element(thread, key);
  if (!hash.ok() && key.is<Set>() && catch_exception(thread, TypeError)) {
    return hash_of_elements(key.as<Set>());
  }
  return hash;
}

Result<bool> has_key(Thread& thread, SetTable& self, Value key) {
  return has_element(thread, self, key, KR_TRY(hash_for_search(thread, key)));
}

Result<bool> discard(Thread& thread, SetTable& self, Value key) {
  return discard_element(thread, self, key, KR_TRY(hash_for_search(thread, key)));
}

Ref compare_sets(Thread& thread, KrComparison comparison, Value self, Value other) {
  if (!is_any_set(other)) {
    return NotImplemented;
  }
  const bool negate = comparison == KR_NOT_EQUAL;
  if (!holds(negate ? KR_EQUAL : comparison, self.as<SetTable>().size, other.as<SetTable>().size)) {
    return Value::from_bool(negate);
  }
  KR_TRY(check_stack(thread, " in comparison"));
  if (comparison == KR_GREATER || comparison == KR_GREATER_EQUAL) {
    std::swap(self, other);
  }
  return Value::from_bool(KR_TRY(is_subset(thread, self, other)) != negate);
}

template <Operation kOperation>
Ref apply_operator(Thread& thread, Value left, Value right) {
  return is_any_set(left) && is_any_set(right) ? kOperation(thread, left, right)
                                               : Ref(NotImplemented);
}

template <Update kUpdate>
Ref apply_in_place(Thread& thread, Value self, Value other) {
  if (!is_any_set(other)) {
    return NotImplemented;
  }
  KR_TRY(kUpdate(thread, self, other));
  return self;
}

template <Update kUpdate>
Status update_by_each(Thread& thread, Value self, Arguments others) {
  for (const Value other : others) {
    KR_TRY(kUpdate(thread, self, other));
  }
  return Ok;
}

// The first operand makes a new set, and the others change it.
template <Operation kOperation, Update kUpdate>
Ref combine_with_each(Thread& thread, Value self, Arguments others) {
  if (others.empty()) {
    return copy_set(thread, self);
  }
  Ref result = KR_TRY(kOperation(thread, self, others[0]));
  KR_TRY(update_by_each<kUpdate>(thread, result, others.without_first()));
  return result;
}

Ref represent(Thread& thread, Value self) {
  if (self.as<SetTable>().size == 0) {
    return format(thread, "{!t}()", self);
  }
  return guarded_repr(thread, self, std::string(type_name(class_of(self))) + "(...)", [&]() -> Ref {
    ReprWriter writer(thread);
    const Ref elements = KR_TRY(to_tuple(thread, self));
    for (const Value element : tuple_items(elements)) {
      KR_TRY(writer.item(element));
    }
    Ref text = KR_TRY(writer.enclose("{"_name, "}"_name));
    return self.is_exact<Set>() ? text : format(thread, "{!t}({})", self, text);
  });
}

Ref reduce(Thread& thread, Value self) {
  const Ref elements = KR_TRY(list_from(thread, self));
  const Ref state = KR_TRY(call_method(thread, "__getstate__"_name, {self}));
  return make_reduction(thread, class_of(self), {elements}, state);
}

Ref construct_frozen(Thread& thread, Value cls, Arguments arguments) {
  KR_TRY(refuse_keywords(thread, builtin<FrozenSet>(), cls, arguments));
  KR_TRY(check_argument_count(thread, type_name(cls), arguments.size(), 0, 1));
  if (cls == builtin<FrozenSet>() && !arguments.empty() && arguments[0].is_exact<FrozenSet>()) {
    return arguments[0];
  }
  Ref set = KR_TRY(allocate_as<FrozenSet>(thread, cls));
  KR_TRY(update_by_each<set_update>(thread, set, arguments));
  return set;
}

Status initialize(Thread& thread, Set& self, Arguments arguments) {
  if (has_keywords(arguments)) {
    return raise(thread, TypeError, "set() takes no keyword arguments");
  }
  KR_TRY(check_argument_count(thread, type_name(class_of(self)), arguments.size(), 0, 1));
  self.clear_references();
  return update_by_each<set_update>(thread, self, arguments);
}

void define_shared_methods(const TypeBuilder& type) {
  publish(type);
  make_generic(type);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__len__(self, /)", [](SetTable& self) { return self.size; });
  type.method("__contains__(self, object, /)", "Return whether it is a member.", named<has_key>);
  type.special("__iter__(self, /)", named<make_set_iterator>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__sizeof__(self, /)", [](SetTable& self) {
    const size_t outside = self.entries == self.small ? 0 : self.mask + 1;
    return class_of(self).instance_size + outside * sizeof(SetEntry);
  });
  type.comparisons<compare_sets>();
  type.binary_operator<apply_operator<set_union>>("__or__(self, value, /)",
                                                  "__ror__(self, value, /)");
  type.binary_operator<apply_operator<set_intersection>>("__and__(self, value, /)",
                                                         "__rand__(self, value, /)");
  type.binary_operator<apply_operator<set_difference>>("__sub__(self, value, /)",
                                                       "__rsub__(self, value, /)");
  type.binary_operator<apply_operator<set_symmetric_difference>>("__xor__(self, value, /)",
                                                                 "__rxor__(self, value, /)");

  type.method("copy(self, /)", "Return a set of the same elements.",
              [](Thread& thread, Value self) {
                return self.is_exact<FrozenSet>() ? Ref(self) : copy_set(thread, self);
              });
  type.method("union(self, /, *others)", "Return the elements that are here or in any other.",
              named<combine_with_each<set_union, set_update>>);
  type.method("intersection(self, /, *others)", "Return the elements that all the others have too.",
              named<combine_with_each<set_intersection, keep_only>>);
  type.method("difference(self, /, *others)", "Return the elements that none of the others has.",
              named<combine_with_each<set_difference, discard_all>>);
  type.method("symmetric_difference(self, other, /)",
              "Return the elements that are here or in other, but not in both.",
              named<set_symmetric_difference>);
  type.method("issubset(self, other, /)", "Return whether other has every element of this set.",
              named<is_subset>);
  type.method("issuperset(self, other, /)", "Return whether this set has every item of other.",
              named<is_superset>);
  type.method("isdisjoint(self, other, /)", "Return whether no item of other is in this set.",
              named<are_disjoint>);
}

void define_mutating_methods(const TypeBuilder& type) {
  type.special("__ior__(self, value, /)", named<apply_in_place<set_update>>);
  type.special("__iand__(self, value, /)", named<apply_in_place<keep_only>>);
  type.special("__isub__(self, value, /)", named<apply_in_place<discard_all>>);
  type.special("__ixor__(self, value, /)", named<apply_in_place<toggle_all>>);

  type.method("add(self, object, /)", "Add object, unless it is here already.", named<set_add>);
  type.method(
      "discard(self, object, /)", "Remove object, if it is here.",
      [](Thread& thread, Set& self, Value key) { return Status(discard(thread, self, key).ok()); });
  type.method("remove(self, object, /)", "Remove object, or raise KeyError.",
              [](Thread& thread, Set& self, Value key) -> Status {
                return KR_TRY(discard(thread, self, key)) ? Ok : raise_with(thread, KeyError, key);
              });
  type.method("pop(self, /)", "Remove some element and return it.", [](Thread& thread, Set& self) {
    return self.size == 0 ? raise(thread, KeyError, "pop from an empty set") : pop_element(self);
  });
  type.method("clear(self, /)", "Remove every element.",
              [](Set& self) { self.clear_references(); });
  type.method("update(self, /, *others)", "Add the items of all the others.",
              named<update_by_each<set_update>>);
  type.method("intersection_update(self, /, *others)", "Keep only what all the others have too.",
              named<update_by_each<keep_only>>);
  type.method("difference_update(self, /, *others)", "Remove the items of all the others.",
              named<update_by_each<discard_all>>);
  type.method("symmetric_difference_update(self, other, /)",
              "Remove the items of other that are here, and add the rest.", named<toggle_all>);
}

Result<int64_t> hash_method(Thread& /*thread*/, Value self) {
  FrozenSet& set = self.as<FrozenSet>();
  if (set.hash == -1) {
    set.hash = hash_of_elements(set);
  }
  return set.hash;
}

}  // namespace

KR_AT_BOOT(thread) {
  constexpr uint32_t kTraits =
      KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE | KR_TYPE_MATCHES_SELF;

  const TypeBuilder set = define_type<Set>(
      thread, "set", "set(iterable=(), /): a mutable collection of distinct items.", kTraits);
  define_shared_methods(set);
  define_mutating_methods(set);
  set.constructor("__new__(cls, /, *args, **kwargs)", [](Thread& thread, Value cls, Arguments) {
    return allocate_as<Set>(thread, cls);
  });
  set.special("__init__(self, /, *args, **kwargs)", named<initialize>);
  set.attribute("__hash__", None);

  const TypeBuilder frozen = define_type<FrozenSet>(
      thread, "frozenset", "frozenset(iterable=(), /): an immutable collection of distinct items.",
      kTraits);
  define_shared_methods(frozen);
  frozen.constructor("__new__(cls, /, *args, **kwargs)", named<construct_frozen>);
  define_hash<hash_method>(frozen);
}

}  // namespace krait
