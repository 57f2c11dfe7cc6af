// Making objects. Allocation never runs Python code: a collection that falls due is only requested.
#pragma once

#include <layouts/internals.h>

namespace krait {

// Class zero, which is not cached, holds the large blocks. A sanitizer must see every block freed.
constexpr uint8_t size_class_of([[maybe_unused]] size_t size) {
#ifdef KRAIT_SANITIZE
  return 0;
#else
  const size_t steps = (size + kSizeClassStep - 1) / kSizeClassStep;
  return steps < kSizeClassCount ? steps : 0;
#endif
}

constexpr size_t round_up_to_step(size_t size) {
  return (size + kSizeClassStep - 1) & -kSizeClassStep;
}

KR_ALWAYS_INLINE void* allocate_block(Thread& thread, size_t size) {
  const uint8_t size_class = size_class_of(size);
  BlockCache& cache = world().caches[size_class];
  if (cache.count != 0) [[likely]] {
    return cache.blocks[--cache.count];
  }
  return allocate_uncached(thread, size_class != 0 ? size_class * kSizeClassStep : size);
}

// A block of `size` bytes from the cache; or null, with no exception.
KR_ALWAYS_INLINE void* take_cached_block(size_t size) {
  BlockCache& cache = world().caches[size_class_of(size)];
  return cache.count != 0 ? cache.blocks[--cache.count] : nullptr;
}

KR_ALWAYS_INLINE void free_block(void* block, uint8_t size_class) {
  BlockCache& cache = world().caches[size_class];
  if (cache.count < cache.capacity) [[likely]] {
    cache.blocks[cache.count++] = block;
  } else {
    free_memory(block);
  }
}

KR_ALWAYS_INLINE void track(Thread& thread, KrObject& object) {
  GcLink::of(object).append_to(world().young);
  if (--world().allocations_left == 0) [[unlikely]] {
    interrupt(thread, kCollectionDue);
  }
}

// Makes a T of exactly the built-in `type` in a new block. A T that has `traverse` is tracked at
// once, so fill it in before Python code may run.
template <class T>
KR_ALWAYS_INLINE T& construct_builtin(Thread& thread, void* block, size_t size, Type& type) {
  T* self = new (static_cast<char*>(block) + (Traversable<T> ? sizeof(GcLink) : 0)) T;
  auto& object = *reinterpret_cast<KrObject*>(self);
  object = {1, T::kKind, Traversable<T> ? kHasLink : 0, size_class_of(size), 0, &type};
  if constexpr (Traversable<T>) {
    track(thread, object);
  }
  return *self;
}

// Likewise, followed by `payload` raw bytes.
template <class T>
KR_ALWAYS_INLINE RefTo<T> allocate_builtin(Thread& thread, Type& type, size_t payload = 0) {
  const size_t size = (Traversable<T> ? sizeof(GcLink) : 0) + sizeof(T) + payload;
  void* block = KR_TRY(allocate_block(thread, size));
  return RefTo<T>(Ref::adopt(Value(construct_builtin<T>(thread, block, size, type))));
}

// A tuple whose slots the caller must all write before anything can fail. `size` is not zero.
template <class T = Tuple>
KR_ALWAYS_INLINE RefTo<Tuple> allocate_raw_tuple(Thread& thread, size_t size) {
  RefTo<Tuple> tuple(
      KR_TRY(allocate_builtin<T>(thread, *world().types[KR_KIND_TUPLE], size * sizeof(Value))));
  tuple->size = size;
  return tuple;
}

// Likewise, for a copy of these items.
KR_ALWAYS_INLINE RefTo<Tuple> allocate_tuple_for(Thread& thread, Items items) {
  return is_flat(items) ? allocate_raw_tuple<FlatTuple>(thread, items.size())
                        : allocate_raw_tuple(thread, items.size());
}

// A tuple of null slots.
inline RefTo<Tuple> allocate_tuple(Thread& thread, size_t size) {
  if (size == 0) {
    return world().empty_tuple.as<Tuple>();
  }
  if (size > PTRDIFF_MAX / (2 * sizeof(Value))) {
    return no_memory(thread);
  }
  RefTo<Tuple> tuple = KR_TRY(allocate_raw_tuple(thread, size));
  std::fill_n(tuple->slots(), size, Value());
  return tuple;
}

}  // namespace krait
