// The state and the functions that `objects` shares with `runtime` and with the backends of the
// kit.
#pragma once

#include <layouts/builtin_modules.h>
#include <layouts/dict.h>
#include <layouts/exceptions.h>
#include <layouts/foreign.h>
#include <layouts/frames.h>
#include <layouts/numbers.h>
#include <layouts/places.h>
#include <layouts/sequences.h>
#include <layouts/text.h>

#include <string>

namespace krait {

// Puts an object that may be part of a cycle on its generation's circular list.
struct GcLink {
  GcLink* next;
  GcLink* previous;

  KrObject& object() { return *reinterpret_cast<KrObject*>(this + 1); }
  static GcLink& of(KrObject& object) { return reinterpret_cast<GcLink*>(&object)[-1]; }

  void append_to(GcLink& list) {
    next = &list;
    previous = list.previous;
    previous->next = this;
    list.previous = this;
  }

  void unlink() const {
    previous->next = next;
    next->previous = previous;
  }
};

// Freed blocks of one size, kept for the next allocation.
struct BlockCache {
  static constexpr size_t kMostBlocks = 62;

  size_t count;
  size_t capacity;  // zero for the large blocks, and for all while there is a MemoryTracer
  void* blocks[kMostBlocks];
};

// Hears of the memory that is taken and freed. It needs the GIL, and runs no Python code. A domain
// tells one allocator's addresses from another's; Krait's own is zero.
class MemoryTracer {
 public:
  // False if there is no memory for the record.
  virtual bool note_taken(uint32_t domain, uintptr_t address, size_t size) = 0;
  // The address need not be known.
  virtual void note_freed(uint32_t domain, uintptr_t address) = 0;

 protected:
  ~MemoryTracer() = default;
};

inline constexpr size_t kSizeClassStep = 16;
inline constexpr size_t kSizeClassCount = 32;

// Which addresses are in the arenas of small blocks: a table for each 16 GB that has any.
struct ArenaMap {
  static constexpr int kArenaBits = 22;
  static constexpr int kRegionBits = 34;
  static constexpr size_t kRegionCount = size_t{1} << (48 - kRegionBits);
  static constexpr size_t kArenasInRegion = size_t{1} << (kRegionBits - kArenaBits);

  KR_ALWAYS_INLINE bool has(const void* block) const {
    const auto address = reinterpret_cast<uintptr_t>(block);
    const bool* region = regions[(address >> kRegionBits) % kRegionCount];
    return region != nullptr && region[(address >> kArenaBits) % kArenasInRegion];
  }

