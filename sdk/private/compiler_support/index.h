// Numbers distinct keys in the order in which they come: a compiler's table of names or constants.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace krait::compiler {

inline uint32_t hash_key(uint64_t key) {
  return (key * 0x9e3779b97f4a7c15) >> 32;
}

inline uint32_t hash_key(std::string_view key) {
  uint64_t hash = key.size();
  for (; key.size() >= sizeof(uint64_t); key.remove_prefix(sizeof(uint64_t))) {
    uint64_t word;
    std::memcpy(&word, key.data(), sizeof(word));
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
  }
  for (unsigned char byte : key) {
    hash = hash * 257 + byte;
  }
  return hash_key(hash);
}

template <typename Key>
class Index {
 public:
  static constexpr int kAbsent = -1;

  int size() const { return static_cast<int>(keys_.size()); }
  const std::vector<Key>& keys() const { return keys_; }
  const Key& operator[](int number) const { return keys_[number]; }
  bool contains(Key key) const { return find(key) != kAbsent; }

  int find(Key key) const {
    return keys_.empty() ? kAbsent : slots_[probe(key, hash_key(key))].number;
  }

  // The number of `key`, which is added if it is new.
  int add(Key key) {
    if (keys_.size() * 2 >= slots_.size()) {
      grow();
    }
    uint32_t hash = hash_key(key);
    Slot& slot = slots_[probe(key, hash)];
    if (slot.number == kAbsent) {
      slot = {hash, size()};
      keys_.push_back(key);
    }
    return slot.number;
  }

 private:
  struct Slot {
    uint32_t hash = 0;
    int number = kAbsent;
  };

  size_t probe(Key key, uint32_t hash) const {
    size_t mask = slots_.size() - 1;
    size_t position = hash & mask;
    while (slots_[position].number != kAbsent &&
           (slots_[position].hash != hash || keys_[slots_[position].number] != key)) {
      position = (position + 1) & mask;
    }
    return position;
  }

  void grow() {
    std::vector<Slot> old(slots_.empty() ? 32 : slots_.size() * 4);
    old.swap(slots_);
    keys_.reserve(slots_.size() / 2);
    for (Slot slot : old) {
      if (slot.number != kAbsent) {
        slots_[probe(keys_[slot.number], slot.hash)] = slot;
      }
    }
  }

  std::vector<Key> keys_;
  std::vector<Slot> slots_;
};

using NameIndex = Index<std::string_view>;

}  // namespace krait::compiler
