// The hash table of a set.
#include "containers/dict.h"
#include "containers/sequence.h"
#include "containers/set.h"

namespace krait {
namespace {

// Walks the entries where a hash may be: a few neighbours, which share cache lines, and then a jump
// that stirs in higher bits of the hash.
class Probe {
 public:
  Probe(const SetTable& set, int64_t hash)
      : entries_(set.entries), mask_(set.mask), start_(hash & mask_), unused_bits_(hash) {}

  SetEntry& entry() const { return entries_[start_ + distance_]; }
  bool is_valid_for(const SetTable& set) const {
    return set.entries == entries_ && set.mask == mask_;
  }

  void advance() {
    constexpr size_t kNeighbours = 9;
    if (distance_ < kNeighbours && start_ + kNeighbours <= mask_) {
      ++distance_;
      return;
    }
    unused_bits_ >>= 5;
    start_ = (start_ * 5 + unused_bits_ + 1) & mask_;
    distance_ = 0;
  }

 private:
  SetEntry* entries_;
  size_t mask_;
  size_t start_;
  uint64_t unused_bits_;
  size_t distance_ = 0;
};

// The entry that holds `key`; or else a free one where it belongs.
[[gnu::noinline]] Result<SetEntry*> locate(Thread& thread, SetTable& set, Value key, int64_t hash) {
  SetEntry* deleted = nullptr;
  Probe probe(set, hash);
  while (true) {
    SetEntry& entry = probe.entry();
    if (entry.key == key) {
      return &entry;
    }
    if (entry.is_unused()) {
      return deleted != nullptr && deleted->hash == SetEntry::kDeleted ? deleted : &entry;
    }
    if (!entry.key) {
      deleted = &entry;
    } else if (entry.hash == hash) {
      const Value stored = entry.key;
      const bool is_equal = KR_TRY(item_equals(thread, stored, key));
      if (!probe.is_valid_for(set) || entry.key != stored) {
        // The comparison changed the table.
        probe = Probe(set, hash);
        deleted = nullptr;
        continue;
      }
      if (is_equal) {
        return &entry;
      }
    }
    probe.advance();
  }
}

// For a key that is not in the table, which has no deleted entries.
void place(SetTable& set, const SetEntry& entry) {
  Probe probe(set, entry.hash);
  while (probe.entry().key) {
    probe.advance();
  }
  probe.entry() = entry;
}

// Takes the entries out of a set, and leaves it empty. It frees their memory but not their keys.
class DetachedEntries {
 public:
  explicit DetachedEntries(SetTable& set) : entries_(set.entries), count_(set.mask + 1) {
    if (entries_ == set.small) {
      std::copy_n(set.small, SetTable::kSmallSize, small_);
      entries_ = small_;
    }
    std::fill_n(set.small, SetTable::kSmallSize, SetEntry{});
    set.entries = set.small;
    set.mask = SetTable::kSmallSize - 1;
    set.size = 0;
    set.filled = 0;
  }
  DetachedEntries(const DetachedEntries&) = delete;
  ~DetachedEntries() {
    if (entries_ != small_) {
      free_memory(entries_);
    }
  }

  const SetEntry* begin() const { return entries_; }
  const SetEntry* end() const { return entries_ + count_; }

