// The iterators that gather neighbouring items: batched, pairwise and groupby.
#include <algorithm>

#include "common.h"

namespace krait::itertools {
namespace {

struct Batched : Object {
  Ref iterator;  // null after the end or an error
  size_t size = 0;
  bool is_strict = false;

  void traverse(Visitor& visit) { visit(iterator); }
};

Ref make_batched(Thread& thread, Value cls, Value iterable, int64_t size,
                 std::optional<bool> is_strict) {
  if (size < 1) {
    return raise(thread, ValueError, "n must be at least one");
  }
  RefTo<Batched> self = KR_TRY(create<Batched>(thread, cls));
  self->iterator = KR_TRY(get_iterator(thread, iterable));
  self->size = size;
  self->is_strict = is_strict.value_or(false);
  return self;
}

Ref take_batch(Thread& thread, const Batched& self, Value iterator) {
  constexpr size_t kMostReserved = 256;
  RefVector batch;
  batch.reserve(std::min(self.size, kMostReserved));
  while (batch.size() < self.size) {
    Ref item = KR_TRY(next_item(thread, iterator));
    if (item.is_absent()) {
      break;
    }
    batch.push_back(std::move(item));
    KR_TRY(poll_interrupts(thread));
  }
  if (batch.empty()) {
    return Absent;
  }
  if (self.is_strict && batch.size() < self.size) {
    return raise(thread, ValueError, "batched(): incomplete batch");
  }
  return make_tuple(thread, batch);
}

Ref next_batch(Thread& thread, Batched& self) {
  const Ref iterator = self.iterator;
  Ref batch = iterator ? take_batch(thread, self, iterator) : Ref(Absent);
  if (!is_item(batch)) {
    self.iterator.reset();
  }
  return batch;
}

struct Pairwise : Object {
  Ref iterator;  // null after the end or an error
  Ref previous;

  void traverse(Visitor& visit) { visit(iterator, previous); }
};

Ref make_pairwise(Thread& thread, Value cls, Arguments arguments) {
  RefTo<Pairwise> self = KR_TRY(create_checked<Pairwise>(thread, cls, arguments, 1, 1));
  self->iterator = KR_TRY(get_iterator(thread, arguments[0]));
  return self;
}

// Takes an item, which becomes the previous one.
Ref advance(Thread& thread, Pairwise& self) {
  const Ref iterator = self.iterator;
  Ref item = iterator ? next_item(thread, iterator) : Ref(Absent);
  if (!is_item(item)) {
    self.iterator.reset();
  }
  self.previous = is_item(item) ? item : Ref();
  return item;
}

Ref next_pair(Thread& thread, Pairwise& self) {
  const Ref first = self.previous ? self.previous : KR_TRY(advance(thread, self));
  const Ref second = KR_TRY(advance(thread, self));
  return first.is_absent() || second.is_absent() ? Ref(Absent)
                                                 : make_tuple(thread, {first, second});
}

struct GroupBy : Object {
  Ref iterator;
  Ref key_function;
  Ref item;  // read ahead, and not yet given; null if there is none
  Ref item_key;
  Ref group_key;
  uint64_t group_number = 0;  // only the latest group may give items

  void traverse(Visitor& visit) { visit(iterator, key_function, item, item_key, group_key); }
};

struct Group : Object {
  RefTo<GroupBy> parent;
  Ref key;
  uint64_t number = 0;

  void traverse(Visitor& visit) { visit(parent, key); }
};

Ref make_group_by(Thread& thread, Value cls, Value iterable, Value key_function) {
  const Ref iterator = KR_TRY(get_iterator(thread, iterable));
  RefTo<GroupBy> self = KR_TRY(create<GroupBy>(thread, cls));
  self->iterator = iterator;
  self->key_function = key_function.or_else(None);
  return self;
}

// False at the end.
Result<bool> read_ahead(Thread& thread, GroupBy& self) {
  Ref item = KR_TRY(next_item(thread, self.iterator));
  if (item.is_absent()) {
    return false;
  }
  Ref key = self.key_function.is_none() ? item : KR_TRY(call(thread, self.key_function, {item}));
  std::swap(self.item, item);
  std::swap(self.item_key, key);
  return true;
}

Ref make_group(Thread& thread, GroupBy& parent, Value key) {
  RefTo<Group> group = KR_TRY(create<Group>(thread));
  group->parent = parent;
  group->key = key;
  group->number = ++parent.group_number;
  return group;
}

Ref next_group(Thread& thread, GroupBy& self) {
  ++self.group_number;
  while (true) {
    const Ref key = self.item_key;
    const Ref group_key = self.group_key;
    if (key && (!group_key || !KR_TRY(equals(thread, group_key, key)))) {
      self.group_key = key;
      const Ref group = KR_TRY(make_group(thread, self, key));
      return make_tuple(thread, {key, group});
    }
    if (!KR_TRY(read_ahead(thread, self))) {
      return Absent;
    }
    KR_TRY(poll_interrupts(thread));
  }
}

Ref next_in_group(Thread& thread, Group& self) {
  GroupBy& parent = *self.parent;
  if (self.number != parent.group_number || (!parent.item && !KR_TRY(read_ahead(thread, parent)))) {
    return Absent;
  }
  // Comparing may run code that takes the item first.
  const Ref key = parent.item_key;
  if (!key || !KR_TRY(equals(thread, self.key, key)) || !parent.item) {
    return Absent;
  }
  Ref item = std::move(parent.item);
  parent.item_key.reset();
  return item;
}

}  // namespace

void define_groups(const ModuleBuilder& module) {
  define_iterator<Batched, make_batched, next_batch>(
      module, "itertools.batched", "__new__(cls, /, iterable, n, *, strict=False)",
      "batched(iterable, n, *, strict=False): the items in tuples of n.\n\n"
      "The last may be shorter, which raises ValueError if strict is true.");
  define_iterator<Pairwise, make_pairwise, next_pair>(
      module, "itertools.pairwise", kAnyArguments,
      "pairwise(iterable, /): each item, paired with the one after it.");
  define_iterator<GroupBy, make_group_by, next_group>(
      module, "itertools.groupby", "__new__(cls, /, iterable, key=None)",
      "groupby(iterable, key=None): (key, iterator) for each run of items with equal keys.\n\n"
      "Going on to the next run ends the iterator of the last.");
  const TypeBuilder group = module.type<Group>("itertools._grouper", "One run of a groupby.");
  group.constructor("__new__(cls, parent, key, /)",
                    [](Thread& thread, Value /*cls*/, GroupBy& parent, Value key) {
                      return make_group(thread, parent, key);
                    });
  group.iterator(named<next_in_group>);
}

}  // namespace krait::itertools
