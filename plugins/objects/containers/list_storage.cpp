// The slots of a list: making, growing and filling them.
#include "containers/list.h"
#include "containers/sequence.h"

namespace krait {
namespace {

constexpr size_t kLargestCapacity = PTRDIFF_MAX / (2 * sizeof(Value));

KR_ALWAYS_INLINE bool reallocate(List& list, size_t capacity) {
  if (capacity > kLargestCapacity) {
    return false;
  }
  capacity += capacity % 2;
  const size_t size = capacity * sizeof(Value);
  void* slots =
      list.slots == nullptr ? allocate_storage(size) : reallocate_memory(list.slots, size);
  if (slots == nullptr) {
    return false;
  }
  list.slots = static_cast<Value*>(slots);
  list.capacity = capacity;
  return true;
}

bool is_small_range(Value value) {
  if (!value.is_exact<Range>()) {
    return false;
  }
  const Range& range = value.as<Range>();
  return range.start.is_small_int() && range.stop.is_small_int() && range.step.is_small_int() &&
         range.length.is_small_int();
}

Status extend_from_range(Thread& thread, List& list, const Range& range) {
  const size_t count = range.length.small_int();
  KR_TRY(reserve(thread, list, list.size + count));
  const int64_t step = range.step.small_int();
  int64_t number = range.start.small_int();
  for (Value* slot = list.slots + list.size; slot != list.slots + list.size + count; ++slot) {
    *slot = Value::from_small_int(number);
    number += step;
  }
  list.size += count;
  return Ok;
}

Status extend_from_iterable(Thread& thread, List& list, Value iterable) {
  const Ref iterator = KR_TRY(get_iterator(thread, iterable));
  if (!iterable.is_exact<Generator>()) {
    const size_t expected = list.size + KR_TRY(length_hint(thread, iterable, 0));
    // A hint may be wrong, so a failure to follow it is no error.
    if (expected > list.capacity && !list.is_away()) {
      reallocate(list, std::max(expected, list.size + list.size / 2));
    }
  }
  while (true) {
    Ref item = KR_TRY(next_item(thread, iterator));
    if (item.is_absent()) {
      trim(list);
      return Ok;
    }
    KR_TRY(push(thread, list, std::move(item)));
    KR_TRY(poll_interrupts(thread));
  }
}

}  // namespace

List::~List() {
  clear_references();
}

// The list is empty before the first release, since a finalizer may use it.
void List::clear_references() {
  Value* old_slots = std::exchange(slots, nullptr);
  if (old_slots == nullptr) {
    return;
  }
  const size_t old_capacity = std::exchange(capacity, 0);
  if (const size_t count = std::exchange(size, 0); may_hold_objects({old_slots, count})) {
    for (size_t i = count; i-- > 0;) {
      kr_release(old_slots[i]);
    }
  }
  free_storage(old_slots, old_capacity * sizeof(Value));
}

Status grow_list(Thread& thread, List& list, size_t capacity) {
  constexpr size_t kLeastGrowth = 4;
  const size_t roomy = list.size + list.size / 2 + kLeastGrowth;
  return reallocate(list, std::max(capacity, roomy)) ? Ok : no_memory(thread);
}

void trim(List& list) {
  constexpr size_t kHarmlessCapacity = 32;
  if (list.capacity > kHarmlessCapacity && list.size < list.capacity / 4) {
    reallocate(list, std::max(2 * list.size, kHarmlessCapacity / 2));
  }
}

RefTo<List> allocate_list(Thread& thread, size_t capacity) {
  RefTo<List> list = KR_TRY(allocate<List>(thread));
  if (capacity != 0 && !reallocate(*list, capacity)) {
    return no_memory(thread);
  }
  return list;
}

RefTo<List> list_from(Thread& thread, Value iterable) {
  RefTo<List> list = KR_TRY(allocate<List>(thread));
  KR_TRY(list_extend(thread, list, iterable));
  return list;
}

Ref make_list(Thread& thread, Items items) {
  RefTo<List> list = KR_TRY(allocate_list(thread, items.size()));
  copy_retaining(items, list->slots);
  list->size = items.size();
  return list;
}

Items list_items(Value list) {
  List& self = list.as<List>();
  return self.is_away() ? world().foreign->items_of(self) : self.items();
}

Status list_append(Thread& thread, Value list, Value item) {
  return push(thread, list.as<List>(), item);
}

Status list_extend(Thread& thread, Value list, Value iterable) {
  List& self = list.as<List>();
  if (self.is_away()) [[unlikely]] {
    const RefTo<List> tail = KR_TRY(list_from(thread, iterable));
    return assign_run(thread, self, INT64_MAX, INT64_MAX, tail->items());
  }
  if (is_small_range(iterable)) {
    return extend_from_range(thread, self, iterable.as<Range>());
  }
  if (!iterable.is_exact<List>() && !iterable.is_exact<Tuple>() && iterable != list) {
    return extend_from_iterable(thread, self, iterable);
  }
  // Making room moves the items of a list that is extended with itself.
  const auto items = [&] {
    return iterable.is_list() ? list_items(iterable) : tuple_items(iterable);
  };
  const size_t total = self.size + items().size();
  KR_TRY(reserve(thread, self, total));
  copy_retaining(items(), self.slots + self.size);
  self.size = total;
  return Ok;
}

Ref remove_at(Thread& thread, List& list, size_t position) {
  if (list.is_away()) [[unlikely]] {
    Ref item = item_in(list, position);
    const auto start = static_cast<int64_t>(position);
    KR_TRY(assign_run(thread, list, start, start + 1, {}));
    return item;
  }
  Ref item = Ref::adopt(list.slots[position]);
  std::copy(list.slots + position + 1, list.slots + list.size, list.slots + position);
  --list.size;
  trim(list);
  return item;
}

}  // namespace krait
