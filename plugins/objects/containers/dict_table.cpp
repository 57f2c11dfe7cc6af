// The hash table of a dict, whose layout is in layouts/dict.h.
#include "containers/dict.h"

namespace krait {
namespace {

using Probe = DictProbe;

constexpr uint8_t kFewestIndexBits = 3;
constexpr uint8_t kMostIndexBits = 31;

constexpr size_t capacity_for(uint8_t index_bits) {
  return (size_t{2} << index_bits) / 3;
}

constexpr size_t block_size(uint8_t index_bits) {
  return (sizeof(uint32_t) << index_bits) + capacity_for(index_bits) * sizeof(DictEntry);
}

// There must be room.
KR_ALWAYS_INLINE void append_entry(Dict& dict, const DictEntry& entry) {
  Probe probe(dict, entry.hash);
  while (probe.at_entry()) {
    probe.advance();
  }
  probe.slot() = probe.slot_for(dict.used);
  dict.entries[dict.used++] = entry;
}

// Moves the entries, without the holes, to a new block with room for `count`.
Status rebuild(Thread& thread, Dict& dict, size_t count) {
  uint8_t bits = kFewestIndexBits;
  while (capacity_for(bits) < count) {
    ++bits;
  }
  const size_t slot_count = size_t{1} << bits;
  auto* slots =
      static_cast<uint32_t*>(bits <= kMostIndexBits ? allocate_storage(block_size(bits)) : nullptr);
  if (slots == nullptr) {
    return no_memory(thread);
  }
  constexpr size_t kFewestSlots = size_t{1} << kFewestIndexBits;
  std::fill_n(slots, kFewestSlots, Probe::kEmptySlot);
  std::fill(slots + kFewestSlots, slots + slot_count, Probe::kEmptySlot);

  void* old_block = dict.entries != nullptr ? dict.slots() : nullptr;
  const size_t old_size = block_size(dict.index_bits);
  const DictEntry* old_entries = dict.entries;
  const size_t old_used = std::exchange(dict.used, 0);
  dict.entries = reinterpret_cast<DictEntry*>(slots + slot_count);
  dict.index_bits = bits;
  dict.capacity = capacity_for(bits);
  dict.version = 0;
  if (old_block != nullptr) {
    for (size_t i = 0; i < old_used; ++i) {
      if (old_entries[i].key) {
        append_entry(dict, old_entries[i]);
      }
    }
    free_storage(old_block, old_size);
  }
  return Ok;
}

// The general search. It starts again whenever a comparison has changed the table.
[[gnu::noinline]] Result<int64_t> find_by_comparing(Thread& thread, Dict& dict, Value key,
                                                    int64_t hash) {
  while (dict.size != 0) {
    const uint64_t version = keys_version(dict);
    for (Probe probe(dict, hash); dict.version == version; probe.advance()) {
      if (probe.at_end()) {
        return -1;
      }
      const uint32_t index = probe.index();
      if (probe.at_candidate() && dict.entries[index].hash == hash &&
          KR_TRY(item_equals(thread, dict.entries[index].key, key))) {
        if (dict.version == version) {
          return index;
        }
      }
    }
  }
  return -1;
}

KR_ALWAYS_INLINE Result<int64_t> find(Thread& thread, Dict& dict, Value key, int64_t hash) {
  const DictEntry* entry = first_entry_with_hash(dict, hash);
  if (entry == nullptr) {
    return -1;
  }
  if (entry->key == key || (key.is_exact<Str>() && entry->key.is_exact<Str>() &&
                            key.as<Str>().has_same_text(entry->key.as<Str>()))) {
    return entry - dict.entries;
  }
  return find_by_comparing(thread, dict, key, hash);
}

[[gnu::noinline]] void tell_observers(Dict& dict, Value key) {
  if (dict.has_watchers) {
    notify_watchers_of_key(dict, key);
  }
  if (dict.is_of_class) {
    note_change_of_class_dict(dict);
  }
}

// A null `key` stands for any.
KR_ALWAYS_INLINE void note_change(Dict& dict, Value key) {
  if (dict.is_observed()) [[unlikely]] {
    tell_observers(dict, key);
  }
  tell_twin(dict);
}

// Fills an empty dict. The keys are known to differ, so none is compared.
Status copy_entries(Thread& thread, Dict& target, const Dict& source) {
  if (source.size == 0) {
    return Ok;
  }
  KR_TRY(rebuild(thread, target, source.size));
  const bool keeps_places = target.index_bits == source.index_bits && source.used == source.size &&
                            source.capacity == target.capacity;
  if (keeps_places) {
    std::copy_n(source.slots(), size_t{1} << source.index_bits, target.slots());
  }
  for (size_t i = 0; i < source.used; ++i) {
    const DictEntry& entry = source.entries[i];
    kr_retain(entry.key);
    kr_retain(entry.value);
    if (keeps_places) {
      target.entries[target.used++] = entry;
    } else if (entry.key) {
      append_entry(target, entry);
    }
  }
  target.size = source.size;
  target.has_only_str_keys = source.has_only_str_keys;
  note_change(target, {});
  return Ok;
}

Status merge(Thread& thread, Dict& target, Dict& source) {
  if (&target == &source) {
    return Ok;
  }
  if (target.size == 0) {
    return copy_entries(thread, target, source);
  }
  const uint32_t used = source.used;
  return for_each_entry(source, [&](Value key, int64_t hash, Value value) -> Status {
    KR_TRY(store_entry(thread, target, key, hash, value));
    return source.used == used ? Ok : raise(thread, RuntimeError, "dict mutated during update");
  });
}

}  // namespace

Dict::~Dict() {
  clear_references();
}

// The dict is empty before the first release, since a finalizer may use it.
void Dict::clear_references() {
  if (has_watchers) [[unlikely]] {
    notify_watchers_of_key(*this, {});
  }
  if (entries == nullptr) {
    return;
  }
  void* block = slots();
  const size_t old_size = block_size(index_bits);
  const DictEntry* old_entries = std::exchange(entries, nullptr);
  const size_t old_used = std::exchange(used, 0);
  version = 0;
  size = 0;
  capacity = 0;
  index_bits = 0;
  has_only_str_keys = true;
  tell_twin(*this);
  for (size_t i = 0; i < old_used; ++i) {
    kr_release(old_entries[i].key);
    kr_release(old_entries[i].value);
  }
  free_storage(block, old_size);
}

Result<int64_t> find_entry(Thread& thread, Dict& dict, Value key, int64_t hash) {
  return find(thread, dict, key, hash);
}

int64_t dict_index_of(const Dict& dict, Value name) {
  if (dict.size == 0) {
    return -1;
  }
  Str& text = name.as<Str>();
  const int64_t hash = text.hash != Str::kNoHash ? text.hash : str_hash(text);
  for (Probe probe(dict, hash); !probe.at_end(); probe.advance()) {
    if (probe.at_candidate()) {
      const Value key = dict.entries[probe.index()].key;
      if (key == name || (key.is_exact<Str>() && key.as<Str>().has_same_text(text))) {
        return probe.index();
      }
    }
  }
  return -1;
}

Status add_entry(Thread& thread, Dict& dict, Value key, int64_t hash, Value value) {
  if (dict.used == dict.capacity) [[unlikely]] {
    KR_TRY(rebuild(thread, dict, size_t{2} * dict.size));
  }
  kr_retain(key);
  kr_retain(value);
  append_entry(dict, {hash, key, value});
  ++dict.size;
  dict.version = 0;
  dict.has_only_str_keys = dict.has_only_str_keys && key.is_exact<Str>();
  note_change(dict, key);
  return Ok;
}

Status store_entry(Thread& thread, Dict& dict, Value key, int64_t hash, Value value) {
  // A comparison may drop the caller's source of the value.
  Ref held = value;
  const int64_t index = KR_TRY(find(thread, dict, key, hash));
  if (index < 0) {
    return add_entry(thread, dict, key, hash, held);
  }
  const Ref old = Ref::adopt(std::exchange(dict.entries[index].value, held.leak()));
  note_change(dict, dict.entries[index].key);
  return Ok;
}

RemovedEntry remove_entry(Dict& dict, size_t index) {
  DictEntry& entry = dict.entries[index];
  Probe probe(dict, entry.hash);
  while (probe.slot() != probe.slot_for(index)) {
    probe.advance();
  }
  probe.slot() = Probe::kDeletedSlot;
  --dict.size;
  dict.version = 0;
  RemovedEntry removed{Ref::adopt(std::exchange(entry.key, Value())),
                       Ref::adopt(std::exchange(entry.value, Value()))};
  note_change(dict, removed.key);
  return removed;
}

RemovedEntry remove_last_entry(Dict& dict) {
  uint32_t index = dict.used - 1;
  while (!dict.entries[index].key) {
    --index;
  }
  // The entries can be used again but their slots stay deleted, so the room left does not grow.
  dict.capacity -= dict.used - index;
  dict.used = index;
  return remove_entry(dict, index);
}

size_t table_size(const Dict& dict) {
  return dict.entries != nullptr ? block_size(dict.index_bits) : 0;
}

Ref make_dict(Thread& thread) {
  return allocate<Dict>(thread);
}

Ref copy_dict(Thread& thread, Dict& dict) {
  Ref copy = KR_TRY(make_dict(thread));
  KR_TRY(dict_update(thread, copy, dict));
  return copy;
}

size_t dict_size(Value dict) {
  return dict.as<Dict>().size;
}

Ref dict_get(Thread& thread, Value dict, Value key) {
  Dict& self = dict.as<Dict>();
  const int64_t index = KR_TRY(find(thread, self, key, KR_TRY(hash_dict_key(thread, key))));
  return index < 0 ? Absent : self.entries[index].value;
}

Status dict_set(Thread& thread, Value dict, Value key, Value value) {
  return store_entry(thread, dict.as<Dict>(), key, KR_TRY(hash_dict_key(thread, key)), value);
}

Ref dict_pop(Thread& thread, Value dict, Value key) {
  Dict& self = dict.as<Dict>();
  const int64_t index = KR_TRY(find_entry(thread, self, key, KR_TRY(hash_dict_key(thread, key))));
  return index < 0 ? Ref(Absent) : remove_entry(self, index).value;
}

bool dict_next(Value dict, size_t* cursor, KrValue* key, KrValue* value) {
  const Dict& self = dict.as<Dict>();
  while (*cursor < self.used) {
    const DictEntry& entry = self.entries[(*cursor)++];
    if (entry.key) {
      *key = entry.key;
      *value = entry.value;
      return true;
    }
  }
  return false;
}

Status dict_update(Thread& thread, Value dict, Value mapping) {
  if (mapping.is_dict() &&
      class_of(mapping).special(Special::Iter) == builtin<Dict>().special(Special::Iter)) {
    return merge(thread, dict.as<Dict>(), mapping.as<Dict>());
  }
  const Ref keys = KR_TRY(to_tuple(thread, KR_TRY(call_method(thread, "keys"_name, {mapping}))));
  for (const Value key : tuple_items(keys)) {
    KR_TRY(dict_set(thread, dict, key, KR_TRY(get_item(thread, mapping, key))));
  }
  return Ok;
}

}  // namespace krait
