// Hashing and comparing the keys of dicts and sets.
#pragma once

#include "model.h"

namespace krait {

// `hash_of`, with a TypeError that says what the key was meant to be, such as "dict key".
Result<int64_t> hash_any_key(Thread& thread, Value key, const char* role);

KR_ALWAYS_INLINE Result<int64_t> hash_key(Thread& thread, Value key, const char* role) {
  const int64_t hash = ready_hash(key);
  return hash != -1 ? hash : hash_any_key(thread, key, role);
}

// `equals`, for a `stored` item that the comparison might remove from its container.
KR_ALWAYS_INLINE Result<bool> item_equals(Thread& thread, Value stored, Value wanted) {
  if (stored == wanted) {
    return true;
  }
  if (stored.is_small_int() && wanted.is_small_int()) {
    return false;
  }
  if (stored.is_exact<Str>() && wanted.is_exact<Str>()) {
    return stored.as<Str>().has_same_text(wanted.as<Str>());
  }
  return equals(thread, Ref(stored), wanted);
}

}  // namespace krait
