// Where the instances of a type keep an attribute. The answer holds for as long as the type keeps
// its version.
#pragma once

#include "machine/dispatch.h"

namespace krait::quicken {

struct Place {
  enum Kind : uint8_t {
    kElsewhere,  // only the general lookup will do
    kInline,     // inline value number `index`, at `word`, if the instance has room for it
    kSlot,       // at `word`
    kDict,       // in the instance's dict, if anywhere
    kMethod,     // these two are the type's `value`, unless the instance has a dict
    kInClass,
    kProperty,  // `value` is a property, written in Python or native
    kNativeProperty
  };

  Kind kind = kElsewhere;
  uint8_t index = 0;
  uint16_t word = 0;
  // Borrowed from the type. For kInline, it is what an instance without the attribute falls back
  // on.
  Value value;
  const char* reason = nullptr;  // for kElsewhere
};

enum class Access { kLoad, kStore };

Place find_place(Type& type, Value name, Access access);

// ---- Three caches, for ever more varied sites ----

// For all the types that keep the name in one word. Fills in the current operation's `key`, `c` and
// `index`, and the type's ProvenFields. False if the place does not suit that.
bool cache_field(Type& type, Value name, Access access, const Place& place);
// Proves the current operation's field for another type, if that has it too.
bool widen_field(Type& type, Value name, Access access);

// The first few types of one site. A branch picks the entry, so its loads need not wait for the
// type.
struct PlaceList {
  struct Entry {
    uint64_t version = 0;
    Place place;
  };

  // A new list, which lives as long as the current code's translation. Null if memory runs out.
  static PlaceList* create();

  KR_ALWAYS_INLINE const Place* find(const Type& type) const {
#pragma GCC unroll 4
    for (const Entry& entry : entries) {
      if (entry.version == type.version) {
        return &entry.place;
      }
    }
    return nullptr;
  }

  KR_ALWAYS_INLINE void offer(Type& type, const Place& place) {
    if (count < std::size(entries) && find(type) == nullptr) {
      entries[count++] = {watched_version(type), place};
    }
  }

  Entry entries[4];
  size_t count = 0;
};

// Any type and name, in one table for all sites.
class PlaceCache {
 public:
  KR_ALWAYS_INLINE const Place& find(Type& type, Value name, Access access) {
    Entry& entry = entries_[(type.version * 29 ^ name.bits >> 4) % kSize];
    if (entry.version != type.version || entry.name != name) [[unlikely]] {
      refill(entry, type, name, access);
    }
    return entry.place;
  }

 private:
  static constexpr size_t kSize = 2048;

  struct Entry {
    uint64_t version = 0;
    Value name;  // owned, so that no other name can come to have its address
    Place place;
  };

  static void refill(Entry& entry, Type& type, Value name, Access access);

  Entry entries_[kSize];
};

// ---- Instances ----

KR_ALWAYS_INLINE Value& field(Value object, size_t word) {
  return reinterpret_cast<Value*>(object.object())[word];
}

KR_ALWAYS_INLINE bool has_dict(Value instance) {
  return is_object(instance) && (instance.object()->flags & kHasDict) != 0;
}

// Null if the instance has made no dict.
KR_ALWAYS_INLINE Value dict_of(Value instance) {
  return field_at(*instance.object(), heap_type_of(*instance.object()).dict_offset);
}

}  // namespace krait::quicken
