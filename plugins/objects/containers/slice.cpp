// slice: the start, stop and step of a subscript.
#include "containers/common.h"
#include "containers/integers.h"

namespace krait {
namespace {

Status check_bound(Thread& thread, Value bound) {
  if (!has_special(bound, Special::Index)) {
    return raise(thread, TypeError,
                 "slice indices must be integers or None or have an __index__ method");
  }
  return Ok;
}

KR_ALWAYS_INLINE Result<int64_t> unpack_bound(Thread& thread, Value bound, int64_t fallback) {
  if (bound.is_small_int()) {
    return bound.small_int();
  }
  if (bound.is_none()) {
    return fallback;
  }
  KR_TRY(check_bound(thread, bound));
  return to_clamped_int64(thread, bound);
}

Ref to_exact_bound(Thread& thread, Value bound) {
  KR_TRY(check_bound(thread, bound));
  return to_index(thread, bound);
}

Ref to_triple(Thread& thread, Slice& self) {
  return make_tuple(thread, {self.start, self.stop, self.step});
}

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  KR_TRY(refuse_keywords(thread, builtin<Slice>(), cls, arguments));
  KR_TRY(check_argument_count(thread, "slice", arguments.size(), 1, 3));
  if (arguments.size() == 1) {
    return make_slice(thread, None, arguments[0], None);
  }
  return make_slice(thread, arguments[0], arguments[1],
                    arguments.size() == 3 ? arguments[2] : None);
}

Ref compare_slices(Thread& thread, KrComparison comparison, Value self, Value other) {
  if (!other.is<Slice>()) {
    return NotImplemented;
  }
  const Ref left = KR_TRY(to_triple(thread, self.as<Slice>()));
  const Ref right = KR_TRY(to_triple(thread, other.as<Slice>()));
  return compare(thread, comparison, left, right);
}

Ref indices(Thread& thread, Slice& self, Value argument) {
  const Ref length = KR_TRY(to_index(thread, argument));
  if (is_negative(length)) {
    return raise(thread, ValueError, "length should not be negative");
  }
  const SliceIndices result = KR_TRY(indices_of(thread, self, length));
  return make_tuple(thread, {result.start, result.stop, result.step});
}

}  // namespace

Ref make_slice(Thread& thread, Value start, Value stop, Value step) {
  RefTo<Slice> slice = KR_TRY(allocate<Slice>(thread));
  slice->start = or_none(start);
  slice->stop = or_none(stop);
  slice->step = or_none(step);
  return slice;
}

Status unpack_slice(Thread& thread, Value slice, KrSliceBounds* bounds) {
  const Slice& self = slice.as<Slice>();
  // The step must survive negation.
  const int64_t step = std::max<int64_t>(KR_TRY(unpack_bound(thread, self.step, 1)), -INT64_MAX);
  if (step == 0) {
    return raise(thread, ValueError, "slice step cannot be zero");
  }
  bounds->step = step;
  bounds->start = KR_TRY(unpack_bound(thread, self.start, step < 0 ? INT64_MAX : 0));
  bounds->stop = KR_TRY(unpack_bound(thread, self.stop, step < 0 ? INT64_MIN : INT64_MAX));
  return Ok;
}

Result<SliceIndices> indices_of(Thread& thread, const Slice& slice, Value length) {
  Ref step = slice.step.is_none() ? Ref(kOne) : KR_TRY(to_exact_bound(thread, slice.step));
  if (step == kZero) {
    return raise(thread, ValueError, "slice step cannot be zero");
  }
  const bool descends = is_negative(step);
  const Value lowest = descends ? kMinusOne : kZero;
  const Ref highest = KR_TRY(int_add(thread, length, lowest));
  const auto clip = [&](Value bound, Value fallback) -> Ref {
    if (bound.is_none()) {
      return fallback;
    }
    const Ref index = KR_TRY(to_exact_bound(thread, bound));
    if (is_negative(index)) {
      const Ref from_start = KR_TRY(int_add(thread, index, length));
      return is_negative(from_start) ? lowest : Value(from_start);
    }
    return order_of_ints(index, highest) > 0 ? highest : index;
  };
  Ref start = KR_TRY(clip(slice.start, descends ? Value(highest) : lowest));
  Ref stop = KR_TRY(clip(slice.stop, descends ? lowest : Value(highest)));
  return SliceIndices{std::move(start), std::move(stop), std::move(step)};
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Slice>(
      thread, "slice", "slice(stop) or slice(start, stop[, step]): a selection of indices.");
  publish(type);

  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.special("__repr__(self, /)", [](Thread& thread, Slice& self) {
    return format(thread, "slice({!r}, {!r}, {!r})", self.start, self.stop, self.step);
  });
  type.special("__hash__(self, /)", [](Thread& thread, Slice& self) -> Result<int64_t> {
    return hash_of(thread, KR_TRY(to_triple(thread, self)));
  });
  type.comparisons<compare_slices>();
  type.special("__reduce__(self, /)", [](Thread& thread, Slice& self) {
    return make_reduction(thread, builtin<Slice>(), {self.start, self.stop, self.step});
  });
  type.method("indices(self, length, /)",
              "Return the start, stop and step that this slice has in a sequence of this length.",
              named<indices>);
  type.property("start", nullptr, [](Slice& self) { return self.start; });
  type.property("stop", nullptr, [](Slice& self) { return self.stop; });
  type.property("step", nullptr, [](Slice& self) { return self.step; });
}

}  // namespace krait
