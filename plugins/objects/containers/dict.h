// Dict operations that the type, its views and sets share.
#pragma once

#include "containers/keys.h"

namespace krait {

KR_ALWAYS_INLINE Result<int64_t> hash_dict_key(Thread& thread, Value key) {
  return hash_key(thread, key, "dict key");
}

// The index of the entry for `key`; or -1.
Result<int64_t> find_entry(Thread& thread, Dict& dict, Value key, int64_t hash);
// Adds an entry for a key that `find_entry` has just missed.
Status add_entry(Thread& thread, Dict& dict, Value key, int64_t hash, Value value);
Status store_entry(Thread& thread, Dict& dict, Value key, int64_t hash, Value value);

struct RemovedEntry {
  Ref key;
  Ref value;
};

RemovedEntry remove_entry(Dict& dict, size_t index);
// The dict must not be empty.
RemovedEntry remove_last_entry(Dict& dict);

// A program can get at a class's own dict through `gc` or the cell `__classdict__`. This tells the
// class of a change made that way. Call it before any old value is released.
void note_change_of_class_dict(Dict& dict);

// Likewise for those who watch this key; or all of them, if it is null or no exact str.
void notify_watchers_of_key(Dict& dict, Value key);

Ref copy_dict(Thread& thread, Dict& dict);
// The bytes that the entries and the indices take.
size_t table_size(const Dict& dict);

// Calls `body(key, hash, value)`, which returns a Status and may change the dict, for each entry.
template <class Body>
Status for_each_entry(Dict& dict, Body body) {
  for (size_t i = 0; i < dict.used; ++i) {
    if (const Ref key = dict.entries[i].key) {
      const Ref value = dict.entries[i].value;
      KR_TRY(body(Value(key), int64_t{dict.entries[i].hash}, Value(value)));
    }
  }
  return Ok;
}

enum class DictPart : uint8_t { kKeys, kValues, kItems };

template <DictPart kPart>
Ref make_dict_iterator(Thread& thread, Dict& dict, bool reverse);

}  // namespace krait
