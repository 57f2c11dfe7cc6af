// Reading, assigning and deleting slices of a list.
#include "containers/list.h"
#include "containers/sequence.h"

namespace krait {
namespace {

// Holds what an edit takes out of a list until the list is whole again, since a release may run a
// finalizer that looks at it.
class Displaced {
 public:
  Displaced() = default;
  Displaced(const Displaced&) = delete;
  ~Displaced() {
    for (size_t i = 0; i < count_; ++i) {
      kr_release(values_[i]);
    }
    if (values_ != nearby_) {
      free_memory(values_);
    }
  }

  Status prepare(Thread& thread, size_t most) {
    if (most > std::size(nearby_)) {
      void* memory = allocate_memory(most * sizeof(Value));
      if (memory == nullptr) {
        return no_memory(thread);
      }
      values_ = static_cast<KrValue*>(memory);
    }
    return Ok;
  }

  void adopt(Value value) {
    if (value.is_heap()) {
      values_[count_++] = value;
    }
  }

 private:
  KrValue nearby_[32];
  KrValue* values_ = nearby_;
  size_t count_ = 0;
};

Status replace_run(Thread& thread, List& list, size_t start, size_t count, Items items) {
  if (list.is_away()) [[unlikely]] {
    return world().foreign->splice(thread, list, start, count, items);
  }
  const size_t new_size = list.size - count + items.size();
  const size_t counted = may_hold_objects({list.slots + start, count}) ? count : 0;
  Displaced displaced;
  KR_TRY(displaced.prepare(thread, counted));
  KR_TRY(reserve(thread, list, new_size));
  Value* run = list.slots + start;
  for (size_t i = counted; i-- > 0;) {
    displaced.adopt(run[i]);
  }
  if (items.size() != count) {
    std::memmove(run + items.size(), run + count, (list.size - start - count) * sizeof(Value));
    list.size = new_size;
  }
  copy_retaining(items, run);
  trim(list);
  return Ok;
}

Status replace_scattered(Thread& thread, List& list, const SliceBounds& bounds, Items items) {
  Displaced displaced;
  KR_TRY(displaced.prepare(thread, items.size()));
  auto position = static_cast<size_t>(bounds.start);
  for (const Value item : items) {
    kr_retain(item);
    displaced.adopt(std::exchange(list.slots[position], item));
    position += bounds.step;
  }
  return Ok;
}

Status delete_scattered(Thread& thread, List& list, const SliceBounds& bounds, int64_t count) {
  if (count == 0) {
    return Ok;
  }
  Displaced displaced;
  KR_TRY(displaced.prepare(thread, count));
  const size_t stride = std::abs(bounds.step);
  size_t doomed = bounds.step > 0 ? bounds.start : bounds.start + (count - 1) * bounds.step;
  size_t kept = doomed;
  for (size_t i = doomed; i < list.size; ++i) {
    if (i == doomed && count-- > 0) {
      displaced.adopt(list.slots[i]);
      doomed += stride;
    } else {
      list.slots[kept++] = list.slots[i];
    }
  }
  list.size = kept;
  trim(list);
  return Ok;
}

// A list or a tuple, other than `target`, that has the items of `iterable`.
Ref gather(Thread& thread, List& target, Value iterable) {
  if (iterable == target) {
    return make_list(thread, list_items(target));
  }
  if (iterable.is_exact<List>() || iterable.is_exact<Tuple>()) {
    return iterable;
  }
  const Ref iterator = get_iterator(thread, iterable);
  if (!iterator && catch_exception(thread, TypeError)) {
    return raise(thread, TypeError, "must assign iterable to extended slice");
  }
  return list_from(thread, KR_TRY(iterator));
}

// `source` is from `gather`; or Absent, to delete.
Status replace_selection(Thread& thread, List& list, SliceBounds bounds, Value source) {
  const int64_t count = bounds.fit(static_cast<int64_t>(length_in(list)));
  if (source.is_absent()) {
    return bounds.step == 1 ? replace_run(thread, list, bounds.start, count, {})
                            : delete_scattered(thread, list, bounds, count);
  }
  const Items items = source.is_list() ? list_items(source) : tuple_items(source);
  if (bounds.step == 1) {
    return replace_run(thread, list, bounds.start, count, items);
  }
  if (items.size() != static_cast<size_t>(count)) {
    return raise(thread, ValueError,
                 "attempt to assign sequence of size {} to extended slice of size {}", items.size(),
                 count);
  }
  return replace_scattered(thread, list, bounds, items);
}

}  // namespace

Ref slice_list(Thread& thread, List& list, SliceBounds bounds) {
  const size_t count = bounds.fit(static_cast<int64_t>(length_in(list)));
  RefTo<List> result = KR_TRY(allocate_list(thread, count));
  if (list.is_away()) [[unlikely]] {
    for (size_t i = 0; i < count; ++i) {
      result->slots[i] = Ref(item_in(list, bounds.start + i * bounds.step)).leak();
    }
  } else {
    copy_selection(list.slots, bounds, count, result->slots);
  }
  result->size = count;
  return result;
}

Status assign_run(Thread& thread, List& list, int64_t start, int64_t stop, Items items) {
  SliceBounds bounds{{start, stop, 1}};
  const int64_t count = bounds.fit(static_cast<int64_t>(length_in(list)));
  return replace_run(thread, list, bounds.start, count, items);
}

Status assign_slice(Thread& thread, List& list, Value slice, Value iterable) {
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, slice, &bounds));
  const Ref source = iterable.is_absent() ? Ref(Absent) : KR_TRY(gather(thread, list, iterable));
  if (list.is_away() && bounds.step != 1) [[unlikely]] {
    return edit_copy(thread, list,
                     [&](List& copy) { return replace_selection(thread, copy, bounds, source); });
  }
  return replace_selection(thread, list, bounds, source);
}

}  // namespace krait
