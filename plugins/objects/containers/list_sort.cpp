// list.sort: computing the keys, and choosing the cheapest comparison that suits them all.
#include <memory>

#include "containers/keys.h"
#include "containers/list.h"
#include "containers/merge_sort.h"

namespace krait {
namespace {

struct KeyedItem {
  Value key;
  Value item;
};

Value key_of(Value item) {
  return item;
}
Value key_of(const KeyedItem& keyed) {
  return keyed.key;
}

struct FreeMemory {
  void operator()(void* memory) const { free_memory(memory); }
};

template <class T>
using Block = std::unique_ptr<T[], FreeMemory>;

template <class T>
T* allocate_array(Thread& thread, size_t count) {
  void* memory = allocate_memory(count * sizeof(T));
  if (memory == nullptr) {
    no_memory(thread);
  }
  return static_cast<T*>(memory);
}

Result<bool> is_less(Thread& thread, Value left, Value right) {
  if (left.is_small_int() && right.is_small_int()) {
    return left.small_int() < right.small_int();
  }
  if (left.is_immediate_float() && right.is_immediate_float()) {
    return left.immediate_float() < right.immediate_float();
  }
  if (left.is_exact<Str>() && right.is_exact<Str>()) {
    return order_of_strs(left.as<Str>(), right.as<Str>()) < 0;
  }
  return compare_as_bool(thread, KR_LESS, left, right);
}

Result<bool> is_tuple_less(Thread& thread, Items left, Items right) {
  for (size_t i = 0; i < left.size() && i < right.size(); ++i) {
    if (!KR_TRY(item_equals(thread, left[i], right[i]))) {
      return is_less(thread, left[i], right[i]);
    }
  }
  return left.size() < right.size();
}

template <class Element, class KeyIsLess>
Status sort_with(Thread& thread, Element* elements, size_t size, KeyIsLess key_is_less) {
  const auto less = [key_is_less](const Element& left, const Element& right) -> Result<bool> {
    return key_is_less(key_of(left), key_of(right));
  };
  using Sort = MergeSort<Element, decltype(less)>;
  Block<Element> scratch;
  if (size > Sort::kShortestRun) {
    scratch.reset(KR_TRY(allocate_array<Element>(thread, size)));
  }
  return Sort(elements, size, scratch.get(), less).sort();
}

template <class Element>
Status sort_elements(Thread& thread, Element* elements, size_t size) {
  const auto all_keys = [&](auto test) {
    return std::all_of(elements, elements + size,
                       [&](const Element& element) { return test(key_of(element)); });
  };
  if (all_keys([](Value key) { return key.is_small_int(); })) {
    return sort_with(thread, elements, size, [](Value left, Value right) {
      return static_cast<int64_t>(left.bits) < static_cast<int64_t>(right.bits);
    });
  }
  if (all_keys([](Value key) { return key.is_exact_float(); })) {
    return sort_with(thread, elements, size, [](Value left, Value right) {
      return float_value(left) < float_value(right);
    });
  }
  if (all_keys([](Value key) { return key.is_exact<Str>(); })) {
    return sort_with(thread, elements, size, [](Value left, Value right) {
      return order_of_strs(left.as<Str>(), right.as<Str>()) < 0;
    });
  }
  if (all_keys([](Value key) { return key.is_exact<Tuple>(); })) {
    return sort_with(thread, elements, size, [&thread](Value left, Value right) {
      return is_tuple_less(thread, left.as<Tuple>().items(), right.as<Tuple>().items());
    });
  }
  return sort_with(thread, elements, size, [&thread](Value left, Value right) {
    return compare_as_bool(thread, KR_LESS, left, right);
  });
}

// Reversing before and after keeps equal items in their original order.
template <class Element>
Status sort_in_direction(Thread& thread, Element* elements, size_t size, bool reverse) {
  if (reverse) {
    std::reverse(elements, elements + size);
  }
  const Status status = sort_elements(thread, elements, size);
  if (reverse) {
    std::reverse(elements, elements + size);
  }
  return status;
}

Status sort_by_key(Thread& thread, List& list, Value function, bool reverse) {
  const Block<KeyedItem> keyed(KR_TRY(allocate_array<KeyedItem>(thread, list.size + 1)));
  size_t count = 0;
  for (; count < list.size; ++count) {
    keyed[count] = {call(thread, function, {list.slots[count]}).leak(), list.slots[count]};
    if (!keyed[count].key) {
      break;
    }
  }
  const Status status =
      count == list.size ? sort_in_direction(thread, keyed.get(), count, reverse) : Error{};
  for (size_t i = 0; i < count; ++i) {
    list.slots[i] = keyed[i].item;
    kr_release(keyed[i].key);
  }
  return status;
}

void swap_contents(List& first, List& second) {
  std::swap(first.slots, second.slots);
  std::swap(first.size, second.size);
  std::swap(first.capacity, second.capacity);
}

}  // namespace

Status sort_list(Thread& thread, List& list, Value key, bool reverse) {
  if (list.is_away()) [[unlikely]] {
    return edit_copy(thread, list,
                     [&](List& copy) { return sort_list(thread, copy, key, reverse); });
  }
  // The items move out of Python's reach, so the list looks empty while it is being sorted.
  List hidden;
  swap_contents(list, hidden);
  const Status status = key.is_absent_or_none()
                            ? sort_in_direction(thread, hidden.slots, hidden.size, reverse)
                            : sort_by_key(thread, hidden, key, reverse);
  if (list.is_away()) [[unlikely]] {  // it left while it looked empty
    KR_TRY(assign_run(thread, list, 0, INT64_MAX, hidden.items()));
    return status;
  }
  swap_contents(list, hidden);
  if (status.ok() && hidden.slots != nullptr) {
    return raise(thread, ValueError, "list modified during sort");
  }
  return status;
}

}  // namespace krait
