// zip and map, which walk several iterables in step.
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
  // Filled with None first, since Python code can find the tuple through the collector.
  RefTo<Tuple> iterators = KR_TRY(allocate_tuple(thread, iterables.size()));
  std::fill_n(iterators->slots(), iterables.size(), None);
  for (size_t i = 0; i < iterables.size(); ++i) {
    iterators->slots()[i] = KR_TRY(get_iterator(thread, iterables[i])).leak();
  }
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

// A tuple of one item from each iterator, or Absent.
Ref next_row(Thread& thread, Lockstep& self) {
  KR_TRY(check_stack(thread));
  const Items iterators = self.iterators->items();
  if (iterators.empty()) {
    return Absent;
  }
  RefTo<Tuple> row = KR_TRY(allocate_raw_tuple(thread, iterators.size()));
  std::fill_n(row->slots(), iterators.size(), None);
  for (size_t i = 0; i < iterators.size(); ++i) {
    Ref item = KR_TRY(next_item(thread, iterators[i]));
    if (item.is_absent()) {
      return finish(thread, self, i);
    }
    row->slots()[i] = item.leak();
  }
  return row;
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
