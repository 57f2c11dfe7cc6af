// Where the instances of a type keep an attribute. The answer holds for as long as the type keeps
// its version.
#pragma once

#include "machine/dispatch.h"

namespace krait::quicken {

struct Place {
  enum Kind : uint8_t {
    kElsewhere,  // only the general lookup will do
    kInline,     // inline value number `index`, at `offset`, if the instance has room for it
    kSlot,       // at `offset`
    kDict,       // in the instance's dict, if anywhere
    kMethod,     // these two are the type's `value`, unless the instance has a dict
    kInClass,
    kProperty,  // `value` is a property, written in Python or native
    kNativeProperty
  };

  Kind kind = kElsewhere;
  uint8_t index = 0;
  uint16_t offset = 0;
  Value value;                   // borrowed from the type
  const char* reason = nullptr;  // for kElsewhere
};

enum class Access { kLoad, kStore };

Place find_place(Type& type, Value name, Access access);

// The places that sites with several types have asked for, in one table for all of them.
class PlaceCache {
 public:
  constexpr explicit PlaceCache(Access access) : access_(access) {}

  KR_ALWAYS_INLINE const Place& find(Type& type, Value name) {
    Entry& entry = entries_[(type.version * 29 ^ name.bits >> 4) % kSize];
    if (entry.version != type.version || entry.name != name) [[unlikely]] {
      refill(entry, type, name);
    }
    return entry.place;
  }

 private:
  static constexpr size_t kSize = 1024;

  struct Entry {
    uint64_t version = 0;
    Value name;  // owned, so that no other name can come to have its address
    Place place;
  };

  void refill(Entry& entry, Type& type, Value name);

  Access access_;
  Entry entries_[kSize];
};

KR_ALWAYS_INLINE Value& field(Value object, size_t offset) {
  return *reinterpret_cast<Value*>(reinterpret_cast<char*>(object.object()) + offset);
}

// Null if the instance has made no dict.
KR_ALWAYS_INLINE Value dict_of(Value instance) {
  return field_at(*instance.object(), heap_type_of(*instance.object()).dict_offset);
}

// Whether this site has now been specialized for two types, not just for two versions of one.
inline bool sees_several_types(Site& site, const Type& type) {
  const Type* before = std::exchange(site.last_type, &type);
  return before != nullptr && before != &type;
}

}  // namespace krait::quicken
