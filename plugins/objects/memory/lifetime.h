// How built-in objects are made and destroyed.
//
// A layout T is a struct that derives from Object. The object model uses these members if it has
// them:
//
//   kKind                    its kind, if it has one of its own
//   traverse(Visitor&)       lists its references; such objects take part in cycle collection
//   clear_references()       breaks cycles; by default, what `traverse` lists is nulled
//   payload_size()           the bytes that follow the struct
//   Ref attributes           its `__dict__`, made on demand
//   needs_finalizing()       whether its `__del__` must run
//   lend_buffer, lend_view   as `describe_lending` says
#pragma once

#include <krait/module.h>
#include <layouts/allocation.h>

namespace krait {

// These go with `allocate_memory`.
void* reallocate_memory(void* memory, size_t size);
size_t usable_size(void* memory);
// For text or bytes. From kLargePlainSize on, these are outside the ReferenceLimit. They cannot be
// reallocated.
void* allocate_plain_memory(size_t size);
inline constexpr size_t kLargePlainSize = size_t{64} * 1024;
// Keeps no more than the least that is worth keeping.
void give_back_unused_memory();
// As `memset`, but the pages of a large block cost nothing until they are used.
void zero_memory(char* memory, size_t size);

namespace detail {

// Raw bytes, so that no destructor runs at exit.
template <class T>
alignas(Type) inline char type_storage[sizeof(Type)];

}  // namespace detail

// The built-in type whose instances are laid out as T.
template <class T>
Type& builtin() {
  return *reinterpret_cast<Type*>(detail::type_storage<T>);
}

// See `allocate_builtin`.
template <class T>
KR_ALWAYS_INLINE RefTo<T> allocate(Thread& thread, size_t payload = 0) {
  return allocate_builtin<T>(thread, builtin<T>(), payload);
}

// Likewise, for a T whose payload holds no references and is too large for the caches.
template <class T>
[[gnu::noinline]] RefTo<T> allocate_plain(Thread& thread, size_t payload) {
  const size_t size = sizeof(T) + payload;
  void* block = allocate_plain_memory(size);
  if (block == nullptr) {
    return no_memory(thread);
  }
  return RefTo<T>(Ref::adopt(Value(construct_builtin<T>(thread, block, size, builtin<T>()))));
}

// For `__new__`: `type` is T's type or a subclass. `payload_size()` must come to equal `payload`.
template <class T>
RefTo<T> allocate_as(Thread& thread, Value type, size_t payload = 0) {
  if (type == builtin<T>()) {
    return allocate<T>(thread, payload);
  }
  KrObject* object = KR_TRY(allocate_subclass_instance(thread, type.as<Type>(), payload));
  const KrObject header = *object;
  *reinterpret_cast<KrObject*>(new (object) T) = header;
  return RefTo<T>(Ref::adopt(Value(*object)));
}

// Objects that are never freed start with this count, which no program can use up.
inline constexpr uint32_t kImmortalCount = 1U << 27;

// Storage whose size is known again when it is freed, so that it can pass through the caches.
KR_ALWAYS_INLINE void* allocate_storage(size_t size) {
  void* cached = take_cached_block(size);
  return cached != nullptr ? cached : allocate_memory(round_up_to_step(size));
}
KR_ALWAYS_INLINE void free_storage(void* storage, size_t size) {
  free_block(storage, size_class_of(size));
}

// Runs `__del__`, once. True if that made the object reachable again.
bool finalize_before_destruction(KrObject& object);
// Clears the weak references to a dying object, and calls their callbacks.
void clear_weak_references(KrObject& object);
// For a dying object that has one of these flags. False if its twin keeps it alive after all.
inline constexpr uint8_t kObserved = kWeaklyReferenced | kPaired;
bool leave_observers(KrObject& object);
// See ForeignHeap::note_change.
KR_ALWAYS_INLINE void tell_twin(KrObject& object) {
  if ((object.flags & kPaired) != 0) [[unlikely]] {
    world().foreign->note_change(object);
  }
}
// `__weakref__`.
Ref first_weak_reference(Value object);
// Reports and clears the exception of a finalizer or a callback. `pattern` takes `subject`.
void report_ignored(Thread& thread, const char* pattern, Value subject);
// Destroying an object releases what it holds. Past a modest depth, tracked objects are queued
// instead, so that a long chain does not exhaust the native stack.
void postpone_destruction(KrObject& object);
void destroy_postponed();
extern GcLink* postponed_objects;
inline constexpr uint32_t kDeepestDestruction = 48;

// Takes a dead object off the collector's list, calls `destruct`, and frees the object.
template <class Destruct>
KR_ALWAYS_INLINE void destroy_tracked(KrObject& object, Destruct destruct) {
  if ((object.flags & kObserved) != 0 && !leave_observers(object)) [[unlikely]] {
    return;
  }
  GcLink& link = GcLink::of(object);
  link.unlink();
  if (world().destruction_depth >= kDeepestDestruction) [[unlikely]] {
    postpone_destruction(object);
    return;
  }
  const uint8_t size_class = object.size_class;
  ++world().allocations_left;
  ++world().destruction_depth;
  destruct();
  free_block(&link, size_class);
  if (--world().destruction_depth == 0 && postponed_objects != nullptr) [[unlikely]] {
    destroy_postponed();
  }
}

// The `destroy` of T's own type.
template <class T>
void destroy_builtin(KrObject* object) {
  T& self = *reinterpret_cast<T*>(object);
  if constexpr (requires { self.needs_finalizing(); }) {
    if (self.needs_finalizing() && finalize_before_destruction(*object)) {
      return;
    }
  }
  if constexpr (Traversable<T>) {
    if (!std::is_same_v<T, Tuple> || (object->flags & kHasLink) != 0) {  // see FlatTuple
      return destroy_tracked(*object, [&] { self.~T(); });
    }
  }
  if ((object->flags & kObserved) != 0 && !leave_observers(*object)) [[unlikely]] {
    return;
  }
  const uint8_t size_class = object->size_class;
  self.~T();
  free_block(object, size_class);
}

// The `destroy` of every other type.
void destroy_subclass_instance(KrObject* object);

// Visits, or drops, all the references of any tracked object.
void traverse_object(KrObject& object, Visitor& visit);
void clear_object(KrObject& object);
// What the visitor that clears an object does.
void drop_reference(KrVisitor* visitor, KrValue* reference);

template <class T>
constexpr Layout layout_of() {
  Layout layout{};
  if constexpr (!std::is_trivially_destructible_v<T>) {
    layout.destruct = [](KrObject* object) { reinterpret_cast<T*>(object)->~T(); };
  }
  if constexpr (Traversable<T>) {
    layout.traverse = [](KrObject* object, Visitor& visit) {
      reinterpret_cast<T*>(object)->traverse(visit);
    };
  }
  if constexpr (requires(T self) { self.clear_references(); }) {
    layout.clear = [](KrObject* object) { reinterpret_cast<T*>(object)->clear_references(); };
  }
  if constexpr (requires(T self) { self.payload_size(); }) {
    layout.payload_size = [](const KrObject* object) {
      return reinterpret_cast<const T*>(object)->payload_size();
    };
  }
  describe_lending<T>(layout);
  return layout;
}

}  // namespace krait
