// Lists, tuples and dicts.
#pragma once

#include <krait/conveniences.h>
#include <layouts/allocation.h>

namespace krait {

KR_ALWAYS_INLINE void move_values(Items source, KrValue* target) {
  for (const Value value : source) {
    *target++ = value;
  }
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

// A new T; or null, with no exception.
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

// Likewise. The caller is to give it a reference to the sequence.
template <class Iterator>
KR_ALWAYS_INLINE Iterator* iterate_quickly(Thread& thread, Value sequence) {
  Iterator* const iterator = allocate_quickly<Iterator>(thread);
  if (iterator != nullptr) {
    iterator->sequence.bits = sequence.bits;
  }
  return iterator;
}

// Of a slice. False unless it is None or a small int.
KR_ALWAYS_INLINE bool read_bound(Value bound, int64_t fallback, int64_t& number) {
  number = bound.is_none() ? fallback : bound.small_int();
  return bound.is_none() || bound.is_small_int();
}

// `item in container`.
KR_ALWAYS_INLINE Result<bool> ask_if_contains(Thread& thread, Value container, Value item) {
  const KrNativeBody body = class_of(container).special(Special::Contains);
  if (body == nullptr) {
    return contains(thread, container, item);
  }
  const Value operands[] = {container, item};
  const Ref answer = KR_TRY(Ref::adopt(body(&thread, operands, 2, Value())));
  return answer.is_bool() ? answer == True : is_true(thread, answer);
}

}  // namespace krait
