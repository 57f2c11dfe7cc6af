// zip and map, which walk several iterables in step.
#include "calls/natives.h"
#include "containers/common.h"

namespace krait {
namespace {

struct Lockstep : Object {
  Ref function;  // null in a zip
  RefTo<Tuple> iterators;
  bool is_strict = false;  // whether the iterators must end together

  void traverse(Visitor& visit) { visit(function, iterators); }
};

struct Zip : Lockstep {};
struct Map : Lockstep {};

template <class T>
Result<bool> read_strict(Thread& thread, Value cls, const Arguments& arguments) {
  bool is_strict = false;
  KR_TRY(for_each_keyword(arguments, [&](Value name, Value value) -> Status {
    if (name.as<Str>().has_same_text("strict"_name.as<Str>())) {
      is_strict = KR_TRY(is_true(thread, value));
    } else if (!overrides(cls.as<Type>(), builtin<T>(), "__init__"_name)) {
      return raise(thread, TypeError, "{}() got an unexpected keyword argument '{}'",
                   type_name(builtin<T>()), name);
    }
    return Ok;
  }));
  return is_strict;
}

template <class T>
Ref construct(Thread& thread, Value cls, Value function, const Arguments& iterables) {
  const bool is_strict = KR_TRY(read_strict<T>(thread, cls, iterables));
  RefVector each;
  each.reserve(iterables.size());
  for (const Value iterable : iterables) {
    each.push_back(KR_TRY(get_iterator(thread, iterable)));
  }
  RefTo<Tuple> iterators(KR_TRY(make_tuple(thread, each)));
  RefTo<T> self = KR_TRY(allocate_as<T>(thread, cls));
  self->function = function;
  self->iterators = std::move(iterators);
  self->is_strict = is_strict;
  return self;
}

Error raise_mismatch(Thread& thread, Lockstep& self, size_t index, const char* comparison) {
  return raise(thread, ValueError, "{}() argument {} is {} than argument{}{}",
               self.function ? "map" : "zip", index + 1, comparison, index == 1 ? " " : "s 1-",
               index);
}

// The result of `__next__` when the iterator at `index` has ended.
Ref finish(Thread& thread, Lockstep& self, size_t index) {
  if (!self.is_strict) {
    return Absent;
  }
  if (index > 0) {
    return raise_mismatch(thread, self, index, "shorter");
  }
  for (size_t i = 1; i < self.iterators->size; ++i) {
    if (!KR_TRY(next_item(thread, self.iterators->items()[i])).is_absent()) {
      return raise_mismatch(thread, self, i, "longer");
    }
  }
  return Absent;
}

// Takes one item, owned, from each iterator. False at the end.
KR_ALWAYS_INLINE Result<bool> take_items(Thread& thread, Lockstep& self, Value* items) {
  const Items iterators = self.iterators->items();
  for (size_t i = 0; i < iterators.size(); ++i) {
    items[i] = next_item(thread, iterators[i]).leak();
    if (!items[i] || items[i].is_absent()) {
      std::for_each(items, items + i, kr_release);
      KR_TRY(items[i]);
      KR_TRY(finish(thread, self, i));
      return false;
    }
  }
  return !iterators.empty();
}

// The tuple is made last, since the collector must not meet one that is still changing.
Ref next_row(Thread& thread, Lockstep& self) {
  const size_t count = self.iterators->size;
  CallValues items(count);
  if (!KR_TRY(take_items(thread, self, &items[0]))) {
    return Absent;
  }
  RefTo<Tuple> row = allocate_tuple_for(thread, {items.data(), count});
  for (size_t i = 0; i < count; ++i) {
    if (row) {
      row->slots()[i] = items[i];
    } else {
      kr_release(items[i]);
    }
  }
  return row;
}

Result<bool> next_pair(Thread& thread, KrObject& object, Value* pair) {
  Zip& self = static_cast<Zip&>(object);
  const size_t count = self.iterators->size;
  if (count == 2) {
    return take_items(thread, self, pair);
  }
  if (KR_TRY(next_row(thread, self)).is_absent()) {
    return false;
  }
  return raise(thread, ValueError, "{} values to unpack (expected 2, got {})",
               count < 2 ? "not enough" : "too many", count);
}

Ref next_mapped(Thread& thread, Map& self) {
  KR_TRY(check_stack(thread));
  const bool is_single = self.iterators->size == 1;
  const Ref taken =
      KR_TRY(is_single ? next_item(thread, self.iterators->items()[0]) : next_row(thread, self));
  if (taken.is_absent()) {
    return Absent;
  }
  return call(thread, self.function, is_single ? Items(&taken, 1) : tuple_items(taken));
}

Ref reduce(Thread& thread, Lockstep& self) {
  std::vector<Value> arguments(self.iterators->items().begin(), self.iterators->items().end());
  if (self.function) {
    arguments.insert(arguments.begin(), self.function);
  }
  return make_reduction(thread, class_of(self), arguments, self.is_strict ? True : Value());
}

template <class T>
TypeBuilder define_lockstep(Thread& thread, const char* name, const char* doc) {
  const TypeBuilder type = define_type<T>(thread, name, doc, KR_TYPE_SUBCLASSABLE);
  publish(type);
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__setstate__(self, state, /)",
               [](Lockstep& self, bool is_strict) { self.is_strict = is_strict; });
  return type;
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder zip = define_lockstep<Zip>(
      thread, "zip",
      "zip(*iterables, strict=False): an iterator over tuples of one item from each iterable.\n\n"
      "It ends with the shortest. If strict is true, unequal lengths raise ValueError.\n\n"
      ">>> list(zip('ab', range(5)))\n[('a', 0), ('b', 1)]");
  zip.constructor("__new__(cls, /, *args, **kwargs)",
                  [](Thread& thread, Value cls, Arguments iterables) {
                    return construct<Zip>(thread, cls, {}, iterables);
                  });
  zip.iterator(named<next_row>);
  builtin<Zip>().layout.next_pair = next_pair;

  const TypeBuilder map = define_lockstep<Map>(
      thread, "map",
      "map(function, iterable, /, *iterables, strict=False): an iterator over function's "
      "results.\n\n"
      "Its arguments are one item from each iterable, as zip would give them.");
  map.constructor("__new__(cls, /, *args, **kwargs)",
                  [](Thread& thread, Value cls, Arguments arguments) -> Ref {
                    if (arguments.size() < 2) {
                      return raise(thread, TypeError, "map() must have at least two arguments.");
                    }
                    return construct<Map>(thread, cls, arguments[0], arguments.without_first());
                  });
  map.iterator(named<next_mapped>);
}

}  // namespace krait
