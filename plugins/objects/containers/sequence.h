// What tuples and lists have in common. In the templates, T is Tuple or List. They read the items
// afresh after each comparison, since that may change a list.
#pragma once

#include "containers/common.h"
#include "containers/keys.h"

namespace krait {

// One object may fill a whole repetition, and its reference count is 32 bits wide.
inline constexpr size_t kLongestRepetition = size_t{1} << 30;

bool has_no_objects(Items items);

// False only for a long run of immediate values, whose references need no counting.
KR_ALWAYS_INLINE bool may_hold_objects(Items items) {
  constexpr size_t kWorthScanning = 16;
  return items.size() < kWorthScanning || items[0].is_heap() || !has_no_objects(items);
}

KR_ALWAYS_INLINE void copy_retaining(Items source, Value* target) {
  if (!may_hold_objects(source)) {
    std::copy(source.begin(), source.end(), target);
    return;
  }
  for (const Value item : source) {
    kr_retain(item);
    *target++ = item;
  }
}

// Copies `count` items, from `bounds.start` in steps of `bounds.step`.
void copy_selection(const Value* source, const SliceBounds& bounds, size_t count, Value* target);
// Fills `total` slots with copies of `source`.
void copy_repeatedly(Items source, size_t total, Value* target);

// The size of `size` items repeated `times` times, where `times` is from `to_repetitions`.
Result<size_t> repeated_size(Thread& thread, size_t size, int64_t times);
Result<int64_t> to_repetitions(Thread& thread, Value count);

// The index that `key` stands for in a sequence of the type called `container`.
Result<int64_t> convert_subscript(Thread& thread, Value key, const char* container);

KR_ALWAYS_INLINE Result<int64_t> to_subscript(Thread& thread, Value key, const char* container) {
  return key.is_small_int() ? key.small_int() : convert_subscript(thread, key, container);
}

// Counts a negative index from the end. The result is `size` or more if it is out of range.
KR_ALWAYS_INLINE size_t position_of(int64_t index, size_t size) {
  return static_cast<size_t>(index) + (index < 0 ? size : 0);
}

// The `start` or `stop` of the method `index`.
Result<int64_t> to_search_bound(Thread& thread, Value bound, int64_t fallback);

Ref slice_tuple(Thread& thread, Tuple& tuple, SliceBounds bounds);
Ref slice_list(Thread& thread, List& list, SliceBounds bounds);

// These also read a list that is away. The item is borrowed, and its index is in range.
KR_ALWAYS_INLINE size_t length_in(const Tuple& tuple) {
  return tuple.size;
}
KR_ALWAYS_INLINE size_t length_in(const List& list) {
  return list.is_away() ? world().foreign->length_of(list) : list.size;
}
KR_ALWAYS_INLINE Value item_in(const Tuple& tuple, size_t index) {
  return tuple.items()[index];
}
KR_ALWAYS_INLINE Value item_in(List& list, size_t index) {
  return list.is_away() ? world().foreign->item_of(list, index) : list.slots[index];
}

// The first position from `start` and before `stop` that holds `wanted`; or -1.
template <class T>
Result<int64_t> find_item(Thread& thread, T& self, Value wanted, size_t start = 0,
                          size_t stop = SIZE_MAX) {
  for (size_t i = start; i < stop && i < length_in(self); ++i) {
    if (KR_TRY(item_equals(thread, item_in(self, i), wanted))) {
      return static_cast<int64_t>(i);
    }
  }
  return -1;
}

template <class T>
Result<bool> sequence_contains(Thread& thread, T& self, Value wanted) {
  return KR_TRY(find_item(thread, self, wanted)) >= 0;
}

template <class T>
Result<int64_t> sequence_index(Thread& thread, T& self, Value wanted, Value start, Value stop) {
  const int64_t first = KR_TRY(to_search_bound(thread, start, 0));
  const int64_t last = KR_TRY(to_search_bound(thread, stop, INT64_MAX));
  const auto clip = [&](int64_t bound) {
    return bound < 0 ? std::max<int64_t>(bound + static_cast<int64_t>(length_in(self)), 0) : bound;
  };
  const int64_t found = KR_TRY(find_item(thread, self, wanted, clip(first), clip(last)));
  if (found < 0) {
    const char* name = type_name(builtin<T>());
    return raise(thread, ValueError, "{}.index(x): x not in {}", name, name);
  }
  return found;
}

template <class T>
Result<int64_t> sequence_count(Thread& thread, T& self, Value wanted) {
  int64_t count = 0;
  for (size_t i = 0; i < length_in(self); ++i) {
    count += KR_TRY(item_equals(thread, item_in(self, i), wanted)) ? 1 : 0;
  }
  return count;
}

template <class T>
Ref compare_sequences(Thread& thread, KrComparison comparison, Value self, Value other) {
  if (!other.is<T>()) {
    return NotImplemented;
  }
  T& left = self.as<T>();
  T& right = other.as<T>();
  const bool is_equality = comparison == KR_EQUAL || comparison == KR_NOT_EQUAL;
  if (is_equality && length_in(left) != length_in(right)) {
    return Value::from_bool(comparison == KR_NOT_EQUAL);
  }
  KR_TRY(check_stack(thread, " in comparison"));
  for (size_t i = 0; i < length_in(left) && i < length_in(right); ++i) {
    if (item_in(left, i) == item_in(right, i)) {
      continue;
    }
    const Ref mine = item_in(left, i);
    const Ref theirs = item_in(right, i);
    if (mine.is_small_int() && theirs.is_small_int()) {
      return Value::from_bool(holds(comparison, mine.small_int(), theirs.small_int()));
    }
    if (KR_TRY(item_equals(thread, mine, theirs))) {
      continue;
    }
    if (i >= length_in(left) || i >= length_in(right)) {
      break;
    }
    return is_equality ? Ref(Value::from_bool(comparison == KR_NOT_EQUAL))
                       : compare(thread, comparison, mine, theirs);
  }
  return Value::from_bool(holds(comparison, length_in(left), length_in(right)));
}

template <class T>
Ref sequence_repr(Thread& thread, T& self, Value open, Value close) {
  ReprWriter writer(thread);
  for (size_t i = 0; i < length_in(self); ++i) {
    KR_TRY(writer.item(item_in(self, i)));
  }
  return writer.enclose(open, close);
}

template <class Iterator>
Ref make_sequence_iterator(Thread& thread, Value sequence) {
  RefTo<Iterator> iterator = KR_TRY(allocate<Iterator>(thread));
  iterator->sequence = sequence;
  return iterator;
}

// Adds the methods that only read a sequence.
template <class T, class Iterator>
void define_reading_methods(const TypeBuilder& type) {
  type.special("__len__(self, /)", [](T& self) { return length_in(self); });
  type.special("__contains__(self, key, /)", named<sequence_contains<T>>);
  type.special("__iter__(self, /)", named<make_sequence_iterator<Iterator>>);
  type.comparisons<compare_sequences<T>>();
  type.method("index(self, value, start=0, stop=9223372036854775807, /)",
              "Return the first position of value, or raise ValueError.", named<sequence_index<T>>);
  type.method("count(self, value, /)", "Return how many items equal value.",
              named<sequence_count<T>>);
}

}  // namespace krait
