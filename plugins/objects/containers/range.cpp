// range: an arithmetic progression of ints.
#include "containers/range.h"

#include "containers/common.h"

namespace krait {
namespace {

Ref count_steps(Thread& thread, Value start, Value stop, Value step) {
  if (start.is_small_int() && stop.is_small_int() && step.is_small_int()) {
    const int64_t stride = std::abs(step.small_int());
    const int64_t distance = (stop.small_int() - start.small_int()) * (is_negative(step) ? -1 : 1);
    if (distance <= 0) {
      return kZero;
    }
    return make_int(thread, stride == 1 ? distance : (distance - 1) / stride + 1);
  }
  // The ceiling of (stop - start) / step is minus the floor of its negation.
  const Ref backwards = KR_TRY(int_subtract(thread, start, stop));
  const Ref floor = KR_TRY(int_floor_divide(thread, backwards, step));
  return is_negative(floor) ? int_negate(thread, floor) : Ref(kZero);
}

KR_ALWAYS_INLINE Ref to_bound(Thread& thread, Value value) {
  return value.is_small_int() ? Ref(value) : to_index(thread, value);
}

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  KR_TRY(refuse_keywords(thread, builtin<Range>(), cls, arguments));
  KR_TRY(check_argument_count(thread, "range", arguments.size(), 1, 3));
  const Ref first = KR_TRY(to_bound(thread, arguments[0]));
  if (arguments.size() == 1) {
    return make_range(thread, kZero, first, kOne);
  }
  const Ref stop = KR_TRY(to_bound(thread, arguments[1]));
  const Ref step = KR_TRY(to_bound(thread, arguments.size() == 3 ? arguments[2] : kOne));
  if (step == kZero) {
    return raise(thread, ValueError, "range() arg 3 must not be zero");
  }
  return make_range(thread, first, stop, step);
}

Ref item_at(Thread& thread, Range& self, Value index) {
  if (self.step == kOne && self.start.is_small_int() && index.is_small_int()) {
    return make_int(thread, self.start.small_int() + index.small_int());
  }
  return take_steps(thread, self.start, index, self.step);
}

Ref subscript(Thread& thread, Range& self, Value key) {
  if (key.is<Slice>()) {
    const SliceIndices indices = KR_TRY(indices_of(thread, key.as<Slice>(), self.length));
    const Ref start = KR_TRY(item_at(thread, self, indices.start));
    const Ref stop = KR_TRY(item_at(thread, self, indices.stop));
    const Ref step = KR_TRY(int_multiply(thread, self.step, indices.step));
    return make_range(thread, start, stop, step);
  }
  if (!has_special(key, Special::Index)) {
    return raise(thread, TypeError, "range indices must be integers or slices, not {!t}", key);
  }
  Ref index = KR_TRY(to_bound(thread, key));
  if (is_negative(index)) {
    index = KR_TRY(int_add(thread, index, self.length));
  }
  if (is_negative(index) || order_of_ints(index, self.length) >= 0) {
    return raise(thread, IndexError, "range object index out of range");
  }
  return item_at(thread, self, index);
}

bool is_plain_int(Value value) {
  return value.is_exact_int() || value.is_bool();
}

// Absent if the range lacks `number`, which is a plain int.
Ref index_of_int(Thread& thread, Range& self, Value number) {
  const Ref distance = KR_TRY(int_subtract(thread, number, self.start));
  const Ref index = KR_TRY(int_floor_divide(thread, distance, self.step));
  const bool is_member = !is_negative(index) && order_of_ints(index, self.length) < 0 &&
                         KR_TRY(int_remainder(thread, distance, self.step)) == kZero;
  return is_member ? Value(index) : Absent;
}

// Absent if no item equals `wanted`.
Ref find(Thread& thread, Range& self, Value wanted) {
  if (is_plain_int(wanted)) {
    return index_of_int(thread, self, wanted);
  }
  const Ref iterator = KR_TRY(make_range_iterator(thread, self));
  for (int64_t index = 0;; ++index) {
    const Ref item = KR_TRY(next_item(thread, iterator));
    if (item.is_absent()) {
      return Absent;
    }
    if (KR_TRY(equals(thread, item, wanted))) {
      return make_int(thread, index);
    }
    KR_TRY(poll_interrupts(thread));
  }
}

Ref index(Thread& thread, Range& self, Value wanted) {
  Ref found = find(thread, self, wanted);
  if (found.is_absent()) {
    return raise(thread, ValueError,
                 is_plain_int(wanted) ? "range.index(x): x not in range"
                                      : "sequence.index(x): x not in sequence");
  }
  return found;
}

Result<int64_t> count(Thread& thread, Range& self, Value wanted) {
  if (is_plain_int(wanted)) {
    return KR_TRY(index_of_int(thread, self, wanted)).is_absent() ? 0 : 1;
  }
  int64_t total = 0;
  KR_TRY(for_each(thread, self, [&](Value item) -> Status {
    total += KR_TRY(equals(thread, item, wanted)) ? 1 : 0;
    return Ok;
  }));
  return total;
}

// A tuple that two ranges share exactly when they have the same items.
Ref identify(Thread& thread, Range& self) {
  const Value start = self.length == kZero ? None : Value(self.start);
  const Value step = self.length == kZero || self.length == kOne ? None : Value(self.step);
  return make_tuple(thread, {self.length, start, step});
}

template <KrComparison kComparison>
Ref test_equality(Thread& thread, Range& self, Value other) {
  if (!other.is<Range>()) {
    return NotImplemented;
  }
  const Ref left = KR_TRY(identify(thread, self));
  const Ref right = KR_TRY(identify(thread, other.as<Range>()));
  return compare(thread, kComparison, left, right);
}

Ref iterate_backwards(Thread& thread, Range& self) {
  const Ref step = KR_TRY(int_negate(thread, self.step));
  const Ref end = KR_TRY(item_at(thread, self, self.length));
  const Ref start = KR_TRY(int_add(thread, end, step));
  const Ref stop = KR_TRY(int_add(thread, self.start, step));
  const Ref reversed = KR_TRY(make_range(thread, start, stop, step));
  return make_range_iterator(thread, reversed.as<Range>());
}

Ref represent(Thread& thread, Range& self) {
  if (self.step == kOne) {
    return format(thread, "range({!r}, {!r})", self.start, self.stop);
  }
  return format(thread, "range({!r}, {!r}, {!r})", self.start, self.stop, self.step);
}

}  // namespace

