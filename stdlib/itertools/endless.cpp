// The module `itertools`, and the iterators that need never end: count, cycle and repeat.
#include <algorithm>

#include "common.h"

namespace krait::itertools {
namespace {

constexpr Value kOne = Value::from_small_int(1);

struct Count : Object {
  Ref current;
  Ref step;

  void traverse(Visitor& visit) { visit(current, step); }
};

Status check_number(Thread& thread, Value value) {
  if (value.is_int() || value.has_kind(KR_KIND_COMPLEX)) {
    return Ok;
  }
  for (const Value name : {"__float__"_name, "__index__"_name, "__int__"_name}) {
    if (!KR_TRY(find_special_method(thread, value, name)).is_absent()) {
      return Ok;
    }
  }
  return raise(thread, TypeError, "a number is required");
}

bool steps_by_one(const Count& self) {
  uint64_t scratch = 0;
  const KrLimbs limbs = self.step.is_int() ? int_limbs(self.step, &scratch) : KrLimbs{};
  return limbs.count == 1 && limbs.data[0] == 1 && !limbs.negative;
}

Ref make_count(Thread& thread, Value cls, Value start, Value step) {
  RefTo<Count> self = KR_TRY(create<Count>(thread, cls));
  self->current = start.or_else(Value::from_small_int(0));
  self->step = step.or_else(kOne);
  KR_TRY(check_number(thread, self->current));
  KR_TRY(check_number(thread, self->step));
  if (self->current.is_int() && steps_by_one(*self)) {
    self->current = KR_TRY(to_index(thread, self->current));
  }
  return self;
}

Ref next_count(Thread& thread, Count& self) {
  Ref current = self.current;
  self.current = KR_TRY(current.is_small_int() && self.step.is_small_int()
                            ? make_int(thread, current.small_int() + self.step.small_int())
                            : binary_operation(thread, KR_ADD, current, self.step));
  return current;
}

Ref name_of_class(Thread& thread, Value self) {
  return get_attribute(thread, type_of(self), "__name__"_name);
}

Ref represent_count(Thread& thread, Count& self) {
  const Ref name = KR_TRY(name_of_class(thread, self));
  const Ref current = self.current;
  return steps_by_one(self) ? format(thread, "{}({!r})", name, current)
                            : format(thread, "{}({!r}, {!r})", name, current, self.step);
}

struct Cycle : Object {
  Ref iterator;  // null after the first round
  RefVector saved;
  size_t index = 0;

  void traverse(Visitor& visit) {
    visit(iterator);
    visit_all(visit, saved);
  }
};

Ref make_cycle(Thread& thread, Value cls, Arguments arguments) {
  RefTo<Cycle> self = KR_TRY(create_checked<Cycle>(thread, cls, arguments, 1, 1));
  self->iterator = KR_TRY(get_iterator(thread, arguments[0]));
  return self;
}

Ref next_in_cycle(Thread& thread, Cycle& self) {
  if (const Ref iterator = self.iterator) {
    Ref item = KR_TRY(next_item(thread, iterator));
    if (!item.is_absent()) {
      self.saved.push_back(item);
      return item;
    }
    self.iterator.reset();
  }
  if (self.index >= self.saved.size()) {
    self.index = 0;
  }
  return self.saved.empty() ? Absent : Value(self.saved[self.index++]);
}

struct Repeat : Object {
  static constexpr int64_t kForEver = -1;

  Ref item;
  int64_t remaining = kForEver;

  void traverse(Visitor& visit) { visit(item); }
};

Ref make_repeat(Thread& thread, Value cls, Value item, std::optional<int64_t> times) {
  RefTo<Repeat> self = KR_TRY(create<Repeat>(thread, cls));
  self->item = item;
  self->remaining = times ? std::max<int64_t>(*times, 0) : Repeat::kForEver;
  return self;
}

Value next_repeat(Repeat& self) {
  if (self.remaining == 0) {
    return Absent;
  }
  self.remaining -= self.remaining > 0 ? 1 : 0;
  return self.item;
}

Ref represent_repeat(Thread& thread, Repeat& self) {
  const Ref name = KR_TRY(name_of_class(thread, self));
  return self.remaining == Repeat::kForEver
             ? format(thread, "{}({!r})", name, self.item)
             : format(thread, "{}({!r}, {})", name, self.item, self.remaining);
}

void define_endless(const ModuleBuilder& module) {
  const TypeBuilder count = define_iterator<Count, make_count, next_count>(
      module, "itertools.count", "__new__(cls, /, start=0, step=1)",
      "count(start=0, step=1): start, start + step, start + 2 * step and so on.");
  count.special("__repr__(self, /)", named<represent_count>);

  define_iterator<Cycle, make_cycle, next_in_cycle>(
      module, "itertools.cycle", kAnyArguments,
      "cycle(iterable, /): the items of the iterable, over and over. It keeps them all.");

  const TypeBuilder repeat = define_iterator<Repeat, make_repeat, next_repeat>(
      module, "itertools.repeat", "__new__(cls, /, object, times=-1)",
      "repeat(object, times): the object so many times, or for ever if times is omitted.");
  repeat.special("__repr__(self, /)", named<represent_repeat>);
  repeat.special("__length_hint__(self, /)", [](Thread& thread, Repeat& self) -> Result<int64_t> {
    if (self.remaining == Repeat::kForEver) {
      return raise(thread, TypeError, "len() of unsized object");
    }
    return self.remaining;
  });
}

}  // namespace

Status check_arguments(Thread& thread, Value base, Value cls, const Arguments& arguments,
                       size_t fewest, size_t most) {
  if (arguments.keywords) {
    const Ref own = KR_TRY(get_attribute(thread, cls, "__init__"_name));
    if (own == KR_TRY(get_attribute(thread, base, "__init__"_name))) {
      return raise(thread, TypeError, "{}() takes no keyword arguments",
                   std::strchr(type_name(base), '.') + 1);
    }
  }
  if (arguments.size() >= fewest && arguments.size() <= most) {
    return Ok;
  }
  const size_t limit = arguments.size() < fewest ? fewest : most;
  const char* bound = arguments.size() < fewest ? "at least " : "at most ";
  return raise(thread, TypeError, "{} expected {}{} argument{}, got {}",
               std::strchr(type_name(base), '.') + 1, fewest == most ? "" : bound, limit,
               limit == 1 ? "" : "s", arguments.size());
}

}  // namespace krait::itertools

KRAIT_MODULE(itertools, module) {
  using namespace krait::itertools;
  module.attribute("__doc__", "Iterators to build loops from.");
  define_endless(module);
  define_filters(module);
  define_joins(module);
  define_groups(module);
  define_combinatorics(module);
}
