// What several families do with lists and dicts.
#pragma once

#include "machine/machine.h"

namespace krait::quicken {

KR_ALWAYS_INLINE void move_values(Items source, KrValue* target) {
  for (const Value value : source) {
    *target++ = value;
  }
}

// Consumes the item. False, with an exception, if the list cannot grow.
KR_ALWAYS_INLINE bool append_owned(Machine& machine, List& list, Value item) {
  if (list.size < list.capacity) [[likely]] {
    list.slots[list.size++] = item;
    return true;
  }
  const bool has_grown = list_append(*machine.thread, list, item).ok();
  machine.drop(item);
  return has_grown;
}

// False if the search takes a call. Otherwise `entry` is the key's, or null.
KR_ALWAYS_INLINE bool find_quickly(const Dict& dict, Value key, DictEntry*& entry) {
  const int64_t hash = ready_hash(key);
  if (hash == -1) {
    return false;
  }
  entry = first_entry_with_hash(dict, hash);
  return entry == nullptr || entry->key == key;
}

// A new T; or null, with no exception, for an operation that then declines.
template <class T>
KR_ALWAYS_INLINE T* allocate_quickly(Thread& thread, size_t payload = 0) {
  const size_t size = (Traversable<T> ? sizeof(GcLink) : 0) + sizeof(T) + payload;
  void* block = take_cached_block(size);
  if (block == nullptr && (block = allocate_memory(round_up_to_step(size))) == nullptr)
      [[unlikely]] {
    return nullptr;
  }
  return &construct_builtin<T>(thread, block, size, *world().types[T::kKind]);
}

// Likewise. Unless it fails, it consumes the items, of which there are some.
KR_ALWAYS_INLINE Tuple* move_into_tuple(Thread& thread, Items items) {
  const size_t payload = items.size() * sizeof(Value);
  Tuple* const tuple = is_flat(items) ? allocate_quickly<FlatTuple>(thread, payload)
                                      : allocate_quickly<Tuple>(thread, payload);
  if (tuple != nullptr) {
    tuple->size = items.size();
    move_values(items, tuple->slots());
  }
  return tuple;
}

}  // namespace krait::quicken
