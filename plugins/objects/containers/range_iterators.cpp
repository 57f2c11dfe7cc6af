// The iterators over a range: one for immediate ints, and one for ints of any size.
#include "containers/common.h"
#include "containers/range.h"

namespace krait {
namespace {

struct LongRangeIterator : Object {
  Ref next;
  Ref step;
  Ref remaining;
};

Ref reduce(Thread& thread, Value next, Value step, Value remaining) {
  const Ref stop = KR_TRY(take_steps(thread, next, remaining, step));
  const Ref range = KR_TRY(make_range(thread, next, stop, step));
  return reduce_to_builtin(thread, "iter"_name, {range}, None);
}

void define_short_iterator(Thread& thread) {
  const TypeBuilder type = define_type<RangeIterator>(thread, "range_iterator", nullptr);
  type.iterator([](RangeIterator& self) {
    if (self.remaining == 0) {
      return Absent;
    }
    --self.remaining;
    return Value::from_small_int(std::exchange(self.next, self.next + self.step));
  });
  type.special("__length_hint__(self, /)", [](RangeIterator& self) { return self.remaining; });
  type.special("__reduce__(self, /)", [](Thread& thread, RangeIterator& self) -> Ref {
    const Ref next = KR_TRY(make_int(thread, self.next));
    const Ref remaining = KR_TRY(make_unsigned(thread, self.remaining));
    return reduce(thread, next, Value::from_small_int(self.step), remaining);
  });
  type.special("__setstate__(self, state, /)", [](RangeIterator& self, int64_t index) {
    const uint64_t skipped = std::min<uint64_t>(std::max<int64_t>(index, 0), self.remaining);
    self.next = static_cast<int64_t>(self.next + skipped * self.step);
    self.remaining -= skipped;
  });
}

Status skip(Thread& thread, LongRangeIterator& self, Value count) {
  Ref next = KR_TRY(take_steps(thread, self.next, count, self.step));
  self.remaining = KR_TRY(int_subtract(thread, self.remaining, count));
  self.next = std::move(next);
  return Ok;
}

Status set_long_state(Thread& thread, LongRangeIterator& self, Value state) {
  if (!state.is_exact_int()) {
    return raise(thread, TypeError, "state must be an int, not {!t}", state);
  }
  if (is_negative(state)) {
    return Ok;
  }
  const bool overshoots = order_of_ints(state, self.remaining) > 0;
  return skip(thread, self, overshoots ? self.remaining : Ref(state));
}

void define_long_iterator(Thread& thread) {
  const TypeBuilder type = define_type<LongRangeIterator>(thread, "longrange_iterator", nullptr);
  type.iterator([](Thread& thread, LongRangeIterator& self) -> Ref {
    if (self.remaining == kZero) {
      return Absent;
    }
    Ref item = self.next;
    KR_TRY(skip(thread, self, kOne));
    return item;
  });
  type.special("__length_hint__(self, /)", [](LongRangeIterator& self) { return self.remaining; });
  type.special("__reduce__(self, /)", [](Thread& thread, LongRangeIterator& self) {
    return reduce(thread, self.next, self.step, self.remaining);
  });
  type.special("__setstate__(self, state, /)", named<set_long_state>);
}

}  // namespace

Ref make_range_iterator(Thread& thread, Range& range) {
  if (range.start.is_small_int() && range.stop.is_small_int() && range.step.is_small_int() &&
      range.length.is_small_int()) {
    RefTo<RangeIterator> iterator = KR_TRY(allocate<RangeIterator>(thread));
    iterator->next = range.start.small_int();
    iterator->step = range.step.small_int();
    iterator->remaining = range.length.small_int();
    return iterator;
  }
  RefTo<LongRangeIterator> iterator = KR_TRY(allocate<LongRangeIterator>(thread));
  iterator->next = range.start;
  iterator->step = range.step;
  iterator->remaining = range.length;
  return iterator;
}

KR_AT_BOOT(thread) {
  define_short_iterator(thread);
  define_long_iterator(thread);
}

}  // namespace krait
