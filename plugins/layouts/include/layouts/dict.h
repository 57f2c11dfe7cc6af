// A dict keeps its entries in insertion order, and a hash table of their indices:
//
//   indices: [ - | 1 | - | 0 | ... ]     entries: [ hash key value | hash key value | ... ]
//
// A deleted entry leaves a hole, with a null key, until the dict is next rebuilt.
#pragma once

#include <krait/bind.h>
#include <layouts/kinds.h>

namespace krait {

struct DictEntry {
  int64_t hash;
  Value key;
  Value value;
};

struct Dict : Object {
  static constexpr uint8_t kKind = KR_KIND_DICT;

  Dict() = default;
  Dict(const Dict&) = delete;
  ~Dict();

  // Names this dict's present set of keys, and their places, for caches: see `keys_version`. It
  // goes back to zero when a key is added or removed, but not when a value is written.
  uint64_t version = 0;
  DictEntry* entries = nullptr;  // the indices lie in the same block
  uint32_t size = 0;
  uint32_t used = 0;  // entries, holes included
  uint32_t capacity = 0;
  uint8_t index_bits = 0;
  bool has_only_str_keys = true;  // exact ones, so a lookup of one runs no Python code

  void traverse(Visitor& visit) {
    for (uint32_t i = 0; i < used; ++i) {
      visit(entries[i].key, entries[i].value);
    }
  }
  void clear_references();
};

}  // namespace krait