Ref make_range(Thread& thread, Value start, Value stop, Value step) {
  RefTo<Range> range = KR_TRY(allocate<Range>(thread));
  range->start = start;
  range->stop = stop;
  range->step = step;
  range->length = KR_TRY(count_steps(thread, start, stop, step));
  return range;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Range>(
      thread, "range",
      "range(stop) or range(start, stop[, step]): the ints from start up to, but without, stop.",
      KR_TYPE_SEQUENCE);
  publish(type);

  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__hash__(self, /)", [](Thread& thread, Range& self) -> Result<int64_t> {
    return hash_of(thread, KR_TRY(identify(thread, self)));
  });
  type.special("__eq__(self, value, /)", named<test_equality<KR_EQUAL>>);
  type.special("__ne__(self, value, /)", named<test_equality<KR_NOT_EQUAL>>);
  type.special("__bool__(self, /)", [](Range& self) { return self.length != kZero; });
  type.special("__len__(self, /)",
               [](Thread& thread, Range& self) { return to_int64(thread, self.length); });
  type.special("__getitem__(self, key, /)", named<subscript>);
  type.special("__contains__(self, key, /)",
               [](Thread& thread, Range& self, Value wanted) -> Result<bool> {
                 return !KR_TRY(find(thread, self, wanted)).is_absent();
               });
  type.special("__iter__(self, /)", named<make_range_iterator>);
  type.special("__reversed__(self, /)", named<iterate_backwards>);
  type.special("__reduce__(self, /)", [](Thread& thread, Range& self) {
    return make_reduction(thread, builtin<Range>(), {self.start, self.stop, self.step});
  });

  type.method("index(self, value, /)", "Return the position of value, or raise ValueError.",
              named<index>);
  type.method("count(self, value, /)", "Return how many items equal value.", named<count>);
  type.property("start", nullptr, [](Range& self) { return self.start; });
  type.property("stop", nullptr, [](Range& self) { return self.stop; });
  type.property("step", nullptr, [](Range& self) { return self.step; });
}

}  // namespace krait
