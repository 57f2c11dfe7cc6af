// A dict keeps its entries in insertion order, and a hash table of their indices in the same block:
//
//   slots: [ - | 1 | - | 0 | ... ]     entries: [ hash key value | hash key value | ... ]
//
// A deleted entry leaves a hole, with a null key, until the dict is next rebuilt.
#pragma once

#include <krait/bind.h>
#include <layouts/text.h>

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
  DictEntry* entries = nullptr;
  uint32_t size = 0;
  uint32_t used = 0;  // entries, holes included
  uint32_t capacity = 0;
  uint8_t index_bits = 0;
  bool has_only_str_keys = true;  // exact ones, so a lookup of one runs no Python code
  bool is_of_class = false;       // caches borrow its values: see `note_change_of_class_dict`
  bool has_watchers = false;

  // If so, a value is replaced only through `dict_set`; but see `is_name_watched`.
  bool is_observed() const { return is_of_class || has_watchers; }

  uint32_t* slots() const {
    return reinterpret_cast<uint32_t*>(entries) - (size_t{1} << index_bits);
  }

  void traverse(auto& visit) {
    for (uint32_t i = 0; i < used; ++i) {
      visit(entries[i].key, entries[i].value);
    }
  }
  void clear_references();
};

// Walks the slots where a hash may be. Each step stirs in higher bits of the hash; once those run
// out, the recurrence visits every slot.
//
// A slot is 32 bits. The low `index_bits` say which entry it stands for, and the rest repeat those
// bits of the hash, so most collisions are dismissed without a visit to the entry.
class DictProbe {
 public:
  static constexpr uint32_t kEmptySlot = 0;
  static constexpr uint32_t kDeletedSlot = 1;
  static constexpr uint32_t kFirstEntrySlot = 2;

  KR_ALWAYS_INLINE DictProbe(const Dict& dict, int64_t hash)
      : slots_(dict.slots()),
        mask_((uint32_t{1} << dict.index_bits) - 1),
        tag_(static_cast<uint32_t>(hash) & ~mask_),
        position_(hash & mask_),
        unused_bits_(hash) {}

  void advance() {
    unused_bits_ >>= 5;
    position_ = (position_ * 5 + unused_bits_ + 1) & mask_;
  }

  uint32_t& slot() const { return slots_[position_]; }
  bool at_end() const { return slot() == kEmptySlot; }
  bool at_entry() const { return (slot() & mask_) >= kFirstEntrySlot; }
  bool at_candidate() const { return (slot() & ~mask_) == tag_ && at_entry(); }
  uint32_t index() const { return (slot() & mask_) - kFirstEntrySlot; }
  uint32_t slot_for(size_t index) const { return tag_ | (index + kFirstEntrySlot); }

 private:
  uint32_t* slots_;
  uint32_t mask_;
  uint32_t tag_;
  size_t position_;
  uint64_t unused_bits_;
};

// The hash of a small natural number or of a str that has been hashed before; otherwise -1.
KR_ALWAYS_INLINE int64_t ready_hash(Value key) {
  constexpr uint64_t kModulus = (uint64_t{1} << 61) - 1;
  if (key.is_small_int()) {
    return static_cast<uint64_t>(key.small_int()) < kModulus ? key.small_int() : -1;
  }
  return key.is_exact<Str>() ? key.as<Str>().hash : -1;
}

// The first entry with this hash, or null. Most searches end there: with no entry, or with one
// whose key is the very object that is wanted.
KR_ALWAYS_INLINE DictEntry* first_entry_with_hash(const Dict& dict, int64_t hash) {
  if (dict.size == 0) {
    return nullptr;
  }
  for (DictProbe probe(dict, hash); !probe.at_end(); probe.advance()) {
    if (probe.at_candidate() && dict.entries[probe.index()].hash == hash) {
      return &dict.entries[probe.index()];
    }
  }
  return nullptr;
}

}  // namespace krait