 private:
  SetEntry* entries_;
  size_t count_;
  SetEntry small_[SetTable::kSmallSize];
};

// Moves the elements to the smallest table that has more than `least` entries.
Status rebuild(Thread& thread, SetTable& set, size_t least) {
  size_t count = SetTable::kSmallSize;
  while (count <= least) {
    count *= 2;
  }
  SetEntry* entries = set.small;
  if (count > SetTable::kSmallSize) {
    entries = static_cast<SetEntry*>(allocate_memory(count * sizeof(SetEntry)));
    if (entries == nullptr) {
      return no_memory(thread);
    }
    std::fill_n(entries, count, SetEntry{});
  }
  const size_t size = set.size;
  const DetachedEntries old(set);
  set.entries = entries;
  set.mask = count - 1;
  set.size = size;
  set.filled = size;
  for (const SetEntry& entry : old) {
    if (entry.key) {
      place(set, entry);
    }
  }
  return Ok;
}

bool is_crowded(const SetTable& set, size_t newcomers) {
  return (set.filled + newcomers) * 5 >= set.mask * 3;
}

Status grow(Thread& thread, SetTable& set) {
  constexpr size_t kLarge = 50000;
  return rebuild(thread, set, set.size * (set.size > kLarge ? 2 : 4));
}

Status expect(Thread& thread, SetTable& set, size_t newcomers) {
  return is_crowded(set, newcomers) ? rebuild(thread, set, (set.size + newcomers) * 2) : Ok;
}

Status merge(Thread& thread, SetTable& set, SetTable& other) {
  if (&set == &other || other.size == 0) {
    return Ok;
  }
  KR_TRY(expect(thread, set, other.size));
  if (set.filled != 0) {
    return for_each_element(
        other, [&](Value key, int64_t hash) { return add_element(thread, set, key, hash); });
  }
  const bool keeps_places = set.mask == other.mask && other.filled == other.size;
  for (size_t i = 0; i <= other.mask; ++i) {
    const SetEntry& entry = other.entries[i];
    kr_retain(entry.key);
    if (keeps_places) {
      set.entries[i] = entry;
    } else if (entry.key) {
      place(set, entry);
    }
  }
  set.size = other.size;
  set.filled = other.size;
  tell_twin(set);
  return Ok;
}

Ref vacate(SetTable& set, SetEntry& entry) {
  --set.size;
  tell_twin(set);
  entry.hash = SetEntry::kDeleted;
  return Ref::adopt(std::exchange(entry.key, Value()));
}

}  // namespace

SetTable::~SetTable() {
  for (size_t i = 0; i <= mask; ++i) {
    kr_release(entries[i].key);
  }
  if (entries != small) {
    free_memory(entries);
  }
}

void SetTable::clear_references() {
  if (filled == 0) {
    return;
  }
  const DetachedEntries old(*this);
  tell_twin(*this);
  for (const SetEntry& entry : old) {
    kr_release(entry.key);
  }
}

Result<bool> has_element(Thread& thread, SetTable& set, Value key, int64_t hash) {
  if (const SetEntry& first = set.entries[hash & set.mask]; first.key == key || first.is_unused()) {
    return first.key == key;
  }
  return static_cast<bool>(KR_TRY(locate(thread, set, key, hash))->key);
}

Status add_element(Thread& thread, SetTable& set, Value key, int64_t hash) {
  SetEntry* entry = &set.entries[hash & set.mask];
  if (!entry->is_unused()) {
    entry = KR_TRY(locate(thread, set, key, hash));
  }
  if (entry->key) {
    return Ok;
  }
  const bool was_unused = entry->is_unused();
  // Only a growth that has failed leaves a table this full. Searches need an unused entry to end.
  if (was_unused && set.filled == set.mask) [[unlikely]] {
    return no_memory(thread);
  }
  *entry = {Ref(key).leak(), hash};
  ++set.size;
  tell_twin(set);
  set.filled += was_unused ? 1 : 0;
  return was_unused && is_crowded(set, 0) ? grow(thread, set) : Ok;
}

Result<bool> discard_element(Thread& thread, SetTable& set, Value key, int64_t hash) {
  SetEntry* entry = KR_TRY(locate(thread, set, key, hash));
  if (!entry->key) {
    return false;
  }
  vacate(set, *entry);
  return true;
}

Ref pop_element(SetTable& set) {
  size_t position = set.finger & set.mask;
  while (!set.entries[position].key) {
    position = (position + 1) & set.mask;
  }
  set.finger = position + 1;
  return vacate(set, set.entries[position]);
}

Status tidy(Thread& thread, SetTable& set) {
  return set.filled - set.size > set.mask / 4 ? grow(thread, set) : Ok;
}

void swap_elements(SetTable& first, SetTable& second) {
  std::swap(first.small, second.small);
  std::swap(first.entries, second.entries);
  std::swap(first.mask, second.mask);
  std::swap(first.size, second.size);
  std::swap(first.filled, second.filled);
  for (SetTable* set : {&first, &second}) {
    if (set->mask < SetTable::kSmallSize) {
      set->entries = set->small;
    }
    tell_twin(*set);
  }
}

Ref make_set(Thread& thread) {
  return allocate<Set>(thread);
}

Status set_add(Thread& thread, Value set, Value item) {
  return add_element(thread, set.as<SetTable>(), item, KR_TRY(hash_element(thread, item)));
}

Status set_update(Thread& thread, Value set, Value iterable) {
  SetTable& self = set.as<SetTable>();
  if (is_any_set(iterable)) {
    return merge(thread, self, iterable.as<SetTable>());
  }
  if (iterable.is_exact<Dict>()) {
    KR_TRY(expect(thread, self, dict_size(iterable)));
    return for_each_entry(iterable.as<Dict>(), [&](Value key, int64_t hash, Value /*value*/) {
      return add_element(thread, self, key, hash);
    });
  }
  if (iterable.is_exact<List>()) {
    List& list = iterable.as<List>();
    for (size_t i = 0; i < length_in(list); ++i) {
      KR_TRY(set_add(thread, set, Ref(item_in(list, i))));
    }
    return Ok;
  }
  return for_each(thread, iterable, [&](Value item) { return set_add(thread, set, item); });
}

}  // namespace krait
