// The layout of set and frozenset, and the operations on it.
//
// A set is an open-addressed hash table. Programs come to depend on the order in which a set of
// ints iterates, so the probe sequence and the growth policy give the same order as CPython's.
#pragma once

#include "containers/keys.h"

namespace krait {

struct SetEntry {
  static constexpr int64_t kDeleted = -1;  // no key has this hash

  Value key;  // null if the entry is unused or deleted
  int64_t hash = 0;

  bool is_unused() const { return !key && hash != kDeleted; }
};

struct SetTable : Object {
  static constexpr size_t kSmallSize = 8;

  SetTable() = default;
  SetTable(const SetTable&) = delete;
  ~SetTable();

  SetEntry* entries = small;
  size_t mask = kSmallSize - 1;
  size_t size = 0;
  size_t filled = 0;  // entries that are in use or deleted
  size_t finger = 0;  // where `pop` looks first
  int64_t hash = -1;  // a frozenset's, once it is known
  SetEntry small[kSmallSize];

  void traverse(Visitor& visit) {
    for (size_t i = 0; i <= mask; ++i) {
      visit(entries[i].key);
    }
  }
  void clear_references();
};

struct Set : SetTable {
  static constexpr uint8_t kKind = KR_KIND_SET;
};

struct FrozenSet : SetTable {
  static constexpr uint8_t kKind = KR_KIND_FROZENSET;
};

inline bool is_any_set(Value value) {
  return value.is<Set>() || value.is<FrozenSet>();
}

KR_ALWAYS_INLINE Result<int64_t> hash_element(Thread& thread, Value key) {
  return hash_key(thread, key, "set element");
}

Result<bool> has_element(Thread& thread, SetTable& set, Value key, int64_t hash);
Status add_element(Thread& thread, SetTable& set, Value key, int64_t hash);
// False if there was no such element.
Result<bool> discard_element(Thread& thread, SetTable& set, Value key, int64_t hash);
// The set must not be empty.
Ref pop_element(SetTable& set);
// Rebuilds the table if many of its entries are deleted.
Status tidy(Thread& thread, SetTable& set);
void swap_elements(SetTable& first, SetTable& second);

// Calls `body(key, hash)`, which returns a Status and may change the set, for each element.
template <class Body>
Status for_each_element(SetTable& set, Body body) {
  for (size_t i = 0; i <= set.mask; ++i) {
    if (const Ref key = set.entries[i].key) {
      KR_TRY(body(Value(key), int64_t{set.entries[i].hash}));
    }
  }
  return Ok;
}

// In these, `set` is any set or frozenset and `other` is any iterable. A new set is a plain set or
// frozenset, whichever `set` is an instance of.
Ref copy_set(Thread& thread, Value set);
Ref set_union(Thread& thread, Value set, Value other);
Ref set_intersection(Thread& thread, Value set, Value other);
Ref set_difference(Thread& thread, Value set, Value other);
Ref set_symmetric_difference(Thread& thread, Value set, Value other);
Status keep_only(Thread& thread, Value set, Value other);
Status discard_all(Thread& thread, Value set, Value other);
Status toggle_all(Thread& thread, Value set, Value other);
Result<bool> is_subset(Thread& thread, Value set, Value other);
Result<bool> is_superset(Thread& thread, Value set, Value other);
Result<bool> are_disjoint(Thread& thread, Value set, Value other);

Ref make_set_iterator(Thread& thread, SetTable& set);

}  // namespace krait
