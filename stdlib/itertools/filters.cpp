// The iterators that select or transform the items of one iterable.
#include "common.h"

namespace krait::itertools {
namespace {

struct WithFunction : Object {
  Ref function;
  Ref iterator;
  bool has_turned = false;  // whether the test has failed yet

  void traverse(Visitor& visit) { visit(function, iterator); }
};

struct DropWhile : WithFunction {};
struct TakeWhile : WithFunction {};
struct FilterFalse : WithFunction {};
struct StarMap : WithFunction {};

template <class T>
Ref make_with_function(Thread& thread, Value cls, Arguments arguments) {
  KR_TRY(check_arguments(thread, native_type<T>, cls, arguments, 2, 2));
  const Ref iterator = KR_TRY(get_iterator(thread, arguments[1]));
  RefTo<T> self = KR_TRY(create<T>(thread, cls));
  self->function = arguments[0];
  self->iterator = iterator;
  return self;
}

Result<bool> passes(Thread& thread, WithFunction& self, Value item) {
  return is_true(thread, KR_TRY(call(thread, self.function, {item})));
}

Ref drop_while(Thread& thread, DropWhile& self) {
  while (true) {
    Ref item = KR_TRY(next_item(thread, self.iterator));
    if (item.is_absent() || self.has_turned) {
      return item;
    }
    if (!KR_TRY(passes(thread, self, item))) {
      self.has_turned = true;
      return item;
    }
    KR_TRY(poll_interrupts(thread));
  }
}

Ref take_while(Thread& thread, TakeWhile& self) {
  Ref item = self.has_turned ? Ref(Absent) : KR_TRY(next_item(thread, self.iterator));
  if (item.is_absent() || KR_TRY(passes(thread, self, item))) {
    return item;
  }
  self.has_turned = true;
  return Absent;
}

Ref next_false(Thread& thread, FilterFalse& self) {
  while (true) {
    Ref item = KR_TRY(next_item(thread, self.iterator));
    if (item.is_absent() ||
        !KR_TRY(self.function.is_none() ? is_true(thread, item) : passes(thread, self, item))) {
      return item;
    }
    KR_TRY(poll_interrupts(thread));
  }
}

Ref next_result(Thread& thread, StarMap& self) {
  const Ref item = KR_TRY(next_item(thread, self.iterator));
  if (item.is_absent()) {
    return Absent;
  }
  const Ref arguments = KR_TRY(to_tuple(thread, item));
  return call(thread, self.function, tuple_items(arguments));
}

struct Compress : Object {
  Ref data;
  Ref selectors;

  void traverse(Visitor& visit) { visit(data, selectors); }
};

Ref make_compress(Thread& thread, Value cls, Value data, Value selectors) {
  const Ref items = KR_TRY(get_iterator(thread, data));
  const Ref verdicts = KR_TRY(get_iterator(thread, selectors));
  RefTo<Compress> self = KR_TRY(create<Compress>(thread, cls));
  self->data = items;
  self->selectors = verdicts;
  return self;
}

Ref next_selected(Thread& thread, Compress& self) {
  while (true) {
    Ref item = KR_TRY(next_item(thread, self.data));
    const Ref selector = item.is_absent() ? item : KR_TRY(next_item(thread, self.selectors));
    if (selector.is_absent()) {
      return Absent;
    }
    if (KR_TRY(is_true(thread, selector))) {
      return item;
    }
    KR_TRY(poll_interrupts(thread));
  }
}

struct Slice : Object {
  static constexpr uint64_t kNoStop = UINT64_MAX;

  Ref iterator;  // null after the end or an error
  uint64_t taken = 0;
  uint64_t wanted = 0;  // the index of the next item to give
  uint64_t stop = kNoStop;
  uint64_t step = 1;

