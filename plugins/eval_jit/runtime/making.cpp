#include "runtime/making.h"

#include <layouts/shortcuts.h>

#include "ir/fact.h"

namespace krait::jit {
namespace {

int64_t raw(Value part) {
  return static_cast<int64_t>(part.bits);
}

// The bounds are within 63 bits, and the next number within 64.
uint64_t count_steps(int64_t start, int64_t stop, int64_t step) {
  if (step > 0 ? start >= stop : start <= stop) {
    return 0;
  }
  return step > 0 ? (stop - start - 1) / step + 1 : (start - stop - 1) / -step + 1;
}

Ref make_range(Thread& thread, Items parts) {
  const auto bound = [&](size_t i) { return Value::from_small_int(raw(parts[i])); };
  return call(thread, type_of_kind(KR_KIND_RANGE), {bound(0), bound(1), bound(2)});
}

Ref make_range_iterator(Thread& thread, Items parts) {
  RefTo<RangeIterator> iterator =
      KR_TRY(allocate_builtin<RangeIterator>(thread, type_of_kind(kRangeIteratorKind)));
  iterator->step = raw(parts[2]);
  iterator->remaining = count_steps(raw(parts[0]), raw(parts[1]), raw(parts[2]));
  iterator->next = iterator->remaining != 0 ? raw(parts[0]) : 0;
  return iterator;
}

template <class Iterator>
Ref make_iterator(Thread& thread, Items parts) {
  RefTo<Iterator> iterator =
      KR_TRY(allocate_builtin<Iterator>(thread, type_of_kind(Iterator::kKind)));
  iterator->index = raw(parts[0]);
  iterator->sequence = parts[1];
  return iterator;
}

Ref make_dict_of(Thread& thread, Items parts) {
  Ref dict = KR_TRY(make_dict(thread));
  for (size_t i = 0; i < parts.size(); i += 2) {
    KR_TRY(dict_set(thread, dict, parts[i], parts[i + 1]));
  }
  return dict;
}

// It borrows them.
Ref assemble(Thread& thread, Items parts, Unmade kind) {
  switch (kind) {
    case Unmade::kDict:
      return make_dict_of(thread, parts);
    case Unmade::kSlice:
      return make_slice(thread, parts[0], parts[1], parts[2]);
    case Unmade::kRange:
      return make_range(thread, parts);
    case Unmade::kRangeIterator:
      return make_range_iterator(thread, parts);
    case Unmade::kListIterator:
      return make_iterator<ListIterator>(thread, parts);
    case Unmade::kTupleIterator:
      return make_iterator<TupleIterator>(thread, parts);
    case Unmade::kEnumerate:
      return call(thread, parts[2], {parts[1], Value::from_small_int(raw(parts[0]))});
    default:
      return call(thread, parts.end()[-1], parts.first(parts.size() - 1));
  }
}

Value make_list_of(Thread& thread, Items items) {
  const Value list = or_null_quietly(thread, allocate_list(thread, items.size()));
  if (list) {
    list.as<List>().size = items.size();
    move_values(items, list.as<List>().slots);
  }
  return list;
}

}  // namespace

Items counted_parts(Items parts, Unmade kind) {
  if (kind == Unmade::kRange || kind == Unmade::kRangeIterator) {
    return {};
  }
  const bool starts_with_count = kind >= Unmade::kListIterator && kind <= Unmade::kEnumerate;
  return parts.from(starts_with_count ? 1 : 0);
}

Value make_of_parts(Thread& thread, const Value* parts, size_t count, Unmade kind) {
  if (kind == Unmade::kTuple || kind == Unmade::kList) {
    return kind == Unmade::kTuple ? make_tuple_of(thread, parts, count)
                                  : make_list_of(thread, {parts, count});
  }
  const Value object = or_null_quietly(thread, assemble(thread, {parts, count}, kind));
  for (const Value part : object ? counted_parts({parts, count}, kind) : Items()) {
    kr_release(part);  // the object has it now
  }
  return object;
}

Value make_tuple_of(Thread& thread, const Value* items, size_t count) {
  const Tuple* const tuple = move_into_tuple(thread, {items, count});
  return tuple != nullptr ? Value(*tuple) : Value();
}

Value make_cell_of(Thread& thread, Value content) {
  Cell* const cell = allocate_quickly<Cell>(thread);
  if (cell == nullptr) {
    return {};
  }
  cell->value = content;
  return *cell;
}

Value make_instance(Thread& thread, Type& type) {
  const KrObject* const instance = allocate_subclass_instance(thread, type, 0);
  return instance != nullptr ? Value(*instance) : or_null_quietly(thread, {});
}

Value make_small_instance(Thread& thread, Type& type, uint64_t header, size_t size) {
  char* const block = static_cast<char*>(take_cached_block(size));
  if (block == nullptr) [[unlikely]] {
    return make_instance(thread, type);
  }
  for (size_t done = sizeof(GcLink) + sizeof(KrObject); done < size; done += kSizeClassStep) {
    std::memset(block + done, 0, kSizeClassStep);
    asm("");  // or the compiler makes the loop a call
  }
  KrObject& instance = *reinterpret_cast<KrObject*>(block + sizeof(GcLink));
  std::memcpy(&instance, &header, sizeof header);
  instance.type = &type;
  ++type.header.reference_count;
  track(thread, instance);
  return instance;
}

Value make_boxed_float(Thread& thread, double number) {
  return or_null_quietly(thread, make_float(thread, number));
}

Value make_bound_method(Thread& thread, Value function, Value self) {
  return make_method(thread, function, self).leak();
}

}  // namespace krait::jit
