// Quick paths for variables, branches, numbers and sequences.
#pragma once

#include <layouts/arithmetic.h>

#include "machine.h"

namespace cached {

KR_ALWAYS_INLINE bool load(Machine& vm, Value value) {
  vm.push(value);
  return vm.proceed();
}

KR_ALWAYS_INLINE bool load_two_locals(Machine& vm) {
  vm.push(vm.frame->slots[vm.site->argument >> 4]);
  return load(vm, vm.frame->slots[vm.site->argument & 15]);
}

KR_ALWAYS_INLINE bool load_cell(Machine& vm) {
  const Value value = Value(vm.frame->slots[vm.site->argument]).as<Cell>().value;
  return value && load(vm, value);
}

KR_ALWAYS_INLINE bool store_local(Machine& vm, uint32_t index) {
  vm.store(vm.frame->slots[index], *--vm.top);
  return true;
}

KR_ALWAYS_INLINE bool pop(Machine& vm) {
  vm.release(*--vm.top);
  return vm.proceed();
}

KR_ALWAYS_INLINE bool swap(Machine& vm, size_t distance) {
  std::swap(vm.top[-1], *(vm.top - distance));
  return true;
}

KR_ALWAYS_INLINE bool jump_on_none(Machine& vm, bool if_none) {
  const Value value = *--vm.top;
  vm.release(value);
  return vm.jump_if(value.is_none() == if_none);
}

// Replaces two operands that are immediate, and so have no reference counts.
KR_ALWAYS_INLINE bool give(Machine& vm, Value result) {
  (--vm.top)[-1] = result;
  return vm.proceed();
}

template <class Operator>
KR_ALWAYS_INLINE bool calculate(Machine& vm) {
  Value result;
  if (arithmetic::are_small_ints(vm.top[-2], vm.top[-1])) {
    return Operator::ints(vm.top[-2], vm.top[-1], result) && give(vm, result);
  }
  if constexpr (requires { Operator::floats(0, 0); }) {
    double left = 0;
    double right = 0;
    return arithmetic::read_number(vm.top[-2], left) &&
           arithmetic::read_number(vm.top[-1], right) &&
           kr_float_to_immediate(Operator::floats(left, right), &result) && give(vm, result);
  }
  return false;
}

template <class Number>
KR_ALWAYS_INLINE bool give_comparison(Machine& vm, Number left, Number right) {
  // For each KrComparison, whether it holds of numbers that are greater, equal and less.
  static constexpr uint8_t kHolds[] = {0b001, 0b011, 0b010, 0b101, 0b100, 0b110};
  const int order = (left >= right) + (left > right);
  return give(vm, Value::from_bool((kHolds[vm.site->argument >> 5] >> order & 1) != 0));
}

KR_ALWAYS_INLINE bool compare_numbers(Machine& vm) {
  if (arithmetic::are_small_ints(vm.top[-2], vm.top[-1])) {
    return give_comparison(vm, arithmetic::word(vm.top[-2]), arithmetic::word(vm.top[-1]));
  }
  double left = 0;
  double right = 0;
  return arithmetic::read_number(vm.top[-2], left) && arithmetic::read_number(vm.top[-1], right) &&
         give_comparison(vm, left, right);
}

// Empty unless it is exactly a list or a tuple.
KR_ALWAYS_INLINE Items items_of(Value sequence) {
  if (sequence.is_exact<List>()) {
    return sequence.as<List>().items();
  }
  return sequence.is_exact<Tuple>() ? sequence.as<Tuple>().items() : Items();
}

KR_ALWAYS_INLINE bool is_index(Value index, size_t size) {
  return index.is_small_int() && static_cast<size_t>(index.small_int()) < size;
}

KR_ALWAYS_INLINE bool load_item(Machine& vm) {
  const Value index = vm.top[-1];
  const Items items = items_of(vm.top[-2]);
  if (!is_index(index, items.size())) {
    return false;
  }
  --vm.top;
  vm.store(vm.top[-1], Ref(items[index.small_int()]).leak());
  return vm.proceed();
}

KR_ALWAYS_INLINE bool store_item(Machine& vm) {
  const Value list = vm.top[-2];
  const Value index = vm.top[-1];
  if (!list.is_exact<List>() || !is_index(index, list.as<List>().size)) {
    return false;
  }
  vm.top -= 3;
  vm.store(list.as<List>().slots[index.small_int()], vm.top[0]);
  vm.release(list);
  return vm.proceed();
}

KR_ALWAYS_INLINE bool unpack(Machine& vm) {
  const Items items = items_of(vm.top[-1]);
  if (items.size() != vm.site->argument || items.size() == 0) {
    return false;
  }
  const Value sequence = *--vm.top;
  for (size_t i = items.size(); i-- > 0;) {
    vm.push(items[i]);
  }
  vm.release(sequence);
  return vm.proceed();
}

// The end of a loop is left to the general meaning.
KR_ALWAYS_INLINE bool advance(Machine& vm) {
  const Value iterator = vm.top[-1];
  if (iterator.is_exact<RangeIterator>() && iterator.as<RangeIterator>().remaining != 0) {
    RangeIterator& range = iterator.as<RangeIterator>();
    --range.remaining;
    return load(vm, Value::from_small_int(std::exchange(range.next, range.next + range.step)));
  }
  if (iterator.is_exact<ListIterator>() || iterator.is_exact<TupleIterator>()) {
    SequenceIterator& cursor = iterator.as<SequenceIterator>();
    const Items items = items_of(cursor.sequence);
    return cursor.index < items.size() && load(vm, items[cursor.index++]);
  }
  return false;
}

}  // namespace cached
