// The twins of Krait's objects that have no field for one. Each page of memory that holds such an
// object has a leaf, with a slot for every address at which an object could start. Objects that
// cross together were mostly made together, so the leaf is nearly always one of the recent ones.
#pragma once

#include <support/address_table.h>

#include "bridge/python.h"

namespace krait::cpython {

class TwinTable {
 public:
  // The object has an entry.
  KR_ALWAYS_INLINE PyObject* find(const KrObject& object) {
    return leaf_of(object).slots[slot_of(object)];
  }

  // The object has none. It may throw std::bad_alloc.
  KR_ALWAYS_INLINE void add(const KrObject& object, PyObject* twin) {
    Leaf& leaf = leaf_of(object);
    leaf.slots[slot_of(object)] = twin;
    ++leaf.count;
  }

  KR_ALWAYS_INLINE void remove(const KrObject& object) { --leaf_of(object).count; }

  // These two make no call. The first gives null unless the leaf is recent; the second needs it so.
  KR_ALWAYS_INLINE PyObject* find_if_recent(const KrObject& object) const {
    const Recent& recent = recent_[page_of(object) % kRecentCount];
    return recent.page == page_of(object) ? recent.leaf->slots[slot_of(object)] : nullptr;
  }
  KR_ALWAYS_INLINE void remove_recent(const KrObject& object) {
    --recent_[page_of(object) % kRecentCount].leaf->count;
  }

 private:
  static constexpr size_t kPageSize = 2048;
  static constexpr size_t kRecentCount = 512;

  // No two objects start within one header's length of each other.
  struct Leaf {
    size_t count = 0;
    PyObject* slots[kPageSize / sizeof(KrObject)];
  };

  struct Recent {
    uintptr_t page = 0;
    Leaf* leaf = nullptr;
  };

  static uintptr_t page_of(const KrObject& object) {
    return reinterpret_cast<uintptr_t>(&object) / kPageSize;
  }

  static size_t slot_of(const KrObject& object) {
    return reinterpret_cast<uintptr_t>(&object) % kPageSize / sizeof(KrObject);
  }

  KR_ALWAYS_INLINE Leaf& leaf_of(const KrObject& object) {
    const uintptr_t page = page_of(object);
    Recent& recent = recent_[page % kRecentCount];
    if (recent.page != page) [[unlikely]] {
      make_recent(recent, page);
    }
    return *recent.leaf;
  }

  void make_recent(Recent& recent, uintptr_t page);

  Recent recent_[kRecentCount];
  AddressTable<Leaf> leaves_;
};

// Never destroyed, since objects may die as the process exits.
extern TwinTable& twin_table;

}  // namespace krait::cpython
