// The answers of `find_place` for any type and name, in one table for all of a backend's sites.
#pragma once

#include <layouts/internals.h>

namespace krait {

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

  [[gnu::noinline]] static void refill(Entry& entry, Type& type, Value name, Access access) {
    entry.version = watched_version(type);
    entry.place = find_place(type, name, access);
    replace(entry.name, name);
  }

  Entry entries_[kSize];
};

}  // namespace krait