  bool* const* regions;
};

// One for the process, guarded by the GIL.
struct World {
  ThreadState* thread;       // the one that holds the GIL
  const KrBackend* backend;  // for code that is pinned to none
  GcLink young;
  int64_t allocations_left;  // of tracked objects, until a collection is due
  uint64_t last_version;
  uint32_t destruction_depth;
  bool traces_instructions;  // some frame has set `f_trace_opcodes`
  uint64_t trace_epoch;      // a thread copies it as it takes the GIL
  Type* immediate_types[8];  // of None, False, True..., by their bits shifted right by three
  Type* types[kKindCount];
  Value builtins;  // the module
  Value empty_tuple;
  int64_t most_int_digits = 4300;     // that int and str convert; zero for no limit
  bool collects_eagerly;              // for `-X stress=collect`
  int64_t allocations_until_failure;  // for `_krait.fail_allocation`; zero for never
  uint32_t last_mark;
  // For `-X checked`, or null: it stands in for `drive`.
  KrEvent (*checked_driver)(Thread& thread, KrEvent event);
  ThreadState* main_thread;  // it runs the signal handlers
  ForeignHeap* foreign;      // null until there is one
  DestructionListener* destruction_listener;
  BlockCache caches[kSizeClassCount];
  ArenaMap arenas;
  MemoryTracer* memory_tracer;  // or null; an atomic load may ask which, without the GIL
};

struct InternalsService {
  KrService service;
  World* world;
#define KR_FUNCTION(result, name, parameters, arguments) result(*name) parameters;
#include <layouts/internals.def>
#undef KR_FUNCTION
};

#define KR_INTERNALS_SERVICE \
  { "internals", 1, sizeof(krait::InternalsService) }

#ifdef KRAIT_PROVIDES_OBJECTS

extern World the_world;
inline World& world() {
  return the_world;
}
#define KR_FUNCTION(result, name, parameters, arguments) result name parameters;

#else

inline const InternalsService* internals_service = nullptr;
inline KrRequirement require_internals() {
  return {KR_INTERNALS_SERVICE, "objects", reinterpret_cast<const void**>(&internals_service)};
}
inline World& world() {
  return *internals_service->world;
}
#define KR_FUNCTION(result, name, parameters, arguments) \
  inline result name parameters {                        \
    return internals_service->name arguments;            \
  }

#endif

#include <layouts/internals.def>
#undef KR_FUNCTION

// Without these, the lookup of a vector's namespace would find `std::make_tuple` a better match.
template <class T, class Allocator>
Ref make_tuple(Thread& thread, std::vector<T, Allocator>& items) {
  return make_tuple(thread, Items(items));
}
template <class T, class Allocator>
Ref make_tuple(Thread& thread, const std::vector<T, Allocator>& items) {
  return make_tuple(thread, Items(items));
}

// `backend_for`, inline.
inline const KrBackend* chosen_backend(const KrCode& code) {
  const KrBackend* pinned = static_cast<const Code&>(code).pinned_backend;
  return pinned != nullptr ? pinned : world().backend;
}

// `type_of`, inline and typed.
inline Type& class_of(Value value) {
  if ((value.bits & 7) == 0) [[likely]] {
    return heap_type_of(*value.object());
  }
  if (value.is_small_int()) {
    return *world().types[KR_KIND_INT];
  }
  return value.is_immediate_float() ? *world().types[KR_KIND_FLOAT]
                                    : *world().immediate_types[value.bits >> 3];
}

// A number that stays the dict's for as long as its keys do, and is never any other dict's.
inline uint64_t keys_version(Dict& dict) {
  if (dict.version == 0) {
    dict.version = ++world().last_version;
  }
  return dict.version;
}

// The version for a cache to keep. Only a type that is watched hears of changes to its ancestors.
inline uint64_t watched_version(Type& type) {
  if (!type.is_watched) [[unlikely]] {
    propagate_changes_to(type);
  }
  return type.version;
}

// The first of `count` numbers for Type::marks that nobody has had; or zero, if they have run out.
inline uint32_t new_marks(uint32_t count) {
  uint32_t& last = world().last_mark;
  return count <= UINT32_MAX - last ? std::exchange(last, last + count) + 1 : 0;
}

// One of a backend's optional entries, or null. A backend that is older than Krait has fewer.
template <class Function>
Function optional_entry(const KrBackend& backend, Function KrBackend::*entry) {
  const auto* end = reinterpret_cast<const char*>(&(backend.*entry) + 1);
  return end <= reinterpret_cast<const char*>(&backend) + backend.service.size ? backend.*entry
                                                                               : nullptr;
}

// Call this when something starts to listen for more trace events.
inline void start_trace_epoch() {
  world().thread->trace_epoch = ++world().trace_epoch;
}

// Whatever may run other code in the course of a destruction calls this first.
KR_ALWAYS_INLINE void announce_other_code() {
  if (world().destruction_listener != nullptr) [[unlikely]] {
    std::exchange(world().destruction_listener, nullptr)->prepare_for_other_code();
  }
}

inline size_t keyword_count(const Arguments& arguments) {
  return arguments.keywords ? arguments.keywords.as<Tuple>().size : 0;
}

// Whether calling the attribute with an instance first is the same as binding it and calling that.
inline bool binds_as_method(Value attribute) {
  if (attribute.is_exact<NativeMethod>()) {
    return attribute.as<NativeMethod>().native->role != KR_ROLE_CLASS_METHOD;
  }
  return attribute.is_exact<Function>() ||
         (attribute.is_heap() && class_of(attribute).has(kMethodInstances));
}

// Whether `self[i]` is item i of the buffer that an instance lends, and lending it runs no other
// code.
inline bool is_array_of_numbers(const Type& type) {
  return type.layout.lend_buffer != nullptr && !type.has(kHeapType | kForeign) &&
         (type.instance_kind == KR_KIND_BYTEARRAY ||
          std::string_view(type.display_name) == "array.array");
}

// Whether `cls` is in the MRO of `type`, which has one.
KR_ALWAYS_INLINE bool has_ancestor(const Type& type, Value cls) {
  for (const Value ancestor : type.mro.as<Tuple>().items()) {
    if (ancestor == cls) {
      return true;
    }
  }
  return false;
}

// Looks a name up in a dict of attributes or globals. Borrowed; null if there is none.
inline Value find_name(Value dict, Value name) {
  if (const int64_t hash = name.as<Str>().hash; hash != Str::kNoHash) [[likely]] {
    const DictEntry* entry = first_entry_with_hash(dict.as<Dict>(), hash);
    if (entry == nullptr || entry->key == name) [[likely]] {
      return entry != nullptr ? entry->value : Value();
    }
  }
  const int64_t index = dict_index_of(dict.as<Dict>(), name);
  return index < 0 ? Value() : dict.as<Dict>().entries[index].value;
}

}  // namespace krait