  void traverse(Visitor& visit) { visit(iterator); }
};

// Negative if `given` is no index that fits.
int64_t read_bound(Thread& thread, Value given, int64_t fallback) {
  Result<int64_t> bound = given.is_none() ? fallback : to_int64(thread, given);
  take_exception(thread);
  return bound.ok() ? bound.value() : -1;
}

Ref make_slice_iterator(Thread& thread, Value cls, Arguments arguments) {
  RefTo<Slice> self = KR_TRY(create_checked<Slice>(thread, cls, arguments, 2, 4));
  const bool has_start = arguments.size() > 2;
  const Value given_stop = arguments[has_start ? 2 : 1];
  const int64_t start = read_bound(thread, has_start ? arguments[1] : None, 0);
  const int64_t stop = read_bound(thread, given_stop, 0);
  const int64_t step = read_bound(thread, arguments.size() > 3 ? arguments[3] : None, 1);
  if (start < 0 || stop < 0) {
    return raise(thread, ValueError,
                 "{} for islice() must be None or an integer: 0 <= x <= sys.maxsize.",
                 stop == -1 ? "Stop argument" : "Indices");
  }
  if (step < 1) {
    return raise(thread, ValueError, "Step for islice() must be a positive integer or None.");
  }
  self->wanted = start;
  self->stop = given_stop.is_none() ? Slice::kNoStop : stop;
  self->step = step;
  self->iterator = KR_TRY(get_iterator(thread, arguments[0]));
  return self;
}

Ref take_wanted(Thread& thread, Slice& self, Value iterator) {
  for (; self.taken < self.wanted; ++self.taken) {
    if (KR_TRY(next_item(thread, iterator)).is_absent()) {
      return Absent;
    }
    KR_TRY(poll_interrupts(thread));
  }
  if (self.taken >= self.stop) {
    return Absent;
  }
  ++self.taken;
  self.wanted = std::min(self.wanted + self.step, self.stop);
  return next_item(thread, iterator);
}

Ref next_in_slice(Thread& thread, Slice& self) {
  const Ref iterator = self.iterator;
  Ref item = iterator ? take_wanted(thread, self, iterator) : Ref(Absent);
  if (!is_item(item)) {
    self.iterator.reset();
  }
  return item;
}

struct Accumulate : Object {
  Ref iterator;
  Ref function;  // None adds
  Ref initial;   // null once it has been given, or if there is none
  Ref total;

  void traverse(Visitor& visit) { visit(iterator, function, initial, total); }
};

Ref make_accumulate(Thread& thread, Value cls, Value iterable, Value function, Value initial) {
  const Ref iterator = KR_TRY(get_iterator(thread, iterable));
  RefTo<Accumulate> self = KR_TRY(create<Accumulate>(thread, cls));
  self->iterator = iterator;
  self->function = function.or_else(None);
  self->initial = initial.is_absent_or_none() ? Value() : initial;
  return self;
}

Ref next_total(Thread& thread, Accumulate& self) {
  Ref item = self.initial ? std::move(self.initial) : KR_TRY(next_item(thread, self.iterator));
  if (item.is_absent()) {
    return Absent;
  }
  if (const Ref total = self.total) {
    item = KR_TRY(self.function.is_none() ? binary_operation(thread, KR_ADD, total, item)
                                          : call(thread, self.function, {total, item}));
  }
  self.total = item;
  return item;
}

}  // namespace

void define_filters(const ModuleBuilder& module) {
  define_iterator<DropWhile, make_with_function<DropWhile>, drop_while>(
      module, "itertools.dropwhile", kAnyArguments,
      "dropwhile(predicate, iterable, /): the items from the first that fails the test on.");
  define_iterator<TakeWhile, make_with_function<TakeWhile>, take_while>(
      module, "itertools.takewhile", kAnyArguments,
      "takewhile(predicate, iterable, /): the items before the first that fails the test.");
  define_iterator<FilterFalse, make_with_function<FilterFalse>, next_false>(
      module, "itertools.filterfalse", kAnyArguments,
      "filterfalse(function, iterable, /): the items that fail the test; with None, the false "
      "ones.");
  define_iterator<StarMap, make_with_function<StarMap>, next_result>(
      module, "itertools.starmap", kAnyArguments,
      "starmap(function, iterable, /): function(*item) for each item.");
  define_iterator<Compress, make_compress, next_selected>(
      module, "itertools.compress", "__new__(cls, /, data, selectors)",
      "compress(data, selectors): the items of data whose selector is true.");
  define_iterator<Slice, make_slice_iterator, next_in_slice>(
      module, "itertools.islice", kAnyArguments,
      "islice(iterable, stop) or islice(iterable, start, stop, step): the items that a slice\n"
      "with these bounds selects. None stands for the default, and no bound may be negative.");
  define_iterator<Accumulate, make_accumulate, next_total>(
      module, "itertools.accumulate", "__new__(cls, /, iterable, func=None, *, initial=None)",
      "accumulate(iterable, func=None, *, initial=None): the running totals of the items.\n\n"
      "func(total, item) takes the place of addition.");
}

}  // namespace krait::itertools
