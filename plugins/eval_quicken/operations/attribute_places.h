// Two caches of where instances keep an attribute, for ever more varied sites. PlaceCache is a
// third.
#pragma once

#include <layouts/place_cache.h>

#include "machine/specialization.h"

namespace krait::quicken {

// For all the types that keep the name in one word of their instances. Each such type is given the
// same mark: the first half of its marks are for loads from each word, and the second for stores.
template <Access kAccess>
struct FieldCache {
  static constexpr size_t kWords = Type::kMarkCount / 2;

  // Empty if the place does not suit this cache.
  static std::optional<FieldCache> prove(Type& type, Value name, const Place& place);
  // Proves the field for another type, if that has it too.
  bool widen(Type& type, Value name) const;

  KR_ALWAYS_INLINE uint32_t& mark_in(Type& type) const {
    return type.marks[(kAccess == Access::kLoad ? 0 : kWords) + word];
  }
  KR_ALWAYS_INLINE bool suits(Value instance) const {
    return is_object(instance) && mark_in(heap_type_of(*instance.object())) == mark;
  }

  uint32_t mark;
  uint16_t word;
  uint8_t index;  // among the inline values
};

// The first few types of one site. A branch picks the entry, so its loads need not wait for the
// type.
struct PlaceList {
  struct Entry {
    uint64_t version = 0;
    Place place;
  };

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

}  // namespace krait::quicken
